//! The clock and the baud rate that a bitstream is built for.

use std::path::Path;

use serde::Deserialize;

use crate::{Board, Error, cu};

/// The baud rates that a bitstream can have, from the fastest down. Both boards' USB chips make them exactly.
pub const BAUD_RATES: [u32; 6] = [12_000_000, 6_000_000, 3_000_000, 2_000_000, 1_000_000, 500_000];

/// The UART needs this many clocks for a bit.
const CLOCKS_PER_BIT: u32 = 4;

/// How fast a board's design runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rates {
    /// The core's clock.
    pub clock_hz: u32,
    /// The serial link's bits in a second.
    pub baud: u32,
}

impl Rates {
    /// The board's usual rates, which are its highest.
    pub const fn of(board: Board) -> Self {
        Self { clock_hz: board.clock_hz(), baud: board.baud() }
    }

    /// The same, but for those that are given. The Cu gets the nearest clock that its PLL makes.
    pub fn choose(board: Board, clock_mhz: Option<f64>, baud: Option<u32>) -> Result<Self, Error> {
        let refuse = |mhz: f64, rule: &str| Err(Error::Rate(format!("a clock of {mhz} MHz: this board's {rule}")));
        let clock_hz = match (board, clock_mhz) {
            (_, None) => board.clock_hz(),
            (Board::Ulx3s, Some(mhz)) if (50.0..=100.0).contains(&mhz) && mhz % 5.0 == 0.0 => mhz as u32 * 1_000_000,
            (Board::Ulx3s, Some(mhz)) => return refuse(mhz, "is a multiple of 5 from 50 to 100"),
            (_, Some(mhz)) if (17.0..=66.0).contains(&mhz) => cu::nearest_clock_hz(mhz),
            (_, Some(mhz)) => return refuse(mhz, "is from 17 to 66"),
        };
        let (baud, most) = (baud.unwrap_or(board.baud()), board.baud().min(clock_hz / CLOCKS_PER_BIT));
        let possible = Vec::from_iter(BAUD_RATES.into_iter().filter(|&rate| rate <= most));
        if !possible.contains(&baud) {
            return Err(Error::Rate(format!("{baud} baud: at this clock, give --baud one of {possible:?}")));
        }
        Ok(Self { clock_hz, baud })
    }

    /// The rates of what [`synthesize`](crate::synthesize) left in `folder`.
    pub fn of_build(board: Board, folder: &Path) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Built {
            clock_mhz: f64,
            baud: Option<u32>,
        }
        let report = folder.join("report.json");
        if !report.is_file() {
            return Ok(Self::of(board));
        }
        let built: Built = crate::flow::read(&report)?;
        Self::choose(board, Some(built.clock_mhz), built.baud)
    }

    pub(crate) fn clock_mhz(self) -> f64 {
        f64::from(self.clock_hz) / 1e6
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_are_those_asked_for_or_an_error_says_what_is_possible() {
        let choose = |board, mhz, baud| Rates::choose(board, mhz, baud).map_err(|error| error.to_string());
        for &board in Board::ALL {
            assert_eq!(choose(board, None, None), Ok(Rates::of(board)));
            assert_eq!(choose(board, Some(Rates::of(board).clock_mhz()), None), Ok(Rates::of(board)));
            for mhz in [f64::NAN, f64::INFINITY, -50.0, 0.0, 105.0] {
                assert!(choose(board, Some(mhz), None).unwrap_err().contains("this board's is"));
            }
        }
        assert_eq!(choose(Board::Ulx3s, Some(75.0), Some(500_000)), Ok(Rates { clock_hz: 75_000_000, baud: 500_000 }));
        assert_eq!(choose(Board::Cu, Some(24.0), Some(6_000_000)).unwrap().clock_hz, 24_062_500);
        assert!(choose(Board::Ulx3s, Some(82.0), None).unwrap_err().contains("multiple of 5"));
        assert!(choose(Board::Ulx3s, None, Some(6_000_000)).unwrap_err().contains("one of [3000000, "));
        assert!(choose(Board::Cu, Some(40.0), None).unwrap_err().contains("one of [6000000, "));
    }
}
