//! `hal6 explain`: one pixel, stage by stage.

use std::path::PathBuf;

use hal6_verify::explain::explain;

use crate::device::DeviceOptions;
use crate::failure::{Failure, Result};
use crate::input::{SceneOptions, pair};
use crate::output::say;
use crate::progress;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file (.json) or a model (.obj, .gltf, .glb)
    input: PathBuf,
    /// The pixel's column and row, from 0,0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = |text: &str| pair::<u32>(text, ",", "160,120"))]
    pixel: (u32, u32),
    /// The frame to explain, counted from 1 [default: the picture after the last command]
    #[arg(long, value_name = "N")]
    frame: Option<usize>,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Arguments {
    pub fn run(self) -> Result {
        let mut scene = self.scene.load(&self.input)?;
        self.frame.map(|frame| scene.end_after_frame(frame)).transpose()?;
        let ((x, y), target) = (self.pixel, scene.target);
        if x >= target.width || y >= target.height {
            let (width, height) = (target.width, target.height);
            return Err(Failure::input(format!("--pixel {x},{y} is outside the {width}x{height} target")));
        }
        let mut renderer = self.device.open(&[&self.input])?;
        let spinner = progress::spinner("probing the pipeline");
        let explanation = explain(&scene, x, y, renderer.device())?;
        drop(spinner);
        say(&explanation);
        match explanation.first_difference() {
            None => Ok(()),
            Some(_) => Err(Failure::run("the device differs from the model")),
        }
    }
}
