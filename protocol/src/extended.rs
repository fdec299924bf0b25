//! The commands that let the wide profile draw one frame while the next arrives. A board has them if
//! its *revision*, the low seven bits of the top byte of its `Identity` packet, is at least 1. That byte's high bit is
//! `NO_RGB565_DISPLAY`.
//!
//! Their first word is an [`ExtendedHeader`], whose low bits are the only code that `Opcode` leaves unused.
//!
//! `Background` ends as soon as its work has started. Until that work is done, `WriteMemory` and `Nop` run as
//! usual and every other command waits. So the host can send the next frame's textures and vertices meanwhile,
//! to memory that the work does not use. The top byte of each `Status` packet's envelope is a [`Frames`].
//!
//! From revision 2, the next frame can also be transformed and binned meanwhile. The render is started with `overlap`,
//! and the host then sends `Overlap`, the next frame's draws and a fence. The two frames need separate arenas, and
//! opposite halves of the bin table: see [`ArenaStart`]. The render has three of the five engines until a command has to
//! wait for it, and then all five.
//!
//! `Call` runs commands from memory, so for a frame that is like the last, the host sends only the words that differ.
//! It reads a scatter-gather table of [`Segment`]s, and runs their words as one stream. Those commands have no position
//! in the link's stream, and must not include a read or another `Call`.
//!
//! On an FT232H the board applies backpressure: it accepts a byte only while fewer than `FIFO_BACKLOG` bytes of
//! commands wait to be run. A host may then be up to 2^16 bytes ahead of `done`. After any command that may take long
//! it should send at most `FIFO_BACKLOG` bytes, or its polls will be stuck behind them.

use crate::command::{Assembly, Frame};
use crate::layout::Packed;
use crate::prelude::*;

/// The revision of the wide profile that this crate describes.
pub const REVISION: u32 = 2;

/// The first revision that has the `rgb565` of a [`DisplayFrame`].
pub const RGB565_REVISION: u32 = 2;

/// The first revision that has the command `Overlap`, and the `half` of an [`ArenaStart`].
pub const OVERLAP_REVISION: u32 = 2;

/// The most rows of pixels that half of the bin table covers.
pub const HALF_TABLE_HEIGHT: u32 = 1024;

/// A flag beside the revision: the core is joined to a display controller that may not know `rgb565`.
pub const NO_RGB565_DISPLAY: u32 = 0x80;

/// The low three bits of an [`ExtendedHeader`].
pub const EXTENDED_OPCODE: u32 = 7;

/// The most words in a [`Segment`].
pub const SEGMENT_WORDS: usize = 512;

/// The most vertices that a gathered draw may use.
pub const GATHERED_VERTICES: usize = 2048;

/// The bytes of waiting commands at which the board stops reading from an FT232H.
pub const FIFO_BACKLOG: u64 = 6144;

codes! {
    /// What an extended command does.
    pub enum Extended {
        /// Starts the `Work` in its operand. With no work it is a fence: it only waits for the work before.
        Background,
        /// An address follows. Runs the commands in the table of segments there, whose length is the operand.
        Call,
        /// Four words follow: the low 32 bits of a `Column` of `ToClip`, from the first row down.
        WriteColumn,
        /// A source address, a destination address and a `CopySize` follow, and the operand is a `CopyMode`. Converts
        /// rows of a colour buffer into the 4×4 blocks of a texture.
        Copy,
        /// Lets the commands after it run without waiting for the work in the background, until the next `Background`,
        /// `Render`, `Flip` or `ResetCounters`. Meanwhile the host must not write the registers from `Frame` to `Screen`,
        /// or memory that the render uses. It has no effect unless the work was started with `overlap`, and no command
        /// has had to wait for that work yet.
        Overlap,
        /// Unused: it does nothing.
        Reserved5,
        /// Unused.
        Reserved6,
        /// Unused.
        Reserved7,
    }

    /// The texel format that `Copy` converts colours to. Each channel keeps its top bits.
    pub enum CopyFormat {
        A8R8G8B8,
        X8R8G8B8,
        R5G6B5,
        X1R5G5B5,
        A1R5G5B5,
        A4R4G4B4,
        R3G3B2,
    }
}

