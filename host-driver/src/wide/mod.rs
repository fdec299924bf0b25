//! The wide profile's board, which has memory of its own. The driver remembers what that holds, so
//! that nothing is sent which is there already.

mod heap;
mod residents;
mod tally;

use std::collections::BTreeMap;

use hal6_api::Error;
use hal6_protocol::command::{Counter, Register, StateBlock, Task};
use hal6_protocol::layout::Packed;

pub use self::heap::Block;
use self::heap::Heap;
use self::residents::Residents;
pub use self::tally::Tally;
use crate::Transport;
use crate::blob::Blob;
use crate::convert::{Batch, PreparedDraw};
use crate::link::Link;

/// Why work was not done.
pub enum Setback {
    /// The board's memory ran out. No pixel has changed.
    NoRoom,
    Failed(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Setback> for Error {
    fn from(setback: Setback) -> Self {
        match setback {
            Setback::NoRoom => Self::device("the board's memory is too small for this target and what is drawn on it"),
            Setback::Failed(error) => error,
        }
    }
}

/// The values last written to some numbered places.
#[derive(Default)]
struct Mirror(BTreeMap<usize, i64>);

impl Mirror {
    /// Notes new values, and gives those that differ as runs of neighbours.
    fn update(&mut self, values: impl IntoIterator<Item = (usize, i64)>) -> Vec<(usize, Vec<i64>)> {
        let mut runs: Vec<(usize, Vec<i64>)> = Vec::new();
        for (place, value) in BTreeMap::from_iter(values) {
            if self.0.insert(place, value) != Some(value) {
                match runs.last_mut() {
                    Some((first, run)) if *first + run.len() == place => run.push(value),
                    _ => runs.push((place, vec![value])),
                }
            }
        }
        runs
    }
}

pub struct Board<T> {
    pub link: Link<T>,
    pub tally: Tally,
    heap: Heap,
    residents: Residents,
    registers: Mirror,
    constants: Mirror,
}

impl<T: Transport> Board<T> {
    pub fn new(mut link: Link<T>) -> Result<Self, Error> {
        let (tally, heap) = (Tally::start(&mut link)?, Heap::new(link.info().memory_words.word()));
        Ok(Self {
            link,
            tally,
            heap,
            residents: Residents::default(),
            registers: Mirror::default(),
            constants: Mirror::default(),
        })
    }

    pub fn set_registers(&mut self, values: &[(Register, u32)]) -> Result<(), Error> {
        for (first, run) in
            self.registers.update(values.iter().map(|&(register, value)| (register as usize, value.into())))
        {
            self.link
                .write_registers(Register::ALL[first], &run.iter().map(|&value| value as u32).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    /// Room for a buffer of pixels, which comes before anything that can be sent again.
    pub fn allocate(&mut self, words: usize) -> Result<Block, Setback> {
        self.heap
            .allocate(words)
            .or_else(|| self.residents.evict(true).then(|| self.heap.allocate(words))?)
            .ok_or(Setback::NoRoom)
    }

    /// Runs `pass`. If memory runs out, runs it again without what it did not use, and if
    /// `desperate`, once more from an empty memory.
    pub fn with_room<R>(
        &mut self,
        desperate: bool,
        mut pass: impl FnMut(&mut Self) -> Result<R, Setback>,
    ) -> Result<R, Setback> {
        self.residents.next_pass();
        let mut result = pass(self);
        for all in [false, true] {
            if matches!(result, Err(Setback::NoRoom)) && (desperate || !all) && self.residents.evict(all) {
                result = pass(self);
            }
        }
        result
    }

    /// A blob's address, once it has been sent.
    fn place(&mut self, blob: &Blob) -> Result<u32, Setback> {
        let (address, new) = self.residents.place(blob, &self.heap).ok_or(Setback::NoRoom)?;
        if new {
            self.link.write_memory(address, blob.words())?;
        }
        Ok(address)
    }

    /// Empties the bins, and gives them all the memory that is left.
    fn begin(&mut self) -> Result<Block, Setback> {
        let arena = self.heap.allocate_most().ok_or(Setback::NoRoom)?;
        // The address after the last word of memory would not fit its register.
        self.set_registers(&[
            (Register::ArenaStart, arena.address),
            (Register::ArenaEnd, arena.address + arena.words - 64),
        ])?;
        self.link.run(Task::Begin)?;
        Ok(arena)
    }

    fn transform(&mut self, batch: &Batch, source: u32) -> Result<(), Error> {
        for (first, run) in self.constants.update(batch.constants.0.iter().copied()) {
            self.link.write_constants(first as u16, &run)?;
        }
        self.set_registers(&[
            (Register::Vertices, source + (batch.used.start * batch.assembly.source_words.index()) as u32),
            (Register::VertexCount, batch.used.len() as u32),
            (Register::Assembly, batch.assembly.word()),
        ])?;
        self.link.run(Task::Transform)
    }

    /// Waits for the board, and finds out whether the arena was large enough.
    fn check_arena(&mut self) -> Result<(), Setback> {
        match self.tally.update(&mut self.link)?.get(Counter::Overflow) {
            0 => Ok(()),
            _ => Err(Setback::NoRoom),
        }
    }

    /// Bins the draws and renders the tiles, from and to where the registers say.
    pub fn render(&mut self, draws: &[PreparedDraw]) -> Result<(), Setback> {
        let mut places = Vec::with_capacity(draws.len());
        for draw in draws {
            let state = draw.pixel_state.link(|texture| self.place(texture))?;
            let state = StateBlock { address: self.place(&state)?.into(), words: state.words().len().into() };
            let indices = draw.indices.as_ref().map(|indices| self.place(indices)).transpose()?;
            places.push((self.place(&draw.batch.source)?, indices, state));
        }
        let _arena = self.begin()?;
        for (draw, (source, indices, state)) in draws.iter().zip(places) {
            self.transform(&draw.batch, source)?;
            self.set_registers(&[
                (Register::Indices, indices.unwrap_or(0)),
                (Register::IndexCount, draw.index_count() as u32),
                (Register::FirstPrimitive, draw.primitives.start as u32),
                (Register::State, state.word()),
            ])?;
            self.link.run(Task::Assemble)?;
        }
        self.link.run(Task::Render)?;
        self.check_arena()
    }

    /// Transforms a batch, and reads its records back.
    pub fn process(&mut self, batch: &Batch) -> Result<Vec<u32>, Setback> {
        let source = self.place(&batch.source)?;
        let arena = self.begin()?;
        self.transform(batch, source)?;
        self.check_arena()?;
        Ok(self.link.read_memory(arena.address, batch.used.len() * batch.assembly.record_words.index())?)
    }
}
