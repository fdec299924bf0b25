//! Scenes of several frames: the comparison, the random ones, the shrinker and `explain`.

use hal6_api::*;
use hal6_golden_model::GoldenModel;
use hal6_scene::{Command, Result, Scene};
use hal6_verify::compare::{Expectation, Frame, compare};
use hal6_verify::explain::explain;
use hal6_verify::random::{self, Coverage};

use crate::faulty::{CHANGE_FAULTS, Fault, Faulty, SHIFTED_BLIT};

pub fn bundled() -> Scene {
    Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../scenes/frames.json")).unwrap()
}

#[test]
fn random_frames_are_valid_and_cheap_and_cover_every_change() -> Result<()> {
    let (mut coverage, mut draws, mut fragments) = (Coverage::new(), 0, 0);
    for seed in 0..1000 {
        let scene = random::frames(seed);
        scene.validate()?;
        assert!((1..=4).contains(&scene.frame_count()), "seed {seed}");
        if seed < 200 {
            coverage.add(&scene)?;
            let mut model = GoldenModel::new();
            scene.play(&mut model)?;
            fragments += model.fragments();
            draws += scene.commands.iter().filter(|c| matches!(c, Command::Draw(..) | Command::Blit { .. })).count();
            assert_eq!(model.frames_shown()?, scene.frame_count() as u64);
            assert!(Scene::from_json(&scene.to_json()?, ".")? == scene, "seed {seed}");
        }
    }
    println!("{coverage}\n{} draws and blits, and {} fragments, in a scene", draws / 200, fragments / 200);
    assert!(draws / 200 <= 12 && fragments / 200 <= 5000);
    let missing = coverage.missing();
    assert!(!missing.iter().any(|value| value.starts_with("change") || value.starts_with("copy")), "{missing:?}");
    Ok(())
}

/// The nudge changes pixels that are then copied, so the device's texels are not the model's.
#[test]
fn errors_within_the_error_budget_pass_through_copies() -> Result<()> {
    let nudge = Fault::TlVertex(|vertex| {
        vertex.uv.iter_mut().filter(|uv| uv.x.abs() < 4.0).for_each(|uv| uv.x += 1.0 / (1 << 19) as f32);
    });
    let mut wide = 0.0;
    for scene in (0..100).map(random::frames).chain([bundled()]) {
        for device in [&mut GoldenModel::new() as &mut dyn Device, &mut Faulty::new(nudge)] {
            let comparison = compare(&scene, device)?;
            assert!(comparison.passed(), "{}: {comparison}", scene.description);
            wide += comparison.loose_share / 202.0;
        }
    }
    println!("{:.2}% of pixels have a wide tolerance", 100.0 * wide);
    assert!(wide < 0.05, "{wide}");
    Ok(())
}

