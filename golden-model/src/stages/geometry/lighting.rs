//! Lighting: Direct3D 6's per-vertex model, in camera space. `light.rs` has the terms of one light.
//!
//! - diffuse output = emissive + ambient light × ambient colour + diffuse colour × Σ diffuse terms
//! - specular output = specular colour × Σ specular terms

use glam::{DVec3, Vec4};
use hal6_api::{Color, Material, Vertex};

pub use super::light::{CameraLight, Incidence, Received, attenuation, spot};
use crate::stages::color::{Rgba, saturate, unpack};
use crate::stages::context::Context;

/// The sum of all lights at a vertex.
pub fn receive(context: &Context, material: &Material, vertex: &Vertex) -> Received {
    let point = context.matrices.camera_position(vertex);
    let normal = context.matrices.camera_normal(vertex);
    let mut sum = Received::default();
    for light in &context.lights {
        let received = light.shine(light.incidence(point, normal), material.power.into());
        sum.diffuse += received.diffuse;
        sum.specular += received.specular;
    }
    sum
}

/// Applies the material to the light that a vertex receives, and returns its diffuse and specular colours. With
/// `COLORVERTEX`, colours in the vertex replace the material's.
pub fn reflect(context: &Context, material: &Material, vertex: &Vertex, received: Received) -> (Rgba, Rgba) {
    let (state, format) = (&context.state, context.vertices.format());
    let vertex_or_material = |in_vertex: bool, color: Color, material: Vec4| {
        if state.color_vertex && in_vertex { unpack(color) } else { material.as_dvec4() }
    };
    let diffuse_color = vertex_or_material(format.diffuse, vertex.diffuse, material.diffuse);
    let specular_color = vertex_or_material(format.specular, vertex.specular, material.specular);

    let emissive_and_ambient = material.emissive.as_dvec4() + unpack(state.ambient) * material.ambient.as_dvec4();
    let diffuse = emissive_and_ambient.truncate() + diffuse_color.truncate() * received.diffuse;
    let highlight = if context.needs_specular { specular_color.truncate() * received.specular } else { DVec3::ZERO };
    let fog_factor = if context.needs_fog_factor { unpack(vertex.specular).w } else { 0.0 };
    (saturate(diffuse.extend(diffuse_color.w)), saturate(highlight.extend(fog_factor)))
}
