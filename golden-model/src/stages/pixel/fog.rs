//! Fog: the fog factor and the fog blend. A factor of 1 is no fog, and 0 is the fog colour alone.
//!
//! *Vertex fog* computes the factor at each vertex and interpolates it in the specular alpha. *Table fog* (pixel fog)
//! computes it at each pixel.

use glam::{DVec3, Vec4};
use hal6_api::{Fog, FogMode, State};

use crate::stages::color::{Rgba, mix, saturate, unpack};

/// The fog factor at a distance. If linear fog has start = end, the factor steps from 1 to 0 there.
pub fn factor(fog: &Fog, distance: f64) -> f64 {
    let (start, end) = (f64::from(fog.start), f64::from(fog.end));
    let thickness = f64::from(fog.density) * distance;
    let factor = match fog.mode {
        FogMode::None => 1.0,
        FogMode::Exp => (-thickness).exp(),
        FogMode::Exp2 => (-thickness * thickness).exp(),
        FogMode::Linear if start == end => f64::from(distance < start),
        FogMode::Linear => (end - distance) / (end - start),
    };
    factor.clamp(0.0, 1.0)
}

/// The distance for vertex fog, of a point in camera space: its depth, or for range fog its distance from the eye.
pub fn vertex_distance(point: DVec3, range_fog: bool) -> f64 {
    if range_fog { point.length() } else { point.z.abs() }
}

/// The factor of vertex fog. Unlike table fog, linear vertex fog with start = end is 0 at every distance.
pub fn vertex_factor(fog: &Fog, distance: f64) -> f64 {
    if fog.mode == FogMode::Linear && fog.start == fog.end { 0.0 } else { factor(fog, distance) }
}

/// The distance for table fog: w under a perspective projection, and z under an affine one, which leaves w at 1.
pub fn table_distance(state: &State, z: f64, w: f64) -> f64 {
    if state.projection.row(3) == Vec4::W { z.clamp(0.0, 1.0) } else { w }
}

/// The fog factor at a pixel: table fog's if that is on, or else the interpolated specular alpha.
pub fn pixel_factor(state: &State, z: f64, w: f64, specular_alpha: f64) -> f64 {
    match state.table_fog.mode {
        FogMode::None => specular_alpha,
        _ => factor(&state.table_fog, table_distance(state, z, w)),
    }
}

/// Adds the specular colour, then blends with the fog colour by the factor in `specular`'s alpha. The colour's alpha
/// does not change.
pub fn specular_and_fog(state: &State, color: Rgba, specular: Rgba) -> Rgba {
    let mut result = color;
    if state.specular_enable {
        result = saturate(result + specular);
    }
    if state.fog_enable {
        result = mix(unpack(state.fog_color), result, specular.w);
    }
    result.with_w(color.w)
}
