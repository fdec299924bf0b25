//! A board on a USB serial port.
//!
//! Both boards have an FTDI chip, which holds a short reply back until its latency timer runs out:
//! 16 ms, unless the udev rule has lowered it to 1. That slows each round trip, and nothing else.

use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use hal6_api::{Error, Result};
use serialport::{ClearBuffer, SerialPort, SerialPortInfo, SerialPortType};

use crate::Transport;

const FTDI: u16 = 0x0403;

/// How a kind of board shows itself. Many other devices have the same product ids, so the name counts too.
struct Model {
    product_id: u16,
    /// How its product name starts.
    name: &'static str,
    /// The USB interface that is its UART.
    interface: u8,
    baud: u32,
}

const MODELS: [Model; 2] = [
    // An FT231X.
    Model { product_id: 0x6015, name: "ULX3S", interface: 0, baud: 3_000_000 },
    // An FT2232H, whose first interface writes the flash.
    Model { product_id: 0x6010, name: "Alchitry Cu", interface: 1, baud: 12_000_000 },
];

/// How long a port may refuse bytes. With no flow control, a sound one never does for long.
const WRITE_TIMEOUT: Duration = Duration::from_secs(2);

/// A board that is plugged in. Whether it holds hal6's bitstream shows only on connecting.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UsbBoard {
    /// Its serial port.
    pub path: String,
    /// Its USB product name.
    pub name: String,
    /// Its USB serial number.
    pub serial_number: Option<String>,
    /// The rate to open it at.
    pub baud: u32,
}

impl UsbBoard {
    fn recognise(port: SerialPortInfo) -> Option<Self> {
        let SerialPortType::UsbPort(usb) = port.port_type else { return None };
        let name = usb.product?;
        let model = MODELS.iter().find(|model| {
            (usb.vid, usb.pid) == (FTDI, model.product_id)
                && name.starts_with(model.name)
                && usb.interface.unwrap_or(0) == model.interface
        })?;
        Some(Self { path: port.port_name, name, serial_number: usb.serial_number, baud: model.baud })
    }
}

/// An open serial port with a board behind it.
pub struct Usb {
    port: Box<dyn SerialPort>,
    path: String,
    opened: Instant,
}

impl Usb {
    /// A udev rule for Linux, which opens the boards to the user and shortens their round trips.
    pub const UDEV_RULE: &'static str = include_str!("../70-hal6.rules");

    /// The boards that are plugged in. It opens no port.
    pub fn boards() -> Result<Vec<UsbBoard>> {
        // In a container without this folder, serialport would panic.
        if cfg!(target_os = "linux") && !Path::new("/sys/class/tty").is_dir() {
            return Ok(Vec::new());
        }
        let ports = serialport::available_ports()
            .map_err(|error| Error::device(format!("cannot list the serial ports: {error}")))?;
        let mut boards: Vec<UsbBoard> = ports.into_iter().filter_map(UsbBoard::recognise).collect();
        boards.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(boards)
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
    use serialport::UsbPortInfo;

    use super::*;

    fn board(vid: u16, pid: u16, product: &str, interface: u8) -> Option<UsbBoard> {
        let (product, interface) = (Some(product.into()), Some(interface));
        let usb = UsbPortInfo { vid, pid, serial_number: None, manufacturer: None, product, interface };
        UsbBoard::recognise(SerialPortInfo {
            port_name: format!("port{pid:x}"),
            port_type: SerialPortType::UsbPort(usb),
        })
    }

    #[test]
    fn only_a_known_board_s_uart_is_a_board() {
        assert_eq!(board(FTDI, 0x6015, "ULX3S FPGA 85K v3.0.8", 0).unwrap().baud, 3_000_000);
        assert_eq!(board(FTDI, 0x6010, "Alchitry Cu V2", 1).unwrap().baud, 12_000_000);
        assert_eq!(board(FTDI, 0x6010, "Alchitry Cu", 0), None);
        assert_eq!(board(FTDI, 0x6010, "Alchitry Au", 1), None);
        assert_eq!(board(FTDI, 0x6015, "FT231X USB UART", 0), None);
        assert_eq!(board(0x1209, 0x6015, "ULX3S", 0), None);
    }

    #[test]
    fn the_udev_rule_covers_every_model() {
        for Model { product_id, name, .. } in MODELS {
            assert!(Usb::UDEV_RULE.contains(&format!(r#""{product_id:x}", ATTRS{{product}}=="{name}*""#)));
        }
    }

    #[test]
    fn each_failure_says_what_to_do() {
        assert!(only(Vec::new()).unwrap_err().to_string().contains("plug one in"));
        let two = [board(FTDI, 0x6015, "ULX3S", 0), board(FTDI, 0x6010, "Alchitry Cu", 1)];
        assert_eq!(
            only(two.into_iter().flatten().collect()).unwrap_err().to_string(),
            "found ULX3S on port6015 and Alchitry Cu on port6010: choose one with --port"
        );
        let denied = std::io::Error::from(ErrorKind::PermissionDenied);
        assert!(cannot_open("port", denied.into()).to_string().contains("dialout"));
    }
}
