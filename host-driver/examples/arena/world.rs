//! Draws the level's faces, in batches that share a shader and a light map.
//!
//! The vertices never change, and culling only chooses indices. An index list that differs from the last frame's
//! is sent again whole. So a batch is small, takes in the faces that are about to come into view, and keeps its
//! list until that lacks a visible face or is mostly waste.

use std::collections::BTreeMap;

use anyhow::Result;
use hal6_api::glam::Vec2;
use hal6_api::*;

use crate::bsp::{Face, Level};
use crate::light_maps::LightMaps;
use crate::pak::Paks;
use crate::pass::{self, OPAQUE, Pass, Tint};
use crate::shader::{Layer, Shaders};
use crate::textures::Textures;
use crate::visibility::{Sight, Visibility};

/// A batch has no more vertices than this, unless one face does.
const BATCH_VERTICES: usize = 512;

pub struct World {
    opaque: Vec<Batch>,
    translucent: Vec<Batch>,
}

struct Batch {
    passes: Vec<BatchPass>,
    two_sided: bool,
    is_decal: bool,
    faces: Vec<usize>,
    /// For each face, whether `indices` holds it.
    listed: Vec<bool>,
    indices: Vec<u16>,
    is_visible: bool,
}

struct BatchPass {
    pass: Pass,
    images: Vec<TextureHandle>,
    light_map: Option<TextureHandle>,
    vertices: VertexBufferHandle,
}

impl World {
    pub fn load(
        device: &mut dyn Device,
        paks: &mut Paks,
        textures: &mut Textures,
        level: &Level,
        shaders: &Shaders,
        light_maps: &LightMaps,
    ) -> Result<Self> {
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        for (number, face) in level.faces.iter().enumerate() {
            let surface = &level.surfaces[face.surface];
            if surface.is_drawn && !face.triangles.is_empty() {
                groups.entry((&surface.shader, face.light_map)).or_default().push(number);
            }
        }
        let mut world = Self { opaque: Vec::new(), translucent: Vec::new() };
        for ((name, light_map), faces) in groups {
            let shader = shaders.get(name, light_map.is_some());
            let Some(first) = shader.layers.first().filter(|_| !shader.is_sky && !shader.is_sprite) else { continue };
            let batches = if first.pass.blend == OPAQUE { &mut world.opaque } else { &mut world.translucent };
            let light_map = light_map.map(|number| light_maps.texture(number));
            for faces in split(level, faces) {
                let mut passes = Vec::new();
                for layer in &shader.layers {
                    let images = match light_map.filter(|_| layer.is_light_map()) {
                        Some(light_map) => vec![light_map],
                        None => textures.get_all(device, paks, &layer.images)?,
                    };
                    let vertices = vertices(faces.iter().map(|&face| &level.faces[face]), layer)?;
                    let vertices = device.create_vertex_buffer(&vertices)?;
                    device.preload_vertex_buffer(vertices)?;
                    let light_map = light_map.filter(|_| layer.light_mapped);
                    passes.push(BatchPass { pass: layer.pass, images, light_map, vertices });
                }
                let (two_sided, is_decal, listed) = (shader.two_sided, shader.is_decal, vec![false; faces.len()]);
                batches.push(Batch {
                    passes,
                    two_sided,
                    is_decal,
                    faces,
                    listed,
                    indices: Vec::new(),
                    is_visible: false,
                });
            }
        }
        Ok(world)
    }

    /// Chooses what the frame draws, and counts its triangles.
    pub fn cull(&mut self, level: &Level, visibility: &Visibility) -> usize {
        self.opaque.iter_mut().chain(&mut self.translucent).for_each(|batch| batch.cull(level, visibility));
        self.visible().map(|batch| batch.passes.len() * batch.indices.len() / 3).sum()
    }

    pub fn faces_drawn(&self) -> impl Iterator<Item = usize> {
        let faces = self.visible().flat_map(|batch| batch.faces.iter().zip(&batch.listed));
        faces.filter_map(|(&face, &listed)| listed.then_some(face))
    }

