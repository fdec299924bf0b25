//! Where each unit's block RAMs and multipliers lie on the ECP5-85F.
//!
//! The design uses nearly all of them. nextpnr gives each the nearest free site in turn, which leaves the last ones
//! across the chip from their units. So these are pinned, and nextpnr places the logic around them.

use serde_json::Value;

const RAM: &str = "DP16KD";
const MULTIPLIER: &str = "MULT18X18D";

/// The chip from above: for each row of sites, its cell, its tile's Y, and a mark of [`UNITS`] for each site.
///
/// The UART's pins are on the left and the SDRAM's on the right. The marks come from simulated annealing on the
/// length of the wires between units.
const ROWS: [(&str, u32, &str); 7] = [
    (MULTIPLIER, 10, "........0000IIIIIIIIIIIIIIIIIIIIIIIIUUUUUUUUUUUUUUUU"),
    (RAM /*  */, 22, "00000000000000000TTTTTTTTTTTTTTTTTTTTTTIUUUVVVVVVUUU"),
    (MULTIPLIER, 34, "...........FFFFFFFFFFFFFFFFFFFFMMMMMVVVVVVVVVVVVVVVV"),
    (RAM /*  */, 46, "11111111111111111.PPFFAAAAAAAAARRTSSSSEEEEEEEEXXXXX."),
    (MULTIPLIER, 58, "..444411113333...2222AWWWWWWWWWWWWWWEEEEEXXXXXXXXXXX"),
    (RAM /*  */, 70, "44444444333333333222222222QQBBBBNHHCCCCCCCCOdddddddd"),
    (RAM /*  */, 82, "4444444443333333322222222GGGGGLLLLLDDDDDDDDcccccccc."),
];

/// A cell belongs to the longest of these names that its own starts with.
const UNITS: [(u8, &str); 29] = [
    (b'L', "gpu.core.front_end"),
    (b'A', "gpu.core.geometry.assembler"),
    (b'G', "gpu.core.geometry.gather"),
    (b'P', "gpu.core.geometry.engines"),
    (b'0', "gpu.core.geometry.engines.engines$0"),
    (b'1', "gpu.core.geometry.engines.engines$1"),
    (b'2', "gpu.core.geometry.engines.engines$2"),
    (b'3', "gpu.core.geometry.engines.engines$3"),
    (b'4', "gpu.core.geometry.engines.engines$4"),
    (b'B', "gpu.core.geometry.binner"),
    (b'Q', "gpu.core.geometry.sequencer"),
    (b'H', "gpu.core.renderer.guard"),
    (b'I', "gpu.core.renderer.interpolator"),
    (b'E', "gpu.core.renderer.early"),
    (b'S', "gpu.core.renderer.stages"),
    (b'R', "gpu.core.renderer.stages.sampler.requests"),
    (b'U', "gpu.core.renderer.stages.sampler.requests.u"),
    (b'V', "gpu.core.renderer.stages.sampler.requests.v"),
    (b'M', "gpu.core.renderer.stages.sampler.footprints"),
    (b'T', "gpu.core.renderer.stages.sampler.cache"),
    (b'F', "gpu.core.renderer.stages.sampler.filter"),
    (b'X', "gpu.core.renderer.stages.combiner"),
    (b'W', "gpu.core.renderer.write_back"),
    (b'O', "gpu.core.renderer.tiles"),
    (b'c', "gpu.core.renderer.tiles.even.colors"),
    (b'd', "gpu.core.renderer.tiles.even.depths"),
    (b'C', "gpu.core.renderer.tiles.odd.colors"),
    (b'D', "gpu.core.renderer.tiles.odd.depths"),
    (b'N', "gpu.memory"),
];

/// A row's sites come in fours, which start at these tiles' X.
const FOURS: [usize; 13] = [4, 13, 22, 31, 40, 49, 58, 69, 78, 87, 96, 105, 114];

/// A place for one cell.
struct Site {
    cell: &'static str,
    mark: u8,
    /// nextpnr's name for it.
    name: String,
}

/// Every site, column by column, so that a unit's consecutive cells are neighbours.
fn sites() -> impl Iterator<Item = Site> {
    (0..4 * FOURS.len()).flat_map(|column| {
        let (x, place) = (FOURS[column / 4], column % 4);
        ROWS.map(|(cell, y, marks)| {
            let step = [0, 1, 4, 5][place];
            let name = match cell {
                RAM => format!("X{}/Y{y}/EBR{place}", x + 2 * place),
                _ => format!("X{}/Y{y}/MULT18_{step}", x + step),
            };
            Site { cell, mark: marks.as_bytes()[column], name }
        })
    })
}

/// Gives each of a module's block RAMs and multipliers a site of its unit. Any that has none is left to nextpnr.
pub fn pin(module: &mut Value) {
    let mut free = Vec::from_iter(sites());
    let mut cells = Vec::from_iter(module["cells"].as_object_mut().into_iter().flatten());
    cells.retain(|(_, cell)| cell["type"] == RAM || cell["type"] == MULTIPLIER);
    cells.sort_by_key(|&(name, _)| name);
    for (name, cell) in cells {
        let unit = UNITS.iter().filter(|(_, unit)| name.starts_with(unit)).max_by_key(|(_, unit)| unit.len());
        let Some(&(mark, _)) = unit else { continue };
        if let Some(index) = free.iter().position(|site| site.mark == mark && cell["type"] == site.cell) {
            cell["attributes"]["BEL"] = free.remove(index).name.into();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use serde_json::json;

    use super::*;

    #[test]
    fn the_plan_has_each_of_the_chips_sites_once_and_a_unit_for_each_mark() {
        assert!(ROWS.iter().all(|(.., marks)| marks.len() == 4 * FOURS.len()));
        for (cell, count) in [(RAM, 208), (MULTIPLIER, 156)] {
            let names = sites().filter(|site| site.cell == cell).map(|site| site.name);
            assert_eq!(names.collect::<HashSet<_>>().len(), count);
        }
        let used: HashSet<_> = sites().map(|site| site.mark).filter(|&mark| mark != b'.').collect();
        assert_eq!((used.len(), used), (UNITS.len(), UNITS.map(|(mark, _)| mark).into()));
    }

    #[test]
    fn cells_take_their_own_units_sites_while_those_last() {
        let cells = [
            ("gpu.core.geometry.engines.engines$0.a", RAM, json!("X4/Y22/EBR0")),
            ("gpu.core.geometry.engines.engines$0.b", RAM, json!("X6/Y22/EBR1")),
            ("gpu.core.geometry.engines.engines$0.c", MULTIPLIER, json!("X22/Y10/MULT18_0")),
            ("gpu.core.geometry.engines.engines$0.d", "LUT4", Value::Null),
            ("gpu.core.geometry.engines.queue", RAM, json!("X44/Y46/EBR2")),
            ("gpu.memory.a", RAM, json!("X78/Y70/EBR0")),
            ("gpu.memory.b", RAM, Value::Null),
            ("other", RAM, Value::Null),
        ];
        let mut module = json!({});
        cells.iter().for_each(|(name, cell, _)| module["cells"][name] = json!({"type": cell}));
        pin(&mut module);
        for (name, _, site) in cells {
            assert_eq!(module["cells"][name]["attributes"]["BEL"], site, "{name}");
        }
    }
}
