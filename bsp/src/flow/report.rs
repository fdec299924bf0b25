//! A design's size and speed, read from what yosys and nextpnr write.

use std::collections::{BTreeMap, HashMap, HashSet};

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files::read_json;
use super::verilog::Design;
use crate::Error;
use crate::error::about;

/// How far down the tree of blocks the breakdown goes.
const UNIT_DEPTH: usize = 4;

/// The contents of `report.json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The core's clock.
    pub clock_mhz: f64,
    /// The UART's baud rate.
    pub baud: u32,
    /// The fastest that the core's clock could be, if the design was routed.
    pub fmax_mhz: Option<f64>,
    /// Four-input LUTs, with those used for carries and small RAMs: nextpnr's count, or else yosys's.
    /// On the iCE40 nextpnr counts whole cells, so a flip-flop with no LUT of its own counts too.
    pub logic_cells: u32,
    /// Flip-flops.
    pub flip_flops: u32,
    /// Block RAMs: of 18 kbit on the ECP5, and of 4 kbit on the iCE40.
    pub block_rams: u32,
    /// 18×18 multipliers.
    pub multipliers: u32,
    /// Each unit's usage, less that of the units listed under it. Yosys optimises across units and
    /// names a cell after a wire near it, so a cell at a border may count for the neighbour.
    pub units: BTreeMap<String, Usage>,
}

/// What one unit takes of the FPGA, as yosys counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// Four-input LUTs, with those used for carries and small RAMs.
    pub logic_cells: u32,
    /// Flip-flops.
    pub flip_flops: u32,
    /// Block RAMs.
    pub block_rams: u32,
    /// Multipliers.
    pub multipliers: u32,
}

impl Usage {
    fn count(&mut self, cell: &Cell) {
        match cell.r#type.as_str() {
            "LUT4" | "SB_LUT4" => self.logic_cells += 1,
            "CCU2C" => self.logic_cells += 2,
            "TRELLIS_DPR16X4" => self.logic_cells += 6,
            "TRELLIS_FF" => self.flip_flops += 1,
            name if name.starts_with("SB_DFF") => self.flip_flops += 1,
            "DP16KD" | "PDPW16KD" | "SB_RAM40_4K" => self.block_rams += 1,
            "MULT18X18D" => self.multipliers += 1,
            _ => {}
        }
    }
}

#[derive(Deserialize)]
struct Netlist {
    modules: Modules,
}

#[derive(Deserialize)]
struct Modules {
    hal6: Module,
}

#[derive(Deserialize)]
struct Module {
    cells: HashMap<String, Cell>,
}

#[derive(Deserialize)]
struct Cell {
    r#type: String,
}

#[derive(Deserialize)]
struct Routing {
    fmax: HashMap<String, ClockSpeed>,
    utilization: Utilization,
}

#[derive(Deserialize)]
struct ClockSpeed {
    achieved: f64,
    constraint: f64,
}

#[derive(Deserialize)]
struct Utilization {
    #[serde(rename = "TRELLIS_COMB", alias = "ICESTORM_LC")]
    logic_cells: Used,
}

#[derive(Deserialize)]
struct Used {
    used: u32,
}

/// The blocks that hold other blocks, as paths such as `gpu.core`.
fn units(verilog: &str) -> HashSet<String> {
    let paths = verilog.lines().filter_map(|line| Some(line.strip_prefix("module hal6$")?.split_once('(')?.0));
    paths.filter_map(|path| Some(path.rsplit_once('$')?.0.replace('$', "."))).collect()
}

/// The innermost unit whose path starts a cell's name.
fn owner(cell: &str, units: &HashSet<String>) -> String {
    let name = cell.replace('$', ".");
    let ends = name.match_indices('.').map(|(end, _)| end);
    // The members of an array, such as `engines.0`, count together.
    let paths = ends.take(UNIT_DEPTH).map(|end| &name[..end]).filter(|path| units.contains(*path));
    let path = paths.last().unwrap_or("top");
    Vec::from_iter(path.split('.').filter(|part| part.parse::<u32>().is_err())).join(".")
}

impl Report {
    pub(super) fn of_netlist(path: &Path, design: &Design) -> Result<Self, Error> {
        let known = units(&design.verilog);
        let (mut total, mut units) = (Usage::default(), BTreeMap::<_, Usage>::new());
        for (name, cell) in &read_json::<Netlist>(path)?.modules.hal6.cells {
            total.count(cell);
            units.entry(owner(name, &known)).or_default().count(cell);
        }
        units.retain(|_, usage| *usage != Usage::default());
        let Usage { logic_cells, flip_flops, block_rams, multipliers } = total;
        Ok(Self {
            clock_mhz: design.rates.clock_mhz(),
            baud: design.rates.baud,
            fmax_mhz: None,
            logic_cells,
            flip_flops,
            block_rams,
            multipliers,
            units,
        })
    }

    pub(super) fn add_routing(&mut self, path: &Path) -> Result<(), Error> {
        let routing: Routing = read_json(path)?;
        let core = routing.fmax.values().filter(|clock| (clock.constraint - self.clock_mhz).abs() < 0.5);
        let fmax = core.map(|clock| clock.achieved).reduce(f64::min);
        let untimed = || about(path)(std::io::Error::other(format!("no clock was timed at {} MHz", self.clock_mhz)));
        self.fmax_mhz = Some((fmax.ok_or_else(untimed)? * 100.0).floor() / 100.0);
        self.logic_cells = routing.utilization.logic_cells.used;
        Ok(())
    }
}
