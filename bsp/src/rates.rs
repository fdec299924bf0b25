//! The clock and the baud rate that a bitstream is built for.

/// The baud rates that a bitstream can have, from the fastest down. FTDI's USB chips make them exactly.
pub const BAUD_RATES: [u32; 6] = [12_000_000, 6_000_000, 3_000_000, 2_000_000, 1_000_000, 500_000];

/// How fast a board's design runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rates {
    /// The core's clock.
    pub clock_hz: u32,
    /// The UART's baud rate.
    pub baud: u32,
}

impl Rates {
    pub(crate) fn clock_mhz(self) -> f64 {
        f64::from(self.clock_hz) / 1e6
    }
}
