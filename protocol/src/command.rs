//! Commands and registers. A command is a [`Header`] word followed by its payload words. Commands run one at a time, in
//! order, and each lies within one packet.

use crate::layout::Packed;
use crate::prelude::*;

/// The most words that follow a header, or that one command reads.
pub const MAX_COUNT: usize = 128;

codes! {
    /// What a command does.
    pub enum Opcode {
        /// Nothing.
        Nop,
        /// `count` words follow, for the registers from `first` up.
        WriteRegisters,
        /// `count` words follow, two for each of the engine's constants from `first` up: the low
        /// 32 bits, then the high 4.
        WriteConstants,
        /// An address follows, then `count` words to store from there up.
        WriteMemory,
        /// An address follows. Replies with `count` words from there up.
        ReadMemory,
        /// Replies with `count` counters, from `first` up.
        ReadCounters,
        /// Carries out the `Task` that `first` names, and ends when it is done.
        Run,
    }

    /// Work that the pipeline does with the current registers and constants.
    pub enum Task {
        /// Empties the bins and the arena, and clears the `Overflow` counter.
        Begin,
        /// Transforms and lights `VertexCount` vertices into TL records in the arena.
        Transform,
        /// Assembles primitives from `IndexCount` indices into the last `Transform`'s vertices, then clips, culls and
        /// bins them.
        Assemble,
        /// Draws the bins, tile by tile. Does nothing after an overflow.
        Render,
        /// Shows the colour buffer at `Screen` from the next vertical sync, and waits for that.
        Flip,
        /// Sets the counters that count clocks and events to zero.
        ResetCounters,
    }

    /// A 32-bit register. Addresses count 32-bit words.
    pub enum Register {
        /// A `Frame`.
        Frame,
        /// With `load_color`, the address that tiles load their colours from; otherwise the clear colour itself.
        ColorSource,
        /// The same for depth and stencil, with `load_depth`.
        DepthSource,
        /// The address of the colour buffer that tiles are stored to.
        ColorBuffer,
        /// The address of the depth and stencil buffer that tiles are stored to, with `store_depth`.
        DepthBuffer,
        /// The address of the colour buffer that `Flip` shows; its size is the `Frame`'s at that time.
        Screen,
        /// The first address of the arena, which holds TL records and bins. A multiple of 64.
        ArenaStart,
        /// The address after the arena. A multiple of 64.
        ArenaEnd,
        /// The address of the first source vertex.
        Vertices,
        /// The number of source vertices.
        VertexCount,
        /// The address of the indices: two to a word, the first in the low half.
        Indices,
        /// The number of indices.
        IndexCount,
        /// The number of primitives to skip before the first that is binned.
        FirstPrimitive,
        /// An `Assembly`.
        Assembly,
        /// The `StateBlock` that binned primitives are drawn with.
        State,
    }

    /// How indices make primitives.
    pub enum Topology {
        PointList,
        LineList,
        LineStrip,
        TriangleList,
        TriangleStrip,
        TriangleFan,
    }

    /// A 32-bit counter that the host can read. After the last of these come three counters for each `Unit`, in order:
    /// the clocks that it was busy, starved and blocked. The timeline's counters follow those.
    pub enum Counter {
        /// 1 if the arena has overflowed since `Begin`.
        Overflow,
        /// Clocks spent in `Begin`, `Transform`, `Assemble`, `Render` and loading their registers.
        Cycles,
        /// Vertices transformed.
        Vertices,
        /// Primitives assembled.
        Primitives,
        /// Pixels that the edge-walker found covered.
        Fragments,
        /// Texture cache misses.
        TextureMisses,
        /// Vertex cache misses.
        VertexMisses,
        /// Clocks in which a word or half a word moved to or from memory.
        MemoryCycles,
        /// Scan-out underruns: screen pixels that were not fetched in time.
        Underruns,
    }

    /// A unit of the pipeline, for its counters and for naming one that has stalled.
    pub enum Unit {
        Assembler,
        Gather,
        Engines,
        Binner,
        Walker,
        Interpolator,
        Sampler,
        Combiner,
        Tiles,
    }
}

record! {
    /// The first word of a command.
    pub struct Header {
        /// What the command does.
        opcode: Opcode,
        /// The first register, constant or counter; or the task.
        first: U<9>,
        /// A number of words.
        count: U<8>,
    }

    /// The size of the target, and how its tiles are loaded and stored.
    pub struct Frame {
        /// The width minus one.
        last_x: U<11>,
        /// The height minus one.
        last_y: U<11>,
        /// Tiles start from the colours at `ColorSource`.
        load_color: bool,
        /// Tiles start from the depth and stencil at `DepthSource`.
        load_depth: bool,
        /// Depth and stencil are stored as well as colour.
        store_depth: bool,
        /// The colour buffer that is stored or shown is packed. It cannot be combined with `store_depth`.
        packed: bool,
    }

    /// The layout of a draw's vertices, and how they form primitives.
    pub struct Assembly {
        /// How indices make primitives.
        topology: Topology,
        /// Indices come from `Indices`; else they count up from 0.
        indexed: bool,
        /// The draw is of solid triangles, which bypass the clipper unless a vertex is outside the clip volume.
        solid: bool,
        /// Words in a source vertex.
        source_words: U<5>,
        /// Words in a TL record.
        record_words: U<5>,
        /// The index of the first source vertex, which is subtracted from every index.
        first_index: U<16>,
    }

    /// Where a block of pixel state lies in memory.
    pub struct StateBlock {
        /// Its address: a multiple of 8.
        address: U<23>,
        /// Its length in words.
        words: U<7>,
    }
}

impl Frame {
    /// The words in a row of the colour buffer that is stored or shown.
    pub fn row_words(self) -> u32 {
        let width = self.last_x.word() + 1;
        if self.packed { 3 * width.div_ceil(4) } else { width }
    }
}
