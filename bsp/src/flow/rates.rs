//! Chooses the clock and the baud rate of a build, and reads them back from its report.

use std::path::Path;

use serde::Deserialize;

use super::files::read_json;
use crate::{BAUD_RATES, Board, Error, Rates};

/// The UART needs this many clocks for a bit.
const CLOCKS_PER_BIT: u32 = 4;

impl Rates {
    /// The board's default rates.
    pub const fn of(board: Board) -> Self {
        board.description().rates
    }

    /// The default rates, except for those that are given. A board may round the clock to one that its PLL makes.
    pub fn choose(board: Board, clock_mhz: Option<f64>, baud: Option<u32>) -> Result<Self, Error> {
        let clocks = board.description().clocks;
        let clock_hz = match clock_mhz {
            None => board.clock_hz(),
            Some(mhz) => (clocks.choose)(mhz)
                .ok_or_else(|| Error::Rate(format!("a clock of {mhz} MHz: this board's is {}", clocks.range)))?,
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
        let built: Built = read_json(&report)?;
        Self::choose(board, Some(built.clock_mhz), built.baud)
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
