//! An FT232H as a synchronous FIFO on the ULX3S. `docs/ft232h.md` has the wiring and the chip's rules.
//!
//! `discovery` finds the chip, `setup` selects its mode, and `stream` carries the bytes. The last two see USB only
//! through the traits in `pipes`. `device` implements those on a real chip, and `pump` runs it on a thread.

mod device;
mod discovery;
#[cfg(test)]
mod mock;
mod pipes;
mod pump;
mod setup;
mod stream;

use std::time::Duration;

use hal6_api::Result;

pub use self::discovery::Ft232hBoard;
pub use self::pipes::{BulkPipes, Completion, ControlPipe, UsbFault};
use self::pump::Pump;
use self::stream::Stream;
use crate::{LinkKind, Transport};

/// An open FT232H with a board behind it. Dropping it waits until the chip has taken all that was sent.
pub struct Ft232h<P: BulkPipes = Pump> {
    stream: Stream<P>,
}

impl Ft232h {
    /// The FT232Hs that are plugged in. It opens none.
    pub fn boards() -> Result<Vec<Ft232hBoard>> {
        Ok(discovery::list()?.into_iter().map(|(board, _)| board).collect())
    }

    /// Opens the one FT232H that is plugged in.
    pub fn find() -> Result<Self> {
        Self::open_chosen(None)
    }

    /// Opens the FT232H that has this serial number or location, and locks it against other programs.
    pub fn open(id: &str) -> Result<Self> {
        Self::open_chosen(Some(id))
    }

    fn open_chosen(id: Option<&str>) -> Result<Self> {
        let (board, info) = discovery::choose(discovery::list()?, id)?;
        let mut device = device::Device::open(&info, &board.location)?;
        setup::select_fifo(&mut device, &board.location)?;
        Ok(Self { stream: Stream::new(Pump::start(device)?, &board.location)? })
    }
}

#[doc(hidden)]
impl<P: ControlPipe + BulkPipes> Ft232h<P> {
    /// Sets up a simulated chip. No thread is started, so each `send` becomes a transfer of its own.
    pub fn with_pipes(mut pipes: P, location: &str) -> Result<Self> {
        setup::select_fifo(&mut pipes, location)?;
        Ok(Self { stream: Stream::new(pipes, location)? })
    }

    pub fn pipes(&self) -> &P {
        &self.stream.pipes
    }

    pub fn pipes_mut(&mut self) -> &mut P {
        &mut self.stream.pipes
    }
}

impl<P: BulkPipes> Transport for Ft232h<P> {
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.stream.send(bytes)
    }

    fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>> {
        self.stream.receive(timeout)
    }

    fn now(&self) -> Duration {
        self.stream.pipes.now()
    }

    fn kind(&self) -> LinkKind {
        LinkKind::Ft232h
    }
}

#[cfg(test)]
mod tests;
