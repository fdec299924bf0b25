//! The prefetch pass: finds the texture pages that each part reads, by drawing it with a pixel program that only
//! samples its textures, and collecting its cache misses.

use hal6_api::Result;

use super::{PARTS_PER_COUNTER_READ, Part, Pass, Tile};
use crate::Transport;
use crate::compact::board::Board;
use crate::compact::rounds::{self, Work};
use crate::compact::state::Mode;
use crate::link::PendingReply;

struct Prefetch<'a, 'pass> {
    pass: &'a mut Pass<'pass>,
    parts: Vec<(&'pass Mode<'pass>, &'a mut Part<'pass>)>,
}

/// Runs the pass for each part whose pages are not all known. Returns whether there was any such part.
pub(super) fn run<'a>(board: &mut Board<impl Transport>, pass: &mut Pass<'a>, tiles: &mut [Tile<'a>]) -> Result<bool> {
    let (states, all) = (pass.states, tiles.iter_mut().flat_map(|tile| &mut tile.parts));
    let unknown = all.filter(|part| !part.pages_known);
    let mut parts =
        Vec::from_iter(unknown.filter_map(|part| Some((states[part.primitive.draw].prefetch.as_ref()?, part))));
    // The parts of one primitive have most of their words in common, so fewer bytes are sent if they go together.
    parts.sort_by_key(|(_, part)| std::ptr::from_ref(part.primitive));
    let count = parts.len();
    rounds::run_all(board, &mut Prefetch { pass, parts }, count)?;
    tiles.iter_mut().try_for_each(|tile| pass.split_oversized(tile))?;
    Ok(count > 0)
}

impl Work for Prefetch<'_, '_> {
    fn ask(&mut self, board: &mut Board<impl Transport>, number: usize) -> Result<Vec<PendingReply>> {
        let (mode, part) = &self.parts[number];
        // A page left in the cache by another part would hide a miss.
        self.pass.cache.drop_if(|page| !part.pages.contains(&page) && !mode.whole.contains(&page));
        if (number + 1).is_multiple_of(PARTS_PER_COUNTER_READ) {
            board.request_counters(false)?;
        }
        Ok(Vec::from_iter(self.pass.send(board, mode, part)?))
    }

    fn take(&mut self, number: usize, replies: Vec<Vec<u8>>) -> Result<()> {
        let (mode, part) = &mut self.parts[number];
        self.pass.note_misses(mode, part, &replies[0]).map(drop)
    }

    fn describe(&self, number: usize) -> String {
        format!("the pixel units to run the prefetch pass of the part at {:?}", self.parts[number].1.area.first())
    }
}