record! {
    /// The first word of an extended command.
    pub struct ExtendedHeader {
        /// Always `EXTENDED_OPCODE`.
        opcode: U<3>,
        /// What the command does.
        command: Extended,
        /// Its operand.
        operand: U<26>,
    }

    /// What `Background` starts.
    pub struct Work {
        /// The task `Render`.
        render: bool,
        /// Then a flip, unless the render was dropped after an overflow. The work is done once the flip has
        /// been handed to the display, which takes one flip at a time.
        flip: bool,
        /// The render leaves two engines free, for the commands after an `Overlap`.
        overlap: bool,
    }

    /// The progress of the flips that `Background` started. A `Status` is sent whenever this changes.
    pub struct Frames {
        /// Increments for each frame that is ready to show.
        drawn: U<4>,
        /// How many of those have yet to reach the screen.
        waiting: U<2>,
    }

    /// The `Frame` register, with its extended bits. A display latches those bits at a flip.
    pub struct DisplayFrame {
        /// The `Frame`.
        frame: Frame,
        /// The flip does not wait for the vertical sync.
        immediate: bool,
        /// Each pixel covers 2×2 of the screen's.
        doubled: bool,
        /// The colour buffer that is stored or shown has two `R5G6B5` pixels in a word. It cannot be combined with
        /// `packed` or `store_depth`. From revision 2, unless the board reports `NO_RGB565_DISPLAY`.
        rgb565: bool,
    }

    /// The `ArenaStart` register, with its extended bits. They apply from the next `Begin`. The board keeps the head and
    /// the tail of each tile's bin on the chip, in the *bin table*.
    pub struct ArenaStart {
        /// The arena's first address.
        address: U<23>,
        /// The frame uses only half of the bin table, so it may be at most `HALF_TABLE_HEIGHT` pixels high.
        half: bool,
        /// With `half`: it uses the upper half.
        upper: bool,
    }

    /// The `Assembly` register, with its extended bit.
    pub struct GatheredAssembly {
        /// The `Assembly`.
        assembly: Assembly,
        /// `Indices` points to a list of `VertexCount` vertex numbers, and `Transform` processes only those source
        /// vertices. The indices of `Assemble` then refer to positions in that list.
        gathered: bool,
    }

    /// A run of command words in memory.
    pub struct Segment {
        /// Its address.
        address: U<23>,
        /// Its length in words, minus one.
        last: U<9>,
    }

    /// The operand of `WriteColumn`.
    pub struct Column {
        /// The high four bits of each constant, the first row's lowest.
        high: U<16>,
        /// Which column.
        column: U<2>,
    }

    /// The operand of `Copy`.
    pub struct CopyMode {
        /// The destination's format.
        format: CopyFormat,
        /// A write mask for the columns of each block, with the leftmost in the lowest bit. Other texels are unchanged.
        columns: U<4>,
        /// The same for rows.
        rows: U<4>,
        /// The first colour of each source row is repeated across the whole row.
        repeat: bool,
        /// The words from one row of blocks to the next.
        stride: U<13>,
    }

    /// The extent of a `Copy`. The source address is that of the colour for the first block's top left texel.
    pub struct CopySize {
        /// The words from one source row to the next.
        stride: U<12>,
        /// The width in blocks, minus one.
        last_column: U<8>,
        /// The height in blocks, minus one.
        last_row: U<12>,
    }
}

impl DisplayFrame {
    /// The words in a row of the colour buffer that is stored or shown.
    pub fn row_words(self) -> u32 {
        if self.rgb565 { self.frame.last_x.word() / 2 + 1 } else { self.frame.row_words() }
    }
}

impl Extended {
    /// The header of this command.
    pub fn header(self, operand: u32) -> u32 {
        ExtendedHeader { opcode: EXTENDED_OPCODE.into(), command: self, operand: operand.into() }.word()
    }
}
