//! From rust-hdl to a running board: Verilog, yosys, nextpnr, the packer and the loader.

mod files;
mod flash;
mod floorplan;
mod icarus;
mod multipliers;
mod rates;
mod report;
mod synthesis;
mod tool;
mod toolchain;
mod unpack;
mod verilog;

pub use flash::{Destination, flash, flash_with_notes};
pub use floorplan::make_floorplan;
pub use icarus::for_icarus;

pub use report::{Report, Usage};
pub use synthesis::{Options, synthesize};
pub use unpack::unpack;
pub use verilog::write_verilog;

#[cfg(all(test, unix))]
mod tests;
