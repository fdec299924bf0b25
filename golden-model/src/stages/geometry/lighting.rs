//! Lighting: Direct3D 6's model, at each vertex, in camera space.

use glam::{DVec3, Vec4};
use hal6_api::{Color, Light, LightType, Material, Vertex};

use super::transform::Matrices;
use crate::stages::color::{Rgba, saturate, unpack};
use crate::stages::context::Context;

/// A light, moved to camera space.
#[derive(Clone, Copy, Debug)]
pub struct CameraLight {
    /// The light as it was set.
    pub light: Light,
    /// Where it is.
    pub position: DVec3,
    /// The unit vector along which it shines.
    pub direction: DVec3,
}

/// How one light falls on one vertex. L points to the light, and H lies halfway between L and the eye.
#[derive(Clone, Copy, Debug)]
pub struct Incidence {
    /// N·L.
    pub n_dot_l: f64,
    /// N·H.
    pub n_dot_h: f64,
    /// From the light to the vertex.
    pub distance: f64,
    /// The cosine of the angle between the light's axis and the vertex.
    pub rho: f64,
}

/// Light that reaches a vertex, before the material colours it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Received {
    /// The light to scatter.
    pub diffuse: DVec3,
    /// The light to mirror.
    pub specular: DVec3,
}

impl CameraLight {
    /// Moves a light out of world space.
    pub fn new(light: &Light, matrices: &Matrices) -> Self {
        let position = (matrices.view * light.position.as_dvec3().extend(1.0)).truncate();
        let direction = match light.kind {
            LightType::ParallelPoint => matrices.world_view.w_axis.truncate() - position,
            _ => (matrices.view * light.direction.as_dvec3().extend(0.0)).truncate(),
        };
        Self { light: *light, position, direction: direction.normalize_or_zero() }
    }

    /// How the light falls on a point with a unit normal. The eye is at the origin.
    pub fn incidence(&self, point: DVec3, normal: DVec3) -> Incidence {
        let to_light = match self.light.kind {
            LightType::Point | LightType::Spot => (self.position - point).normalize_or_zero(),
            LightType::Directional | LightType::ParallelPoint => -self.direction,
        };
        let halfway = (to_light - point.normalize_or_zero()).normalize_or_zero();
        Incidence {
            n_dot_l: normal.dot(to_light),
            n_dot_h: normal.dot(halfway),
            distance: self.position.distance(point),
            rho: -to_light.dot(self.direction),
        }
    }

    /// What the light gives to a vertex whose material has this specular power.
    pub fn shine(&self, incidence: Incidence, power: f64) -> Received {
        let light = &self.light;
        let Incidence { n_dot_l, n_dot_h, distance, rho } = incidence;
        let strength = match light.kind {
            LightType::Point => attenuation(light, distance),
            LightType::Spot => attenuation(light, distance) * spot(light, rho),
            LightType::Directional | LightType::ParallelPoint => 1.0,
        };
        let color = light.color.as_dvec3() * strength;
        let glints = light.specular && power > 0.0 && n_dot_l > 0.0 && n_dot_h > 0.0;
        Received {
            diffuse: color * n_dot_l.clamp(0.0, 1.0),
            specular: if glints { color * n_dot_h.min(1.0).powf(power) } else { DVec3::ZERO },
        }
    }
}

/// Direct3D 6's attenuation: a polynomial in `d`, which falls from 1 at the light to 0 at its range.
pub fn attenuation(light: &Light, distance: f64) -> f64 {
    let d = 1.0 - distance / f64::from(light.range);
    let [a0, a1, a2] = light.attenuation.map(f64::from);
    if d > 0.0 { a0 + a1 * d + a2 * d * d } else { 0.0 }
}

/// 1 inside a spot light's inner cone, 0 outside its outer one, and a fade between them.
pub fn spot(light: &Light, rho: f64) -> f64 {
    let [inner, outer] = [light.theta, light.phi].map(|angle| (f64::from(angle) / 2.0).cos());
    if rho > inner {
        1.0
    } else if rho <= outer {
        0.0
    } else {
        ((rho - outer) / (inner - outer)).powf(light.falloff.into())
    }
}

/// The sum of all lights at a vertex.
pub fn receive(context: &Context, material: &Material, vertex: &Vertex) -> Received {
    let point = context.matrices.camera_position(vertex);
    let normal = context.matrices.camera_normal(vertex);
    let mut sum = Received::default();
    for light in &context.lights {
        let share = light.shine(light.incidence(point, normal), material.power.into());
        sum.diffuse += share.diffuse;
        sum.specular += share.specular;
    }
    sum
}

/// The diffuse and specular colours of a vertex that receives this light.
pub fn reflect(context: &Context, material: &Material, vertex: &Vertex, received: Received) -> (Rgba, Rgba) {
    let (state, format) = (&context.state, context.vertices.format());
    let own_or = |has_own: bool, own: Color, material: Vec4| {
        if state.color_vertex && has_own { unpack(own) } else { material.as_dvec4() }
    };
    let scatters = own_or(format.diffuse, vertex.diffuse, material.diffuse);
    let mirrors = own_or(format.specular, vertex.specular, material.specular);

    let glow = material.emissive.as_dvec4() + unpack(state.ambient) * material.ambient.as_dvec4();
    let diffuse = glow.truncate() + scatters.truncate() * received.diffuse;
    let highlight = if context.needs_specular { mirrors.truncate() * received.specular } else { DVec3::ZERO };
    let fog_factor = if context.needs_fog_factor { unpack(vertex.specular).w } else { 0.0 };
    (saturate(diffuse.extend(scatters.w)), saturate(highlight.extend(fog_factor)))
}
