//! The hal6 core's compact profile, in rust-hdl: the whole pipeline in an iCE40 HX8K, with the host
//! as its memory. It draws the same pictures as `hal6-rtl`, bit for bit, from the same `hal6-blocks`.
//!
//! ```text
//! bytes ─ link ─┬─ engine
//!               └─ edge-walker ─ interpolator ─ sampler ─ shader ─ tile
//! ```
//!
//! Each unit works on one fragment for some tens of clocks, while the next unit has the one before.
//! The edge-walker is in `raster`, and `top.rs` is the place to start.

// The methods that rust-hdl derives for a record have no documentation.
#![allow(missing_docs)]

mod engine;
mod interpolator;
mod link;
mod load;
mod raster;
mod sampler;
mod shader;
mod tile;
mod top;
mod watchdog;

pub use top::Core;

#[cfg(test)]
mod tests;
