//! The ULX3S 85F: an ECP5 with 32 MB of SDRAM, a USB serial port and an HDMI connector.
//!
//! ```text
//! Top          PLLs, UART, pads, DVI, LEDs ─────────────┐
//!                                                       ├─ Gpu: Links, Core and MemorySystem
//! Simulated    SDRAM chip, FT232H, a monitor's pace ────┘
//! ```

mod breakout;
mod gpu;
mod links;
mod memory_system;
mod pads;
mod pins;
mod pll;
mod simulated;
// The methods that rust-hdl derives for a record have no documentation.
#[allow(missing_docs)]
mod straps;
mod top;

pub use memory_system::MemorySystem;
pub use simulated::Simulated;
pub use top::Top;
#[doc(hidden)]
pub use {pins::ball, pll::phase_steps, straps::Straps};

pub(crate) use pins::constraints;

use hal6_protocol::packet::BoardInfo;
use hal6_rtl::Core;

use crate::Rates;

/// The usual clock of the core and the SDRAM: a multiple of 5 from 50 to 100.
pub const CLOCK_MHZ: u32 = 100;
const _: () = assert!(CLOCK_MHZ.is_multiple_of(5) && matches!(CLOCK_MHZ, 50..=100));

/// The serial link's bits in a second, which is all that the board's FT231X can do.
pub const BAUD: u32 = 3_000_000;

/// The core, as this board has it.
pub(crate) fn core(rates: Rates) -> Core {
    Core::new(BoardInfo::wide(rates.clock_hz, rates.baud))
}
