//! Finds the boards among the serial ports. Each system lists those in a way of its own:
//!
//! | | Ports for each USB interface | Product | Serial number | Interface |
//! |---|---|---|---|---|
//! | Linux | one | the device's | the device's | given |
//! | macOS | `/dev/cu.*` and `/dev/tty.*` | the device's | the device's | given |
//! | Windows, with FTDI's driver | one | "USB Serial Port (COM5)" | the device's, and a letter | that letter: A is 0 |
//!
//! So on Windows the product's name comes from the list of USB devices.

use std::path::Path;

use hal6_api::{Error, Result};
use nusb::MaybeFuture;
use serialport::{SerialPortInfo, SerialPortType, UsbPortInfo};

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

/// One of FTDI's chips, as its own descriptors have it.
struct Chip {
    product_id: u16,
    product: String,
    serial_number: String,
}

pub fn list() -> Result<Vec<UsbBoard>> {
    // In a container without this folder, serialport would panic.
    if cfg!(target_os = "linux") && !Path::new("/sys/class/tty").is_dir() {
        return Ok(Vec::new());
    }
    let ports = serialport::available_ports()
        .map_err(|error| Error::device(format!("cannot list the serial ports: {error}")))?;
    Ok(boards(ports, &if cfg!(windows) { chips()? } else { Vec::new() }))
}

fn chips() -> Result<Vec<Chip>> {
    let devices =
        nusb::list_devices().wait().map_err(|error| Error::device(format!("cannot list the USB devices: {error}")))?;
    let chips = devices.filter(|device| device.vendor_id() == FTDI).filter_map(|device| {
        let (product, serial_number) = (device.product_string()?.into(), device.serial_number()?.into());
        Some(Chip { product_id: device.product_id(), product, serial_number })
    });
    Ok(chips.collect())
}

fn boards(ports: Vec<SerialPortInfo>, chips: &[Chip]) -> Vec<UsbBoard> {
    // On macOS, opening the dial-in twin of a port may wait for a modem's carrier.
    let ports = ports.into_iter().filter(|port| !port.port_name.starts_with("/dev/tty."));
    let mut boards = Vec::from_iter(ports.filter_map(|port| recognise(port, chips)));
    boards.sort_by(|a, b| a.path.cmp(&b.path));
    boards
}

fn recognise(port: SerialPortInfo, chips: &[Chip]) -> Option<UsbBoard> {
    let SerialPortType::UsbPort(usb) = port.port_type else { return None };
    let usb = chips.iter().find_map(|chip| chip.describe(&usb)).unwrap_or(usb);
    let name = usb.product?;
    let model = MODELS.iter().find(|model| {
        (usb.vid, usb.pid) == (FTDI, model.product_id)
            && name.starts_with(model.name)
            && usb.interface.unwrap_or(0) == model.interface
    })?;
    Some(UsbBoard { path: port.port_name, name, serial_number: usb.serial_number, baud: model.baud })
}

