//! Small netlists, from yosys's JSON to pinned cells.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::chip::{Block, Point};
use crate::timing::Analyser;
use crate::{Floorplan, Netlist, estimate, generate, units};

const RAM: &str = "DP16KD";
const MULTIPLIER: &str = "MULT18X18D";
/// One pin on the left edge and one on the right.
const PINS: &str = "LOCATE COMP \"in\" SITE \"G2\";\nLOCATE COMP \"out[0]\" SITE \"L19\";\n";

/// Cells in a row between the two pins, each with a bus to the next.
fn chain(cells: &[(impl AsRef<str>, &str)]) -> Value {
    let bus = |index: usize| Vec::from_iter(16 * index..16 * (index + 1));
    let mut module = json!({"ports": {"in": {"bits": [0]}, "out": {"bits": [16 * cells.len()]}}});
    for (index, (name, kind)) in cells.iter().enumerate() {
        module["cells"][name.as_ref()] = json!({
            "type": kind,
            "parameters": {"REG_OUTPUT_CLK": "CLK0"},
            "port_directions": {"I": "input", "O": "output"},
            "connections": {"I": bus(index), "O": bus(index + 1)},
        });
    }
    module
}

fn read(module: &Value) -> Netlist {
    Netlist::read(&json!({"modules": {"hal6": module}}).to_string(), PINS).unwrap()
}

/// The names are in another order than the cells, so that sorting them would not help.
fn pipeline() -> Value {
    let kinds = [RAM, RAM, "TRELLIS_FF", MULTIPLIER];
    chain(&Vec::from_iter((0..12).map(|index| (format!("unit{}.cell{}", index % 3, index * 5 % 12), kinds[index % 4]))))
}

fn point(cell: &Value) -> Point {
    let mut sites = Block::ALL.into_iter().flat_map(Block::sites);
    sites.find(|site| cell["attributes"]["BEL"] == site.bel()).unwrap().point()
}

#[test]
fn the_chip_has_each_of_its_sites_once() {
    assert_eq!(Block::ALL.map(|block| block.sites().map(|site| site.bel()).collect::<HashSet<_>>().len()), [208, 156]);
}

#[test]
fn connected_blocks_are_neighbours_and_run_from_pin_to_pin() {
    let names = ["c.ram", "a.ram", "d.ram", "b.ram"];
    let mut module = chain(&names.map(|name| (name, RAM)));
    let (plan, _) = generate(&read(&module), 1).unwrap();
    assert!(plan.pin(&mut module).is_empty());
    let points = names.map(|name| point(&module["cells"][name]));
    assert!(points.windows(2).all(|pair| pair[0].distance(pair[1]) <= 5.0), "{points:?}");
    assert!(points[0].x < points[3].x && points[0].y == 46.0, "{points:?}");
}

#[test]
fn a_seed_always_gives_the_same_floorplan() {
    assert_eq!(generate(&read(&pipeline()), 7).unwrap(), generate(&read(&pipeline()), 7).unwrap());
}

#[test]
fn a_generated_floorplan_costs_less_than_its_mirror_image() {
    let netlist = read(&pipeline());
    let (plan, _) = generate(&netlist, 1).unwrap();
    let mut mirrored = plan.clone();
    mirrored.marks.iter_mut().for_each(|row| row.reverse());
    let [good, bad] = [plan, mirrored].map(|plan| estimate(&netlist, &plan, 1).unwrap().cost);
    assert!(good < bad, "{good} {bad}");
}

#[test]
fn a_path_from_a_block_ram_is_slower_and_weighs_more_than_one_from_a_register() {
    let timing = |source| {
        let netlist = read(&chain(&[("a", source), ("b", "LUT4"), ("c", "TRELLIS_FF")]));
        Analyser::new(&netlist).analyse(&[0.0, 30.0, 30.0, 0.0, 30.0].map(|x| Point { x, y: 0.0 }))
    };
    let (ram, register) = (timing(RAM), timing("TRELLIS_FF"));
    assert!((ram.slowest_path - register.slowest_path - 5.28).abs() < 0.01);
    assert!(ram.gradients.iter().sum::<f32>() > 0.0 && register.gradients.iter().sum::<f32>() == 0.0);
}

#[test]
fn an_empty_design_and_a_combinational_loop_get_floorplans() {
    assert_eq!(generate(&read(&json!({"cells": {}})), 1).unwrap().0.units, []);
    let mut module = chain(&[("a", "LUT4"), ("b", "LUT4"), ("c", RAM)]);
    module["cells"]["a"]["connections"]["I"] = json!([32]);
    let (plan, _) = generate(&read(&module), 1).unwrap();
    assert_eq!(plan.to_string().parse::<Floorplan>().unwrap().pin(&mut module), [""; 0]);
}

