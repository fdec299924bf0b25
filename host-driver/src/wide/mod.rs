//! The wide profile's board, which has memory of its own. The driver remembers what that holds, so
//! that nothing is sent which is there already.
//!
//! A bitstream from before the extended commands still draws. It is sent each frame's commands whole, and each frame
//! is finished before the next begins.

mod copy;
mod list;
mod memory;
mod residents;
mod tally;

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use hal6_api::{Error, Presentation};
use hal6_protocol::command::{Counter, Frame, Register, StateBlock, Task};
use hal6_protocol::extended::{DisplayFrame, Work};
use hal6_protocol::layout::Packed;
use hal6_protocol::memory::TILE_SIZE;

use self::list::{BatchPlaces, DrawPlaces, List, Mirror, Writer};
use self::memory::Patch;
use self::residents::Residents;
pub use self::tally::Tally;
use crate::Transport;
use crate::blob::{Blob, History};
use crate::convert::{Batch, BoardTexture, PreparedDraw};
use crate::heap::{Block, Heap};
use crate::link::Link;

/// The passes of a frame whose commands are remembered for the next. After that many, a new frame counts as begun.
const REMEMBERED_PASSES: usize = 16;

/// The share of the free memory that the arena takes if frames overlap. The rest is for the next frame's uploads.
const ARENA_SHARE: f64 = 0.75;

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

/// One pass over the tiles: what they start from, and where they go.
pub struct Pass<'a> {
    pub frame: Frame,
    /// The words for `ColorSource` and `DepthSource`.
    pub sources: [u32; 2],
    pub color: &'a Arc<Block>,
    pub depth: Option<&'a Block>,
    /// The colour buffer is then shown.
    pub show: bool,
}

pub struct Board<T> {
    pub link: Link<T>,
    pub tally: Tally,
    pub presentation: Presentation,
    heap: Heap,
    residents: Residents,
    patches: Vec<Patch>,
    /// The registers that describe a pass. Those of a draw are its list's affair.
    registers: Mirror,
    /// For each pass of a frame, the last versions of its camera's commands and of its table.
    lists: Box<[[History; 2]; REMEMBERED_PASSES]>,
    passes: usize,
    /// The colour buffers of the last flips. The newest may still wait for the vertical sync.
    screens: VecDeque<Arc<Block>>,
}

