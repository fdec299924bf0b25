//! The interface between a board's simulated design and the simulators in `hal6-sim`.

// The methods that rust-hdl derives for a record have no documentation.
#[allow(missing_docs)]
mod straps;
mod top;

pub(crate) use straps::StrapPins;
#[doc(hidden)]
pub use straps::Straps;
pub use top::{Pins, Top};