#[test]
fn bad_netlists_and_pins_are_named() {
    let module = chain(&Vec::from_iter((0..209).map(|index| (format!("ram{index}"), RAM))));
    let message = generate(&read(&module), 1).unwrap_err().to_string();
    assert_eq!(message, "the design has 209 block RAMs, and the ECP5-85F has 208");
    let refusal = |json, pins| Netlist::read(json, pins).err().unwrap().to_string();
    assert!(refusal(r#"{"modules": {}}"#, "").contains("missing field `hal6`"));
    let message = refusal(r#"{"modules": {"hal6": {"cells": {}}}}"#, "LOCATE COMP \"x\" SITE \"Z9\";");
    assert_eq!(message, "the port x is on Z9, which is not an I/O ball of the CABGA381 package");
}

#[test]
fn large_modules_are_divided_while_the_marks_last() {
    let sizes = [("gpu.a.x.words", 20), ("gpu.a.y.words", 10), ("gpu.b.x.words", 2), ("gpu.b.y.words", 2)];
    let names = sizes.iter().flat_map(|&(memory, size)| (0..size).map(move |index| format!("{memory}.0.{index}")));
    let names = Vec::from_iter(names);
    let names = Vec::from_iter(names.iter().map(String::as_str));
    assert_eq!(units::divide(&names, 3), ["gpu.a.x", "gpu.a.y", "gpu.b"]);
    assert_eq!(units::divide(&names, 2), ["gpu", "gpu.a"]);
}

#[test]
fn the_text_reads_back_with_either_line_ending() {
    for plan in [generate(&read(&pipeline()), 1).unwrap().0, Floorplan::ULX3S.parse().unwrap()] {
        for ending in ["\n", "\r\n"] {
            assert_eq!(plan.to_string().replace('\n', ending).parse::<Floorplan>().unwrap(), plan);
        }
    }
}

/// A picture with a few marks on the left, and a legend on lines 8 and 9.
fn small_plan() -> String {
    let rows = ["mult 10 A", "ram 22 AAB", "mult 34 ", "ram 46 ", "mult 58 ", "ram 70 ", "ram 82 "];
    let rows = rows.map(|row| format!("{row}{}\n", ".".repeat(52 - row.rsplit(' ').next().unwrap().len())));
    rows.concat() + "unit A gpu ram 1 0\nunit B gpu.inner\n"
}

#[test]
fn cells_take_their_units_sites_in_order_and_lose_any_they_had() {
    let cells = [
        ("gpu.a", RAM, json!("X6/Y22/EBR1")),
        ("gpu.b", RAM, json!("X4/Y22/EBR0")),
        ("gpu.c", MULTIPLIER, json!("X4/Y10/MULT18_0")),
        ("gpu.d", "LUT4", json!("old")),
        ("gpu.inner.a", RAM, json!("X8/Y22/EBR2")),
        ("gpu.inner.b", RAM, Value::Null),
        ("other", RAM, Value::Null),
    ];
    let mut module = json!({});
    cells
        .iter()
        .for_each(|(name, kind, _)| module["cells"][name] = json!({"type": kind, "attributes": {"BEL": "old"}}));
    assert_eq!(small_plan().parse::<Floorplan>().unwrap().pin(&mut module), ["gpu.inner.b", "other"]);
    for (name, _, site) in cells {
        assert_eq!(module["cells"][name]["attributes"]["BEL"], site, "{name}");
    }
}

#[test]
fn a_mistake_in_the_text_is_named_with_its_line() {
    for (right, wrong, message) in [
        ("ram 22", "ram 23", "line 2: expected `ram 22` and that row's marks"),
        ("AAB", "AB", "line 2: the row has 51 marks, and the chip has 52 sites there"),
        ("AAB", "AAé", "line 2: no unit has the mark é"),
        ("1 0\n", "1 1\n", "line 8: the picture gives A 2 block RAMs, so `ram` needs each number below 2 once"),
        ("gpu ram", "gpu rom", "line 8: expected `ram` or `mult`, not `rom`"),
        ("unit B", "unit A", "line 9: an earlier unit has the same mark or name"),
        ("unit B", "unit BB", "line 9: a mark is one character, other than a dot"),
        ("unit B", "B", "line 9: expected `unit`, a mark and a name"),
    ] {
        assert_eq!(small_plan().replace(right, wrong).parse::<Floorplan>().unwrap_err().to_string(), message);
    }
    assert_eq!("".parse::<Floorplan>().unwrap_err().to_string(), "line 1: expected `mult 10` and that row's marks");
}
