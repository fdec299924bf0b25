//! Geometry with error bounds: intervals of vertex colours, and every way that a primitive may snap to the sub-pixel
//! grid.

use std::collections::BTreeMap;

use hal6_api::glam::DVec4;
use hal6_api::{FogMode, Material, Surface, Vertex};
use hal6_golden_model::stages::context::Context;
use hal6_golden_model::stages::geometry::lighting::{self, Incidence, Received};
use hal6_golden_model::stages::geometry::vertex::{ClipVertex, ScreenVertex};
use hal6_golden_model::stages::geometry::{assembly, cull, transform};
use hal6_golden_model::stages::raster::interpolate::Interpolator;
use hal6_golden_model::stages::raster::{self, Coverage, Snapped};
use hal6_scene::Mesh;

use super::error_budget::{CLIPPED_POSITION, INCIDENCE, POSITION, VERTEX_COLOR};
use super::interval::{Interval, TestResult};
use super::outcome::Outcomes;
use super::pixel::Shape;
use crate::texels::TexelBounds;

/// Draws the mesh's numbered primitive in every way that a device may.
pub fn draw(
    context: &Context,
    textures: &[Option<&TexelBounds>],
    mesh: &Mesh,
    number: usize,
    pixels: &mut Surface<Outcomes>,
) {
    let state = &context.state;
    let indices = assembly::corners(mesh.primitive, mesh.indices.as_deref(), number);
    let vertices = Vec::from_iter(indices.map(|index| &context.vertices[index]));
    if !vertices.iter().all(|vertex| vertex.is_drawable()) {
        return;
    }
    let corners = Vec::from_iter(vertices.into_iter().map(|vertex| vertex_range(context, vertex)));
    let [darkest, brightest] = [0, 1].map(|end| polygon(context, &corners, end));
    let outlines = snappings(darkest.iter());
    let kept = TestResult::over(outlines.iter().map(|outline| cull::keeps_outline(state, mesh.primitive, outline)));
    if !kept.may_pass {
        return;
    }

    for indices in assembly::shapes(mesh.primitive, state.fill_mode, darkest.len()) {
        let ways = snappings(indices.iter().map(|&index| &darkest[index]));
        let mut covered: BTreeMap<_, Vec<Coverage>> = BTreeMap::new();
        for points in ways.iter().filter(|points| cull::keeps_shape(state.cull_mode, points)) {
            raster::cover(state, context.scissor, points, &mut |coverage| {
                covered.entry(coverage.pixel.as_uvec2().into()).or_default().push(coverage);
            });
        }

        let shape =
            Shape::new(context, textures, [&darkest, &brightest].map(|end| Interpolator::new(state, end, &indices)));
        for (position, coverages) in covered {
            let before = std::mem::take(&mut pixels[position]);
            let after = &mut pixels[position];
            if kept.may_fail || coverages.len() < ways.len() {
                *after = before.clone();
            }
            for coverage in &coverages {
                before.iter().for_each(|stored| shape.shade(coverage, stored, after));
            }
        }
    }
}

/// Each combination of the positions that the vertices may snap to. Most often there is just one.
fn snappings<'a>(vertices: impl Iterator<Item = &'a ScreenVertex>) -> Vec<Vec<Snapped>> {
    vertices.fold(vec![Vec::new()], |ways, vertex| {
        let error = if vertex.clipped { CLIPPED_POSITION } else { POSITION };
        let [low, high] = [-error, error].map(|error| raster::snap(vertex.position + error));
        let positions = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Snapped::new(x, y)));
        positions.flat_map(|position| ways.iter().map(move |way| [way.as_slice(), &[position]].concat())).collect()
    })
}

/// A vertex twice: with its darkest colours, and with its brightest.
fn vertex_range(context: &Context, vertex: &Vertex) -> [ClipVertex; 2] {
    let (state, format) = (&context.state, context.vertices.format());
    let exact = transform::transform_and_light(context, vertex);
    let mut diffuse = Interval::over([exact.attributes.diffuse]);
    let mut specular = Interval::over([exact.attributes.specular]);
    let mut fog = specular;
    if let Some(material) = state.lit_material(format, context.flags) {
        let [a, b] =
            received_range(context, material, vertex).map(|light| lighting::reflect(context, material, vertex, light));
        diffuse = Interval::over([a.0, b.0]).off_by(VERTEX_COLOR).rounded();
        specular = Interval::over([a.1, b.1]).off_by(VERTEX_COLOR).rounded();
    }
    if !format.transformed && state.vertex_fog.mode != FogMode::None {
        fog = fog.off_by(VERTEX_COLOR).rounded();
    }
    [0, 1].map(|end| {
        let mut vertex = exact;
        vertex.attributes.diffuse = diffuse.ends()[end];
        vertex.attributes.specular = specular.with_alpha(fog).ends()[end];
        vertex
    })
}

/// The least and the most light at a vertex. They differ much only at the edge of a range, of a hard
/// cone or of a highlight.
fn received_range(context: &Context, material: &Material, vertex: &Vertex) -> [Received; 2] {
    let point = context.matrices.camera_position(vertex);
    let normal = context.matrices.camera_normal(vertex);
    let mut sums = [Received::default(); 2];
    for light in &context.lights {
        let Incidence { n_dot_l, n_dot_h, distance, rho } = light.incidence(point, normal);
        let nudges = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)];
        let contributions = nudges.map(|(facing, further): (f64, f64)| {
            let nudged = Incidence {
                n_dot_l: n_dot_l + facing * INCIDENCE,
                n_dot_h: n_dot_h + facing * INCIDENCE,
                rho: rho + facing * INCIDENCE,
                distance: distance * (1.0 + further * INCIDENCE),
            };
            light.shine(nudged, material.power.into())
        });
        let diffuse = Interval::over(contributions.map(|light| light.diffuse.extend(0.0)));
        let specular = Interval::over(contributions.map(|light| light.specular.extend(0.0)));
        for (end, sum) in sums.iter_mut().enumerate() {
            sum.diffuse += diffuse.ends()[end].truncate();
            sum.specular += specular.ends()[end].truncate();
        }
    }
    sums
}

/// The clipped primitive, with its darkest colours (`end` 0) or its brightest (1).
fn polygon(context: &Context, corners: &[[ClipVertex; 2]], end: usize) -> Vec<ScreenVertex> {
    let mut polygon = assembly::to_screen(context, corners.iter().map(|corner| corner[end]).collect());
    let widen = |color: &mut DVec4, part: fn(&ClipVertex) -> DVec4| {
        let limits = Interval::over(corners.as_flattened().iter().map(part));
        *color = Interval::over([*color]).off_by(VERTEX_COLOR).rounded().within(limits).ends()[end];
    };
    for vertex in polygon.iter_mut().filter(|vertex| vertex.clipped) {
        widen(&mut vertex.attributes.diffuse, |corner| corner.attributes.diffuse);
        widen(&mut vertex.attributes.specular, |corner| corner.attributes.specular);
    }
    polygon
}
