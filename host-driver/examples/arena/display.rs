//! The device that draws the frames, and how fast it drew them.

use std::time::Duration;

use anyhow::Result;
use hal6_api::Device;
use hal6_driver::{Ft232h, Gpu, LinkKind, Transport, Usb};
use hal6_golden_model::GoldenModel;
use hal6_sim::{Backend, Board, Simulator};

use crate::options::{DeviceKind, Link};

pub enum Display {
    Golden(Box<GoldenModel>),
    Hardware(Box<Gpu<Box<dyn Transport>>>),
}

impl Display {
    pub fn open(device: DeviceKind, link: Link) -> Result<Self> {
        let simulator = |link| Simulator::over(Board::Ulx3s, &Backend::fastest(), link);
        let transport: Box<dyn Transport> = match (device, link) {
            (DeviceKind::Golden, _) => return Ok(Self::Golden(Box::new(GoldenModel::new()))),
            (DeviceKind::Sim, Link::Uart) => Box::new(simulator(LinkKind::Uart)?),
            (DeviceKind::Sim, Link::Ft232h) => Box::new(simulator(LinkKind::Ft232h)?),
            (DeviceKind::Usb, Link::Uart) => Box::new(Usb::find()?),
            (DeviceKind::Usb, Link::Ft232h) => Box::new(Ft232h::find()?),
        };
        Ok(Self::Hardware(Box::new(Gpu::connect(transport)?)))
    }

    pub fn device(&mut self) -> &mut dyn Device {
        match self {
            Self::Golden(model) => model.as_mut(),
            Self::Hardware(gpu) => gpu.as_mut(),
        }
    }

    /// Gives the frame rate in words. The host's clock serves only for the golden model: hardware is still drawing
    /// when `present` returns, and a simulator keeps time of its own.
    pub fn report(&mut self, presented: u32, elapsed: Duration) -> Result<String> {
        let Self::Hardware(gpu) = self else {
            return Ok(format!("{:.1} frames a second, in software", f64::from(presented) / elapsed.as_secs_f64()));
        };
        gpu.finish()?;
        // The first frame also pays for what was preloaded.
        Ok(match gpu.statistics().frames.as_slice() {
            [] | [_] => "a frame rate needs at least two frames".into(),
            [first, later @ ..] => {
                let rate = later.len() as f64 / later.iter().map(|frame| frame.seconds).sum::<f64>();
                let bytes = later.iter().map(|frame| frame.bytes).sum::<u64>() / later.len() as u64;
                format!(
                    "{rate:.1} frames a second and {bytes} bytes a frame, after {:.2} s for the first",
                    first.seconds
                )
            }
        })
    }
}
