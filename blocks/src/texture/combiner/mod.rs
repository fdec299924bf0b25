//! The combiner: what one texture stage makes of its arguments.
//!
//! [`Operations`] decodes a stage's state, [`Arguments`] selects what an operation reads, and a [`CombinerChannel`]
//! computes one channel of the result.

mod arguments;
mod decode;
mod operate;

pub use arguments::{Arguments, Inputs};
pub use decode::{Operation, Operations};
pub use operate::{CombinerChannel, DotProduct};
