//! The tolerance of each pixel: every colour, depth and stencil value that a correct fixed-point pipeline may leave
//! there.
//!
//! The scene goes through the golden model's stages again, in interval arithmetic. An interval widens only where
//! [`error_budget`] says that hardware rounds. Where a test may either pass or fail, the pixel keeps both outcomes, and
//! not the values between them. A texture that pixels are copied into keeps their intervals, so nothing has to be read
//! from the device on the way.

mod blit;
mod color;
mod error_budget;
mod geometry;
mod interpolate;
mod interval;
mod outcome;
mod pixel;
mod sampler;

use std::collections::BTreeMap;

use hal6_api::{Surface, Target};
use hal6_golden_model::stages::pixel::output::Pixel;
use hal6_golden_model::stages::raster::Scissor;
use hal6_scene::{Command, Result, Scene};

use crate::walk::{Action, Site, walk};
use outcome::Outcome;
pub use outcome::Outcomes;

/// The outcomes that each pixel of a scene's picture may have. Only those within `region` are sure to be worked out.
pub fn allowed(scene: &Scene, region: Scissor) -> Result<Surface<Outcomes>> {
    // A copy can bring any pixel into the region.
    let copies = scene.commands.iter().any(|command| matches!(command, Command::CopyToTexture { .. }));
    allowed_by_frame(scene, Some(region).filter(|_| !copies), |_, _| Ok(()))
}

/// Like [`allowed`], for a region or for the whole target. `presented` is called with the outcomes of each frame.
pub fn allowed_by_frame(
    scene: &Scene,
    region: Option<Scissor>,
    mut presented: impl FnMut(Site, &Surface<Outcomes>) -> Result<()>,
) -> Result<Surface<Outcomes>> {
    let within = |area: Scissor| {
        region.map_or(area, |region| Scissor { start: area.start.max(region.start), end: area.end.min(region.end) })
    };
    let mut targets = BTreeMap::new();
    walk(scene, |site, action| {
        let pixels = targets.entry(site.further).or_insert_with(|| fresh(site.target));
        let format = site.target.format;
        match action {
            Action::Clear(clear, viewport) => {
                for pixel in within(Scissor::of_viewport(&viewport)).pixels() {
                    pixels[pixel].clear(clear, format);
                }
            }
            Action::Draw { mesh, context, textures, .. } => {
                context.scissor = within(context.scissor);
                for number in 0..mesh.primitive_count()? {
                    geometry::draw(context, textures, mesh, number, pixels);
                }
            }
            Action::Blit { texture, source, to, keyed, .. } => blit::blit(texture, source, to, keyed, format, pixels),
            Action::Copy { texture, source, x, y } => {
                texture.copy_pixels(x, y, blit::color_bounds(pixels, source).each_ref())?;
            }
            Action::Present => presented(site, pixels)?,
        }
        Ok(())
    })?;
    Ok(targets.remove(&None).unwrap_or_else(|| fresh(scene.target)))
}

fn fresh(target: Target) -> Surface<Outcomes> {
    Surface::filled(target.width, target.height, Outcomes::only(Outcome::exactly(Pixel::fresh(target.format))))
}
