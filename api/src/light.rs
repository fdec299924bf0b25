//! Materials and lights.

use glam::{Vec3, Vec4};

use crate::error::{check_finite, not_negative};
use crate::{Error, LightType, Result};

/// `D3DMATERIAL`. Colours are red, green, blue, alpha; only the diffuse alpha has an effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// The diffuse reflectance, which multiplies each light.
    pub diffuse: Vec4,
    /// The ambient reflectance, which multiplies the ambient light.
    pub ambient: Vec4,
    /// The colour of highlights.
    pub specular: Vec4,
    /// The light that the surface gives off.
    pub emissive: Vec4,
    /// The sharpness of highlights; 0 gives none.
    pub power: f32,
}

impl Default for Material {
    /// Opaque black.
    fn default() -> Self {
        Self { diffuse: Vec4::W, ambient: Vec4::W, specular: Vec4::W, emissive: Vec4::W, power: 0.0 }
    }
}

impl Material {
    /// An opaque material of one diffuse and ambient colour, with no highlight.
    pub fn matte(color: impl Into<Vec3>) -> Self {
        let color = color.into().extend(1.0);
        Self { diffuse: color, ambient: color, ..Self::default() }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let colors = [self.diffuse, self.ambient, self.specular, self.emissive];
        check_finite("a colour of the material", colors.map(<[f32; 4]>::from).as_flattened())?;
        not_negative("the material's power", self.power).map(drop)
    }
}

/// `D3DLIGHT2`. Positions and directions are in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// The type of light.
    pub kind: LightType,
    /// Red, green and blue, for both diffuse and specular light. May be negative or above 1.
    pub color: Vec3,
    /// Where a point, spot or parallel-point light is.
    pub position: Vec3,
    /// The way that a directional or spot light shines; of any length but 0.
    pub direction: Vec3,
    /// How far a point or spot light reaches.
    pub range: f32,
    /// The exponent of a spot light's fading between its two cones.
    pub falloff: f32,
    /// The factor is `a[0] + a[1]·d + a[2]·d²`, where `d` falls from 1 at the light to 0 at its range.
    pub attenuation: [f32; 3],
    /// The full angle of a spot light's inner cone, in radians.
    pub theta: f32,
    /// The full angle of a spot light's outer cone, in radians.
    pub phi: f32,
    /// `D3DLIGHT_ACTIVE`.
    pub active: bool,
    /// Whether it makes highlights: the opposite of `D3DLIGHT_NO_SPECULAR`.
    pub specular: bool,
}

impl Default for Light {
    /// A white directional light that shines along +z.
    fn default() -> Self {
        Self {
            kind: LightType::Directional,
            color: Vec3::ONE,
            position: Vec3::ZERO,
            direction: Vec3::Z,
            range: 1e9,
            falloff: 1.0,
            attenuation: [1.0, 0.0, 0.0],
            theta: 0.0,
            phi: 0.0,
            active: true,
            specular: true,
        }
    }
}

impl Light {
    /// A directional light.
    pub fn directional(color: impl Into<Vec3>, direction: impl Into<Vec3>) -> Self {
        Self { color: color.into(), direction: direction.into(), ..Self::default() }
    }

    /// A point light that does not fade.
    pub fn point(color: impl Into<Vec3>, position: impl Into<Vec3>) -> Self {
        Self { kind: LightType::Point, color: color.into(), position: position.into(), ..Self::default() }
    }

    /// Whether it can change a colour: it is active, is not black, and reaches some distance.
    pub fn shines(&self) -> bool {
        let ranged = matches!(self.kind, LightType::Point | LightType::Spot);
        self.active && self.color != Vec3::ZERO && !(ranged && self.range == 0.0)
    }

    pub(crate) fn validate(&self, index: usize) -> Result<()> {
        let part = |name| format!("the {name} of light {index}");
        check_finite(&part("color"), self.color.as_ref())?;
        check_finite(&part("position"), self.position.as_ref())?;
        check_finite(&part("direction"), self.direction.as_ref())?;
        check_finite(&part("attenuation"), &self.attenuation)?;
        check_finite(&part("cone"), &[self.theta, self.phi])?;
        not_negative(&part("range"), self.range)?;
        not_negative(&part("falloff"), self.falloff)?;
        let aimed = matches!(self.kind, LightType::Directional | LightType::Spot);
        if self.shines() && aimed && self.direction == Vec3::ZERO {
            return Err(Error::Invalid(part("direction") + " has no length"));
        }
        Ok(())
    }
}
