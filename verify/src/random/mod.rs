//! Seeded random scenes, a record of what they cover, and a shrinker for those that fail.

mod awkward;
mod change_kinds;
mod changes;
mod coverage;
mod dice;
mod frames;
mod geometry;
mod odd;
mod shrink;
mod states;
mod textures;
mod unweighted;

use hal6_api::{Clear, Color, Target, TargetFormat};
use hal6_scene::{Command, Scene};

pub use coverage::Coverage;
pub use frames::frames;
pub use shrink::shrink;

use crate::sketch::Sketch;
use dice::Dice;

/// The scene of a seed: a few draws on a target of 40×32 to 96×80 pixels.
///
/// A seed gives the same scene each time, but may give another in a later version.
pub fn scene(seed: u64) -> Scene {
    let dice = &mut Dice::new(seed);
    let mut sketch = Sketch::new(Target {
        width: dice.count(40..=96) as u32,
        height: dice.count(32..=80) as u32,
        format: dice.mostly(0.3, TargetFormat::A8R8G8B8, TargetFormat::ALL),
    });
    sketch.scene.description = format!("random scene {seed}");
    if dice.chance(0.95) {
        sketch.command(Command::Clear(Clear {
            color: Some(Color(dice.color())),
            z: Some(dice.mostly(0.9, 1.0, &[0.97, 0.8, 0.6])),
            stencil: Some(dice.pick(&[0, 0, 1, 2, 128, 254, 255])),
        }));
    }

    if dice.chance(0.7) {
        textures::set_stages(dice, &mut sketch);
        geometry::draw_backdrop(dice, &mut sketch);
    }
    for _ in 0..dice.count(3..=6) {
        let camera = geometry::set_camera(dice, &mut sketch);
        if dice.chance(0.08) {
            sketch.command(Command::Clear(Clear {
                color: dice.chance(0.3).then(|| Color(dice.color())),
                z: dice.chance(0.5).then(|| dice.real(0.5, 1.0)),
                stencil: dice.chance(0.5).then(|| dice.bits() as u8),
            }));
        }
        states::set_lighting(dice, &mut sketch, &camera);
        states::set_render_states(dice, &mut sketch, &camera);
        textures::set_stages(dice, &mut sketch);
        geometry::draw(dice, &mut sketch, &camera);
        if dice.chance(0.15) {
            // A second pass over the same triangles, as games draw light maps.
            let again = sketch.scene.commands.last().cloned();
            states::set_second_pass(dice, &mut sketch);
            textures::set_stages(dice, &mut sketch);
            sketch.scene.commands.extend(again);
        }
    }
    sketch.scene.remove_unused();
    odd::add(dice, &mut sketch.scene);
    sketch.scene
}
