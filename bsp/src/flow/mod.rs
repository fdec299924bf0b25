//! From rust-hdl to a running board: Verilog, yosys, nextpnr, the packer and the loader.

mod family;
mod flash;
mod floorplan;
mod icarus;
mod multipliers;
mod report;
mod synthesis;
mod tool;
mod unpack;
mod verilog;

pub(crate) use family::Family;
pub use flash::{Destination, flash, flash_with_notes};
pub use floorplan::make_floorplan;
pub use icarus::for_icarus;
pub(crate) use report::read;
pub use report::{Report, Usage};
pub use synthesis::{Options, synthesize};
pub use unpack::unpack;
pub use verilog::write_verilog;

use std::fs;
use std::path::Path;

use crate::Error;
use crate::error::about;

/// Writes a file under another name, and renames it once it is whole.
fn write_whole(path: &Path, text: &str) -> Result<(), Error> {
    let partial = path.with_extension("partial");
    fs::write(&partial, text).and_then(|()| fs::rename(&partial, path)).map_err(|reason| {
        let _ = fs::remove_file(&partial);
        about(path)(reason)
    })
}

#[cfg(all(test, unix))]
mod tests;
