//! What the real board and the simulated one have in common, which is only the core.

use hal6_protocol::packet::BoardInfo;
use hal6_rtl_compact::Core;

use crate::Rates;

/// The core, configured for this board.
pub fn core(rates: Rates) -> Core {
    Core::new(BoardInfo::compact(rates.clock_hz, rates.baud))
}