/// The most words of the arena that the draws can need, wherever their vertices fall.
fn arena_bound(draws: &[PreparedDraw], frame: Frame) -> u64 {
    // Clipping makes no more records and shapes of a primitive than this. A bin entry takes under 5 words.
    const PIECES: u64 = 16;
    let tiles =
        [frame.last_x, frame.last_y].map(|last| last.value() / u64::from(TILE_SIZE) + 1).iter().product::<u64>();
    let of_draw = |draw: &PreparedDraw| {
        let record = draw.batch.assembly.record_words.value();
        draw.batch.used.len() as u64 * record + draw.primitives.len() as u64 * PIECES * (record + 5 * tiles)
    };
    draws.iter().map(of_draw).sum::<u64>() + 64 * (tiles + 4)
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
        let (tally, heap) = (Tally::start(&mut link)?, Heap::new(link.info().memory_words.word()));
        Ok(Self {
            link,
            tally,
            presentation: Presentation::default(),
            heap,
            residents: Residents::default(),
            patches: Vec::new(),
            registers: Mirror::default(),
            lists: Default::default(),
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

    /// Waits until all is drawn, and brings the tally up to date.
    pub fn settle(&mut self) -> Result<(), Error> {
        if self.tally.is_behind { self.tally.update(&mut self.link).map(drop) } else { Ok(()) }
    }

    fn set_registers(&mut self, values: &[(Register, u32)]) -> Result<(), Error> {
        self.link.push_all(self.registers.set_registers(values))
    }

    /// Empties the bins, and gives them a share of the memory that is left.
    fn begin(&mut self, share: f64) -> Result<Block, Setback> {
        self.fence()?;
        let arena = self.heap.allocate_most(share).ok_or(Setback::NoRoom)?;
        // The address after the last word of memory would not fit its register.
        self.set_registers(&[
            (Register::ArenaStart, arena.address),
            (Register::ArenaEnd, arena.address + arena.words - 64),
        ])?;
        self.link.run(Task::Begin)?;
        Ok(arena)
    }

    /// Waits for the board, and finds out whether the arena was large enough.
    fn check_arena(&mut self) -> Result<(), Setback> {
        match self.tally.update(&mut self.link)?.get(Counter::Overflow) {
            0 => Ok(()),
            _ => Err(Setback::NoRoom),
        }
    }

    fn place_batch(&mut self, batch: &Batch) -> Result<BatchPlaces, Setback> {
        let list = batch.list.as_ref().map(|list| self.place(list)).transpose()?;
        Ok(BatchPlaces { source: self.place(&batch.source)?, list })
    }

    fn place_draw(&mut self, draw: &PreparedDraw) -> Result<DrawPlaces, Setback> {
        let state = draw.pixel_state.link(|texture: &BoardTexture| match &texture.block {
            Some(block) => Ok(block.address),
            None => self.place(&texture.blob),
        })?;
        let state = StateBlock { address: self.place(&state)?.into(), words: state.words().len().into() };
        let indices = draw.indices.as_ref().map(|indices| self.place(indices)).transpose()?;
        Ok(DrawPlaces { batch: self.place_batch(&draw.batch)?, indices, state })
    }

    /// Puts a list in memory. Gives its table's address and length.
    fn place_list(&mut self, list: List) -> Result<(u32, usize), Setback> {
        let [camera, earlier_tables] = self.lists[self.passes].clone();
        let camera = Blob::after(list.camera, camera);
        let camera_address = self.place(&camera)?;
        let mut table = Vec::new();
        for entry in list.entries {
            table.extend(entry.camera.into_iter().flat_map(|words| list::segments(camera_address, words)));
            let words = 0..entry.steady.len();
            table.extend(list::segments(self.place(&Blob::new(entry.steady))?, words));
        }
        let table = Blob::after(table, earlier_tables);
        self.lists[self.passes] = [camera.history(), table.history()];
        Ok((self.place(&table)?, table.words().len()))
    }

    /// The `Frame` register, with the options of a flip.
    fn display(&self, frame: Frame) -> u32 {
        let Presentation { vsync, doubled, .. } = self.presentation;
        DisplayFrame { frame, immediate: !vsync && self.link.is_extended(), doubled }.word()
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
    pub fn render(&mut self, draws: &[PreparedDraw], pass: &Pass) -> Result<(), Setback> {
        // Finding this out by trying would take as long as sending nearly all of them.
        let buffers = pass.color.words + pass.depth.map_or(0, |depth| depth.words);
        if resource_words(draws) + buffers as usize > self.link.info().memory_words.index() {
            return Err(Setback::NoRoom);
        }
        let places = draws.iter().map(|draw| self.place_draw(draw)).collect::<Result<Vec<_>, _>>()?;
        let stored = self.link.is_extended() && !draws.is_empty();
        let table = stored.then(|| self.place_list(List::new(draws, &places))).transpose()?;

        let arena = self.begin(if self.overlaps() { ARENA_SHARE } else { 1.0 })?;
        if let Some((address, segments)) = table {
            self.link.call(address, segments)?;
        } else {
            let mut writer = Writer::default();
            self.link.push_all(draws.iter().zip(&places).flat_map(|(draw, at)| writer.draw(draw, at, |_| true)))?;
        }
        let mut registers = vec![
            (Register::Frame, self.display(pass.frame)),
            (Register::ColorSource, pass.sources[0]),
            (Register::DepthSource, pass.sources[1]),
            (Register::ColorBuffer, pass.color.address),
            (Register::DepthBuffer, pass.depth.map_or(0, |depth| depth.address)),
        ];
        registers.extend(pass.show.then_some((Register::Screen, pass.color.address)));
        self.set_registers(&registers)?;

        let work = Work { render: true, flip: pass.show };
        self.heap.hold_frees();
        self.tally.is_behind = true;
        if !self.link.is_extended() {
            self.link.run(Task::Render)?;
            self.check_arena()?;
            pass.show.then(|| self.link.run(Task::Flip)).transpose()?;
        } else if !self.overlaps() || self.tally.is_due(&self.link) {
            self.link.start(work)?;
            self.check_arena()?;
        } else if arena_bound(draws, pass.frame) <= u64::from(arena.words) {
            self.link.start(work)?;
        } else if self.link.read_overflow_and_start(work)? {
            return Err(Setback::NoRoom);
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

    /// Shows a colour buffer that has been drawn already.
    pub fn show(&mut self, color: &Arc<Block>, frame: Frame) -> Result<(), Error> {
        self.fence()?;
        self.set_registers(&[(Register::Frame, self.display(frame)), (Register::Screen, color.address)])?;
        self.heap.hold_frees();
        match self.link.is_extended() {
            true => self.link.start(Work { render: false, flip: true })?,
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
    pub fn process(&mut self, batch: &Batch) -> Result<Vec<u32>, Setback> {
        let places = self.place_batch(batch)?;
        let arena = self.begin(1.0)?;
        self.link.push_all(Writer::default().transform(batch, places, |_| true))?;
        self.check_arena()?;
        Ok(self.link.read_memory(arena.address, batch.used.len() * batch.assembly.record_words.index())?)
    }
}
