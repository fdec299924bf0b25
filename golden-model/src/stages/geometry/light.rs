//! One light source: its attenuation, its spot cone, and the diffuse and specular light that it gives to a vertex.

use glam::DVec3;
use hal6_api::{Light, LightType};

use super::matrices::Matrices;

/// A light, moved to camera space.
#[derive(Clone, Copy, Debug)]
pub struct CameraLight {
    /// The light as it was set.
    pub light: Light,
    /// Its position.
    pub position: DVec3,
    /// The unit vector along which it shines.
    pub direction: DVec3,
}

/// The geometry of one light at one vertex. N is the normal, L is the unit vector to the light, and H is the half
/// vector between L and the direction to the eye.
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

/// The light that reaches a vertex, before it is multiplied by the material's colours.
#[derive(Clone, Copy, Debug, Default)]
pub struct Received {
    /// The diffuse (Lambert) term: the light's colour × N·L.
    pub diffuse: DVec3,
    /// The specular (Blinn–Phong) term: the light's colour × (N·H) to the material's power.
    pub specular: DVec3,
}

impl CameraLight {
    /// Transforms a light from world space to camera space.
    pub fn new(light: &Light, matrices: &Matrices) -> Self {
        let position = (matrices.view * light.position.as_dvec3().extend(1.0)).truncate();
        let direction = match light.kind {
            LightType::ParallelPoint => matrices.world_view.w_axis.truncate() - position,
            _ => (matrices.view * light.direction.as_dvec3().extend(0.0)).truncate(),
        };
        Self { light: *light, position, direction: direction.normalize_or_zero() }
    }

    /// The dot products and the distance at a point with a unit normal. The eye is at the origin.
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

    /// The diffuse and specular terms, with attenuation and the spot cone, for a material of this specular power.
    pub fn shine(&self, incidence: Incidence, power: f64) -> Received {
        let light = &self.light;
        let Incidence { n_dot_l, n_dot_h, distance, rho } = incidence;
        let strength = match light.kind {
            LightType::Point => attenuation(light, distance),
            LightType::Spot => attenuation(light, distance) * spot(light, rho),
            LightType::Directional | LightType::ParallelPoint => 1.0,
        };
        let color = light.color.as_dvec3() * strength;
        let has_highlight = light.specular && power > 0.0 && n_dot_l > 0.0 && n_dot_h > 0.0;
        Received {
            diffuse: color * n_dot_l.clamp(0.0, 1.0),
            specular: if has_highlight { color * n_dot_h.min(1.0).powf(power) } else { DVec3::ZERO },
        }
    }
}

/// Direct3D 6's attenuation: a polynomial in `d`, which falls from 1 at the light to 0 at its range.
pub fn attenuation(light: &Light, distance: f64) -> f64 {
    let d = 1.0 - distance / f64::from(light.range);
    let [a0, a1, a2] = light.attenuation.map(f64::from);
    if d > 0.0 { a0 + a1 * d + a2 * d * d } else { 0.0 }
}

/// The spot factor: 1 inside a spot light's inner cone, 0 outside its outer cone, and a fade between them. `rho` is the
/// cosine of the angle from the light's axis.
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
