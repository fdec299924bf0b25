//! Moves the registers that follow the ECP5's multipliers into them, which yosys does not do.
//!
//! The multipliers lie in rows across the chip, far from most logic. With its own output register,
//! the route to a multiplier and the route back each get a whole clock.

use std::collections::HashMap;

use serde_json::{Value, json};

/// The members of a JSON object.
fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// The nets in a list of bits, without its constants.
fn nets(bits: &Value) -> impl Iterator<Item = u64> {
    bits.as_array().into_iter().flatten().filter_map(Value::as_u64)
}

/// Whether a cell is a flip-flop that starts at 0 and takes `net` on every rising edge.
fn just_delays(cell: &Value, net: u64) -> bool {
    let is = |parameter: &str, value: &str| cell["parameters"][parameter].as_str().is_some_and(|is| is.trim() == value);
    let pins = &cell["connections"];
    cell["type"] == "TRELLIS_FF"
        && (is("CEMUX", "1") && is("CLKMUX", "CLK") && is("LSRMUX", "LSR") && is("REGSET", "RESET"))
        && (pins["LSR"] == json!(["0"]) && pins["DI"] == json!([net]))
}

/// Changes each multiplier of a module whose product goes to plain flip-flops alone.
pub fn absorb_registers(module: &mut Value) {
    // All that touches each net: cells by name, and the module's ports as no name.
    let mut users = HashMap::<u64, Vec<&str>>::new();
    let pins = members(&module["cells"])
        .flat_map(|(name, cell)| members(&cell["connections"]).map(move |(_, bits)| (name.as_str(), bits)));
    for (name, bits) in pins.chain(members(&module["ports"]).map(|(_, port)| ("", &port["bits"]))) {
        nets(bits).for_each(|net| users.entry(net).or_default().push(name));
    }

    let (mut changed, mut absorbed) = (Vec::new(), Vec::new());
    'multipliers: for (name, cell) in members(&module["cells"]).filter(|(_, cell)| cell["type"] == "MULT18X18D") {
        let (mut cell, mut registers, mut clock) = (cell.clone(), Vec::new(), None);
        for pin in (0..36).map(|bit| format!("P{bit}")) {
            let Some(net) = nets(&cell["connections"][&pin]).next() else { continue };
            let user = match Vec::from_iter(users[&net].iter().filter(|user| *user != name))[..] {
                [] => continue,
                [&user] if just_delays(&module["cells"][user], net) => user,
                _ => continue 'multipliers,
            };
            let register = &module["cells"][user]["connections"];
            if *clock.get_or_insert(&register["CLK"]) != &register["CLK"] {
                continue 'multipliers;
            }
            cell["connections"][&pin] = register["Q"].clone();
            registers.push(user.to_owned());
        }
        let Some(clock) = clock else { continue };
        cell["parameters"]["REG_OUTPUT_CLK"] = json!("CLK0");
        for (pin, bits) in [("CLK0", clock.clone()), ("CE0", json!(["1"])), ("RST0", json!(["0"]))] {
            (cell["connections"][pin], cell["port_directions"][pin]) = (bits, json!("input"));
        }
        changed.push((name.clone(), cell));
        absorbed.extend(registers);
    }

    if let Some(cells) = module["cells"].as_object_mut() {
        absorbed.iter().for_each(|name| drop(cells.remove(name)));
        cells.extend(changed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn module() -> Value {
        let register = |input, output| {
            json!({
                "type": "TRELLIS_FF",
                "parameters": {"CEMUX": "1 ", "CLKMUX": "CLK", "LSRMUX": "LSR", "REGSET": "RESET"},
                "connections": {"CLK": [2], "LSR": ["0"], "DI": [input], "Q": [output]},
            })
        };
        json!({
            "ports": {"product": {"bits": [20, 21]}},
            "cells": {
                "multiplier": {"type": "MULT18X18D", "connections": {"P0": [10], "P1": [11], "P2": [12]}},
                "low": register(10, 20),
                "high": register(11, 21),
            },
        })
    }

    #[test]
    fn plain_registers_move_into_the_multiplier() {
        let mut module = module();
        absorb_registers(&mut module);
        assert_eq!(members(&module["cells"]).count(), 1);
        let multiplier = &module["cells"]["multiplier"];
        assert_eq!(multiplier["parameters"]["REG_OUTPUT_CLK"], "CLK0");
        let pins = json!({"P0": [20], "P1": [21], "P2": [12], "CLK0": [2], "CE0": ["1"], "RST0": ["0"]});
        assert_eq!(multiplier["connections"], pins);
    }

    #[test]
    fn any_other_use_of_the_product_leaves_all_as_it_is() {
        for (pointer, value) in [
            ("/cells/high/parameters/CEMUX", json!("CE")),
            ("/cells/high/parameters/REGSET", json!("SET")),
            ("/cells/high/connections/LSR", json!([3])),
            ("/cells/high/connections/CLK", json!([3])),
            ("/cells/high/type", json!("LUT4")),
            ("/ports/product/bits", json!([20, 21, 11])),
            ("/ports/product/bits", json!([20, 21, 12])),
        ] {
            let mut module = module();
            *module.pointer_mut(pointer).unwrap() = value;
            let before = module.clone();
            absorb_registers(&mut module);
            assert_eq!(module, before, "{pointer}");
        }
    }
}
