//! The comparison rule: for each pixel, all that a correct fixed-point pipeline may leave there.
//!
//! The scene goes through the golden model's stages once more, with a range in place of each number.
//! A range widens only where [`allowance`] says that hardware rounds. Where a decision can fall
//! either way, the pixel keeps both outcomes, and not what lies between them.

mod allowance;
mod color;
mod geometry;
mod outcome;
mod pixel;
mod sampler;
mod span;

use hal6_api::Surface;
use hal6_golden_model::stages::pixel::output::Pixel;
use hal6_golden_model::stages::raster::Scissor;
use hal6_scene::Scene;

use crate::walk::{Action, walk};
use outcome::Outcome;
pub use outcome::Outcomes;

/// The outcomes that each pixel of a scene may have. Only those within `region` are worked out.
pub fn allowed(scene: &Scene, region: Scissor) -> hal6_scene::Result<Surface<Outcomes>> {
    let target = scene.target;
    target.validate()?;
    let fresh = Outcomes::only(Outcome::exactly(Pixel::fresh(target.format)));
    let mut pixels = Surface::filled(target.width, target.height, fresh);
    let within = |area: Scissor| Scissor { start: area.start.max(region.start), end: area.end.min(region.end) };
    walk(scene, |_, action| {
        match action {
            Action::Clear(clear, state) => {
                for place in within(Scissor::of_viewport(&state.viewport)).pixels() {
                    pixels[place].clear(clear, target.format);
                }
            }
            Action::Draw(name, context) => {
                context.scissor = within(context.scissor);
                let mesh = &scene.meshes[name];
                for number in 0..mesh.primitive_count()? {
                    geometry::draw(context, mesh, number, &mut pixels);
                }
            }
        }
        Ok(())
    })?;
    Ok(pixels)
}
