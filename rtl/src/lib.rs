//! The hal6 core's wide profile, in rust-hdl: a pipeline that draws a pixel each clock. The decisions and the
//! arithmetic are in `hal6-blocks`; this crate has the copies of those blocks and what sequences them. `top.rs` and
//! `renderer` only connect the units, and are the place to start. In the order of the pipeline, the folders are:
//!
//! | Folder | Job |
//! |---|---|
//! | `link` | packets from the host become registers, constants and tasks |
//! | `scheduler` | runs each task, or a render and its flip in the background |
//! | `geometry` | engines run `hal6-microcode` to transform, light, clip, bin and set up |
//! | `raster` | a primitive's planes become fragments |
//! | `pixel` | the tests before the texture stages; fog, blend and the write after them |
//! | `texture` | the sampler, its cache and the combiner |
//! | `memory` | the tile buffer, and the arbiter of the board's memory |
//!
//! `broadcast` carries state and attributes to all of them, and `timeline` tells the counters what holds a frame up.
//!
//! Units meet on valid/ready streams. Inside a unit the pipeline never stalls: it takes work only while the FIFO at its
//! end is not almost full, and that FIFO has room for everything in flight. So no enable fans out across a pipeline.
//!
//! Beside [`Core`], blocks are public only for the boards and the simulators.

// The methods that rust-hdl derives for a record have no documentation.
#![allow(missing_docs)]

pub mod activity;
pub mod broadcast;
mod fragment;
mod geometry;
pub mod link;
pub mod memory;
pub mod pixel;
pub mod raster;
mod released;
mod renderer;
mod scheduler;
pub mod texture;
mod timeline;
mod top;

pub use released::{bench, math, prelude, stream};
pub use top::Core;

/// Runs code that builds a large design. Blocks hold their parts by value, so the whole core passes
/// through more stack than a thread has by default.
pub fn elaborate<T: Send>(build: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, build);
        builder.expect("no thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
