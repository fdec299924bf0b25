//! From what was built back to Verilog, so that it can be simulated.

use std::fs;
use std::path::{Path, absolute};

use super::family::{ECP5, FROM_DEBIAN};
use super::tool::{Tool, Toolbox};
use crate::error::about;
use crate::{Board, Error, cu};

const ICESTORM: [Tool; 2] =
    [Tool { name: "iceunpack", install: FROM_DEBIAN }, Tool { name: "icebox_vlog", install: FROM_DEBIAN }];

/// Single wires with short names are what Verilator takes in soonest.
const NETLIST_TO_VERILOG: &str =
    "read_json netlist.json; splitnets; opt_clean -purge; rename -hide; write_verilog -noattr unpacked.v";

/// The design that [`synthesize`](crate::synthesize) left in `folder`, as a module `hal6` made of the
/// FPGA's own cells. The Cu's comes from its bitstream, and the ULX3S's from yosys's netlist.
pub fn unpack(board: Board, folder: &Path) -> Result<String, Error> {
    match board {
        Board::Ulx3s => from_netlist(board, folder),
        Board::Cu | Board::CuV2 => from_bitstream(board, folder),
    }
}

fn from_netlist(board: Board, folder: &Path) -> Result<String, Error> {
    let work = folder.join("work");
    if !["netlist.json", ECP5.constraints].iter().all(|name| work.join(name).is_file()) {
        return Err(Error::NotBuilt { board, folder: folder.into() });
    }
    let yosys = Toolbox::installed().find(&ECP5.tools[0], &ECP5.tools)?;
    yosys.run(|command| command.current_dir(&work).args(["-q", "-p", NETLIST_TO_VERILOG]))?;
    let path = work.join("unpacked.v");
    fs::read_to_string(&path).map_err(about(&path))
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
    fs::write(&pins, cu::constraints(board)).map_err(about(&pins))?;
    unpacker.run(|command| command.current_dir(&scratch).arg(source).arg("hal6.asc"))?;
    let verilog = writer
        .run(|command| command.current_dir(&scratch).args("-S -c -n hal6 -d cb132 -p hal6.pcf hal6.asc".split(' ')))?;
    Ok(tidy(&verilog))
}

/// Mends what Verilator refuses of icebox_vlog's text: ports that are declared twice, and a stray comma.
fn tidy(verilog: &str) -> String {
    const HEAD: &str = "module hal6 (oscillator, reset_n, uart_rx, uart_tx, led);
input oscillator, reset_n, uart_rx;
output uart_tx;
output [7:0] led;";
    let lines = verilog.lines().map(|line| if line.starts_with("module ") { HEAD } else { line });
    Vec::from_iter(lines).join("\n").replace(",\n) ", "\n) ") + "\n"
}
