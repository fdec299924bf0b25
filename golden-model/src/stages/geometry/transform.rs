//! Transform: from model space through camera space and clip space to the screen.

use glam::{DVec2, DVec4};
use hal6_api::{FogMode, Vertex, Viewport};

use super::lighting;
pub use super::matrices::{Matrices, clip_volume};
use super::vertex::{Attributes, ClipVertex};
use crate::stages::color::unpack;
use crate::stages::context::Context;
use crate::stages::pixel::fog;

/// A TL vertex's rhw is raised to at least this, so that w is finite. Games send an rhw of 0 for 2D overlays.
pub const LEAST_RHW: f64 = 1.0 / (1u64 << 60) as f64;

/// The perspective divide and the viewport transform: from a position in clip space to (sx, sy, sz, rhw).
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
