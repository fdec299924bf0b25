//! Finds the texture pages that parts read, by drawing them for nothing and hearing their misses.

use hal6_api::Result;

use super::{PARTS_IN_A_TALLY, Part, Pass, Tile};
use crate::Transport;
use crate::compact::board::Board;
use crate::compact::rounds::{self, Work};
use crate::compact::state::Mode;
use crate::link::Ticket;

struct Survey<'a, 'pass> {
    pass: &'a mut Pass<'pass>,
    parts: Vec<(&'pass Mode<'pass>, &'a mut Part<'pass>)>,
}

/// Surveys each part whose pages are not all known. Says whether there was any.
pub(super) fn run<'a>(board: &mut Board<impl Transport>, pass: &mut Pass<'a>, tiles: &mut [Tile<'a>]) -> Result<bool> {
    let (states, all) = (pass.states, tiles.iter_mut().flat_map(|tile| &mut tile.parts));
    let unknown = all.filter(|part| !part.surveyed);
    let mut parts =
        Vec::from_iter(unknown.filter_map(|part| Some((states[part.primitive.draw].survey.as_ref()?, part))));
    // The parts of a primitive differ in little.
    parts.sort_by_key(|(_, part)| std::ptr::from_ref(part.primitive));
    let count = parts.len();
    rounds::carry_out(board, &mut Survey { pass, parts }, count)?;
    tiles.iter_mut().try_for_each(|tile| pass.cut_crowded(tile))?;
    Ok(count > 0)
}

impl Work for Survey<'_, '_> {
    fn ask(&mut self, board: &mut Board<impl Transport>, number: usize) -> Result<Vec<Ticket>> {
        let (mode, part) = &self.parts[number];
        // A page that another part left would hide a miss.
        self.pass.cache.drop_if(|page| !part.pages.contains(&page) && !mode.whole.contains(&page));
        if (number + 1).is_multiple_of(PARTS_IN_A_TALLY) {
            board.tally(false)?;
        }
        Ok(Vec::from_iter(self.pass.send(board, mode, part)?))
    }

    fn take(&mut self, number: usize, replies: Vec<Vec<u8>>) -> Result<()> {
        let (mode, part) = &mut self.parts[number];
        self.pass.learn(mode, part, &replies[0]).map(drop)
    }

    fn describe(&self, number: usize) -> String {
        format!("the pixel units to survey the part at {:?}", self.parts[number].1.area.first())
    }
}