impl Chip {
    /// If a port that Windows lists is one of this chip's, what Linux would say of it.
    fn describe(&self, port: &UsbPortInfo) -> Option<UsbPortInfo> {
        // Windows writes a device's identifiers in capitals.
        let (listed, own) = (port.serial_number.as_ref()?.to_uppercase(), self.serial_number.to_uppercase());
        let interface = match listed.strip_prefix(&own)?.as_bytes() {
            [] => port.interface,
            [letter @ b'A'..=b'D'] => Some(letter - b'A'),
            _ => return None,
        };
        let (product, serial_number) = (Some(self.product.clone()), Some(self.serial_number.clone()));
        (port.pid == self.product_id).then(|| UsbPortInfo { product, serial_number, interface, ..port.clone() })
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::Usb;

    const ULX3S: (u16, &str, &str) = (0x6015, "ULX3S FPGA 85K v3.0.8", "K00919");
    const CU: (u16, &str, &str) = (0x6010, "Alchitry Cu V2", "FT4zs6IB");
    const AU: (u16, &str, &str) = (0x6010, "Alchitry Au", "FT4zs6I");
    const ADAPTER: (u16, &str, &str) = (0x6015, "FT231X USB UART", "DN00RHW0");

    fn port(path: &str, (pid, product, serial_number): (u16, &str, &str), interface: Option<u8>) -> SerialPortInfo {
        let (product, serial_number) = (Some(product.into()), Some(serial_number.into()));
        let usb = UsbPortInfo { vid: FTDI, pid, serial_number, manufacturer: Some("FTDI".into()), product, interface };
        SerialPortInfo { port_name: path.into(), port_type: SerialPortType::UsbPort(usb) }
    }

    /// The ULX3S and the Cu, on these ports.
    pub fn both(ulx3s: &str, cu: &str) -> Vec<UsbBoard> {
        let board = |path: &str, (_, name, serial_number): (u16, &str, &str), baud| UsbBoard {
            path: path.into(),
            name: name.into(),
            serial_number: Some(serial_number.into()),
            baud,
        };
        vec![board(ulx3s, ULX3S, 3_000_000), board(cu, CU, 12_000_000)]
    }

    #[test]
    fn on_linux_only_a_known_board_s_uart_is_a_board() {
        let listed = [(ULX3S, 0), (CU, 0), (CU, 1), (AU, 1), (ADAPTER, 0), (ULX3S, 0)].into_iter().enumerate();
        let mut ports = Vec::from_iter(listed.map(|(n, (chip, at))| port(&format!("/dev/ttyUSB{n}"), chip, Some(at))));
        if let SerialPortType::UsbPort(of_another_vendor) = &mut ports[5].port_type {
            of_another_vendor.vid = 0x1209;
        }
        assert_eq!(boards(ports, &[]), both("/dev/ttyUSB0", "/dev/ttyUSB2"));
    }

    #[test]
    fn on_macos_a_board_is_found_once_at_its_call_out_port() {
        let listed = [("D01", ULX3S, 0), ("FT4zs6IB0", CU, 0), ("FT4zs6IB1", CU, 1), ("DN00RHW0", ADAPTER, 0)];
        let twins = listed.into_iter().flat_map(|(name, chip, interface)| {
            ["cu", "tty"].map(|kind| port(&format!("/dev/{kind}.usbserial-{name}"), chip, Some(interface)))
        });
        assert_eq!(boards(twins.collect(), &[]), both("/dev/cu.usbserial-D01", "/dev/cu.usbserial-FT4zs6IB1"));
    }

    #[test]
    fn on_windows_a_port_is_matched_to_its_chip_by_serial_number() {
        let listed = [(0x6015, "K00919A"), (0x6010, "FT4ZS6IBA"), (0x6010, "FT4ZS6IBB"), (0x6015, "DN00RHW0A")];
        let mut ports = Vec::from_iter(listed.into_iter().zip(3..).map(|((pid, serial_number), n)| {
            port(&format!("COM{n}"), (pid, &format!("USB Serial Port (COM{n})"), serial_number), None)
        }));
        // The second port of a board whose serial number is the Cu's without its last letter.
        ports.push(port("COM7", (0x6010, "USB Serial Port (COM7)", "FT4ZS6IB"), None));
        ports.push(SerialPortInfo { port_name: "COM1".into(), port_type: SerialPortType::Unknown });
        let chips = [ADAPTER, CU, AU, ULX3S].map(|(product_id, product, serial_number)| Chip {
            product_id,
            product: product.into(),
            serial_number: serial_number.into(),
        });
        assert_eq!(boards(ports, &chips), both("COM3", "COM5"));
    }

    #[test]
    fn the_udev_rule_covers_every_model() {
        for Model { product_id, name, .. } in MODELS {
            assert!(Usb::UDEV_RULE.contains(&format!(r#""{product_id:x}", ATTRS{{product}}=="{name}*""#)));
        }
    }
}
