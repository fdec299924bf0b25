//! The size and pixel format of the picture that is being scanned out.

use hal6_blocks::prelude::*;

record! {
    /// The shape of the part of a colour buffer that is on the screen.
    pub struct Picture {
        /// The words in a row of the whole buffer.
        stride: U<12>,
        /// Its last column.
        last_x: U<10>,
        /// Its last row.
        last_y: U<10>,
        /// It has three words for four pixels.
        packed: bool,
        /// It has one word for two pixels.
        rgb565: bool,
        /// Each pixel covers 2×2 of the screen's, so each row is given twice.
        doubled: bool,
    }
}
