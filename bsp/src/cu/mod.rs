//! The Alchitry Cu, V1 and V2: an iCE40 HX8K and a USB serial port, with no memory outside the FPGA.

mod pins;
mod pll;
mod simulated;
mod top;

pub(crate) use pins::constraints;
pub(crate) use pll::nearest_clock_hz;
pub use simulated::Simulated;
pub use top::Top;

use hal6_protocol::packet::BoardInfo;
use hal6_rtl_compact::Core;

use crate::Rates;

/// The core's usual clock: the lowest that the PLL can make which gives the UART four clocks for a bit.
pub const CLOCK_HZ: u32 = 48_125_000;

/// The serial link's bits in a second, which is all that the board's FT2232H can do.
pub const BAUD: u32 = 12_000_000;

/// The core, as this board has it.
pub(crate) fn core(rates: Rates) -> Core {
    Core::new(BoardInfo::compact(rates.clock_hz, rates.baud))
}
