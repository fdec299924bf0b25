//! Constants and arithmetic that more than one unit needs.

mod code;
mod log2;
mod mix;
mod product;

pub use code::Code;
pub use log2::{BitLength, Log2};
pub(crate) use mix::Mix;
pub use mix::Scale255;
pub(crate) use product::WideProduct;
