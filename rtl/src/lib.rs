//! The hal6 core's wide profile, in rust-hdl. `top.rs` and `renderer` only connect the units, and
//! are the place to start. In the order of the pipeline, the folders are:
//!
//! | Folder | Job |
//! |---|---|
//! | `link` | packets from the host become registers, constants and tasks |
//! | `scheduler` | runs each task, or a render and its flip in the background |
//! | `geometry` | engines run `hal6-microcode` to transform, light, clip, bin and set up |
//! | `raster` | a primitive's planes become fragments |
//! | `pixel` | the tests before the texture stages; fog, blend and the write after them |
//! | `texture` | the sampler, its cache and the combiner |
//! | `memory` | the tile buffer, and the way to the board's memory |
//!
//! `stream`, `broadcast` and `math` lie beneath them all.
//!
//! Units meet on valid/ready [`stream`]s. Inside, a unit's pipeline never stops: it takes work only
//! while the queue at its end has room for everything in flight, so no enable fans out across it.
//!
//! Beside [`Core`], blocks are public only for the compact profile, the boards and the simulators;
//! they change between releases.

// The methods that rust-hdl derives for a record have no documentation.
#![allow(missing_docs)]

pub mod activity;
pub mod bench;
pub mod broadcast;
mod fragment;
mod geometry;
pub mod link;
pub mod math;
pub mod memory;
pub mod pixel;
pub mod prelude;
pub mod raster;
mod renderer;
mod scheduler;
pub mod stream;
pub mod texture;
mod top;

pub use top::Core;

/// Runs code that builds a large design. Blocks hold their parts by value, so the whole core passes
/// through more stack than a thread has by default.
pub fn elaborate<T: Send>(build: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, build);
        builder.expect("no thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
