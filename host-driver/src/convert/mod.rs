//! From Direct3D's floats and states to the hardware's words. Nothing here looks at a vertex but to
//! measure it and to fit it to the hardware's number formats; all else is done once for each draw.

mod bounds;
mod constants;
mod draw;
mod fixed;
mod gather;
mod magnitude;
mod oversize;
mod padding;
mod pixel_state;
mod range;
mod resource;
mod rhw_ratio;
mod runs;
mod table_fog;
#[cfg(test)]
mod tests;
mod texture;
mod vertices;

pub use constants::Processing;
pub use draw::{Batch, PreparedDraw};
pub use pixel_state::PixelState;
pub use resource::{TextureResource, VertexResource};
pub use runs::corner_positions;
pub use texture::{BoardTexture, Tiling};
pub use vertices::{SourceVertices, depth_code};
