//! `ProcessVertices`: transform and lighting, with the results handed back instead of drawn.

use hal6_api::{ClipFlags, ProcessedVertex, Vertex};

use super::clip;
use super::transform::{project, transform_and_light};
use crate::stages::color::pack;
use crate::stages::context::Context;

/// Turns each vertex of the context's buffer into a TL vertex with clip flags.
pub fn process(mut context: Context) -> Vec<ProcessedVertex> {
    context.needs_fog_factor = context.state.fog_enable;
    context.vertices.iter().map(|vertex| process_one(&context, vertex)).collect()
}

fn process_one(context: &Context, vertex: &Vertex) -> ProcessedVertex {
    if context.vertices.format().transformed {
        let &Vertex { position, rhw, diffuse, specular, uv, .. } = vertex;
        let [sx, sy, sz] = position.to_array();
        return ProcessedVertex { sx, sy, sz, rhw, diffuse, specular, uv, clip: ClipFlags::default() };
    }
    if !vertex.is_drawable() {
        return ProcessedVertex::not_finite(vertex, context.flags);
    }
    let lit = transform_and_light(context, vertex);
    let screen = project(&context.state.viewport, lit.position).as_vec4();
    ProcessedVertex {
        sx: screen.x,
        sy: screen.y,
        sz: screen.z,
        rhw: screen.w,
        diffuse: pack(lit.attributes.diffuse),
        specular: pack(lit.attributes.specular),
        uv: vertex.uv,
        clip: if context.flags.do_not_clip { ClipFlags::default() } else { clip::flags(lit.position) },
    }
}
