//! The fast link: an FTDI FT232H as a synchronous FIFO, on the chip's own 60 MHz clock.
//!
//! ```text
//! USB ─ FT232H ─ pad registers ─ bus master ─ clock crossings ─ the core's byte streams
//! ```
//!
//! [`Bridge`] is the FPGA's side. [`Chip`] is a model of the FT232H and the pad registers, for simulation.

mod bridge;
mod chip;
mod fault;
mod master;

pub use bridge::Bridge;
pub use chip::Chip;
pub use fault::describe_fault;

use hal6_blocks::prelude::*;

/// The frequency of the chip's CLKOUT.
pub const CLOCK_MHZ: u32 = 60;

record! {
    /// What the chip's pins said at the last clock edge. Each flag is true while its pin is low.
    pub struct Sensed {
        /// The data pins.
        data: U<8>,
        /// RXF#: the chip has a byte from the host.
        readable: bool,
        /// TXE#: the chip has room for a byte to the host.
        writable: bool,
    }

    /// What the FPGA's pins are to say from the next clock edge. Each strobe is true for a low pin.
    pub struct Driven {
        /// The data pins, if `drive`.
        data: U<8>,
        /// The FPGA drives the data pins.
        drive: bool,
        /// OE#: the chip drives them.
        output_enable: bool,
        /// RD#.
        read: bool,
        /// WR#.
        write: bool,
        /// SIWU#: the chip sends what it holds, without waiting for a full USB packet.
        send_now: bool,
    }
}

#[cfg(test)]
mod tests;
