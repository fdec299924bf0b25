//! The sky: a box around the camera, beyond the whole level. It moves by its matrix, so its vertices never change.

use anyhow::Result;
use hal6_api::glam::{Mat4, Vec2, Vec3};
use hal6_api::*;

use crate::bsp::Level;
use crate::camera::Camera;
use crate::pak::Paks;
use crate::pass::{self, Pass};
use crate::shader::Shaders;
use crate::textures::{Textures, find_image};
use crate::visibility::{Sight, Visibility};

/// For each side: the end of its image's name, its centre, and the ways in which u and v grow.
const SIDES: [(&str, [Vec3; 3]); 6] = [
    ("rt", [Vec3::X, Vec3::NEG_Y, Vec3::NEG_Z]),
    ("lf", [Vec3::NEG_X, Vec3::Y, Vec3::NEG_Z]),
    ("bk", [Vec3::Y, Vec3::X, Vec3::NEG_Z]),
    ("ft", [Vec3::NEG_Y, Vec3::NEG_X, Vec3::NEG_Z]),
    ("up", [Vec3::Z, Vec3::NEG_Y, Vec3::X]),
    ("dn", [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::NEG_X]),
];

#[derive(Default)]
pub struct Sky {
    /// The level's faces that are open to the sky.
    openings: Vec<usize>,
    parts: Vec<Part>,
}

struct Part {
    pass: Pass,
    images: Vec<TextureHandle>,
    vertices: VertexBufferHandle,
    indices: Vec<u16>,
}

impl Sky {
    pub fn load(
        device: &mut dyn Device,
        paks: &mut Paks,
        textures: &mut Textures,
        level: &Level,
        shaders: &Shaders,
    ) -> Result<Self> {
        let sky_of =
            |face: usize| shaders.script(&level.surfaces[level.faces[face].surface].shader).filter(|s| s.is_sky);
        let openings: Vec<_> = (0..level.faces.len()).filter(|&face| sky_of(face).is_some()).collect();
        let Some(shader) = openings.first().and_then(|&face| sky_of(face)) else { return Ok(Self::default()) };
        let mut parts = Vec::new();
        for (suffix, side) in SIDES {
            if let Some(file) = shader.sky_box.as_ref().and_then(|name| find_image(paks, &format!("{name}_{suffix}"))) {
                let images = vec![textures.get(device, paks, &file)?];
                parts.push(Part::new(
                    device,
                    Pass { clamped: true, ..Pass::default() },
                    images,
                    &[side],
                    1,
                    |_, uv| uv,
                )?);
            }
        }
        for layer in &shader.layers {
            // Clouds lie on a dome, and so crowd together towards the horizon.
            let scale = layer.scale.unwrap_or(Vec2::ONE);
            let clouds = |way: Vec3, _| way.truncate() / (way.z.abs() + 0.5 * way.length()) * 0.3 * scale;
            let images = textures.get_all(device, paks, &layer.images)?;
            parts.push(Part::new(device, layer.pass, images, &SIDES.map(|(_, side)| side), 4, clouds)?);
        }
        Ok(Self { openings, parts })
    }

    pub fn draw(
        &self,
        device: &mut dyn Device,
        level: &Level,
        visibility: &Visibility,
        camera: &Camera,
        time: f32,
    ) -> Result<()> {
        if self.openings.iter().any(|&face| visibility.of(level, face, false) == Sight::Now) {
            // The box's corners are just inside the far plane.
            let place = Mat4::from_translation(camera.eye) * Mat4::from_scale(Vec3::splat(0.55 * camera.far));
            device.set_transform(Transform::World, place)?;
            pass::set_sides(device, true, false)?;
            for part in &self.parts {
                part.pass.apply(device, &part.images, None, time)?;
                device.set_render_state(RenderState::ZWriteEnable(false))?;
                device.draw(&Draw::indexed(Primitive::TriangleList, part.vertices, &part.indices))?;
            }
            device.set_transform(Transform::World, Mat4::IDENTITY)?;
        }
        Ok(())
    }
}

impl Part {
    /// Covers each side with a grid. `uv` is given a point of the box, and its place on its side.
    fn new(
        device: &mut dyn Device,
        pass: Pass,
        images: Vec<TextureHandle>,
        sides: &[[Vec3; 3]],
        cells: u16,
        uv: impl Fn(Vec3, Vec2) -> Vec2,
    ) -> Result<Self> {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for &[centre, across, down] in sides {
            for (x, y) in (0..=cells).flat_map(|y| (0..=cells).map(move |x| (x, y))) {
                if x < cells && y < cells {
                    indices.extend([0, 1, cells + 1, cells + 1, 1, cells + 2].map(|n| vertices.len() as u16 + n));
                }
                let place = Vec2::new(x.into(), y.into()) / f32::from(cells);
                let position = centre + across * (2.0 * place.x - 1.0) + down * (2.0 * place.y - 1.0);
                let mut vertex = Vertex { position, ..Vertex::default() };
                vertex.uv[0] = uv(position, place);
                vertices.push(vertex);
            }
        }
        let format = VertexFormat { uv_sets: 1, ..VertexFormat::default() };
        let vertices = device.create_vertex_buffer(&Vertices::new(format, vertices)?)?;
        device.preload_vertex_buffer(vertices)?;
        Ok(Self { pass, images, vertices, indices })
    }
}
