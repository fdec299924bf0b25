//! The stages of the pipeline as pure functions, so that a hardware unit can be tested against its
//! stage. The folders are those of `hal6-rtl`. They are outside the crate's stability promise.

pub mod blit;
pub mod color;
pub mod context;

pub mod geometry;
pub mod pixel;
pub mod raster;
pub mod texture;
