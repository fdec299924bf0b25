//! What the hardware and the link have done, from the board's own counters.

use hal6_protocol::layout::Packed;
use hal6_protocol::timeline::{MemoryUser, Phase};

use crate::link::{Link, Traffic};
use crate::{LinkKind, Transport};

/// How long the host waits for a reply over USB.
const ROUND_TRIP_SECONDS: f64 = 0.001;

/// The work done since the statistics were reset.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The clocks spent on geometry and tiles, with the board's memory but without waits for the link.
    pub core_cycles: u64,
    /// The pixels that primitives covered, hidden or not.
    pub fragments: u64,
    /// The primitives assembled: triangles, lines and points, culled or not.
    pub triangles: u64,
    /// The vertices transformed.
    pub vertices: u64,
    /// The blocks of texels fetched from memory, or in the compact profile the pages sent.
    pub texture_misses: u64,
    /// The lines of vertices fetched from memory.
    pub vertex_misses: u64,
    /// The clocks in which the core moved data to or from memory.
    pub memory_cycles: u64,
    /// The screen pixels that came too late.
    pub underruns: u64,
    /// How each unit spent `core_cycles`, in the order of the pipeline. The compact profile does not count that.
    pub units: Vec<UnitStatistics>,
    /// The clocks of each phase. The rest of `core_cycles` is spent on commands. It is empty if the board does not count
    /// them: the compact profile, or a bitstream before revision 2.
    pub phases: Vec<(Phase, u64)>,
    /// The words of memory that each client moved during `core_cycles`, on a board that counts phases.
    pub memory_words: Vec<(MemoryUser, u64)>,
    /// What crossed the link.
    pub traffic: Traffic,
    /// The core's clock.
    pub clock_mhz: f64,
    /// The time that it all takes on a board: the core's, then the link's, then 1 ms for each round trip.
    pub board_seconds: f64,
    /// Each presented frame that has been drawn, up to 65,536 of them.
    pub frames: Vec<FrameStatistics>,
}

/// What one presented frame cost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameStatistics {
    /// The bytes sent to the board since the frame before was presented.
    pub bytes: u64,
    /// The time from the frame before being ready to show to this one being ready, as the host saw it by the
    /// transport's clock. In a simulation that includes the link only if the link is simulated too.
    pub seconds: f64,
}

impl Statistics {
    /// Adds what has crossed the link since `before`, and the time that it all takes.
    pub(crate) fn with_link(self, link: &Link<impl Transport>, before: Traffic) -> Self {
        let now = link.traffic();
        let traffic = Traffic {
            bytes_to_board: now.bytes_to_board - before.bytes_to_board,
            bytes_from_board: now.bytes_from_board - before.bytes_from_board,
            round_trips: now.round_trips - before.round_trips,
            retries: now.retries - before.retries,
        };
        let [clock, baud] = [link.info().clock_hz, link.info().baud].map(|rate| f64::from(rate.word()));
        let rate = if link.transport().kind() == LinkKind::Ft232h { LinkKind::FT232H_RATE } else { baud / 10.0 };
        let link_seconds = (traffic.bytes_to_board + traffic.bytes_from_board) as f64 / rate;
        let board_seconds =
            self.core_cycles as f64 / clock + link_seconds + ROUND_TRIP_SECONDS * traffic.round_trips as f64;
        let log = link.frame_log();
        let frames = log.sent.windows(2).zip(log.ready_at.windows(2)).map(|(sent, ready)| FrameStatistics {
            bytes: sent[1] - sent[0],
            seconds: (ready[1] - ready[0]).as_secs_f64(),
        });
        Self { traffic, clock_mhz: clock / 1e6, board_seconds, frames: frames.collect(), ..self }
    }
}

/// How one unit spent its clocks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnitStatistics {
    /// The unit.
    pub name: &'static str,
    /// Clocks in which it worked.
    pub busy: u64,
    /// Clocks in which it had nothing to do.
    pub starved: u64,
    /// Clocks in which it waited for a later unit or for memory.
    pub blocked: u64,
}
