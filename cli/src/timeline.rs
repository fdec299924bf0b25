//! Shows where a frame's clocks and memory bandwidth went.

use hal6_driver::Statistics;
use hal6_protocol::timeline::{MemoryUser, Phase};

/// The columns of a bar that is as long as the whole frame.
const WIDTH: u64 = 50;

/// The clocks that a word takes on the SDRAM's 16-bit bus.
const WORD_CLOCKS: u64 = 2;

fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Transform => "transform and lighting",
        Phase::Assemble => "clipping and binning",
        Phase::Sampling => "tiles: sampling",
        Phase::TexelStall => "  stalled on texels",
        Phase::Walking => "  hidden or empty pixels",
        Phase::TileStall => "  stalled on load, store",
        Phase::StateStall => "  stalled on state",
        Phase::SetupStall => "  stalled on set-up",
        Phase::Draining => "  draining",
    }
}

fn user_name(user: MemoryUser) -> &'static str {
    match user {
        MemoryUser::Commands => "commands and copies",
        MemoryUser::Indices => "index reads",
        MemoryUser::Vertices => "vertex and record reads",
        MemoryUser::Binning => "record and bin writes",
        MemoryUser::Bins => "bin reads",
        MemoryUser::State => "state reads",
        MemoryUser::Textures => "texture reads",
        MemoryUser::TileLoads => "tile loads",
        MemoryUser::TileStores => "tile stores",
    }
}

/// A line for each count, with its share of the frame's `clocks`, and a bar that starts where the one before ended.
fn waterfall(rows: impl Iterator<Item = (&'static str, u64)>, clocks_each: u64, clocks: u64) -> Vec<String> {
    let column = |elapsed: u64| ((elapsed * WIDTH + clocks / 2) / clocks).min(WIDTH) as usize;
    let mut elapsed = 0;
    let line = |(name, count): (&str, u64)| {
        let first = column(elapsed);
        elapsed += count * clocks_each;
        let bar = " ".repeat(first) + &"#".repeat(column(elapsed) - first);
        let percent = 100.0 * (count * clocks_each) as f64 / clocks as f64;
        format!("  {name:26}{count:>10}{percent:>7.1}% |{bar:0$}|", WIDTH as usize)
    };
    rows.map(line).collect()
}

/// The lines of a frame's timeline and of its memory traffic. There are none if the board does not count them.
pub fn lines(frame: &Statistics) -> Vec<String> {
    if frame.phases.is_empty() || frame.core_cycles == 0 {
        return Vec::new();
    }
    let commands = frame.core_cycles.saturating_sub(frame.phases.iter().map(|&(_, clocks)| clocks).sum());
    let phases = frame.phases.iter().map(|&(phase, clocks)| (phase_name(phase), clocks));
    let users = frame.memory_words.iter().map(|&(user, words)| (user_name(user), words));
    let heading = |title: &str, unit: &str| vec![String::new(), format!("  {title:26}{unit:>10}")];
    [
        heading("Timeline", "clocks"),
        waterfall([("commands", commands)].into_iter().chain(phases), 1, frame.core_cycles),
        heading("Memory, without scan-out", "words"),
        waterfall(users, WORD_CLOCKS, frame.core_cycles),
    ]
    .concat()
}

#[test]
fn each_bar_starts_where_the_last_ended() {
    let mut frame = Statistics::default();
    assert_eq!(lines(&frame), [""; 0]);
    frame.core_cycles = 1000;
    frame.phases = vec![(Phase::Transform, 200), (Phase::Sampling, 700)];
    frame.memory_words = vec![(MemoryUser::Textures, 250)];
    let bars = Vec::from_iter(lines(&frame).iter().filter_map(|line| Some(line.split('|').nth(1)?.to_owned())));
    let expected = [(0, 5), (5, 10), (15, 35), (0, 25)];
    assert_eq!(bars, expected.map(|(gap, length)| format!("{:50}", " ".repeat(gap) + &"#".repeat(length))));
}
