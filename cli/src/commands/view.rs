//! `hal6 view`: a window that orbits a scene.
//!
//! The device draws on a thread of its own, so the window answers while a frame takes seconds.

use std::f32::consts::FRAC_PI_2;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use hal6_api::glam::Vec2;
use hal6_api::{Color, Device};
use hal6_scene::{Player, Scene};
use minifb::{Key, KeyRepeat, MouseButton, MouseMode, Scale, ScaleMode, Window, WindowOptions};

use crate::device::{DeviceOptions, Renderer, frame_rate};
use crate::failure::{Failure, Result};
use crate::input::{SceneOptions, short_name};

/// How often a frame that is still arriving is shown.
const REFRESH: Duration = Duration::from_millis(50);
/// The radians that the camera turns for a drag across the window.
const DRAG: f32 = 4.0;
/// The radians that it turns for a press of an arrow key.
const KEY_STEP: f32 = 0.1;
/// The radians that it turns by itself in a second, and at most from one frame to the next.
const SPIN: f32 = 0.5;
const LONGEST_SPIN: f32 = 0.25;

#[derive(clap::Args)]
#[command(after_help = "Drag, or press the arrow keys, to orbit. Space starts and stops the spin. Esc or Q closes.")]
pub struct Arguments {
    /// A scene file (.json) or a model (.obj, .gltf, .glb)
    input: PathBuf,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

/// What the drawing thread tells the window.
enum Update {
    /// The frame so far. What has yet to arrive is transparent black.
    Partial(Vec<Color>),
    /// The whole frame, and its speed in words.
    Finished(Vec<Color>, String),
    Failed(Failure),
}

impl Arguments {
    pub fn run(self) -> Result {
        let scene = self.scene.load(&self.input)?;
        let renderer = self.device.open(&[&self.input])?;
        let (name, width, height) =
            (short_name(&self.input), scene.target.width as usize, scene.target.height as usize);
        let options = WindowOptions {
            resize: true,
            scale: if width.max(height) <= 480 { Scale::X2 } else { Scale::X1 },
            scale_mode: ScaleMode::AspectRatioStretch,
            ..WindowOptions::default()
        };
        let mut window = Window::new(&format!("{name} - drawing the first frame - hal6"), width, height, options)
            .map_err(|cause| {
                Failure::run(format!(
                    "cannot open a window ({cause:?}); without a display, use `hal6 render --frames N`"
                ))
            })?;
        window.set_target_fps(60);

        let ((ask, cameras), (tell, updates)) = (mpsc::channel(), mpsc::channel());
        let has_screen = self.device.has_screen();
        let drawing = thread::spawn(move || {
            draw(renderer, has_screen, &scene, &cameras, &tell).map_err(|failure| tell.send(Update::Failed(failure)))
        });
        let mut picture = vec![0; width * height];
        let mut camera = Camera::new();
        let (mut asked, mut is_busy) = (None, false);
        while window.is_open() && !window.is_key_down(Key::Escape) && !window.is_key_down(Key::Q) {
            camera.steer(&window);
            for item in updates.try_iter() {
                match item {
                    Update::Partial(colors) => {
                        // The last frame stays in sight around the pixels that have arrived.
                        let arrived = picture.iter_mut().zip(colors).filter(|(_, color)| color.0 != 0);
                        arrived.for_each(|(pixel, color)| *pixel = color.0);
                    }
                    Update::Finished(colors, speed) => {
                        picture = colors.iter().map(|color| color.0).collect();
                        window.set_title(&format!("{name} - {speed} - hal6"));
                        camera.spin();
                        is_busy = false;
                    }
                    Update::Failed(failure) => return Err(failure),
                }
            }
            if !is_busy && (camera.spins || asked != Some(camera.angles)) {
                (asked, is_busy) = (Some(camera.angles), ask.send(camera.angles).is_ok());
            }
            window.update_with_buffer(&picture, width, height).map_err(Failure::run)?;
        }
        // Waveforms are whole only once the device is closed. Otherwise its frame need not be waited for.
        if !self.device.can_reopen() {
            drop((window, ask));
            let _ = drawing.join();
        }
        Ok(())
    }
}

/// Where the camera is on its orbit.
struct Camera {
    /// Yaw and pitch.
    angles: Vec2,
    spins: bool,
    last_spin: Instant,
    /// Where the mouse was, while its button is down.
    grip: Option<Vec2>,
}

impl Camera {
    fn new() -> Self {
        Self { angles: Vec2::ZERO, spins: true, last_spin: Instant::now(), grip: None }
    }

    /// Follows the mouse and the keys. A turn by hand stops the spin.
    fn steer(&mut self, window: &Window) {
        let mouse = window.get_unscaled_mouse_pos(MouseMode::Pass).map(Vec2::from);
        let grip = mouse.filter(|_| window.get_mouse_down(MouseButton::Left));
        let dragged = self.grip.zip(grip).map_or(Vec2::ZERO, |(from, to)| (to - from) / window.get_size().0 as f32);
        self.grip = grip;

        let mut turn = dragged * Vec2::new(-DRAG, DRAG);
        for (key, way) in [(Key::Left, -Vec2::X), (Key::Right, Vec2::X), (Key::Down, -Vec2::Y), (Key::Up, Vec2::Y)] {
            if window.is_key_pressed(key, KeyRepeat::Yes) {
                turn += KEY_STEP * way;
            }
        }
        self.angles += turn;
        self.angles.y = self.angles.y.clamp(-FRAC_PI_2, FRAC_PI_2);
        self.spins = (self.spins && turn == Vec2::ZERO) ^ window.is_key_pressed(Key::Space, KeyRepeat::No);
    }

    fn spin(&mut self) {
        let seconds = std::mem::replace(&mut self.last_spin, Instant::now()).elapsed().as_secs_f32();
        if self.spins {
            self.angles.x += (SPIN * seconds).min(LONGEST_SPIN);
        }
    }
}

/// Draws a frame for each camera. Updates that nobody reads are dropped, since the window has closed.
fn draw(
    mut renderer: Renderer,
    has_screen: bool,
    scene: &Scene,
    cameras: &Receiver<Vec2>,
    tell: &Sender<Update>,
) -> Result {
    let mut player = Player::default();
    if has_screen {
        renderer.device().set_presentation(hal6_api::Presentation::default())?;
    }
    for angles in cameras {
        let start = Instant::now();
        player.play(&scene.orbited(angles.x, angles.y), renderer.device())?;
        let mut rates = String::new();
        let picture = if let Some(gpu) = renderer.gpu() {
            let mut last_shown = start;
            let picture = gpu.read_color_with(|so_far| {
                if last_shown.elapsed() >= REFRESH {
                    let _ = tell.send(Update::Partial(so_far.pixels().to_vec()));
                    last_shown = Instant::now();
                }
            })?;
            let frame = gpu.statistics();
            rates = format!("{} on the board, ", rounded(frame_rate(gpu, &frame)));
            if gpu.has_video() {
                rates += &format!("{} over USB, ", rounded(1.0 / frame.board_seconds));
            }
            if has_screen {
                gpu.present()?;
            }
            gpu.reset_statistics()?;
            picture
        } else {
            renderer.device().read_color()?
        };
        let speed = format!("frames/s: {rates}{} here", rounded(1.0 / start.elapsed().as_secs_f64()));
        let _ = tell.send(Update::Finished(picture.pixels().to_vec(), speed));
    }
    Ok(())
}

/// A rate with at least two significant digits.
fn rounded(rate: f64) -> String {
    let decimals = (1.0 - rate.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{rate:.decimals$}")
}
