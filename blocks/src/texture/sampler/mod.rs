//! The sampler: picks mip levels, addresses texels and filters them.

mod address;
mod bump;
mod filter;
mod lod;

pub use address::{Axis, Fold, MipSide, Taps};
pub use bump::{BumpOffset, BumpTexel, ClampLuminance};
pub use filter::FilterChannel;
pub use lod::{Derivative, LevelChoice, Levels, MagnifyIfConstant};
