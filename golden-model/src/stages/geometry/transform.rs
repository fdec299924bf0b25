//! Transform: from model space through camera space and clip space to the screen.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};
use hal6_api::{FogMode, State, Vertex, Viewport};

use super::lighting;
use super::vertex::{Attributes, ClipVertex};
use crate::stages::color::unpack;
use crate::stages::context::Context;
use crate::stages::pixel::fog;

/// The least rhw of a TL vertex. Games send 0 for things that have no depth.
pub const LEAST_RHW: f64 = 1.0 / (1u64 << 60) as f64;

/// The matrices of a draw.
#[derive(Clone, Copy, Debug)]
pub struct Matrices {
    /// From world space to camera space.
    pub view: DMat4,
    /// From model space to camera space.
    pub world_view: DMat4,
    /// Takes normals to camera space: the inverse transpose, which keeps them square to the surface.
    pub normal: DMat3,
    /// From model space to clip space, where the volume is −w..w in x and y, and 0..w in z.
    pub to_clip: DMat4,
}

impl Matrices {
    /// Joins the state's matrices.
    pub fn new(state: &State) -> Self {
        let view = state.view.as_dmat4();
        let world_view = view * state.world.as_dmat4();
        let linear = DMat3::from_mat4(world_view);
        // A singular matrix has no inverse, and stands in for it.
        let inverse = if linear.determinant() == 0.0 { linear } else { linear.inverse() };
        Self {
            view,
            world_view,
            normal: inverse.transpose(),
            to_clip: clip_volume(&state.viewport) * state.projection.as_dmat4() * world_view,
        }
    }

    /// A vertex's position in camera space.
    pub fn camera_position(&self, vertex: &Vertex) -> DVec3 {
        (self.world_view * vertex.position.as_dvec3().extend(1.0)).truncate()
    }

    /// A vertex's unit normal in camera space, or zero if it has no length.
    pub fn camera_normal(&self, vertex: &Vertex) -> DVec3 {
        (self.normal * vertex.normal.as_dvec3()).normalize_or_zero()
    }
}

/// The matrix that takes the viewport's clip volume to the usual one.
pub fn clip_volume(viewport: &Viewport) -> DMat4 {
    let depth = f64::from(viewport.max_z) - f64::from(viewport.min_z);
    let scale = DVec3::new(2.0 / f64::from(viewport.clip_width), 2.0 / f64::from(viewport.clip_height), 1.0 / depth);
    let corner = DVec3::new(viewport.clip_x.into(), viewport.clip_y.into(), viewport.min_z.into());
    DMat4::from_translation(DVec3::new(-1.0, 1.0, 0.0) - corner * scale) * DMat4::from_scale(scale)
}

/// (sx, sy, sz, rhw) of a position in clip space.
pub fn project(viewport: &Viewport, clip: DVec4) -> DVec4 {
    let origin = DVec2::new(viewport.x.into(), viewport.y.into());
    let size = DVec2::new(viewport.width.into(), viewport.height.into());
    let screen = origin + size * (DVec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0;
    DVec4::new(screen.x, screen.y, clip.z / clip.w, 1.0 / clip.w)
}

/// Takes a vertex of the draw through transform, lighting and vertex fog. TL vertices skip all three.
///
/// A vertex that is not finite, or has a negative rhw, has no position: it is given NaN.
pub fn transform_and_light(context: &Context, vertex: &Vertex) -> ClipVertex {
    if !vertex.is_drawable() {
        return ClipVertex { position: DVec4::NAN, ..ClipVertex::default() };
    }
    let Context { state, matrices, .. } = context;
    let format = context.vertices.format();
    let mut attributes = Attributes {
        diffuse: unpack(vertex.diffuse),
        specular: unpack(vertex.specular),
        uv: vertex.uv.map(|uv| uv.as_dvec2()),
    };
    let position = vertex.position.as_dvec3();
    if format.transformed {
        let position = position.extend(f64::from(vertex.rhw).max(LEAST_RHW));
        return ClipVertex { position, attributes, clipped: false };
    }

    if let Some(material) = state.lit_material(format, context.flags) {
        let received = lighting::receive(context, material, vertex);
        (attributes.diffuse, attributes.specular) = lighting::reflect(context, material, vertex, received);
    }
    if context.needs_fog_factor && state.vertex_fog.mode != FogMode::None {
        let distance = fog::vertex_distance(matrices.camera_position(vertex), state.range_fog_enable);
        attributes.specular.w = fog::vertex_factor(&state.vertex_fog, distance);
    }
    ClipVertex { position: matrices.to_clip * position.extend(1.0), attributes, clipped: false }
}
