//! 32 MB of 16-bit SDR SDRAM: its controller and calibrator, and a model of the chip that checks the controller.
//!
//! The chip is four banks of 8,192 rows of 512 half words. Each bank has one row open at most.
//! `Activate` opens a row, `Read` and `Write` move data in it, and `Precharge` closes it.

mod bank_manager;
mod calibrator;
mod chip;
mod controller;
mod data_path;
mod fault;
mod refresh;
mod rules;
mod splitter;
mod traces;

pub(crate) use calibrator::Calibrator;
pub use chip::Chip;
pub use controller::Controller;
pub use fault::describe_fault;
#[doc(hidden)]
pub use splitter::word_address;
pub(crate) use traces::Traces;
#[doc(hidden)]
pub use traces::Wiring;

use hal6_blocks::prelude::*;

/// The wait that the chip needs after power-up, in microseconds.
pub const POWER_UP_MICROSECONDS: u32 = 200;

/// The refreshes that it needs after that wait.
const FIRST_REFRESHES: u32 = 8;

/// The clocks from a `Read` command to its first half word.
const CAS_LATENCY: usize = 2;

/// The mode register: that CAS latency, and sequential bursts of 2 half words.
const MODE: u32 = (CAS_LATENCY as u32) << 4 | 1;

/// A10, which makes a `Precharge` apply to all banks.
const ALL_BANKS: u32 = 1 << 10;

codes! {
    /// A command. Bits 2, 1 and 0 of its code pull RAS, CAS and WE low.
    pub enum Command {
        Nop,
        BurstTerminate,
        Read,
        Write,
        Activate,
        Precharge,
        Refresh,
        LoadMode,
    }
}

record! {
    /// What the FPGA drives to the chip in one clock.
    pub struct Pins {
        /// RAS, CAS and WE.
        command: Command,
        /// The bank that the command is for.
        bank: U<2>,
        /// A row, a column or the mode. With `Precharge`, bit 10 means every bank.
        address: U<13>,
        /// A half word to write.
        data: U<16>,
        /// The FPGA drives the data pins.
        drive: bool,
    }

    /// The part of a burst that lies in one row: consecutive words.
    pub struct Run {
        /// The bank.
        bank: U<2>,
        /// The row.
        row: U<13>,
        /// The first word's index in the row.
        first: U<8>,
        /// The last word's index.
        last: U<8>,
        /// The words are written; else read.
        write: bool,
        /// The words are read for the urgent port.
        urgent: bool,
    }
}

#[cfg(test)]
pub(crate) mod tests;