    pub fn draw_opaque(&self, device: &mut dyn Device, time: f32) -> Result<()> {
        self.opaque.iter().filter(|batch| batch.is_visible).try_for_each(|batch| batch.draw(device, time))
    }

    pub fn draw_translucent(&self, device: &mut dyn Device, time: f32) -> Result<()> {
        self.translucent.iter().filter(|batch| batch.is_visible).try_for_each(|batch| batch.draw(device, time))
    }

    fn visible(&self) -> impl Iterator<Item = &Batch> {
        self.opaque.iter().chain(&self.translucent).filter(|batch| batch.is_visible)
    }
}

impl Batch {
    fn cull(&mut self, level: &Level, visibility: &Visibility) {
        let sights: Vec<_> = self.faces.iter().map(|&face| visibility.of(level, face, self.two_sided)).collect();
        self.is_visible = sights.contains(&Sight::Now);
        let faces = || self.faces.iter().map(|&face| &level.faces[face]).zip(&sights);
        let wanted: usize =
            faces().filter(|&(_, &sight)| sight >= Sight::Soon).map(|(face, _)| face.triangles.len()).sum();
        let lacks_a_face = sights.iter().zip(&self.listed).any(|(&sight, &listed)| sight == Sight::Now && !listed);
        let is_wasteful = self.indices.len() / 3 > wanted + wanted / 2 + 8;
        if self.is_visible && (lacks_a_face || is_wasteful) {
            self.indices.clear();
            let mut first = 0;
            for ((face, &sight), listed) in faces().zip(&mut self.listed) {
                *listed = sight >= Sight::Soon;
                if *listed {
                    self.indices.extend(face.triangles.as_flattened().iter().map(|index| first as u16 + index));
                }
                first += face.corners.len();
            }
        }
    }

    fn draw(&self, device: &mut dyn Device, time: f32) -> Result<()> {
        pass::set_sides(device, self.two_sided, self.is_decal)?;
        for BatchPass { pass, images, light_map, vertices } in &self.passes {
            pass.apply(device, images, *light_map, time)?;
            device.draw(&Draw::indexed(Primitive::TriangleList, *vertices, &self.indices))?;
        }
        Ok(())
    }
}

/// Splits faces into batches. They come in the order of the leaves, so a batch covers one part of the level.
fn split(level: &Level, faces: Vec<usize>) -> Vec<Vec<usize>> {
    let (mut batches, mut room) = (Vec::<Vec<usize>>::new(), 0);
    for face in faces {
        let size = level.faces[face].corners.len();
        match batches.last_mut() {
            Some(batch) if size <= room => batch.push(face),
            _ => {
                batches.push(vec![face]);
                room = BATCH_VERTICES;
            }
        }
        room = room.saturating_sub(size);
    }
    batches
}

/// The faces' vertices, with only the fields that the layer reads.
fn vertices<'a>(faces: impl Iterator<Item = &'a Face>, layer: &Layer) -> Result<Vertices> {
    let diffuse = layer.pass.tint == Tint::Vertex || layer.pass.vertex_alpha;
    let format = VertexFormat { diffuse, uv_sets: 1 + usize::from(layer.light_mapped), ..VertexFormat::default() };
    let scale = layer.scale.unwrap_or(Vec2::ONE);
    let mut vertices = Vec::new();
    for face in faces {
        // Whole repeats of the texture are taken off, which leaves more of the hardware's bits for the fraction.
        let repeats = face.corners.first().filter(|_| !layer.pass.clamped).map(|first| (first.uv * scale).floor());
        for corner in &face.corners {
            let diffuse = pass::color(corner.color / 255.0, corner.alpha / 255.0);
            let mut vertex = Vertex { position: corner.position, diffuse, ..Vertex::default() };
            let uv = corner.uv * scale - repeats.unwrap_or_default();
            vertex.uv[0] = if layer.is_light_map() && face.light_map.is_some() { corner.light_map_uv } else { uv };
            vertex.uv[1] = corner.light_map_uv;
            vertices.push(vertex);
        }
    }
    Ok(Vertices::new(format, vertices)?)
}
