//! A board on a USB serial port.
//!
//! Both boards have an FTDI chip, which holds a short reply back until its latency timer runs out:
//! 16 ms, unless the udev rule has lowered it to 1. That slows each round trip, and nothing else.

mod discovery;

use std::io::{ErrorKind, Read, Write};
use std::time::{Duration, Instant};

use hal6_api::{Error, Result};
use serialport::{ClearBuffer, SerialPort};

pub use self::discovery::UsbBoard;
use crate::Transport;

/// How long a port may refuse bytes. With no flow control, a sound one never does for long.
const WRITE_TIMEOUT: Duration = Duration::from_secs(2);

/// An open serial port with a board behind it.
pub struct Usb {
    port: Box<dyn SerialPort>,
    path: String,
    opened: Instant,
}

impl Usb {
    /// A udev rule for Linux, which opens the boards to the user and shortens their round trips.
    pub const UDEV_RULE: &'static str = include_str!("../../70-hal6.rules");

    /// The boards that are plugged in. It opens no port.
    pub fn boards() -> Result<Vec<UsbBoard>> {
        discovery::list()
    }

    /// Opens the one board that is plugged in.
    pub fn find() -> Result<Self> {
        let board = Self::only_board()?;
        Self::open(&board.path, board.baud)
    }

    /// The one board that is plugged in, or an error that says why there is not just one.
    pub fn only_board() -> Result<UsbBoard> {
        only(Self::boards()?)
    }

    /// Opens a port, whatever is behind it, and locks it against other programs.
    pub fn open(path: &str, baud: u32) -> Result<Self> {
        let (opened, failed) = (Instant::now(), |error| cannot_open(path, error));
        let port = serialport::new(path, baud).open().map_err(failed)?;
        port.clear(ClearBuffer::Input).map_err(failed)?;
        Ok(Self { port, path: path.into(), opened })
    }

    fn lost(&self, cause: impl std::fmt::Display) -> Error {
        Error::device(format!("lost the board on {} ({cause}): check its cable, then run again", self.path))
    }
}

fn only(mut boards: Vec<UsbBoard>) -> Result<UsbBoard> {
    if boards.len() > 1 {
        let boards: Vec<String> = boards.iter().map(|board| format!("{} on {}", board.name, board.path)).collect();
        return Err(Error::device(format!("found {}: choose one with --port", boards.join(" and "))));
    }
    boards.pop().ok_or(Error::device(
        "found no ULX3S or Alchitry Cu on USB: plug one in with a data cable (on a ULX3S, at US1), \
         or name its serial port with --port",
    ))
}

fn cannot_open(path: &str, error: serialport::Error) -> Error {
    let advice = match error.kind {
        serialport::ErrorKind::Io(ErrorKind::PermissionDenied) => {
            "run `sudo usermod -aG dialout $USER` and log in again, or install hal6's udev rule, 70-hal6.rules"
        }
        serialport::ErrorKind::NoDevice => "close the other program that is using it",
        _ => "`hal6 devices` lists the boards that are plugged in",
    };
    Error::device(format!("cannot open {path} as a serial port ({error}): {advice}"))
}

impl Transport for Usb {
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.port.set_timeout(WRITE_TIMEOUT).map_err(|error| self.lost(error))?;
        self.port.write_all(bytes).map_err(|error| self.lost(error))
    }

    fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>> {
        self.port.set_timeout(timeout).map_err(|error| self.lost(error))?;
        let mut bytes = [0; 4096];
        match self.port.read(&mut bytes) {
            Ok(0) => Err(self.lost("the port has closed")),
            Ok(count) => Ok(bytes[..count].to_vec()),
            Err(error) if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Interrupted) => Ok(Vec::new()),
            Err(error) => Err(self.lost(error)),
        }
    }

    fn now(&self) -> Duration {
        self.opened.elapsed()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_failure_says_what_to_do() {
        assert!(only(Vec::new()).unwrap_err().to_string().contains("plug one in"));
        assert_eq!(
            only(discovery::tests::both("COM3", "COM5")).unwrap_err().to_string(),
            "found ULX3S FPGA 85K v3.0.8 on COM3 and Alchitry Cu V2 on COM5: choose one with --port"
        );
        let denied = std::io::Error::from(ErrorKind::PermissionDenied);
        assert!(cannot_open("port", denied.into()).to_string().contains("dialout"));
    }
}
