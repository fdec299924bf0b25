//! The driver of the wide profile, whose board has memory of its own. The driver tracks what that memory holds, so that
//! it never sends what is there already.
//!
//! A bitstream that lacks the extended commands still draws. It is sent each frame's commands whole, and each frame is
//! finished before the next begins.

mod arena;
mod call;
mod copy;
mod counters;
mod list;
mod memory;
mod residents;

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use hal6_api::{Error, Presentation};
use hal6_protocol::command::{Counter, Register, StateBlock, Task};
use hal6_protocol::extended::{DisplayFrame, Work};
use hal6_protocol::layout::Packed;

use self::arena::{Arena, Arenas, check_overflow};
use self::call::Table;
pub use self::counters::CounterTotals;
use self::list::{BatchAddresses, DrawAddresses, List, ShadowRegisters, Writer};
use self::memory::Patch;
use self::residents::Residents;
use crate::Transport;
use crate::blob::History;
use crate::convert::{self, Batch, BoardTexture, PreparedDraw};
use crate::heap::{Block, Heap};
use crate::link::Link;

/// The passes of a frame whose commands are remembered for the next. After that many, a new frame counts as begun.
const REMEMBERED_PASSES: usize = 16;

/// An error that tells running out of memory, which can be retried after evicting, from any other failure.
pub enum BoardError {
    /// The board's memory ran out. No pixel has changed.
    OutOfMemory,
    Failed(Error),
}

impl From<Error> for BoardError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<BoardError> for Error {
    fn from(error: BoardError) -> Self {
        match error {
            BoardError::OutOfMemory => {
                Self::device("the board's memory is too small for this target and what is drawn on it")
            }
            BoardError::Failed(error) => error,
        }
    }
}

/// One pass over the tiles: what they start from, and where they go.
pub struct Pass<'a> {
    pub layout: DisplayFrame,
    /// The words for `ColorSource` and `DepthSource`.
    pub sources: [u32; 2],
    pub color: &'a Arc<Block>,
    pub depth: Option<&'a Block>,
    /// The colour buffer is then shown.
    pub show: bool,
}

pub struct Board<T> {
    pub link: Link<T>,
    pub counters: CounterTotals,
    pub presentation: Presentation,
    heap: Heap,
    arenas: Arenas,
    residents: Residents,
    patches: Vec<Patch>,
    /// The registers that describe a pass. Those of a draw are set by its command list.
    registers: ShadowRegisters,
    /// For each pass of a frame, the last versions of its camera's commands and of its table.
    lists: Box<[[History; 2]; REMEMBERED_PASSES]>,
    /// The same for the vertices of its merged draws.
    merged: Box<[Vec<History>; REMEMBERED_PASSES]>,
    passes: usize,
    /// The colour buffers of the last flips. The newest may still wait for the vertical sync.
    screens: VecDeque<Arc<Block>>,
}

/// The words of the draws' textures and vertices.
fn resource_words(draws: &[PreparedDraw]) -> usize {
    let textures = draws.iter().flat_map(|draw| draw.pixel_state.textures().map(|(_, texture)| &texture.blob));
    let blobs = textures.chain(draws.iter().map(|draw| &draw.batch.source));
    let sizes: HashSet<_> = blobs.map(|blob| (blob.digest(), blob.words().len())).collect();
    sizes.iter().map(|(_, words)| words).sum()
}

impl<T: Transport> Board<T> {
    pub fn new(mut link: Link<T>) -> Result<Self, Error> {
        link.start_counting_frames()?;
        let (counters, heap) = (CounterTotals::start(&mut link)?, Heap::new(link.info().memory_words.word()));
        Ok(Self {
            link,
            counters,
            presentation: Presentation::default(),
            heap,
            arenas: Arenas::default(),
            residents: Residents::default(),
            patches: Vec::new(),
            registers: ShadowRegisters::default(),
            lists: Default::default(),
            merged: Default::default(),
            passes: 0,
            screens: VecDeque::new(),
        })
    }

    fn overlaps(&self) -> bool {
        self.presentation.overlap && self.link.is_extended()
    }

    /// Notes that the program has ended a frame, so the next pass is likely to resemble this frame's first.
    pub fn end_frame(&mut self) {
        if std::mem::take(&mut self.passes) > 0 {
            self.residents.next_frame();
        }
    }

    /// Waits until everything is drawn, and brings the counter totals up to date.
    pub fn wait_idle(&mut self) -> Result<(), Error> {
        if self.counters.is_behind { self.counters.update(&mut self.link).map(drop) } else { Ok(()) }
    }

    fn set_registers(&mut self, values: &[(Register, u32)]) -> Result<(), Error> {
        self.link.push_all(self.registers.set_registers(values))
    }

    fn upload_batch(&mut self, batch: &Batch) -> Result<BatchAddresses, BoardError> {
        let list = batch.list.as_ref().map(|list| self.make_resident(list)).transpose()?;
        Ok(BatchAddresses { source: self.make_resident(&batch.source)?, list })
    }

    fn upload_draw(&mut self, draw: &PreparedDraw) -> Result<DrawAddresses, BoardError> {
        let state = draw.pixel_state.link(|texture: &BoardTexture| match &texture.block {
            Some(block) => Ok(block.address),
            None => self.make_resident(&texture.blob),
        })?;
        let state = StateBlock { address: self.make_resident(&state)?.into(), words: state.words().len().into() };
        let indices = draw.indices.as_ref().map(|indices| self.make_resident(indices)).transpose()?;
        Ok(DrawAddresses { batch: self.upload_batch(&draw.batch)?, indices, state })
    }

