//! Assembly: which vertices make each primitive, and which shapes draw it once it is clipped.

use glam::Vec4Swizzles;
use hal6_api::{Fill, MAX_UV_SETS, Primitive, Shade, Wrap};

use super::vertex::{Attributes, ClipVertex, ScreenVertex};
use super::{clip, transform};
use crate::stages::context::Context;

/// The places in the vertex buffer of the corners of a draw's primitive number `i`.
///
/// The vertex that gives a flat primitive its colour comes first, and all triangles of a strip wind alike.
pub fn corners(primitive: Primitive, indices: Option<&[u16]>, i: usize) -> impl Iterator<Item = usize> {
    let places = match primitive {
        Primitive::PointList => [i; 3],
        Primitive::LineList => [2 * i, 2 * i + 1, 0],
        Primitive::LineStrip => [i, i + 1, 0],
        Primitive::TriangleList => [3 * i, 3 * i + 1, 3 * i + 2],
        Primitive::TriangleStrip if i % 2 == 1 => [i, i + 2, i + 1],
        Primitive::TriangleStrip => [i, i + 1, i + 2],
        Primitive::TriangleFan => [i + 1, i + 2, 0],
    };
    let look_up = move |place: usize| indices.map_or(place, |list| list[place].into());
    places.into_iter().take(primitive.corners()).map(look_up)
}

/// Flat shading: a vertex takes the first one's colours, but keeps its own fog factor.
pub fn flatten(first: &Attributes, other: &mut Attributes) {
    other.diffuse = first.diffuse;
    other.specular = first.specular.with_w(other.specular.w);
}

/// `WRAPn`: moves a vertex's coordinates by whole numbers, to within a half of the first vertex's.
pub fn wrap(flags: &[Wrap; MAX_UV_SETS], first: &Attributes, other: &mut Attributes) {
    for (set, flags) in flags.iter().enumerate() {
        for (axis, wraps) in [flags.u, flags.v].into_iter().enumerate() {
            if wraps {
                other.uv[set][axis] -= (other.uv[set][axis] - first.uv[set][axis] + 0.5).floor();
            }
        }
    }
}

/// Shades, wraps, clips and projects a primitive. The result is empty if none of it can be seen.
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
    // Only the eye itself is inside the volume with a w of 0, and from there a primitive is seen edge on.
    if polygon.iter().any(|vertex| vertex.position.w <= 0.0) {
        return Vec::new();
    }

    let place = |ClipVertex { position, attributes, clipped }| {
        let screen = if transformed { position } else { transform::project(&state.viewport, position) };
        ScreenVertex { position: screen.xy(), z: screen.z, rhw: screen.w, attributes, clipped }
    };
    polygon.into_iter().map(place).collect()
}

/// The points, lines or triangles that draw a clipped primitive, as lists of its `count` vertices.
pub fn shapes(primitive: Primitive, fill: Fill, count: usize) -> Vec<Vec<usize>> {
    match (primitive.corners(), fill) {
        (1, _) | (3, Fill::Point) => (0..count).map(|i| vec![i]).collect(),
        (2, _) => (1..count).map(|i| vec![i - 1, i]).collect(),
        (_, Fill::Wireframe) => (0..count).map(|i| vec![i, (i + 1) % count]).collect(),
        _ => (2..count).map(|i| vec![0, i - 1, i]).collect(),
    }
}
