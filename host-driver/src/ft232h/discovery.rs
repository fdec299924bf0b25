//! Lists the FT232Hs that are plugged in, and chooses one.

use std::path::Path;

use hal6_api::{Error, Result};
use nusb::{DeviceInfo, MaybeFuture};

/// The vendor and product ids.
pub const USB_ID: (u16, u16) = (0x0403, 0x6014);

/// An FT232H that is plugged in. Whether a board is wired to it shows only on connecting.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ft232hBoard {
    /// Its USB product name, or "FT232H" if it has none.
    pub name: String,
    /// Its USB serial number, which many breakouts lack.
    pub serial_number: Option<String>,
    /// Its bus and the hub ports that lead to it, such as `1-4.2`. It stays the same in the same socket.
    pub location: String,
}

impl Ft232hBoard {
    pub(super) fn new(name: Option<&str>, serial_number: Option<&str>, bus: &str, ports: &[u8]) -> Self {
        let text = |text: Option<&str>| text.map(str::trim).filter(|text| !text.is_empty()).map(String::from);
        // Linux pads the bus's number with zeros here, but not in its own names for devices.
        let bus = bus.parse::<u32>().map_or(bus.into(), |number| number.to_string());
        let ports: Vec<String> = ports.iter().map(u8::to_string).collect();
        Self {
            name: text(name).unwrap_or("FT232H".into()),
            serial_number: text(serial_number),
            location: format!("{bus}-{}", ports.join(".")),
        }
    }
}

pub fn list() -> Result<Vec<(Ft232hBoard, DeviceInfo)>> {
    // A container may lack this folder, which nusb takes for an error.
    if cfg!(target_os = "linux") && !Path::new("/sys/bus/usb/devices").is_dir() {
        return Ok(Vec::new());
    }
    let describe = |info: &DeviceInfo| {
        Ft232hBoard::new(info.product_string(), info.serial_number(), info.bus_id(), info.port_chain())
    };
    let mut found: Vec<_> = nusb::list_devices()
        .wait()
        .map_err(|error| Error::device(format!("cannot list the USB devices: {error}")))?
        .filter(|info| (info.vendor_id(), info.product_id()) == USB_ID)
        .map(|info| (describe(&info), info))
        .collect();
    found.sort_by(|(a, _), (b, _)| a.location.cmp(&b.location));
    Ok(found)
}

/// The one that has this serial number or location, or with no id the only one.
pub fn choose<T>(mut found: Vec<(Ft232hBoard, T)>, id: Option<&str>) -> Result<(Ft232hBoard, T)> {
    if found.is_empty() {
        return Err(Error::device(
            "found no FT232H on USB: plug the breakout in with a data cable, or use the board's own port with \
             --link uart",
        ));
    }
    let all = names(&found);
    if let Some(id) = id {
        found.retain(|(board, _)| board.location == id || board.serial_number.as_deref() == Some(id));
    }
    if found.len() > 1 {
        return Err(Error::device(format!("found {}: choose one by its location with --port", names(&found))));
    }
    let id = id.unwrap_or_default();
    found.pop().ok_or(Error::device(format!("no FT232H has the serial number or location {id:?}: found {all}")))
}

fn names<T>(found: &[(Ft232hBoard, T)]) -> String {
    let name = |(board, _): &(Ft232hBoard, T)| match &board.serial_number {
        Some(serial_number) => format!("{} ({serial_number}) at {}", board.name, board.location),
        None => format!("{} at {}", board.name, board.location),
    };
    found.iter().map(name).collect::<Vec<_>>().join(" and ")
}
