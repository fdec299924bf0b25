//! The way to a board, or to a simulation of one.

use std::time::Duration;

use hal6_api::Result;

/// The way that bytes take between the host and a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LinkKind {
    /// The board's own serial port, at its baud rate each way. The board cannot hold the host back.
    #[default]
    Uart,
    /// An FT232H as a synchronous FIFO on the ULX3S. The board takes a byte only when it has room.
    Ft232h,
}

impl LinkKind {
    /// The bytes in a second that an FT232H carries, in both directions together.
    pub const FT232H_RATE: f64 = 35e6;
}

/// Carries bytes to the hardware and back, in order. It may lose, change or add some: the driver
/// notices, and tries again.
pub trait Transport {
    /// Sends all of `bytes`, without waiting for the hardware to act on them.
    fn send(&mut self, bytes: &[u8]) -> Result<()>;

    /// Gives the bytes that have come, as soon as there are any, or none after `timeout`.
    fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>>;

    /// The time since some fixed moment, on the clock that timeouts run by. A simulator gives
    /// simulated time, so that a run does not depend on the speed of the computer.
    fn now(&self) -> Duration;

    /// What kind of link it is, which decides how far ahead of the board the driver sends.
    fn kind(&self) -> LinkKind {
        LinkKind::Uart
    }
}

macro_rules! forward {
    ($($Pointer:ty),*) => {$(
        impl<T: Transport + ?Sized> Transport for $Pointer {
            fn send(&mut self, bytes: &[u8]) -> Result<()> {
                (**self).send(bytes)
            }

            fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>> {
                (**self).receive(timeout)
            }

            fn now(&self) -> Duration {
                (**self).now()
            }

            fn kind(&self) -> LinkKind {
                (**self).kind()
            }
        }
    )*};
}
forward!(&mut T, Box<T>);
