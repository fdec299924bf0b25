//! The stages of the pipeline as pure functions, so that each hardware block can be tested against its stage. The
//! hardware's blocks use the same folders and names. These modules are outside the crate's stability promise.

pub mod blit;
pub mod color;
pub mod context;

pub mod geometry;
pub mod pixel;
pub mod raster;
pub mod texture;
