//! The *arena* is the memory in which the board stores a pass's transformed vertices and bins.
//!
//! If frames overlap, a pass is binned while the one before is rendered. The two then have an arena each, and opposite
//! halves of the board's bin table.

use hal6_protocol::command::{Counter, Frame, Register, Task};
use hal6_protocol::extended::{ArenaStart, HALF_TABLE_HEIGHT};
use hal6_protocol::layout::Packed;
use hal6_protocol::memory::TILE_SIZE;

use super::{Board, BoardError};
use crate::Transport;
use crate::convert::PreparedDraw;
use crate::heap::Block;
use crate::link::Counters;

/// The fraction of the free memory that an arena takes if the next frame's uploads need room beside it.
const BESIDE_UPLOADS: f64 = 0.75;

/// The same if the next frame's arena does too.
const BESIDE_AN_ARENA: f64 = 0.5;

/// If a pass overflows the smaller arena that overlapping leaves it, the next ones are likely to as well. So this many
/// have a larger one, and wait for the pass before.
const PASSES_ALONE: u32 = 64;

/// The arena of one pass.
pub struct Arena {
    block: Block,
    start: ArenaStart,
}

/// What the next arena depends on.
#[derive(Default)]
pub struct Arenas {
    last: ArenaStart,
    /// Counts down to the next pass that may be overlapped.
    passes_alone: u32,
}

impl Arenas {
    /// For a while, each pass is binned only after the one before has been rendered.
    pub fn suspend_overlap(&mut self) {
        self.passes_alone = PASSES_ALONE;
    }
}

impl Arena {
    pub fn address(&self) -> u32 {
        self.block.address
    }

    /// Whether the next pass can be binned while this one is rendered.
    pub fn allows_overlap(&self) -> bool {
        self.start.half
    }

    /// Whether it has room for the draws, wherever their vertices fall.
    pub fn cannot_overflow(&self, draws: &[PreparedDraw], frame: Frame) -> bool {
        // Clipping makes no more records and shapes of a primitive than this. A bin entry takes under 5 words.
        const PIECES: u64 = 16;
        let tiles =
            [frame.last_x, frame.last_y].map(|last| last.value() / u64::from(TILE_SIZE) + 1).iter().product::<u64>();
        let of_draw = |draw: &PreparedDraw| {
            let record = draw.batch.assembly.record_words.value();
            draw.batch.used.len() as u64 * record + draw.primitives.len() as u64 * PIECES * (record + 5 * tiles)
        };
        draws.iter().map(of_draw).sum::<u64>() + 64 * (tiles + 4) <= u64::from(self.block.words)
    }
}

impl<T: Transport> Board<T> {
    /// Empties the bins for a pass over this target, and gives it an arena. It waits for the last pass only if it must.
    pub(super) fn begin_pass(&mut self, frame: Frame) -> Result<Arena, BoardError> {
        if !self.overlaps() {
            return self.begin_alone(1.0);
        }
        self.arenas.passes_alone = self.arenas.passes_alone.saturating_sub(1);
        if !self.link.can_overlap() || self.arenas.passes_alone > 0 || frame.last_y.word() >= HALF_TABLE_HEIGHT {
            return self.begin_alone(BESIDE_UPLOADS);
        }
        let beside_last = self.arenas.last.half && self.link.is_in_background();
        let block = match beside_last.then(|| self.heap.allocate_most(BESIDE_AN_ARENA)).flatten() {
            Some(block) => self.overlap().map(|()| block)?,
            None => self.allocate_after_fence(BESIDE_AN_ARENA)?,
        };
        let start = ArenaStart { address: block.address.into(), half: true, upper: !self.arenas.last.upper };
        self.begin(Arena { block, start })
    }

    /// Waits for the last pass, empties the whole bin table, and gives the arena this fraction of the free memory.
    pub(super) fn begin_alone(&mut self, fraction: f64) -> Result<Arena, BoardError> {
        let block = self.allocate_after_fence(fraction)?;
        let start = ArenaStart { address: block.address.into(), ..ArenaStart::default() };
        self.begin(Arena { block, start })
    }

    fn allocate_after_fence(&mut self, fraction: f64) -> Result<Block, BoardError> {
        self.fence()?;
        self.heap.allocate_most(fraction).ok_or(BoardError::OutOfMemory)
    }

    fn begin(&mut self, arena: Arena) -> Result<Arena, BoardError> {
        // The address after the last word of memory would not fit its register.
        let end = arena.block.address + arena.block.words - 64;
        self.set_registers(&[(Register::ArenaStart, arena.start.word()), (Register::ArenaEnd, end)])?;
        self.link.run(Task::Begin)?;
        self.arenas.last = arena.start;
        Ok(arena)
    }

    /// Waits for the board, and finds out whether the arena was large enough.
    pub(super) fn check_arena(&mut self) -> Result<(), BoardError> {
        check_overflow(&self.counters.update(&mut self.link)?)
    }
}

/// Fails if the counters say that the arena has overflowed.
pub fn check_overflow(counters: &Counters) -> Result<(), BoardError> {
    match counters.get(Counter::Overflow) {
        0 => Ok(()),
        _ => Err(BoardError::OutOfMemory),
    }
}
