//! Finds the awkward geometry in a draw, for the record of coverage.

use hal6_api::{ClipFlags, Vertex};
use hal6_golden_model::stages::context::Context;
use hal6_golden_model::stages::geometry::{assembly, clip, cull, transform};
use hal6_golden_model::stages::raster::{self, SUBPIXELS};
use hal6_scene::Mesh;

/// Each kind of awkward geometry, and whether the mesh's numbered primitive is of it and in view.
pub fn kinds(context: &Context, mesh: &Mesh, number: usize) -> [(&'static str, bool); 12] {
    let indices = assembly::corners(mesh.primitive, mesh.indices.as_deref(), number);
    let vertices: Vec<&Vertex> = indices.map(|index| &context.vertices[index]).collect();
    let corners: Vec<_> = vertices.iter().map(|vertex| transform::transform_and_light(context, vertex)).collect();
    let polygon = assembly::to_screen(context, corners.clone());
    let points: Vec<_> = polygon.iter().map(|vertex| raster::snap(vertex.position)).collect();

    let transformed = context.vertices.format().transformed;
    let cut_by =
        |planes: ClipFlags| !transformed && corners.iter().any(|at| clip::flags(at.position).0 & planes.0 != 0);
    let any_tl = |test: fn(&Vertex) -> bool| transformed && vertices.iter().copied().any(test);
    // The area in square pixels, and the greatest extent in pixels.
    let area = cull::double_area(&points).abs() as f64 / (2 * SUBPIXELS * SUBPIXELS) as f64;
    let spans = polygon.iter().flat_map(|a| polygon.iter().map(|b| a.position.distance(b.position)));
    let length = spans.fold(0.0, f64::max);
    [
        ("near plane", cut_by(ClipFlags::FRONT)),
        ("far plane", cut_by(ClipFlags::BACK)),
        ("side plane", cut_by(ClipFlags::LEFT | ClipFlags::RIGHT | ClipFlags::TOP | ClipFlags::BOTTOM)),
        ("behind the eye", !transformed && corners.iter().any(|corner| corner.position.w < 0.0)),
        ("guard band", transformed && polygon.iter().any(|vertex| vertex.clipped)),
        ("sliver", area > 0.0 && length > 16.0 && area < length / 2.0),
        ("under a pixel", area > 0.0 && area < 1.0),
        ("no area", points.len() > 2 && area == 0.0),
        ("on a pixel's centre", any_tl(|vertex| vertex.position.truncate().fract().length() == 0.0)),
        ("z outside 0..1", any_tl(|vertex| !(0.0..=1.0).contains(&vertex.position.z))),
        ("rhw 0", any_tl(|vertex| vertex.rhw == 0.0)),
        ("rhw above 1e12", any_tl(|vertex| vertex.rhw > 1e12)),
    ]
    .map(|(name, found)| (name, found && !polygon.is_empty()))
}
