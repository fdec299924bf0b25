//! What the transport needs of USB, so that a mock or a simulator can stand in for the chip.

use std::time::Duration;

use hal6_api::Error;

/// Why a USB transfer failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UsbFault {
    /// The chip is no longer on the bus.
    Unplugged,
    /// The chip answered with a STALL handshake.
    Stalled,
    /// Any other failure, in the system's words.
    Other(String),
}

impl UsbFault {
    pub(super) fn to_error(&self, location: &str) -> Error {
        let cause = match self {
            Self::Unplugged => "it was unplugged",
            Self::Stalled => "it stalled a USB endpoint",
            Self::Other(cause) => cause,
        };
        Error::device(format!(
            "lost the FT232H at {location} ({cause}): check its cable, plug it in again, then run again"
        ))
    }
}

/// News of the bulk transfers. Those of each direction end in the order in which they were submitted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Completion {
    /// The chip has taken this many more bytes, which may be part of an OUT transfer or several.
    Sent(usize),
    /// One IN transfer has ended, because it was full or with a short packet. The status bytes are still in it.
    Received(Vec<u8>),
    /// A transfer has failed.
    Failed(UsbFault),
}

/// The chip's control endpoint. Every request is a vendor request to the device.
pub trait ControlPipe {
    /// Makes a request that has no data.
    fn control_out(&mut self, request: u8, value: u16, index: u16) -> Result<(), UsbFault>;

    /// Makes a request that reads up to `length` bytes.
    fn control_in(&mut self, request: u8, value: u16, index: u16, length: u16) -> Result<Vec<u8>, UsbFault>;

    /// Lets time pass between two requests.
    fn pause(&mut self, time: Duration);
}

/// The chip's two bulk endpoints. A submitted transfer goes on without further calls.
pub trait BulkPipes {
    /// The size of a full packet: 512 at high speed, and 64 at full speed.
    fn packet_bytes(&self) -> usize;

    /// Queues bytes for the chip, and does not wait.
    fn submit_out(&mut self, bytes: Vec<u8>);

    /// Queues a transfer of up to `length` bytes from the chip, and does not wait.
    fn submit_in(&mut self, length: usize);

    /// Gives the next completion, or none once `timeout` has passed. Unparking its thread may end it sooner.
    fn wait(&mut self, timeout: Duration) -> Option<Completion>;

    /// The time since some fixed moment, on the clock that `wait` runs by.
    fn now(&self) -> Duration;
}
