//! From what was built back to Verilog, so that it can be simulated.

use std::fs;
use std::path::{Path, absolute};

use super::files::read_text;
use super::tool::{Tool, Toolbox};
use super::toolchain::{ECP5, FROM_DEBIAN};
use crate::description::Family;
use crate::error::about;
use crate::{Board, Error};

const ICESTORM: [Tool; 2] =
    [Tool { name: "iceunpack", install: FROM_DEBIAN }, Tool { name: "icebox_vlog", install: FROM_DEBIAN }];

/// Single wires with short names are what Verilator takes in soonest.
const NETLIST_TO_VERILOG: &str =
    "read_json netlist.json; splitnets; opt_clean -purge; rename -hide; write_verilog -noattr unpacked.v";

/// The design that [`synthesize`](crate::synthesize) left in `folder`, as a module `hal6` made of the
/// FPGA's own cells. An iCE40's comes from its bitstream, and an ECP5's from yosys's netlist.
pub fn unpack(board: Board, folder: &Path) -> Result<String, Error> {
    match board.description().fpga.family {
        Family::Ecp5 => from_netlist(board, folder),
        Family::Ice40 => from_bitstream(board, folder),
    }
}

fn from_netlist(board: Board, folder: &Path) -> Result<String, Error> {
    let work = folder.join("work");
    if !["netlist.json", Family::Ecp5.constraints_name()].iter().all(|name| work.join(name).is_file()) {
        return Err(Error::NotBuilt { board, folder: folder.into() });
    }
    let yosys = Toolbox::installed().find(&ECP5.tools[0], &ECP5.tools)?;
    yosys.run(|command| command.current_dir(&work).args(["-q", "-p", NETLIST_TO_VERILOG]))?;
    read_text(&work.join("unpacked.v"))
}

fn from_bitstream(board: Board, folder: &Path) -> Result<String, Error> {
    let (tools, source) = (Toolbox::installed(), folder.join(board.bitstream_name()));
    if !source.is_file() {
        return Err(Error::NotBuilt { board, folder: folder.into() });
    }
    let [unpacker, writer] = ICESTORM.each_ref().map(|tool| tools.find(tool, &ICESTORM));
    let (unpacker, writer, source) = (unpacker?, writer?, absolute(&source).map_err(about(&source))?);
    let scratch = tempfile::tempdir().map_err(about(&std::env::temp_dir()))?;
    let pins = scratch.path().join("hal6.pcf");
    let description = board.description();
    fs::write(&pins, (description.constraints)()).map_err(about(&pins))?;
    unpacker.run(|command| command.current_dir(&scratch).arg(source).arg("hal6.asc"))?;
    let arguments = ["-S", "-c", "-n", "hal6", "-d", description.fpga.package, "-p", "hal6.pcf", "hal6.asc"];
    let verilog = writer.run(|command| command.current_dir(&scratch).args(arguments))?;
    Ok(tidy(&verilog, description.inputs_held_high))
}

/// Corrects what Verilator rejects in icebox_vlog's output: ports that are declared twice, and a stray comma.
fn tidy(verilog: &str, other_inputs: &[&str]) -> String {
    let inputs = [&["oscillator", "uart_rx"], other_inputs].concat().join(", ");
    let head = format!("module hal6 ({inputs}, uart_tx, led);\ninput {inputs};\noutput uart_tx;\noutput [7:0] led;");
    let lines = verilog.lines().map(|line| if line.starts_with("module ") { &head } else { line });
    Vec::from_iter(lines).join("\n").replace(",\n) ", "\n) ") + "\n"
}
