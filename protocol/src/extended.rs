//! The commands that let the wide profile draw one frame while the next arrives. A board has them if
//! the top byte of its `Identity` packet, its *revision*, is at least 1.
//!
//! Their first word is an [`ExtendedHeader`], whose low bits are the one opcode that `Opcode` leaves unused.
//!
//! `Background` ends as soon as its work has started. Until that work is done, `WriteMemory` and `Nop` run as
//! usual and every other command waits. So the host can send the next frame's textures and vertices meanwhile,
//! to memory that the work does not use. The top byte of each `Status` packet's envelope is a [`Frames`].
//!
//! `Call` runs commands from memory, so a frame that is like the last costs only the words that differ. It reads a
//! table of [`Segment`]s, and takes their words as one stream. Those commands have no position, and may not
//! read or `Call`.
//!
//! On an FT232H the board takes a byte only while fewer than `FIFO_BACKLOG` bytes of commands wait to be run. A host
//! may then be up to 2^16 bytes ahead of `done`. It should stay within `FIFO_BACKLOG` behind any command that may take
//! long, or its polls will not get through.

use crate::command::{Assembly, Frame};
use crate::prelude::*;

/// The revision of the wide profile that this crate describes.
pub const REVISION: u32 = 1;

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
        /// A source address, a destination address and a `CopySize` follow, and the operand is a `CopyMode`. Turns
        /// rows of colours into the 4×4 blocks of a texture.
        Copy,
        /// Unused: it does nothing.
        Reserved4,
        /// Unused.
        Reserved5,
        /// Unused.
        Reserved6,
        /// Unused.
        Reserved7,
    }

    /// What `Copy` makes of a colour. Each channel keeps its top bits.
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
    }

    /// How far the flips of `Background` have come. A `Status` is sent whenever this changes.
    pub struct Frames {
        /// Goes up by one for each frame that is ready to show.
        drawn: U<4>,
        /// How many of those have yet to reach the screen.
        waiting: U<2>,
    }

    /// The `Frame` register in full. A display takes the last two bits at a flip.
    pub struct DisplayFrame {
        /// The `Frame`.
        frame: Frame,
        /// The flip does not wait for the vertical sync.
        immediate: bool,
        /// Each pixel covers 2×2 of the screen's.
        doubled: bool,
    }

    /// The `Assembly` register in full.
    pub struct GatheredAssembly {
        /// The `Assembly`.
        assembly: Assembly,
        /// `Transform` takes the source vertices whose `VertexCount` numbers are listed at `Indices`. The indices of
        /// `Assemble` then count within that list.
        gathered: bool,
    }

    /// A run of command words in memory.
    pub struct Segment {
        /// Its address.
        address: U<23>,
        /// Its length less one.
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
        /// The columns of each block that are written, the leftmost lowest. The other texels stay.
        columns: U<4>,
        /// The same for rows.
        rows: U<4>,
        /// The first colour of each source row stands for the whole row.
        repeat: bool,
        /// The words from one row of blocks to the next.
        stride: U<13>,
    }

    /// The extent of a `Copy`. The source address is that of the colour for the first block's top left texel.
    pub struct CopySize {
        /// The words from one source row to the next.
        stride: U<12>,
        /// The blocks across, less one.
        last_column: U<8>,
        /// The blocks down, less one.
        last_row: U<12>,
    }
}

impl Extended {
    /// The header of this command.
    pub fn header(self, operand: u32) -> u32 {
        use crate::layout::Packed;
        ExtendedHeader { opcode: EXTENDED_OPCODE.into(), command: self, operand: operand.into() }.word()
    }
}
