//! What the examples share: the choice of a device, and saving its picture.

use std::error::Error;
use std::fmt;

use hal6_api::Device;
use hal6_driver::{Gpu, Usb};
use hal6_golden_model::GoldenModel;
use hal6_sim::{Backend, Board, Simulator};

pub type Result<T = ()> = std::result::Result<T, Failure>;

/// Any error. A failed `main` prints `Debug`, so that is the error's message.
pub struct Failure(Box<dyn Error>);

impl<E: Into<Box<dyn Error>>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.0)
    }
}

/// The device that the program's argument names: `golden`, `sim` (the default) or `usb`.
pub fn device() -> Result<Box<dyn Device>> {
    Ok(match std::env::args().nth(1).as_deref().unwrap_or("sim") {
        "golden" => Box::new(GoldenModel::new()),
        "sim" => Box::new(Gpu::connect(Simulator::new(Board::Ulx3s, &Backend::fastest())?)?),
        "usb" => Box::new(Gpu::connect(Usb::find()?)?),
        other => return Err(format!("the device is golden, sim or usb, not {other}").into()),
    })
}

/// Reads the frame back, and writes it as a PNG file.
pub fn save(device: &mut dyn Device, path: &str) -> Result {
    let picture = device.read_color()?;
    image::save_buffer(path, &picture.to_rgb8(), picture.width(), picture.height(), image::ColorType::Rgb8)?;
    println!("wrote {path}");
    Ok(())
}
