//! Converts Direct3D's floats and states to the hardware's fixed-point words. Vertices are only measured and fitted to
//! the hardware's number formats; everything else is done once for each draw.
//!
//! `draw.rs` is the entry. It splits a draw into `runs` that can share one scale, applies `range` reduction to the
//! primitives that need it, and builds a `context`. From that come the geometry engine's `constants` and the
//! `pixel_state`.

mod bounds;
mod constants;
mod context;
mod draw;
mod fixed;
mod gather;
mod magnitude;
mod merge;
mod oversize;
mod padding;
mod pixel_state;
mod processing;
mod range;
mod rescaled;
mod resource;
mod rhw_ratio;
mod runs;
mod table_fog;
#[cfg(test)]
mod tests;
mod texture;
mod transform;
mod vertices;

pub use draw::{Batch, PreparedDraw};
pub use merge::merged;
pub use pixel_state::PixelState;
pub use processing::Processing;
pub use resource::{TextureResource, VertexResource};
pub use runs::corner_positions;
pub use texture::{BoardTexture, Tiling};
pub use vertices::depth_code;
