//! Gate-level simulation: the design that `hal6 synth` built, in a test bench that drives its pins.

use std::path::Path;

use hal6_api::{Error, Result};
use hal6_bsp::description::Family;
use hal6_bsp::{Board, Rates};

/// The ECP5's buses, which its cells have as single pins.
const BUSES: [(&str, u32); 10] = [
    ("A", 18),
    ("B", 18),
    ("C", 18),
    ("P", 36),
    ("ADA", 14),
    ("ADB", 14),
    ("DIA", 18),
    ("DIB", 18),
    ("DOA", 18),
    ("DOB", 18),
];

/// The design in `folder`, the FPGA's cells and the bench, whose module is `top`.
pub fn verilog(board: Board, folder: &Path, rates: Rates) -> Result<String> {
    let design = hal6_bsp::unpack(board, folder).map_err(|error| match error {
        hal6_bsp::Error::NotBuilt { .. } => Error::Invalid(error.to_string()),
        _ => Error::device(error.to_string()),
    })?;
    let description = board.description();
    let cells = match description.fpga.family {
        Family::Ecp5 => ecp5_macros() + include_str!("ecp5.v"),
        Family::Ice40 => include_str!("ice40.v").into(),
        family => return Err(Error::Unsupported(format!("simulating the cells of the {family:?}"))),
    };
    let sdram = if description.sdram.is_some() { "`define SDRAM\n" } else { "" };
    let held_high = String::from_iter(description.inputs_held_high.iter().map(|port| format!(".{port}(1'b1), ")));
    let (clock_hz, baud, bench) = (rates.clock_hz, rates.baud, include_str!("bench.v"));
    let macros = format!("`define CLOCK_HZ {clock_hz}\n`define BAUD {baud}\n`define HELD_HIGH {held_high}\n{sdram}");
    Ok(format!("{macros}{cells}{design}{bench}"))
}

fn ecp5_macros() -> String {
    let buses = BUSES.map(|(bus, width)| {
        format!("`define {bus} {}\n", Vec::from_iter((0..width).rev().map(|bit| format!("{bus}{bit}"))).join(", "))
    });
    let contents = Vec::from_iter((0..64).rev().map(|part| format!("INITVAL_{part:02X}")));
    let (list, parameters) = (contents.join(", "), contents.join(" = 0, "));
    format!(
        "{}`define INITVAL {list}\n`define INITVAL_PARAMETERS , parameter [319:0] {parameters} = 0\n",
        buses.concat()
    )
}
