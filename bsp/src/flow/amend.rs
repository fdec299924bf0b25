//! What is done to the ECP5's netlist between yosys and nextpnr.

use std::path::Path;

use serde_json::{Map, Value};

use super::{multipliers, report::read, write_whole};
use crate::Error;

/// The LUT, in the order of their names, that changes names with the first. 0 changes none.
const NUDGE: usize = 1;

/// Rewrites yosys's netlist.
pub fn amend(path: &Path) -> Result<(), Error> {
    let mut netlist: Value = read(path)?;
    let module = &mut netlist["modules"]["hal6"];
    multipliers::absorb(module);
    if let Some(cells) = module["cells"].as_object_mut() {
        nudge(cells, NUDGE);
    }
    write_whole(path, &netlist.to_string())
}

/// A far smaller change than another seed, and none to the circuit. The placer gives cells their
/// starting points by name, so two of them swap those. The layout stays much the same, but other block
/// RAMs get the last free sites, and one that lands far from its logic is what misses the clock.
fn nudge(cells: &mut Map<String, Value>, other: usize) {
    let mut luts = Vec::from_iter(cells.values_mut().filter(|cell| cell["type"] == "LUT4").take(other + 1));
    if let [first, .., last] = &mut luts[..] {
        std::mem::swap(*first, *last);
    }
}

#[test]
fn a_nudge_changes_two_names_and_nothing_else() {
    let cell = |kind: &str, net: u32| serde_json::json!({"type": kind, "connections": {"Z": [net]}});
    let design = |nets: [u32; 3]| {
        let [b, c, d] = nets.map(|net| cell("LUT4", net));
        serde_json::json!({"a": cell("CCU2C", 9), "b": b, "c": c, "d": d})
    };
    for (other, expected) in [(0, [1, 2, 3]), (1, [2, 1, 3]), (2, [3, 2, 1])] {
        let mut cells = design([1, 2, 3]);
        nudge(cells.as_object_mut().unwrap(), other);
        assert_eq!(cells, design(expected));
    }
}
