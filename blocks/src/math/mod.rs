//! Constants and arithmetic.

mod code;
mod divide;
mod lerp;
mod log2;
mod mix;
mod product;
mod saturate;
mod serial_product;

pub use code::Code;
pub use divide::DivideStep;
pub use lerp::{Lerp, Modulate};
pub use log2::{BitLength, Log2};
pub use mix::{Mix, Scale255};
pub use product::WideProduct;
pub use saturate::{Clamp, Saturate};
pub use serial_product::SerialProduct;
