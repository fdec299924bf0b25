//! The first half of the pipeline: from one primitive of a draw call to its fragments.

use hal6_api::Draw;

use crate::stages::context::Context;
use crate::stages::geometry::{assembly, cull, transform};
use crate::stages::raster;
use crate::stages::raster::interpolate::{Fragment, Interpolator};

/// Takes primitive `number` of a draw through transform, lighting, clipping, culling and rasterization, and calls
/// `emit` with each of its fragments.
pub(crate) fn fragments(context: &Context, call: &Draw, number: usize, emit: &mut impl FnMut(&Fragment)) {
    let state = &context.state;
    let corners = assembly::corners(call.primitive, call.indices, number)
        .map(|index| transform::transform_and_light(context, &context.vertices[index]))
        .collect();
    let polygon = assembly::to_screen(context, corners);
    let snapped: Vec<_> = polygon.iter().map(|vertex| raster::snap(vertex.position)).collect();
    if !cull::keeps_outline(state, call.primitive, &snapped) {
        return;
    }
    for shape in assembly::shapes(call.primitive, state.fill_mode, polygon.len()) {
        let points: Vec<_> = shape.iter().map(|&index| snapped[index]).collect();
        if !cull::keeps_shape(state.cull_mode, &points) {
            continue;
        }
        let interpolator = Interpolator::new(state, &polygon, &shape);
        raster::cover(state, context.scissor, &points, &mut |coverage| {
            emit(&interpolator.fragment(&coverage));
        });
    }
}