/// Pixel 0 falls half a step of 1/256 texel before the border of two texels, and so may be red or blue.
/// It is copied, and shown in three ways.
#[test]
fn a_copy_keeps_what_its_pixels_were_allowed_and_no_more() -> Result<()> {
    let text = r#"{"version": 2, "width": 4, "height": 1,
      "textures": {
        "two": {"format": "R3G3B2", "width": 2, "height": 1, "data": ["4AM="]},
        "copy": {"format": "R3G3B2", "width": 1, "height": 1, "data": ["AA=="], "raw_color_key": "0xe0"},
        "again": {"format": "R3G3B2", "width": 1, "height": 1, "data": ["AA=="]}},
      "meshes": {
        "a": {"primitive": "POINTLIST", "vertices": [{"position": [0, 0, 0], "rhw": 1, "uv": [[0.4990234375, 0]]}]},
        "b": {"primitive": "POINTLIST", "vertices": [{"position": [3, 0, 0], "rhw": 1, "uv": [[0.5, 0.5]]}]}},
      "commands": [
        {"clear": {"color": "0xffffffff"}},
        {"stage": {"index": 0, "texture": "two"}}, {"draw": {"mesh": "a"}},
        {"copy_to_texture": {"texture": "copy", "source": [0, 0, 1, 1]}},
        {"update_texture": {"texture": "again", "from": "copy"}},
        {"blit": {"texture": "copy", "to": [1, 0, 1, 1]}},
        {"blit": {"texture": "copy", "to": [2, 0, 1, 1], "key": true}},
        {"stage": {"index": 0, "texture": "again"}}, {"draw": {"mesh": "b"}}]}"#;
    let scene = Scene::from_json(text, ".")?;
    let expectation = Expectation::new(&scene)?;
    let other = Frame::render(&scene, &mut Faulty::new(Fault::TlVertex(|vertex| vertex.uv[0].x -= 1e-6)))?;
    let (red, blue) = (Color::rgb(255, 0, 0), Color::rgb(0, 0, 255));
    assert_eq!(expectation.model().color.pixels(), [blue; 4]);
    assert_eq!(other.color.pixels(), [red, red, Color::WHITE, red]);
    assert!(expectation.judge(other.clone())?.passed());
    for x in 1..4 {
        let mut wrong = other.clone();
        wrong.color[(x, 0)] = Color::rgb(255, 1, 0);
        assert_eq!(expectation.judge(wrong)?.mismatch_count(), 1);
    }
    Ok(())
}

#[test]
fn each_fault_of_a_change_is_caught_within_fifty_seeds() {
    for &(name, fault) in CHANGE_FAULTS {
        let seed = (0..50).find(|&seed| !compare(&random::frames(seed), &mut Faulty::new(fault)).unwrap().passed());
        println!("{name}: caught at seed {seed:?}");
        assert!(seed.is_some(), "{name} goes unnoticed");
    }
}

#[test]
fn a_wrong_frame_fails_even_if_the_last_picture_is_right() -> Result<()> {
    let mut scene = bundled();
    scene.commands.push(Command::Clear(Clear::all(Color::WHITE)));
    let comparison = compare(&scene, &mut Faulty::new(SHIFTED_BLIT))?;
    assert!(!comparison.passed() && comparison.to_string().starts_with("frame 1: "), "{comparison}");
    Ok(())
}

#[test]
fn a_failure_shrinks_to_the_change_that_matters() {
    let fails =
        |scene: &Scene| !compare(scene, &mut Faulty::new(Fault::Lose("update_vertex_buffer"))).unwrap().passed();
    let small = random::shrink(&(0..50).map(random::frames).find(fails).unwrap(), fails);
    let text = small.to_json().unwrap();
    assert!(fails(&small) && text.contains("update_vertices") && small.commands.len() <= 10, "{text}");
    assert_eq!(small.meshes.values().map(|mesh| mesh.primitive_count().unwrap()).collect::<Vec<_>>(), [1]);
}

#[test]
fn explain_blames_a_blit_and_follows_the_model_through_changes() -> Result<()> {
    let explanation = explain(&bundled(), 48, 28, &mut Faulty::new(SHIFTED_BLIT))?.to_string();
    assert!(explanation.contains("First difference (>>): the blit of commands["), "{explanation}");

    for scene in (0..12).map(random::frames) {
        let explanation = explain(&scene, 13, 13, &mut GoldenModel::new())?;
        assert_eq!(explanation.first_difference(), None, "{}", scene.description);
    }
    // The monitor's pixel comes by way of two copies and a further target.
    let explanation = explain(&bundled(), 12, 10, &mut GoldenModel::new())?;
    let [monitor] = &explanation.passages[..] else { panic!("{explanation}") };
    let shown = Frame::render(&bundled(), &mut GoldenModel::new())?.color[(12, 10)];
    assert_eq!(monitor.rows[0].model, Some(hal6_verify::explain::Value::Color(shown)));
    assert_ne!(shown, Color::BLACK);
    Ok(())
}
