//! Primitive assembly: picks the vertices of each primitive, takes it through clipping to the screen, and splits the
//! clipped polygon into the points, lines or triangles that are rasterized.

use glam::Vec4Swizzles;
use hal6_api::{Fill, MAX_UV_SETS, Primitive, Shade, Wrap};

use super::vertex::{Attributes, ClipVertex, ScreenVertex};
use super::{clip, transform};
use crate::stages::context::Context;

/// The indices in the vertex buffer of the vertices of primitive `i`.
///
/// The provoking vertex, which gives a flat-shaded primitive its colours, comes first. Every other triangle of a strip
/// is reversed, so that they all have the same winding.
pub fn corners(primitive: Primitive, indices: Option<&[u16]>, i: usize) -> impl Iterator<Item = usize> {
    let positions = match primitive {
        Primitive::PointList => [i; 3],
        Primitive::LineList => [2 * i, 2 * i + 1, 0],
        Primitive::LineStrip => [i, i + 1, 0],
        Primitive::TriangleList => [3 * i, 3 * i + 1, 3 * i + 2],
        Primitive::TriangleStrip if i % 2 == 1 => [i, i + 2, i + 1],
        Primitive::TriangleStrip => [i, i + 1, i + 2],
        Primitive::TriangleFan => [i + 1, i + 2, 0],
    };
    let look_up = move |position: usize| indices.map_or(position, |list| list[position].into());
    positions.into_iter().take(primitive.corners()).map(look_up)
}

/// Flat shading: a vertex takes the provoking vertex's colours, but keeps its own fog factor.
pub fn flatten(first: &Attributes, other: &mut Attributes) {
    other.diffuse = first.diffuse;
    other.specular = first.specular.with_w(other.specular.w);
}

/// `WRAPn` (cylindrical wrapping): adds a whole number to a texture coordinate to bring it within 0.5 of the first
/// vertex's. Interpolation then takes the short way across the texture's seam.
pub fn wrap(flags: &[Wrap; MAX_UV_SETS], first: &Attributes, other: &mut Attributes) {
    for (set, flags) in flags.iter().enumerate() {
        for (axis, wraps) in [flags.u, flags.v].into_iter().enumerate() {
            if wraps {
                other.uv[set][axis] -= (other.uv[set][axis] - first.uv[set][axis] + 0.5).floor();
            }
        }
    }
}

/// Applies flat shading and `WRAPn` to a primitive, clips it, and projects it to the screen. The result is a convex
/// polygon, which is empty if nothing is visible.
pub fn to_screen(context: &Context, mut corners: Vec<ClipVertex>) -> Vec<ScreenVertex> {
    if corners.iter().any(|corner| corner.position.is_nan()) {
        return Vec::new();
    }
    let state = &context.state;
    let first = corners[0].attributes;
    for corner in &mut corners[1..] {
        if state.shade_mode == Shade::Flat {
            flatten(&first, &mut corner.attributes);
        }
        wrap(&state.wrap, &first, &mut corner.attributes);
    }

    let transformed = context.vertices.format().transformed;
    let polygon = if transformed {
        clip::clip(&clip::guard_band(), corners)
    } else if context.flags.do_not_clip {
        clip::clip(&clip::target_volume(state), corners)
    } else {
        clip::clip(&clip::viewport_volume(), corners)
    };
    // The only point of the clip volume with w = 0 is the eye. A primitive through it is seen edge-on.
    if polygon.iter().any(|vertex| vertex.position.w <= 0.0) {
        return Vec::new();
    }

    let project = |ClipVertex { position, attributes, clipped }| {
        let screen = if transformed { position } else { transform::project(&state.viewport, position) };
        ScreenVertex { position: screen.xy(), z: screen.z, rhw: screen.w, attributes, clipped }
    };
    polygon.into_iter().map(project).collect()
}

/// Splits a clipped primitive of `count` vertices into points, lines or a fan of triangles, according to `FILLMODE`.
/// Each of these shapes is a list of indices into those vertices.
pub fn shapes(primitive: Primitive, fill: Fill, count: usize) -> Vec<Vec<usize>> {
    match (primitive.corners(), fill) {
        (1, _) | (3, Fill::Point) => (0..count).map(|i| vec![i]).collect(),
        (2, _) => (1..count).map(|i| vec![i - 1, i]).collect(),
        (_, Fill::Wireframe) => (0..count).map(|i| vec![i, (i + 1) % count]).collect(),
        _ => (2..count).map(|i| vec![0, i - 1, i]).collect(),
    }
}
