//! Random scenes: they are fit for any device, they cover everything, and failures shrink.

use hal6_golden_model::GoldenModel;
use hal6_scene::{Command, Result, Scene};
use hal6_verify::compare::{Frame, compare};
use hal6_verify::random::{self, Coverage};

use crate::faulty::{Faulty, HALF_PIXEL, SWAPPED_STENCIL_OP};

#[test]
fn scenes_are_valid() -> Result<()> {
    (0..1000).chain([u64::MAX]).try_for_each(|seed| random::scene(seed).validate())
}

#[test]
fn a_seed_gives_one_scene_which_survives_its_file() -> Result<()> {
    for seed in 0..20 {
        assert_eq!(Scene::from_json(&random::scene(seed).to_json()?, ".")?, random::scene(seed));
        assert_ne!(random::scene(seed).commands, random::scene(seed + 1).commands);
    }
    Ok(())
}

#[test]
fn every_scene_draws_something_and_most_draws_show() -> Result<()> {
    let (mut draws, mut shown) = (0, 0);
    for mut scene in (0..30).map(random::scene) {
        let mut after = Frame::render(&scene, &mut GoldenModel::new())?;
        let shown_before = shown;
        while let Some(command) = scene.commands.pop() {
            if matches!(command, Command::Draw(..) | Command::Clear(_)) {
                let before = Frame::render(&scene, &mut GoldenModel::new())?;
                let is_draw = matches!(command, Command::Draw(..));
                draws += usize::from(is_draw);
                shown += usize::from(is_draw && before != after);
                after = before;
            }
        }
        assert!(shown > shown_before, "{} is blank", scene.description);
    }
    assert!(3 * shown > 2 * draws, "only {shown} of {draws} draws change a buffer");
    println!("{shown} of {draws} draws change a buffer");
    Ok(())
}

#[test]
fn a_few_hundred_scenes_cover_everything_and_one_does_not() -> Result<()> {
    let mut coverage = Coverage::new();
    coverage.add(&random::scene(0))?;
    assert!(coverage.missing().len() > 100, "{coverage}");
    (1..300).try_for_each(|seed| coverage.add(&random::scene(seed)))?;
    println!("{coverage}");
    assert_eq!(coverage.missing(), [""; 0]);
    Ok(())
}

#[test]
fn a_failure_shrinks_to_one_primitive_and_the_states_that_matter() {
    for (fault, needed) in [(HALF_PIXEL, "rhw"), (SWAPPED_STENCIL_OP, "STENCILPASS")] {
        let fails = |scene: &Scene| !compare(scene, &mut Faulty::new(fault)).unwrap().passed();
        let scene = (0..100).map(random::scene).find(fails).unwrap();
        let small = random::shrink(&scene, fails);
        let text = small.to_json().unwrap();
        assert!(fails(&small) && text.contains(needed), "{text}");
        assert!(scene.commands.len() > 50 && small.commands.len() <= 8, "{text}");
        assert_eq!(small.meshes.values().map(|mesh| mesh.primitive_count().unwrap()).collect::<Vec<_>>(), [1]);
    }
}
