//! Boards for hal6: what surrounds the core on each, and the tools that make and load a bitstream.
//!
//! ```no_run
//! use hal6_bsp::{Board, Destination, Options, flash, synthesize};
//!
//! let folder = std::path::Path::new("build");
//! let report = synthesize(Board::Ulx3s, folder, &Options::default(), |step| println!("{step}"))?;
//! println!("{} logic cells", report.logic_cells);
//! flash(Board::Ulx3s, &folder.join(Board::Ulx3s.bitstream_name()), Destination::Fpga)?;
//! # Ok::<(), hal6_bsp::Error>(())
//! ```
//!
//! The modules hold hardware.

mod board;
#[doc(hidden)]
pub mod description;
#[cfg(test)]
mod early_reads;
mod error;
mod flow;
mod leds;
mod rates;

// The methods that rust-hdl derives for a record have no documentation.
#[allow(missing_docs)]
pub mod ft232h;
#[allow(missing_docs)]
pub mod sdram;
pub mod simulation;
#[allow(missing_docs)]
pub mod video;

pub use error::Error;
pub use flow::{
    Destination, Options, Report, Usage, flash, flash_with_notes, for_icarus, make_floorplan, synthesize, unpack,
    write_verilog,
};
pub use hal6_floorplan::{Estimate, Floorplan};
pub use rates::{BAUD_RATES, Rates};

// A board is a folder with a description. These two lists are the only other mention of it.
pub mod cu;
pub mod ulx3s;

board::boards! {
    /// The ULX3S with an ECP5-85F.
    #[default]
    Ulx3s => ulx3s::DESCRIPTION,
    /// The Alchitry Cu, with an iCE40 HX8K.
    Cu => cu::V1,
    /// The Alchitry Cu V2, whose LEDs are on other pins.
    CuV2 => cu::V2,
}
