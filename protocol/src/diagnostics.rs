//! How a board reports faults.
//!
//! A wide-profile board of revision 1 or later tests its memory at power-up, and holds back any command that uses
//! memory until the test is done. The two counters from `MEMORY_REPORT` up hold the result, a [`MemoryReport`].
//!
//! On a compact-profile board, a watchdog trips when the pipeline has made no progress for a million clocks. The board
//! then ends any `Reply` early, and answers each `Hello` and `Poll` with only an `Identity`. The top byte of that
//! packet's envelope, which is otherwise 0, is the code of the stalled `Unit` plus one.

use crate::prelude::*;

/// The number of the counter that holds the low word of the [`MemoryReport`].
pub const MEMORY_REPORT: usize = 256;

record! {
    /// The result of calibration, in which the board tries its SDRAM at each phase of the SDRAM's clock. Phases are
    /// counted in steps of the PLL, each a little later than the last, from the one that the bitstream starts with.
    pub struct MemoryReport {
        /// A bit for each data pin that read correctly at some phase.
        working_pins: U<16>,
        /// The steps in one period of the clock; 0 if the board has not calibrated.
        steps: U<8>,
        /// The first phase of the read window: the longest run of phases at which all those pins read correctly.
        first: U<8>,
        /// The number of phases in that run.
        width: U<8>,
        /// The phase in use: the middle of the run, or 0 if no phase worked or all did.
        chosen: U<8>,
        /// At that phase, every data pin and every address pin passed a short test.
        passed: bool,
    }
}
