//! `hal6 bench`: fill and triangle rates, each unit's utilisation, and the frame rate on each link.

use std::path::PathBuf;

use hal6_api::{Device, Target};
use hal6_driver::Statistics;
use hal6_scene::{Command, Player, Scene};

use crate::device::{DeviceOptions, Gpu, Renderer, SCREEN, frame_rate, start_screen};
use crate::failure::Result;
use crate::input::{SceneOptions, short_name};
use crate::output::say;
use crate::rates::{CAMERA_STEP, Rate};
use crate::{bench_level, bundled, progress, timeline};

#[derive(clap::Args)]
#[command(mut_arg("size", |size| size.requires("inputs")))]
pub struct Arguments {
    /// Scene files and models. With none, the built-in benchmarks, beside the figures of other GPUs
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Arguments {
    pub fn run(self) -> Result {
        let scenes: Vec<_> = self.inputs.iter().map(|path| self.scene.load(path)).collect::<Result<_>>()?;
        self.device.need_hardware("`hal6 bench` counts clocks, and the golden model has none")?;
        let mut renderer = self.device.open_timed(&Vec::from_iter(self.inputs.iter().map(PathBuf::as_path)))?;
        let mut other = self.device.open_on_other_link()?;
        let gpu = renderer.gpu().expect("it is hardware");
        let other = other.as_mut().and_then(Renderer::gpu).map(|gpu| (gpu, Player::default()));
        let mut bench = Bench { gpu, player: Player::default(), other };
        for (path, scene) in self.inputs.iter().zip(&scenes) {
            bench.print_counters(&short_name(path), scene)?;
            bench.print_rates(&short_name(path), scene)?;
        }
        if scenes.is_empty() { bench.standard() } else { Ok(()) }
    }
}

struct Bench<'a> {
    gpu: &'a mut Gpu,
    player: Player,
    /// A second simulated board, on the other link.
    other: Option<(&'a mut Gpu, Player)>,
}

impl Bench<'_> {
    /// The cost of one frame, while the screen shows one of `shown`'s size. What the last frame left on
    /// the board is not sent again.
    fn measure(&mut self, name: &str, scene: &Scene, shown: Target) -> Result<Statistics> {
        let _spinner = progress::spinner(format!("drawing {name}"));
        start_screen(self.gpu, shown)?;
        self.player.play(scene, self.gpu)?;
        if scene.frame_count() == 0 && scene.target == SCREEN && self.gpu.has_video() {
            self.gpu.present()?;
        } else if scene.frame_count() == 0 {
            self.gpu.read_color()?;
        }
        self.gpu.finish()?;
        Ok(self.gpu.statistics())
    }

    /// Measures and prints the frame rate on each link.
    fn print_rates(&mut self, name: &str, scene: &Scene) -> Result<Vec<Rate>> {
        let other = self.other.iter_mut().map(|(gpu, player)| (&mut **gpu, player));
        let mut rates = Vec::new();
        for (gpu, player) in [(&mut *self.gpu, &mut self.player)].into_iter().chain(other) {
            let spinner = progress::spinner(format!("timing {name}"));
            let rate = Rate::measure(gpu, player, scene)?;
            drop(spinner);
            say(format!("{name}, {rate}"));
            rates.push(rate);
        }
        say("");
        Ok(rates)
    }

    /// Measures a scene's first frame, and prints all its counters.
    fn print_counters(&mut self, name: &str, scene: &Scene) -> Result<Statistics> {
        let mut first = scene.clone();
        if scene.frame_count() > 0 {
            first.end_after_frame(1)?;
        }
        let frame = self.measure(name, &first, scene.target)?;
        let Statistics { core_cycles, fragments, triangles, vertices, .. } = frame;
        let percent = |clocks| format!("{:.1}%", 100.0 * ratio(clocks, core_cycles));
        say(format!("{name}, {}x{}", scene.target.width, scene.target.height));
        let rate = frame_rate(self.gpu, &frame);
        let alone = if self.gpu.has_video() { ", the core alone" } else { "" };
        say(format!("  {core_cycles} clocks: {rate:.1} frames a second at {} MHz{alone}", frame.clock_mhz));
        say(format!("  {fragments} fragments: {:.3} pixels a clock", ratio(fragments, core_cycles)));
        say(format!(
            "  {triangles} primitives of {vertices} vertices: {:.1} clocks a triangle",
            ratio(core_cycles, triangles)
        ));
        say(format!(
            "  memory busy {}; cache misses: {} texture, {} vertex; {} scan-out underruns",
            percent(frame.memory_cycles),
            frame.texture_misses,
            frame.vertex_misses,
            frame.underruns
        ));
        let line =
            |[unit, busy, starved, blocked]: [&str; 4]| say(format!("  {unit:14}{busy:>9}{starved:>9}{blocked:>9}"));
        line(["", "busy", "starved", "blocked"]);
        for unit in &frame.units {
            line([unit.name, &percent(unit.busy), &percent(unit.starved), &percent(unit.blocked)]);
        }
        timeline::lines(&frame).into_iter().for_each(say);
        say("");
        Ok(frame)
    }

