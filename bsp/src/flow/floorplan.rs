//! The files that a floorplan is made from and read from. `hal6-floorplan` does the work.

use std::fs;
use std::path::Path;

use hal6_floorplan::{Estimate, Floorplan, Netlist};

use super::Family;
use super::family::ECP5;
use crate::error::about;
use crate::{Board, Error};

fn read_text(path: &Path) -> Result<String, Error> {
    fs::read_to_string(path).map_err(about(path))
}

fn refused(path: &Path) -> impl FnOnce(hal6_floorplan::Error) -> Error {
    move |reason| Error::Floorplan { path: path.into(), reason }
}

/// The floorplan in `file`, or else the family's own if it has one.
pub fn choose(family: &Family, file: Option<&Path>) -> Result<Option<Floorplan>, Error> {
    match (family.floorplan, file) {
        (None, None) => Ok(None),
        (None, Some(_)) => Err(Error::TakesNoFloorplan),
        (Some(text), None) => text.parse().map(Some).map_err(refused(Path::new("the built-in floorplan"))),
        (Some(_), Some(file)) => read_text(file)?.parse().map(Some).map_err(refused(file)),
    }
}

/// Makes a floorplan for the ULX3S's design that [`synthesize`](crate::synthesize) left in `folder`, which need not
/// have been routed. The same design and seed give the same floorplan.
pub fn make_floorplan(folder: &Path, seed: u64) -> Result<(Floorplan, Estimate), Error> {
    let [json, pins] = ["netlist.json", ECP5.constraints].map(|name| folder.join("work").join(name));
    if !json.is_file() || !pins.is_file() {
        return Err(Error::NotBuilt { board: Board::Ulx3s, folder: folder.into() });
    }
    let netlist = Netlist::read(&read_text(&json)?, &read_text(&pins)?).map_err(|reason| {
        let is_about_pins = matches!(reason, hal6_floorplan::Error::UnknownBall { .. });
        refused(if is_about_pins { &pins } else { &json })(reason)
    })?;
    hal6_floorplan::generate(&netlist, seed).map_err(refused(&json))
}
