//! The frame rate that a user would see, with the link, beside the core's own.

use std::fmt;

use hal6_api::Device;
use hal6_driver::{LinkKind, Transport};
use hal6_scene::{Player, Scene};

use crate::device::{Gpu, start_screen};
use crate::failure::Result;

/// The radians that the camera moves from one frame to the next.
pub const CAMERA_STEP: f32 = 0.05;

/// The frames that are made of a scene which presents fewer than two.
const FRAMES: u8 = 3;

pub struct Rate {
    pub link: &'static str,
    /// Frames a second: with the link, and of the core alone.
    pub seen: f64,
    pub core: f64,
    /// The bytes sent for a frame.
    bytes: u64,
}

impl Rate {
    /// Plays a scene's frames, or if it has just one, that one with a moving camera. The first frame, which sends the
    /// resources, is left out of the rate. So is the last if there are more, since no other frame's geometry slows it.
    pub fn measure(gpu: &mut Gpu, player: &mut Player, scene: &Scene) -> Result<Self> {
        start_screen(gpu, scene.target)?;
        if scene.frame_count() > 1 {
            player.play(scene, gpu)?;
        } else {
            for frame in 0..FRAMES {
                player.play(&scene.orbited(f32::from(frame) * CAMERA_STEP, 0.0), gpu)?;
                if scene.frame_count() == 0 {
                    gpu.present()?;
                }
            }
        }
        gpu.finish()?;
        let statistics = gpu.statistics();
        let all = statistics.frames.len();
        let later = &statistics.frames[1..(all - 1).max(2)];
        Ok(Self {
            link: if gpu.transport().kind() == LinkKind::Ft232h { "on the FT232H" } else { "on the UART" },
            seen: later.len() as f64 / later.iter().map(|frame| frame.seconds).sum::<f64>(),
            core: all as f64 * 1e6 * statistics.clock_mhz / statistics.core_cycles.max(1) as f64,
            bytes: later.iter().map(|frame| frame.bytes).sum::<u64>() / later.len() as u64,
        })
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { link, seen, core, bytes } = self;
        write!(f, "{link}: {seen:.1} frames a second, {bytes} bytes a frame; the core alone: {core:.1} frames a second")
    }
}
