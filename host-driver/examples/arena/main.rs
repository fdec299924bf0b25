//! A game's renderer: it follows a running player through a level of OpenArena. See `docs/game.md`.
//!
//! Start with `game.rs`, which draws a frame. The link is the scarce thing, so all that can be is sent once,
//! and a frame sends only what has changed.

mod bsp;
mod camera;
mod collision;
mod display;
mod game;
mod hud;
mod light_maps;
mod md3;
mod options;
mod pak;
mod pass;
mod patch;
mod player;
mod records;
mod route;
mod shader;
mod sky;
#[cfg(test)]
mod tests;
mod textures;
mod visibility;
mod world;

use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use hal6_api::Presentation;

use display::Display;
use game::Game;
use options::{DeviceKind, Options};
use pak::Paks;

/// The game's clock moves this far in each frame, so that every device draws the same pictures.
const FRAME_SECONDS: f32 = 1.0 / 30.0;

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<()> {
    let mut paks = Paks::open(&options.data)?;
    let level = bsp::Level::load(&mut paks, &options.map)?;
    let mut display = Display::open(options.device, options.link)?;
    let device = display.device();
    let mut game = Game::load(device, &mut paks, level, options.size)?;

    // With overlap, the next frame is sent while this one is drawn. A simulated vertical sync is slow to come.
    let vsync = options.device != DeviceKind::Sim;
    device.set_presentation(Presentation::default().with_overlap(true).with_vsync(vsync))?;

    let started = Instant::now();
    for frame in 0..options.frames() {
        game.draw(device, f32::from(options.start) + frame as f32 * FRAME_SECONDS)?;
        device.present()?;
    }
    println!("{}", display.report(options.frames(), started.elapsed())?);

    let picture = display.device().read_color()?;
    let (width, height, path) = (picture.width(), picture.height(), &options.output);
    let (color, format) = (image::ColorType::Rgb8, image::ImageFormat::Png);
    image::save_buffer_with_format(path, &picture.to_rgb8(), width, height, color, format)
        .with_context(|| format!("cannot write {}", path.display()))?;
    println!("wrote {}", path.display());
    Ok(())
}
