//! The command line.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use hal6_api::{Target, TargetFormat};

/// Follows a running player through a level of OpenArena.
#[derive(Parser)]
#[command(name = "arena")]
pub struct Options {
    /// What draws the frames
    #[arg(default_value = "sim")]
    pub device: DeviceKind,
    /// The link to the board, real or simulated
    #[arg(long, default_value = "uart")]
    pub link: Link,
    /// The level
    #[arg(long, default_value = "oa_dm3")]
    pub map: String,
    /// How many frames to draw [default: 30 on golden, 3 on sim, 900 on usb]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// How far into the run to start
    #[arg(long, default_value_t = 0, value_name = "SECONDS")]
    pub start: u16,
    /// The size of a frame
    #[arg(long, default_value = "640x480", value_name = "WxH", value_parser = target)]
    pub size: Target,
    /// The folder that holds the game's .pk3 files
    #[arg(long, default_value = "/usr/share/games/openarena/baseoa", value_name = "FOLDER")]
    pub data: PathBuf,
    /// Where to write the last frame, as a PNG
    #[arg(short, long, default_value = "arena.png", value_name = "FILE")]
    pub output: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum DeviceKind {
    Golden,
    Sim,
    Usb,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Link {
    Uart,
    Ft232h,
}

impl Options {
    pub fn frames(&self) -> u32 {
        self.frames.unwrap_or(match self.device {
            DeviceKind::Golden => 30,
            DeviceKind::Sim => 3,
            DeviceKind::Usb => 900,
        })
    }
}

fn target(size: &str) -> Result<Target, String> {
    let sides = size.split_once('x').and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    let (width, height) = sides.ok_or("a size looks like 640x480")?;
    let target = Target { width, height, format: TargetFormat::R5G6B5 };
    target.validate().map(|()| target).map_err(|error| error.to_string())
}
