//! Draws the same scene on a target of another size.

use std::collections::BTreeMap;

use hal6_api::glam::{DVec2, Mat4};
use hal6_api::{Change, Format, Rect, Target, Texture, Transform, Vertices};

use crate::error::Locate;
use crate::{Command, Result, Scene};

impl Scene {
    /// Scales the targets, the viewports, the TL vertices and the rectangles of targets that commands name.
    /// A scene file's picture stretches to the new shape; a model keeps its proportions. Textures keep their
    /// size, so pixels that are copied into one are first stretched back. On an error the scene is as it was.
    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        let new = Target { width, height, ..self.target };
        new.validate()?;
        self.validate()?;
        *self = self.resized(new).map_err(|error| self.blame(error))?;
        Ok(())
    }

    fn resized(&self, new: Target) -> Result<Self> {
        let size = |target: Target| DVec2::new(target.width.into(), target.height.into());
        let scale = size(new) / size(self.target);
        let mut scene = self.clone();
        scene.target = new;
        for target in scene.targets.values_mut() {
            (target.width, target.height) = (size(*target) * scale).round().max(DVec2::ONE).as_uvec2().into();
        }
        for (name, mesh) in &mut scene.meshes {
            scale_vertices(&mut mesh.vertices, scale).at(format_args!("meshes.{name}"))?;
        }

        let (mut commands, mut locations, mut selected) = (Vec::new(), Vec::new(), None);
        for (number, mut command) in std::mem::take(&mut scene.commands).into_iter().enumerate() {
            let location = self.location_of(number);
            let target = selected.as_ref().map_or(new, |name| scene.targets[name]);
            let mut steps = None;
            match &mut command {
                Command::Set(Change::Viewport(viewport)) => {
                    (viewport.x, viewport.width) = scale_span(viewport.x, viewport.width, scale.x, target.width);
                    (viewport.y, viewport.height) = scale_span(viewport.y, viewport.height, scale.y, target.height);
                }
                Command::Set(Change::Transform(Transform::Projection, projection)) if self.origin.is_model => {
                    let unstretch = (scale.min_element() / scale).as_vec2();
                    *projection = Mat4::from_scale(unstretch.extend(1.0)) * *projection;
                }
                Command::UpdateVertices { vertices, .. } => scale_vertices(vertices, scale).at(&location)?,
                Command::Blit { to, .. } => *to = scale_rect(*to, scale, target),
                Command::CopyToTexture { texture, source, x, y } => {
                    let (to, scaled) = (Rect { x: *x, y: *y, ..*source }, scale_rect(*source, scale, target));
                    *source = scaled;
                    if (scaled.width, scaled.height) != (to.width, to.height) {
                        steps = Some(scene.stretched_copy(self, texture, scaled, to, selected.clone()).at(&location)?);
                    }
                }
                Command::SelectTarget(name) => selected.clone_from(name),
                _ => {}
            }
            commands.extend(steps.unwrap_or_else(|| vec![command]));
            locations.resize(commands.len(), location);
        }
        if self.origin.locations.len() == self.commands.len() {
            scene.origin.locations = locations;
        }
        scene.commands = commands;
        scene.validate()?;
        Ok(scene)
    }

    /// The commands that copy pixels of the `selected` target to a rectangle of another size in a texture.
    /// Only a blit can stretch, so the pixels go by way of a scratch texture and a scratch target.
    fn stretched_copy(
        &mut self,
        original: &Self,
        texture: &str,
        source: Rect,
        to: Rect,
        selected: Option<String>,
    ) -> Result<Vec<Command>> {
        let texels = vec![vec![0; Format::A8R8G8B8.level_bytes(source.width, source.height)]];
        let staging = Texture::new(Format::A8R8G8B8, source.width, source.height, texels)?;
        let staging = declare_scratch(&mut self.textures, &original.textures, source, staging);
        let stretched = declare_scratch(&mut self.targets, &original.targets, to, Target::new(to.width, to.height));
        let whole = Rect { x: 0, y: 0, ..to };
        Ok(vec![
            Command::CopyToTexture { texture: staging.clone(), source, x: 0, y: 0 },
            Command::SelectTarget(Some(stretched)),
            Command::blit(staging, whole),
            Command::CopyToTexture { texture: texture.into(), source: whole, x: to.x, y: to.y },
            Command::SelectTarget(selected),
        ])
    }
}

/// Declares a scratch resource under a name that is not `taken`. Copies of one size share it.
fn declare_scratch<T>(resources: &mut BTreeMap<String, T>, taken: &BTreeMap<String, T>, size: Rect, new: T) -> String {
    let mut name = format!("scratch {}x{}", size.width, size.height);
    while taken.contains_key(&name) {
        name.push('+');
    }
    resources.insert(name.clone(), new);
    name
}

fn scale_vertices(vertices: &mut Vertices, scale: DVec2) -> hal6_api::Result<()> {
    if vertices.format().transformed {
        let mut scaled = vertices.to_vec();
        for vertex in &mut scaled {
            vertex.position.x = scale_position(vertex.position.x, scale.x);
            vertex.position.y = scale_position(vertex.position.y, scale.y);
        }
        *vertices = Vertices::new(vertices.format(), scaled)?;
    }
    Ok(())
}

fn scale_rect(rect: Rect, scale: DVec2, target: Target) -> Rect {
    let (x, width) = scale_span(rect.x, rect.width, scale.x, target.width);
    let (y, height) = scale_span(rect.y, rect.height, scale.y, target.height);
    Rect { x, y, width, height }
}

/// Pixel centres are at whole numbers, so the target's edge, which stays put, is at −0.5.
///
/// Many programs start a full-screen quad at 0 instead. What reached the first pixel still does.
fn scale_position(position: f32, scale: f64) -> f32 {
    let scaled = (f64::from(position) * scale + 0.5 * (scale - 1.0)) as f32;
    if position <= 0.0 { scaled.min(0.0) } else { scaled }
}

/// Scales both ends, so that viewports that touched still touch. At least one pixel is left.
fn scale_span(start: u32, length: u32, scale: f64, limit: u32) -> (u32, u32) {
    let edge = |pixel: u32| (f64::from(pixel) * scale).round() as u32;
    let new_start = edge(start).min(limit - 1);
    (new_start, (edge(start + length) - new_start).max(1))
}
