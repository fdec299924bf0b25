//! The ECP5's delays at speed grade 6, in nanoseconds. Those of cells are rounded from Project Trellis's database.

use crate::yosys::Cell;

/// What an input of a cell adds to a path.
#[derive(Clone, Copy)]
pub struct Input {
    /// The delay to the cell's outputs, or the setup time.
    pub delay: f32,
    /// Whether the path ends here, at a register.
    pub is_endpoint: bool,
    /// Whether the signal comes by a wire of its own, such as a carry, and not through the general routing.
    pub is_dedicated: bool,
}

fn has_output_register(multiplier: &Cell) -> bool {
    multiplier.parameters.reg_output_clk.as_ref().is_some_and(|clock| clock.starts_with("CLK"))
}

pub fn input(cell: &Cell, port: &str) -> Input {
    let logic = |delay| Input { delay, is_endpoint: false, is_dedicated: false };
    let dedicated = |delay| Input { is_dedicated: true, ..logic(delay) };
    let setup = |delay| Input { is_endpoint: true, ..logic(delay) };
    match (cell.r#type.as_str(), port) {
        ("PFUMX", "ALUT" | "BLUT") => dedicated(0.17),
        ("L6MUX21", "D0" | "D1") => dedicated(0.24),
        ("CCU2C", "CIN") => dedicated(0.07),
        ("CCU2C", _) => logic(0.35),
        ("LUT4" | "PFUMX" | "L6MUX21", _) | ("TRELLIS_DPR16X4", "RAD") => logic(0.24),
        ("TRELLIS_FF", "LSR") | ("TRELLIS_DPR16X4", "WRE") => setup(0.4),
        ("MULT18X18D", _) if has_output_register(cell) => setup(3.5),
        ("MULT18X18D", _) => logic(3.9),
        ("DP16KD", _) => setup(0.25),
        _ => setup(0.0),
    }
}

/// The earliest that a cell's outputs change after the clock.
pub fn clock_to_output(cell: &Cell) -> f32 {
    match cell.r#type.as_str() {
        "DP16KD" => 5.8,
        "TRELLIS_DPR16X4" => 0.93,
        "MULT18X18D" => 0.74,
        _ => 0.52,
    }
}

/// How much later than the cell's other outputs this one is: a sum comes after its carry.
pub fn output(cell: &Cell, port: &str) -> f32 {
    if cell.r#type == "CCU2C" && port != "COUT" { 0.35 } else { 0.0 }
}

/// An estimate for a route across so many tiles. Short wires are slower for their length than long ones.
pub fn wire(distance: f32) -> f32 {
    0.35 + 0.06 * distance + 0.05 * distance.min(5.0)
}
