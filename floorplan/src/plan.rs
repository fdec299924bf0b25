//! A floorplan, and which site it gives each cell.

use serde_json::Value;

use crate::chip::{Block, COLUMNS, ROWS, Site};
use crate::units;

/// The marks that generated floorplans give their units.
const MARKS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
/// The mark of a site that no unit has.
pub(crate) const FREE: char = '.';

/// A part of the design's hierarchy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unit {
    pub mark: char,
    /// What its cells' names start with.
    pub name: String,
    /// For each kind of block, which cell each of the unit's sites takes. Sites count column by column, and cells in
    /// the order of their names.
    pub orders: [Vec<usize>; 2],
}

/// The sites of each unit's block RAMs and multipliers. It is read with [`str::parse`] and written with `to_string`.
///
/// It names no single cell, so it still applies when yosys names the cells differently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Floorplan {
    pub(crate) marks: [[char; COLUMNS]; ROWS.len()],
    pub(crate) units: Vec<Unit>,
}

impl Floorplan {
    /// The text of the floorplan of hal6's own design for the ULX3S.
    pub const ULX3S: &str = include_str!("../ulx3s.floorplan");

    /// The floorplan that gives these cells these sites. Each kind's cells are in the order of their names.
    pub(crate) fn of(blocks: &[Vec<(&str, Site)>; 2]) -> Self {
        let names = units::divide(&Vec::from_iter(blocks.iter().flatten().map(|&(name, _)| name)), MARKS.len());
        let mut plan = Self { marks: [[FREE; COLUMNS]; ROWS.len()], units: Vec::new() };
        for (index, (name, mark)) in names.iter().zip(MARKS.chars()).enumerate() {
            let orders = blocks.each_ref().map(|cells| {
                let own = cells.iter().filter(|(cell, _)| units::owner(cell, names.iter().copied()) == Some(index));
                let mut sites = Vec::from_iter(own.map(|&(_, site)| site).enumerate());
                sites.sort_by_key(|(_, site)| (site.column, site.row));
                sites.iter().for_each(|(_, site)| plan.marks[site.row][site.column] = mark);
                Vec::from_iter(sites.iter().map(|&(cell, _)| cell))
            });
            plan.units.push(Unit { mark, name: name.to_string(), orders });
        }
        plan
    }

    /// The sites of one kind that have a mark, column by column.
    pub(crate) fn marked(&self, block: Block, mark: char) -> impl Iterator<Item = Site> {
        block.sites().filter(move |site| self.marks[site.row][site.column] == mark)
    }

    /// The site of each cell of one kind, if its unit has one left. The names are in order.
    pub(crate) fn sites(&self, block: Block, cells: &[&str]) -> Vec<Option<Site>> {
        let mut seen = vec![0; self.units.len()];
        Vec::from_iter(cells.iter().map(|cell| {
            let index = units::owner(cell, self.units.iter().map(|unit| unit.name.as_str()))?;
            let (unit, rank) = (&self.units[index], seen[index]);
            seen[index] += 1;
            self.marked(block, unit.mark).nth(unit.orders[block as usize].iter().position(|&cell| cell == rank)?)
        }))
    }

    /// Sets the `BEL` attribute of each block RAM and multiplier in a module of yosys's JSON, in place of any that it
    /// had. A cell whose unit has no site left gets none, so that nextpnr places it. Gives the names of those cells.
    pub fn pin(&self, module: &mut Value) -> Vec<String> {
        let mut unpinned = Vec::new();
        let Some(cells) = module.get_mut("cells").and_then(Value::as_object_mut) else { return unpinned };
        for block in Block::ALL {
            let is_block = |cell: &Value| cell["type"].as_str().and_then(Block::of) == Some(block);
            let mut cells = Vec::from_iter(cells.iter_mut().filter(|(_, cell)| is_block(cell)));
            cells.sort_by_key(|&(name, _)| name);
            let sites = self.sites(block, &Vec::from_iter(cells.iter().map(|(name, _)| name.as_str())));
            for ((name, cell), site) in cells.into_iter().zip(sites) {
                let mut attributes = cell["attributes"].as_object().cloned().unwrap_or_default();
                attributes.remove("BEL");
                match site {
                    Some(site) => attributes.extend([("BEL".into(), site.bel().into())]),
                    None => unpinned.push(name.clone()),
                }
                cell["attributes"] = attributes.into();
            }
        }
        unpinned
    }
}
