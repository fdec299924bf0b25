//! The tolerance lets a correct device pass, and catches one that is slightly wrong.

use std::sync::LazyLock;

use hal6_api::{Color, Surface, TargetFormat};
use hal6_golden_model::{GoldenModel, Step};
use hal6_scene::Scene;
use hal6_verify::compare::{Comparison, Expectation, Frame};
use hal6_verify::random;

use crate::faulty::{FAULTS, Fault, Faulty};

/// The first seeds' scenes, and the tolerances of each.
static SCENES: LazyLock<Vec<(Scene, Expectation)>> = LazyLock::new(|| {
    (0..100).map(random::scene).map(|scene| (scene.clone(), Expectation::new(&scene).unwrap())).collect()
});

fn comparisons(fault: Fault) -> impl Iterator<Item = Comparison> {
    let judge = move |(scene, expectation): &(Scene, Expectation)| {
        expectation.judge(Frame::render(scene, &mut Faulty::new(fault)).unwrap()).unwrap()
    };
    SCENES.iter().map(judge)
}

#[test]
fn the_model_passes_and_few_pixels_have_a_wide_tolerance() {
    let (mut wide, mut exact) = (0.0, 0.0);
    for (scene, expectation) in SCENES.iter() {
        let comparison = expectation.judge(expectation.model().clone()).unwrap();
        assert!(comparison.passed(), "{}: {comparison}", scene.description);
        wide += comparison.loose_share / SCENES.len() as f64;
        exact += comparison.exact_share / SCENES.len() as f64;
    }
    println!("{:.2}% of pixels have a wide tolerance, and {:.1}% none", 100.0 * wide, 100.0 * exact);
    assert!(wide < 0.05, "{wide}");
}

#[test]
fn errors_within_the_error_budget_pass() {
    let nudge = Fault::TlVertex(|vertex| {
        vertex.position.z += 4.0 / (1 << 24) as f32 * f32::from(vertex.position.z > 0.0);
        vertex.uv.iter_mut().filter(|uv| uv.x.abs() < 4.0).for_each(|uv| uv.x += 1.0 / (1 << 20) as f32);
    });
    for (seed, comparison) in comparisons(nudge).enumerate() {
        assert!(comparison.passed(), "seed {seed}: {comparison}");
    }
}

#[test]
fn each_small_fault_is_caught_within_fifty_seeds() {
    for &(name, fault) in FAULTS {
        let seed = comparisons(fault).take(50).position(|comparison| !comparison.passed());
        println!("{name}: caught at seed {seed:?}");
        assert!(seed.is_some(), "{name} goes unnoticed");
    }
}

/// The colour of a pixel whose last fragment is cut to 8 bits instead of rounded.
fn truncated(scene: &Scene, (x, y): (u32, u32)) -> Option<Color> {
    let mut model = GoldenModel::new();
    model.watch(x, y);
    scene.play(&mut model).unwrap();
    match model.trace().last()?.steps[..] {
        [.., Step::Fogged(color) | Step::Blended(color), Step::Written { .. }] => {
            Some((255.0 * color + 1e-9).as_u8vec4().to_array().into())
        }
        _ => None,
    }
}

#[test]
fn truncation_in_place_of_rounding_is_caught_on_a_few_pixels() {
    let mut scenes = SCENES.iter().take(10).filter(|(scene, _)| scene.target.format == TargetFormat::A8R8G8B8);
    assert!(scenes.any(|(scene, expectation)| {
        let mut frame = expectation.model().clone();
        for pixel in (0..16).map(|i| (8 + 8 * (i % 4), 6 + 8 * (i / 4))) {
            frame.color[pixel] = truncated(scene, pixel).unwrap_or(frame.color[pixel]);
        }
        !expectation.judge(frame).unwrap().passed()
    }));
}

#[test]
fn a_frame_of_the_wrong_size_is_an_error_of_the_device() {
    let (_, expectation) = &SCENES[0];
    let frame = Frame { color: Surface::filled(1, 1, Color::BLACK), ..expectation.model().clone() };
    assert!(!expectation.judge(frame).unwrap_err().is_bad_input());
}
