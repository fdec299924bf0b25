//! Divides the hard blocks into units by the hierarchy in their names.

use std::collections::{BTreeMap, BTreeSet};

/// A module with more hard blocks than this is divided into the modules that it holds.
const LARGEST: usize = 24;

/// The unit that a cell belongs to, which is the longest whose name its own starts with.
pub fn owner<'a>(cell: &str, units: impl Iterator<Item = &'a str>) -> Option<usize> {
    units
        .enumerate()
        .filter(|(_, unit)| cell.starts_with(unit))
        .max_by_key(|(_, unit)| unit.len())
        .map(|(index, _)| index)
}

/// The modules that hold a cell, from the top, whose name is empty, inwards.
fn modules(cell: &str) -> impl Iterator<Item = &str> {
    let paths = cell.match_indices('.').map(|(end, _)| &cell[..end]);
    // Yosys numbers the blocks of one memory, as in `words.0.3`.
    let is_module = |path: &&str| path.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_alphabetic));
    [""].into_iter().chain(paths.take_while(is_module).filter(|path| !path.contains(char::is_whitespace)))
}

/// The names of at most `most` units that cover all the cells, in order.
pub fn divide<'a>(cells: &[&'a str], most: usize) -> Vec<&'a str> {
    let mut sizes = BTreeMap::<&str, usize>::new();
    cells.iter().flat_map(|cell| modules(cell)).for_each(|module| *sizes.entry(module).or_default() += 1);
    // If there are too many units, the smallest stay with the module that holds them.
    let divisions = (1..=cells.len()).map(|smallest| {
        BTreeSet::from_iter(cells.iter().filter_map(|cell| {
            let mut path = modules(cell).take_while(|module| sizes[module] >= smallest);
            path.find(|module| sizes[module] <= LARGEST && !module.is_empty())
                .or_else(|| modules(cell).take_while(|module| sizes[module] >= smallest).last())
        }))
    });
    divisions.map(Vec::from_iter).find(|units| units.len() <= most).unwrap_or_default()
}
