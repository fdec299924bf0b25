//! Fog: its factor, at a vertex or at a pixel, and its effect on a colour. A factor of 1 is no fog.

use glam::{DVec3, Vec4};
use hal6_api::{Fog, FogMode, State};

use crate::stages::color::{Rgba, mix, saturate, unpack};

/// The factor at a distance. Linear fog that starts where it ends is a step.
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

/// How far a point in camera space is: along the view, or from the eye for range fog.
pub fn vertex_distance(point: DVec3, range_fog: bool) -> f64 {
    if range_fog { point.length() } else { point.z.abs() }
}

/// The factor of vertex fog. Here linear fog that starts where it ends hides everything.
pub fn vertex_factor(fog: &Fog, distance: f64) -> f64 {
    if fog.mode == FogMode::Linear && fog.start == fog.end { 0.0 } else { factor(fog, distance) }
}

/// The distance of table fog: w under a perspective projection, and z under one that leaves w at 1.
pub fn table_distance(state: &State, z: f64, w: f64) -> f64 {
    if state.projection.row(3) == Vec4::W { z.clamp(0.0, 1.0) } else { w }
}

/// The factor at a pixel: the table's if there is one, or else the interpolated specular alpha.
pub fn pixel_factor(state: &State, z: f64, w: f64, specular_alpha: f64) -> f64 {
    match state.table_fog.mode {
        FogMode::None => specular_alpha,
        _ => factor(&state.table_fog, table_distance(state, z, w)),
    }
}

/// Adds the highlight, then mixes in the fog by `specular`'s alpha. The colour's alpha stays.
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
