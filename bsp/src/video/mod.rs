//! Video output, from a colour buffer in memory to a monitor.
//!
//! [`ScanOut`] runs on the core's clock and produces every [`Pixel`] of the signal, blanking included, on demand.
//! [`Dvi`] takes them at the pixel rate, and encodes and serializes them on the serial clock.

mod crossing;
mod dvi;
mod fetcher;
mod picture;
mod scan_out;
mod test_pattern;
mod timing;
mod tmds;
mod unpacker;

pub use dvi::Dvi;
pub use scan_out::ScanOut;
pub use timing::{Axis, Mode};

use hal6_blocks::prelude::*;

/// The pixel clock. The standard's 25.175 is 0.7% more, so there are 59.5 frames a second.
pub const PIXEL_MHZ: u32 = 25;

record! {
    /// One pixel time of the video signal.
    pub struct Pixel {
        /// Red, green and blue, with blue lowest.
        color: U<24>,
        /// It is on the screen; else it is blanking.
        visible: bool,
        /// It is in the horizontal sync pulse.
        hsync: bool,
        /// It is in the vertical sync pulse.
        vsync: bool,
    }
}

#[cfg(test)]
mod tests;
