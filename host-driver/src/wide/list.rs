//! The command list of a pass, arranged so that little of it changes from one frame to the next.
//!
//! Each draw sets only the registers and constants that differ from the draw before. Its commands are split in two.
//! Those that do not depend on the camera make a blob of their own, which stays on the board for as long as the draw
//! recurs. Those that do are gathered, for all draws, in one blob that is patched in each frame. A table of segments (a
//! scatter-gather list) chains the parts together.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use hal6_protocol::command::{Register, StateBlock, Task};
use hal6_protocol::constants::DrawConstant;
use hal6_protocol::extended::{GatheredAssembly, SEGMENT_WORDS, Segment};
use hal6_protocol::layout::Packed;

use crate::convert::{Batch, PreparedDraw};
use crate::link::{Command, encode};

/// The constants that change as the camera moves.
const CAMERA_CONSTANTS: [DrawConstant; 7] = {
    use DrawConstant::*;
    [ToClip, WScale, Eye, FogDepth, FogRange, FogStart, FogScale]
};

/// The value last written to each register or constant, so that an unchanged one is not written again.
#[derive(Default)]
pub struct ShadowRegisters(BTreeMap<usize, i64>);

impl ShadowRegisters {
    /// Notes new values, and gives those that differ as runs of neighbours.
    fn update(&mut self, values: impl IntoIterator<Item = (usize, i64)>) -> Vec<(usize, Vec<i64>)> {
        let mut runs: Vec<(usize, Vec<i64>)> = Vec::new();
        for (address, value) in BTreeMap::from_iter(values) {
            if self.0.insert(address, value) != Some(value) {
                match runs.last_mut() {
                    Some((first, run)) if *first + run.len() == address => run.push(value),
                    _ => runs.push((address, vec![value])),
                }
            }
        }
        runs
    }

    /// The commands that bring registers to these values.
    pub fn set_registers(&mut self, values: &[(Register, u32)]) -> Vec<Command> {
        let runs = self.update(values.iter().map(|&(register, value)| (register as usize, value.into())));
        let write = |(first, run): (usize, Vec<i64>)| {
            encode::write_registers(Register::ALL[first], &Vec::from_iter(run.iter().map(|&value| value as u32)))
        };
        runs.into_iter().map(write).collect()
    }

    fn set_constants(&mut self, values: impl IntoIterator<Item = (usize, i64)>) -> Vec<Command> {
        self.update(values).iter().flat_map(|(first, run)| encode::write_constants(*first, run)).collect()
    }
}

/// Where a batch's vertices are on the board, and its list of those that it uses.
#[derive(Clone, Copy)]
pub struct BatchAddresses {
    pub source: u32,
    pub list: Option<u32>,
}

/// The addresses of everything that a draw reads.
pub struct DrawAddresses {
    pub batch: BatchAddresses,
    pub indices: Option<u32>,
    pub state: StateBlock,
}

/// Writes commands for one draw after another.
#[derive(Default)]
pub struct Writer {
    registers: ShadowRegisters,
    constants: ShadowRegisters,
}

impl Writer {
    /// The commands that transform a batch, with those of its constants that are `wanted`.
    pub fn transform(
        &mut self,
        batch: &Batch,
        addresses: BatchAddresses,
        wanted: impl Fn(usize) -> bool,
    ) -> Vec<Command> {
        let mut commands =
            self.constants.set_constants(batch.constants.0.iter().copied().filter(|&(at, _)| wanted(at)));
        let mut registers = vec![
            (Register::Vertices, addresses.source + (batch.used.start * batch.assembly.source_words.index()) as u32),
            (Register::VertexCount, batch.used.len() as u32),
            (
                Register::Assembly,
                GatheredAssembly { assembly: batch.assembly, gathered: addresses.list.is_some() }.word(),
            ),
        ];
        registers.extend(addresses.list.map(|list| (Register::Indices, list)));
        commands.extend(self.registers.set_registers(&registers));
        commands.push(encode::run(Task::Transform));
        commands
    }

    /// The same for a whole draw.
    pub fn draw(
        &mut self,
        draw: &PreparedDraw,
        addresses: &DrawAddresses,
        wanted: impl Fn(usize) -> bool,
    ) -> Vec<Command> {
        let mut commands = self.transform(&draw.batch, addresses.batch, wanted);
        commands.extend(self.registers.set_registers(&[
            (Register::Indices, addresses.indices.unwrap_or(0)),
            (Register::IndexCount, draw.index_count() as u32),
            (Register::FirstPrimitive, draw.primitives.start as u32),
            (Register::State, addresses.state.word()),
        ]));
        commands.push(encode::run(Task::Assemble));
        commands
    }
}

/// The parts of one draw.
pub struct Entry {
    /// Runs of the camera's words: the factors of its matrix, and then the rest.
    pub camera: [Range<usize>; 2],
    /// Its other commands.
    pub fixed: Vec<u32>,
}

/// A pass's commands, before they have addresses.
pub struct List {
    /// The commands that depend on the camera.
    pub camera: Vec<u32>,
    pub entries: Vec<Entry>,
}

impl List {
    pub fn new(draws: &[PreparedDraw], addresses: &[DrawAddresses]) -> Self {
        let follows_camera = |at: usize| CAMERA_CONSTANTS.iter().any(|run| run.places().contains(&at));
        let (mut writer, mut own, mut shared) = (Writer::default(), Vec::new(), Vec::new());
        // Each buffer has its own centre, and so its own offsets. But its factors differ from the next buffer's only by
        // a power of two, so draws with the same matrices have few sets of factors between them.
        let mut factor_sets: HashMap<Vec<u32>, Range<usize>> = HashMap::new();
        let mut entries = Vec::with_capacity(draws.len());
        for (draw, addresses) in draws.iter().zip(addresses) {
            let mut matrix = [[0; 4]; 4];
            let mut others = Vec::new();
            for &(at, value) in draw.batch.constants.0.iter().filter(|&&(at, _)| follows_camera(at)) {
                match DrawConstant::ToClip.places().contains(&at) {
                    true => matrix[at % 4][at / 4] = value,
                    false => others.push((at, value)),
                }
            }
            let factors = Vec::from_iter((0..3).flat_map(|column| encode::write_column(column, matrix[column])));
            let factors = factor_sets.entry(factors).or_insert_with_key(|words| append(&mut shared, words)).clone();
            let rest = [vec![encode::write_column(3, matrix[3])], writer.constants.set_constants(others)].concat();
            let fixed = writer.draw(draw, addresses, |at| !follows_camera(at)).concat();
            entries.push(Entry { camera: [factors, append(&mut own, &rest.concat())], fixed });
        }
        // The sets come last, since their number changes most often.
        for Entry { camera: [factors, _], .. } in &mut entries {
            *factors = factors.start + own.len()..factors.end + own.len();
        }
        Self { camera: [own, shared].concat(), entries }
    }
}

fn append(all: &mut Vec<u32>, words: &[u32]) -> Range<usize> {
    all.extend(words);
    all.len() - words.len()..all.len()
}

/// The table's entries for some words of a blob at this address.
pub fn segments(address: u32, words: Range<usize>) -> impl Iterator<Item = u32> {
    words.clone().step_by(SEGMENT_WORDS).map(move |first| {
        let last = (words.end - first).min(SEGMENT_WORDS) - 1;
        Segment { address: (address + first as u32).into(), last: last.into() }.word()
    })
}
