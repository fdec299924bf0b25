//! The hardware blocks that both of hal6's profiles are built from, in rust-hdl.
//!
//! Each decision and each piece of arithmetic that the profiles can share is one block here. A profile (`hal6-rtl` or
//! `hal6-rtl-compact`) chooses how many copies there are, and what sequences them. The compact one does its colour
//! arithmetic in a pixel program, from the same `hal6_protocol::formula` as the blocks here.
//!
//! The first four folders mirror the
//! golden model's `stages`, so that `pixel/depth.rs` can be read beside the model's `pixel/depth.rs`.
//!
//! | Folder | Blocks |
//! |---|---|
//! | `geometry` | primitive assembly, and the parts of the microcoded engine's ALU |
//! | `raster` | edge functions, the traversal of a primitive, interpolation |
//! | `pixel` | depth, stencil, stipple, fog, the blend, the target's format |
//! | `texture` | texel decoders, the sampler's addressing and filter, the combiner |
//! | `math` | multipliers, logarithm, lerp, saturation |
//! | `stream` | the valid/ready handshake, FIFOs and delay lines |
//! | `memory` | on-chip RAMs, and the ports to the board's memory |
//! | `link` | the UART, and packet framing |
//! | `bench` | test benches for rust-hdl's own simulator |
//!
//! A pipelined block declares its latency as a constant, which its own test checks. Whatever travels beside a block
//! is delayed by that constant, never by a number. A block with no `clock` port is combinational.
//!
//! This crate is the inside of hal6: its modules are public only for hal6's own crates.

// The methods that rust-hdl derives for a record have no documentation.
#![allow(missing_docs)]

#[doc(hidden)]
pub mod bench;
#[doc(hidden)]
pub mod formats;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod link;
#[doc(hidden)]
pub mod math;
#[doc(hidden)]
pub mod memory;
#[doc(hidden)]
pub mod pixel;
#[doc(hidden)]
pub mod prelude;
#[doc(hidden)]
pub mod raster;
#[doc(hidden)]
pub mod stream;
#[doc(hidden)]
pub mod texture;
