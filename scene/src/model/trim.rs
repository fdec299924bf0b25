//! Takes from a model's textures the mip levels that are too fine for its target.

use std::collections::BTreeMap;

use hal6_api::glam::Vec2;
use hal6_api::{Change, Texture, Transform, Vertex};
use image::imageops::sample_bilinear;
use image::{ImageBuffer, Rgba};

use crate::{Command, Result, Scene};

/// The codes by which the colour may change where a whole primitive shows one point of its texture.
const POINT_TOLERANCE: u8 = 16;

impl Scene {
    /// Drops a model's largest mip levels, as long as the hardware would choose a smaller one for each
    /// primitive, from any side. They are most of what crosses the link. A scene file is left as it is.
    ///
    /// Call it after [`Scene::resize`].
    pub fn trim_textures(&mut self) -> Result<()> {
        if !self.origin.is_model {
            return Ok(());
        }
        self.validate()?;
        for (name, first) in self.finest_levels() {
            let texture = &self.textures[&name];
            // No importer gives these, but a program may have put them in.
            if texture.palette().is_some() || texture.color_key().is_some() {
                continue;
            }
            let (width, height) = texture.level_size(first);
            let trimmed = Texture::new(texture.format(), width, height, texture.levels()[first..].to_vec())?;
            self.textures.insert(name, trimmed);
        }
        Ok(())
    }

    /// The finest level that any primitive needs of each texture.
    fn finest_levels(&self) -> BTreeMap<String, usize> {
        let (mut levels, mut camera, mut bound) = (BTreeMap::new(), Camera::default(), None);
        for command in &self.commands {
            match (command, bound) {
                (Command::Set(Change::Transform(Transform::View, view)), _) => {
                    camera.distance = view.w_axis.truncate().length();
                }
                (Command::Set(Change::Transform(Transform::Projection, projection)), _) => {
                    camera.focal_length = projection.y_axis.y * self.target.height as f32 / 2.0;
                }
                (Command::Texture(0, name), _) => bound = name.as_ref(),
                (Command::Draw(mesh, _), Some(name)) => {
                    let (mesh, texture) = (&self.meshes[mesh], &self.textures[name]);
                    let finest = levels.entry(name.clone()).or_insert(texture.levels().len() - 1);
                    for primitive in mesh.indices.iter().flat_map(|indices| indices.chunks(mesh.primitive.corners())) {
                        let corners = Vec::from_iter(primitive.iter().map(|&index| &mesh.vertices[usize::from(index)]));
                        *finest = camera.level_for(&corners, texture, *finest);
                    }
                }
                _ => {}
            }
        }
        levels
    }
}

/// A camera that orbits the origin.
#[derive(Default)]
struct Camera {
    distance: f32,
    /// In pixels.
    focal_length: f32,
}

impl Camera {
    /// The coarsest level, up to `most`, that serves a primitive when it is nearest and faces the camera.
    fn level_for(&self, corners: &[&Vertex], texture: &Texture, most: usize) -> usize {
        let uv = corners[0].uv[0];
        if corners.iter().all(|corner| corner.uv[0] == uv) {
            return (1..=most).take_while(|&level| keeps_color(texture, level, uv)).count();
        }
        let reach = corners.iter().map(|corner| corner.position.length()).fold(0.0, f32::max);
        let pixels_a_unit = self.focal_length / (self.distance - reach);
        let size = Vec2::new(texture.width() as f32, texture.height() as f32);
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let texels_a_unit = edges.map(|(a, b)| ((a.uv[0] - b.uv[0]) * size).length() / a.position.distance(b.position));
        ((texels_a_unit.fold(0.0, f32::max) / pixels_a_unit).log2() as usize).min(most)
    }
}

/// Whether a level has the first one's colour at `uv`, whichever way that is wrapped, mirrored or
/// clamped. A palette of small patches loses it.
fn keeps_color(texture: &Texture, level: usize, uv: Vec2) -> bool {
    let ways = |t: f32| [t.rem_euclid(1.0), 1.0 - (t.rem_euclid(2.0) - 1.0).abs(), t.clamp(0.0, 1.0)];
    let color = |level: usize, u: f32, v: f32| {
        let (width, height) = texture.level_size(level);
        let image = ImageBuffer::<Rgba<u8>, _>::from_raw(width, height, texture.levels()[level].as_slice())?;
        sample_bilinear(&image, u, v)
    };
    let is_near = |(a, b): (Rgba<u8>, Rgba<u8>)| a.0.iter().zip(b.0).all(|(a, b)| a.abs_diff(b) <= POINT_TOLERANCE);
    let keeps = |u: f32, v: f32| color(0, u, v).zip(color(level, u, v)).is_some_and(is_near);
    ways(uv.x).into_iter().all(|u| ways(uv.y).into_iter().all(|v| keeps(u, v)))
}