    /// The `Frame` register, with the options of a flip.
    fn display(&self, layout: DisplayFrame) -> u32 {
        let Presentation { vsync, doubled, .. } = self.presentation;
        DisplayFrame { immediate: !vsync && self.link.is_extended(), doubled, ..layout }.word()
    }

    /// Refuses a draw whose textures and vertices could never be in memory together, beside a target of so many pixels.
    pub fn check_fits(&self, draw: &PreparedDraw, pixels: usize) -> Result<(), Error> {
        let (found, limit) =
            (resource_words(std::slice::from_ref(draw)) + pixels, self.link.info().memory_words.index());
        if found > limit {
            let what = "the number of bytes of the board's memory that the draw's textures, vertices and target need";
            return Err(Error::Limit { what, found: 4 * found, limit: 4 * limit });
        }
        Ok(())
    }

    /// Bins the draws and renders the tiles. If frames overlap, it waits for the board only if the arena might run out,
    /// and then only until the draws are binned.
    pub fn render(&mut self, draws: &[PreparedDraw], pass: &Pass) -> Result<(), BoardError> {
        let draws = &*convert::merged(draws, &mut self.merged[self.passes]);
        // Finding this out by trying would take as long as sending nearly all of them.
        let buffers = pass.color.words + pass.depth.map_or(0, |depth| depth.words);
        if resource_words(draws) + buffers as usize > self.link.info().memory_words.index() {
            return Err(BoardError::OutOfMemory);
        }
        let addresses = draws.iter().map(|draw| self.upload_draw(draw)).collect::<Result<Vec<_>, _>>()?;
        let stored = self.link.is_extended() && !draws.is_empty();
        let mut table = stored.then(|| self.upload_list(List::new(draws, &addresses))).transpose()?;

        let arena = self.begin_pass(pass.layout.frame).inspect_err(|_| {
            self.patches.extend(table.as_mut().and_then(Table::abandon));
        })?;
        if let Some(table) = table {
            self.call(table)?;
        } else {
            let mut writer = Writer::default();
            self.link.push_all(draws.iter().zip(&addresses).flat_map(|(draw, at)| writer.draw(draw, at, |_| true)))?;
        }
        match self.start_render(draws, pass, &arena) {
            Err(BoardError::OutOfMemory) if arena.allows_overlap() => {
                self.arenas.suspend_overlap();
                drop(arena);
                return self.render(draws, pass);
            }
            other => other?,
        }
        if pass.show {
            self.shown(pass.color)?;
        }
        self.passes += 1;
        if self.passes == REMEMBERED_PASSES {
            self.end_frame();
        }
        Ok(())
    }

    /// Renders the draws that have been binned in an arena, unless that has overflowed.
    fn start_render(&mut self, draws: &[PreparedDraw], pass: &Pass, arena: &Arena) -> Result<(), BoardError> {
        if !self.patches.is_empty() {
            self.fence()?;
        }
        let mut registers = vec![
            (Register::Frame, self.display(pass.layout)),
            (Register::ColorSource, pass.sources[0]),
            (Register::DepthSource, pass.sources[1]),
            (Register::ColorBuffer, pass.color.address),
            (Register::DepthBuffer, pass.depth.map_or(0, |depth| depth.address)),
        ];
        registers.extend(pass.show.then_some((Register::Screen, pass.color.address)));
        let registers = self.registers.set_registers(&registers);

        // This render waits for the last, so what that one held is free for any later command.
        let work = Work { render: true, flip: pass.show, overlap: arena.allows_overlap() };
        self.heap.release_frees();
        self.heap.hold_frees();
        self.counters.is_behind = true;
        if !self.link.is_extended() {
            self.link.push_all(registers)?;
            self.link.run(Task::Render)?;
            self.check_arena()?;
            pass.show.then(|| self.link.run(Task::Flip)).transpose()?;
        } else if !self.overlaps() {
            self.link.start(registers, work)?;
            self.check_arena()?;
        } else if self.counters.is_due(&self.link) {
            let counters = self.link.read_counters_and_start(self.link.counter_count(), registers, work)?;
            self.counters.add(&self.link, &counters);
            check_overflow(&counters)?;
        } else if arena.cannot_overflow(draws, pass.layout.frame) {
            self.link.start(registers, work)?;
        } else {
            check_overflow(&self.link.read_counters_and_start(Counter::Overflow as usize + 1, registers, work)?)?;
        }
        Ok(())
    }

    /// Shows a colour buffer that has been drawn already.
    pub fn show(&mut self, color: &Arc<Block>, layout: DisplayFrame) -> Result<(), Error> {
        self.fence()?;
        self.set_registers(&[(Register::Frame, self.display(layout)), (Register::Screen, color.address)])?;
        self.heap.hold_frees();
        match self.link.is_extended() {
            true => self.link.start(Vec::new(), Work { flip: true, ..Work::default() })?,
            false => self.link.run(Task::Flip)?,
        }
        self.shown(color)
    }

    /// Notes a flip that has been queued. By the next fence, the screen has at least the flip before it.
    fn shown(&mut self, color: &Arc<Block>) -> Result<(), Error> {
        self.screens.push_back(color.clone());
        if self.screens.len() > 1 + usize::from(self.link.is_extended()) {
            self.screens.pop_front();
        }
        self.link.end_frame()
    }

    /// Transforms a batch, and reads its records back.
    pub fn process(&mut self, batch: &Batch) -> Result<Vec<u32>, BoardError> {
        let addresses = self.upload_batch(batch)?;
        let arena = self.begin_alone(1.0)?;
        self.link.push_all(Writer::default().transform(batch, addresses, |_| true))?;
        self.check_arena()?;
        Ok(self.link.read_memory(arena.address(), batch.used.len() * batch.assembly.record_words.index())?)
    }
}
