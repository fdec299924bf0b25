//! The hal6 RTL in simulation, as a [`Transport`](hal6_driver::Transport). The driver cannot tell
//! it from a board: nothing goes in or comes out but the bytes of the wire protocol.

mod board;
mod built;
mod clock_gating;
mod engine;
mod faulty;
mod mistuned;
mod native;
#[cfg(unix)]
mod serve;
mod simulator;

mod verilator;
mod wire;

pub use board::Setup;
pub use faulty::Faulty;
pub use hal6_bsp::Board;
#[doc(inline)]
pub use hal6_bsp::simulation::{Pins, Top};
pub use hal6_driver::LinkKind;
#[doc(hidden)]
pub use mistuned::Mistuned;
#[cfg(unix)]
pub use serve::serve;
pub use simulator::{Backend, Simulator};
