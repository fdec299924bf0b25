//! The floorplan of hal6 on the ECP5-85F: a site for each block RAM and multiplier.
//!
//! The design uses nearly all of these hard blocks. nextpnr gives each the nearest free site in turn, which leaves the
//! last ones across the chip from their logic. So they are pinned, and nextpnr places the logic around them.
//!
//! [`generate`] makes a [`Floorplan`] by placing the whole [`Netlist`] roughly, with timing-driven simulated annealing.
//! A floorplan is stored as text, and [`Floorplan::pin`] applies it to a netlist.

mod anneal;
mod chip;
mod cluster;
mod delays;
mod error;
mod netlist;
mod package;
mod placer;
mod plan;
mod text;
mod timing;
mod units;
mod wiring;
mod yosys;

pub use error::Error;
pub use netlist::Netlist;
pub use placer::{Estimate, estimate, generate};
pub use plan::Floorplan;

#[cfg(test)]
mod tests;