    /// The benchmarks, and a table of their rates.
    fn standard(&mut self) -> Result {
        let mut room = bundled::ROOM.load()?;
        room.resize(SCREEN.width, SCREEN.height)?;
        let (fill, geometry) = (bundled::FILL.load()?, bundled::GEOMETRY.load()?);

        let filled = self.print_counters(bundled::FILL.name, &fill)?;
        let lit = self.print_counters(bundled::GEOMETRY.name, &geometry)?;
        let room_frame = self.print_counters(bundled::ROOM.name, &room)?;
        let further = self.measure("the next frame", &room.orbited(CAMERA_STEP, 0.0), SCREEN)?;
        let few_pixels = self.measure("a tenth of the pixels", &tenth_of_the_pixels(&fill)?, fill.target)?;
        let few_triangles = self.measure("one torus", &first_draw(&geometry), geometry.target)?;
        let fill_with_scan_out = self.measure("during full-screen scan-out", &fill, SCREEN)?;
        let lit_with_scan_out = self.measure("during full-screen scan-out", &geometry, SCREEN)?;
        let mut timed = vec![(bundled::ROOM.name, self.print_rates(bundled::ROOM.name, &room)?)];
        // A board without memory would take minutes for each frame of the level.
        if self.gpu.has_video() {
            let level = bench_level::scene(false)?;
            self.print_counters("bench-level", &level)?;
            for (name, scene) in [("bench-level", level), ("bench-level, streamed", bench_level::scene(true)?)] {
                timed.push((name, self.print_rates(name, &scene)?));
            }
        }

        let fill_rate = ratio(filled.fragments, filled.core_cycles);
        let growth = |what: &str, more: f64, few: &Statistics, many: &Statistics| {
            let clocks = ratio(many.core_cycles, few.core_cycles);
            [format!("Clocks for {more:.1} times the {what}"), format!("{clocks:.1} times"), "".into(), "".into()]
        };
        let row = |measure: &str, hal6: String, rasterix: &str, voodoo: &str| {
            [measure, &hal6, rasterix, voodoo].map(String::from)
        };
        let rows = [
            row("", "hal6".into(), "RasterIX", "Voodoo 1"),
            row("Clock, MHz", filled.clock_mhz.to_string(), "100", "50"),
            row("bench-fill: pixels a clock", format!("{fill_rate:.3}"), "0.936", "1 at most"),
            row(
                "bench-fill: million pixels a second",
                format!("{:.1}", fill_rate * filled.clock_mhz),
                "93.6",
                "50 at most",
            ),
            row(
                "bench-geometry: clocks a triangle",
                format!("{:.1}", ratio(lit.core_cycles, lit.triangles)),
                "60.6",
                "60 or more",
            ),
            row("Transform and lighting", "on chip".into(), "on the host", "on the host"),
            row(
                if self.gpu.has_video() {
                    "bench-room: frames a second, core alone"
                } else {
                    "bench-room: frames a second"
                },
                format!("{:.1}", frame_rate(self.gpu, &room_frame)),
                "140.1",
                "",
            ),
            row(
                "bench-room: bytes for the next frame",
                (further.traffic.bytes_to_board + further.traffic.bytes_from_board).to_string(),
                "",
                "",
            ),
            growth("pixels", ratio(filled.fragments, few_pixels.fragments), &few_pixels, &filled),
            growth("triangles", ratio(lit.triangles, few_triangles.triangles), &few_triangles, &lit),
            row("During 640x480 scan-out:", "".into(), "", ""),
            row(
                "  bench-fill: pixels a clock",
                format!("{:.3}", ratio(fill_with_scan_out.fragments, fill_with_scan_out.core_cycles)),
                "",
                "",
            ),
            row("  bench-fill: scan-out underruns", fill_with_scan_out.underruns.to_string(), "", ""),
            row(
                "  bench-geometry: clocks a triangle",
                format!("{:.1}", ratio(lit_with_scan_out.core_cycles, lit_with_scan_out.triangles)),
                "",
                "",
            ),
        ];
        let on_links = timed.iter().flat_map(|(name, rates)| {
            let core = rates.iter().take(1).map(|rate| ("the core alone", rate.core));
            let rates = rates.iter().map(|rate| (rate.link, rate.seen)).chain(core);
            let rates = rates.map(|(what, rate)| row(&format!("  {what}"), format!("{rate:.1}"), "", ""));
            [row(&format!("{name}: frames a second"), "".into(), "", "")].into_iter().chain(rates)
        });
        for [measure, hal6, rasterix, voodoo] in rows.into_iter().chain(on_links) {
            say(format!("{measure:40}{hal6:>12}{rasterix:>14}{voodoo:>14}").trim_end());
        }
        say("RasterIX was simulated on these scenes with a 16-bit target, ideal memory, no trilinear filter, and its");
        say("geometry on the host and not counted. The Voodoo's figures are its maker's own.");
        Ok(())
    }
}

/// 0 if there is nothing to divide by.
fn ratio(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

fn tenth_of_the_pixels(scene: &Scene) -> Result<Scene> {
    let shrink = |side: u32| (f64::from(side) / 10f64.sqrt()).round().max(1.0) as u32;
    let mut smaller = scene.clone();
    smaller.resize(shrink(scene.target.width), shrink(scene.target.height))?;
    Ok(smaller)
}

fn first_draw(scene: &Scene) -> Scene {
    let mut shorter = scene.clone();
    let first = scene.commands.iter().position(|command| matches!(command, Command::Draw(..)));
    shorter.commands.truncate(first.map_or(0, |number| number + 1));
    shorter
}
