//! The compact profile, through the driver and the wire protocol, against the wide profile.

mod bump;
mod link;
mod pages;
mod progress;
#[path = "../common/readme.rs"]
mod readme;

use hal6_api::{Color, DepthStencil, Device, Presentation, Surface};
use hal6_bsp::Board;
use hal6_driver::{Gpu, Statistics};
use hal6_scene::Scene;
use hal6_sim::{Backend, Simulator};
use hal6_verify::{conformance, random, reference};

const SCENES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scenes");

fn simulator(board: Board) -> Simulator {
    Simulator::new(board, &Backend::Verilator).unwrap()
}

fn gpu(board: Board) -> Gpu<Simulator> {
    Gpu::connect(simulator(board)).unwrap()
}

fn load(name: &str) -> (String, Scene) {
    (name.into(), Scene::load(format!("{SCENES}/{name}.json")).unwrap())
}

fn seeded(seed: u64) -> (String, Scene) {
    (format!("seed {seed}"), random::scene(seed))
}

/// Depth is read first, which draws both buffers at once.
fn draw(scene: &Scene, device: &mut dyn Device) -> hal6_api::Result<(Surface<DepthStencil>, Surface<Color>)> {
    device.set_presentation(Presentation::default().with_vsync(false).with_overlap(true)).unwrap();
    scene.play(device).unwrap();
    Ok((device.read_depth()?, device.read_color()?))
}

/// Demands the same colours, depth, stencil and counts of both profiles.
fn assert_identical(scenes: impl IntoIterator<Item = (String, Scene)>) {
    let (mut gpus, mut different) = ([Board::Ulx3s, Board::Cu].map(gpu), Vec::new());
    for (name, scene) in scenes {
        let [wide, compact] = gpus.each_mut().map(|gpu| {
            gpu.reset_statistics().unwrap();
            let buffers = draw(&scene, gpu).unwrap_or_else(|error| panic!("{name}: {error}"));
            let counted = gpu.statistics();
            (buffers.0, buffers.1, [counted.vertices, counted.triangles, counted.fragments])
        });
        let same = [wide.0 == compact.0, wide.1 == compact.1, wide.2 == compact.2];
        println!("{name}: {same:?}");
        if same != [true; 3] {
            different.push(format!("{name}: whether depth, colour and counts are the same: {same:?}"));
        }
    }
    assert!(different.is_empty(), "{different:#?}");
}

#[test]
fn some_scenes_are_identical_in_both_profiles() {
    assert_identical((0..4).map(seeded).chain([load("reference/texture-formats")]));
}

/// Scenes of several frames. Only the pictures are compared: one profile may draw a frame again where the other need not.
fn assert_frames_identical(seeds: std::ops::Range<u64>) {
    let mut gpus = [Board::Ulx3s, Board::Cu].map(gpu);
    for seed in seeds {
        let [wide, compact] = gpus.each_mut().map(|gpu| draw(&random::frames(seed), gpu).unwrap());
        assert!(wide == compact, "seed {seed}");
    }
}

#[test]
fn so_are_some_whose_resources_change() {
    assert_frames_identical(0..3);
}

#[test]
#[ignore = "takes minutes"]
fn so_are_a_hundred_of_those() {
    assert_frames_identical(0..100);
}

#[test]
#[ignore = "takes minutes"]
fn the_reference_and_glass_scenes_are_identical_in_both_profiles() {
    let references = reference::scenes(format!("{SCENES}/reference")).unwrap();
    assert_eq!(references.len(), 30);
    let references = references.iter().map(|reference| (reference.name().into(), reference.scene().unwrap()));
    assert_identical(references.chain(["glass", "glass-ordinary", "glass-blend-first"].map(load)));
}

#[test]
fn so_is_every_tenth_reference_scene() {
    let references = reference::scenes(format!("{SCENES}/reference")).unwrap();
    let subset = references.iter().filter(|reference| !reference.name().starts_with("bench-")).step_by(10);
    assert_identical(subset.map(|reference| (reference.name().into(), reference.scene().unwrap())));
}

#[test]
#[ignore = "takes minutes"]
fn three_hundred_random_scenes_are_identical_in_both_profiles() {
    assert_identical((0..300).map(seeded));
}

#[test]
fn the_conformance_cases_pass() {
    let mut gpu = gpu(Board::Cu);
    let failures: Vec<_> = conformance::cases().filter_map(|case| case.run(&mut gpu).err()).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

fn measure(benchmark: &str) -> Statistics {
    let mut gpu = gpu(Board::Cu);
    load(&format!("reference/{benchmark}")).1.play(&mut gpu).unwrap();
    gpu.read_color().unwrap();
    gpu.statistics()
}

#[test]
fn the_fill_benchmark_takes_the_stated_clocks() {
    let fill = measure("bench-fill");
    assert!(fill.fragments == 614_400 && fill.core_cycles <= 80 * fill.fragments, "{fill:?}");
    readme::assert_stated(&format!("a pixel in {:.0} clocks", fill.core_cycles as f64 / fill.fragments as f64));
}

#[test]
fn so_does_the_room() {
    readme::assert_stated(&format!("{:.0} million clocks", measure("bench-room").core_cycles as f64 / 1e6));
}
