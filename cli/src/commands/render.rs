//! `hal6 render`: a picture, or a turntable animation.

use std::f32::consts::TAU;
use std::path::PathBuf;

use hal6_api::{Color, Surface, Texture};
use hal6_driver::Statistics;
use hal6_golden_model::GoldenModel;
use hal6_scene::{Player, Scene};
use indicatif::ProgressBar;

use crate::animation::Encoding;
use crate::device::{DeviceOptions, Gpu, start_screen};
use crate::failure::Result;
use crate::input::SceneOptions;
use crate::{output, progress};

/// The steps of the progress bar for a frame, and those of them that come before it is read back.
const STEPS: u64 = 100;
const DRAWING_STEPS: u64 = 85;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file (.json) or a model (.obj, .gltf, .glb)
    input: PathBuf,
    /// The picture to write: .png, .apng or .gif
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    #[command(flatten)]
    scene: SceneOptions,
    /// Take the camera once round the scene, in this many frames of an animation
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    frames: u16,
    /// Write the run's cycles, fragments and link traffic, and each presented frame's bytes and time
    #[arg(long, value_name = "FILE.json")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Arguments {
    pub fn run(self) -> Result {
        let scene = self.scene.load(&self.input)?;
        let mut files = Vec::from_iter(scene.files());
        for path in [&self.output].into_iter().chain(&self.stats) {
            output::check_file(path, &files)?;
            files.push(path);
        }
        let encoding = Encoding::of(&self.output)?;
        if self.stats.is_some() {
            self.device.need_hardware("--stats counts clocks, and the golden model has none")?;
        }

        let timed = self.stats.is_some() && scene.frame_count() > 0;
        let mut renderer = if timed { self.device.open_timed(&files) } else { self.device.open(&files) }?;
        if let (Some(_), Some(gpu)) = (&self.stats, renderer.gpu()) {
            start_screen(gpu, scene.target)?;
        }
        let bar = progress::bar(u64::from(self.frames) * STEPS);
        let mut player = Player::default();
        let frames = (0..self.frames).map(|frame| {
            let turned = (frame > 0).then(|| scene.orbited(TAU * f32::from(frame) / f32::from(self.frames), 0.0));
            let scene = turned.as_ref().unwrap_or(&scene);
            bar.set_position(u64::from(frame) * STEPS);
            player.play(scene, renderer.device())?;
            match renderer.gpu() {
                Some(gpu) if !bar.is_hidden() => read_with_progress(gpu, scene, &bar),
                _ => Ok(renderer.device().read_color()?),
            }
        });
        let bytes = encoding.encode(scene.target, frames)?;
        bar.finish_and_clear();

        if let (Some(path), Some(gpu)) = (&self.stats, renderer.gpu()) {
            output::write(path, json(&gpu.statistics()))?;
        }
        output::write(&self.output, bytes)?;
        if self.device.has_screen() {
            renderer.device().present()?;
            renderer.gpu().map(Gpu::finish).transpose()?;
        }
        Ok(())
    }
}

/// Has the hardware draw its frame, while the bar follows the bytes sent and the fragments drawn.
fn read_with_progress(gpu: &mut Gpu, scene: &Scene, bar: &ProgressBar) -> Result<Surface<Color>> {
    // Only drawing a scene tells how many fragments it has, and the model does that far sooner.
    let mut model = GoldenModel::new();
    scene.play(&mut model)?;
    let (fragments, start, before) = (model.fragments(), bar.position(), gpu.statistics().fragments as u32);
    // Textures are most of what is sent, and only for the first frame. A byte takes about as long as a fragment.
    let levels = scene.textures.values().flat_map(Texture::levels).filter(|_| start == 0);
    let bytes: u64 = levels.map(|level| level.len() as u64).sum();
    let shown = bar.clone();
    gpu.on_progress(move |progress| {
        let (sent, drawn) =
            (progress.bytes_done.min(bytes), u64::from(progress.fragments.wrapping_sub(before)).min(fragments));
        shown.set_position(start + (sent + drawn) * DRAWING_STEPS / (bytes + fragments).max(1));
        shown.set_message(match drawn {
            0 if sent < bytes => "sending textures".into(),
            0 => "transforming and lighting".into(),
            _ => format!("{drawn} of {fragments} fragments"),
        });
    });
    Ok(gpu.read_color_with(|_| bar.set_message("reading back"))?)
}

fn json(statistics: &Statistics) -> String {
    let fields = serde_json::json!({
        "core_cycles": statistics.core_cycles,
        "fragments": statistics.fragments,
        "triangles": statistics.triangles,
        "vertices": statistics.vertices,
        "bytes_to_board": statistics.traffic.bytes_to_board,
        "bytes_from_board": statistics.traffic.bytes_from_board,
        "round_trips": statistics.traffic.round_trips,
        "clock_mhz": statistics.clock_mhz,
        "board_seconds": statistics.board_seconds,
        "frame_bytes": Vec::from_iter(statistics.frames.iter().map(|frame| frame.bytes)),
        "frame_seconds": Vec::from_iter(statistics.frames.iter().map(|frame| frame.seconds)),
    });
    format!("{fields:#}\n")
}
