//! The files that a floorplan is made from and read from. `hal6-floorplan` does the work.

use std::path::Path;

use hal6_floorplan::{Estimate, Floorplan, Netlist};

use super::files::read_text;
use crate::description::Description;
use crate::{Board, Error};

fn refused(path: &Path) -> impl FnOnce(hal6_floorplan::Error) -> Error {
    move |reason| Error::Floorplan { path: path.into(), reason }
}

/// The floorplan in `file`, or else the board's own if it has one.
pub fn choose(board: &Description, file: Option<&Path>) -> Result<Option<Floorplan>, Error> {
    match (board.floorplan, file) {
        (None, None) => Ok(None),
        (None, Some(_)) => Err(Error::TakesNoFloorplan),
        (Some(text), None) => text.parse().map(Some).map_err(refused(Path::new("the built-in floorplan"))),
        (Some(_), Some(file)) => read_text(file)?.parse().map(Some).map_err(refused(file)),
    }
}

/// Makes a floorplan for the ECP5-85F design that [`synthesize`](crate::synthesize) left in `folder`, which need not
/// have been routed. The same design and seed give the same floorplan.
pub fn make_floorplan(folder: &Path, seed: u64) -> Result<(Floorplan, Estimate), Error> {
    let has_floorplan = |board: &Board| board.description().floorplan.is_some();
    let board = Board::ALL.iter().copied().find(has_floorplan).ok_or(Error::TakesNoFloorplan)?;
    let constraints = board.description().fpga.family.constraints_name();
    let [json, pins] = ["netlist.json", constraints].map(|name| folder.join("work").join(name));
    if !json.is_file() || !pins.is_file() {
        return Err(Error::NotBuilt { board, folder: folder.into() });
    }
    let netlist = Netlist::read(&read_text(&json)?, &read_text(&pins)?).map_err(|reason| {
        let is_about_pins = matches!(reason, hal6_floorplan::Error::UnknownBall { .. });
        refused(if is_about_pins { &pins } else { &json })(reason)
    })?;
    hal6_floorplan::generate(&netlist, seed).map_err(refused(&json))
}
