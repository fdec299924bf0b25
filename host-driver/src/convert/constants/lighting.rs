//! The constants of lighting. The lights and the eye are moved to the vertices' space, and the material's colours are
//! multiplied into the lights'.

use hal6_api::glam::{DMat3, DMat4, DVec3};
use hal6_api::{Error, Light, LightType, Material, Result, State};
use hal6_protocol::constants::{
    DrawConstant, EXPONENT_FRACTION, FIRST_LIGHT, LIGHT_FRACTION, LIGHT_WORDS, LightConstant, LightSwitches, Switches,
};
use hal6_protocol::layout::Packed;
use hal6_protocol::vertex::UNIT_FRACTION;

use super::list::Constants;
use crate::convert::fixed::{fixed, floating, two_to};
use crate::convert::vertices::SourceVertices;

/// World·View counts as rigid, up to scale, if it changes no dot product of unit vectors by more.
const RIGID_TOLERANCE: f64 = 2e-5;

/// A specular highlight magnifies that error by the square root of its power. The product must stay below this, which
/// is about a tenth of an 8-bit step.
const HIGHLIGHT_TOLERANCE: f64 = 5e-4;

/// The brightest colour, in multiples of white. It keeps the sum of all lights in range.
const BRIGHTEST: f64 = 32768.0;

/// The highest specular power: about all that its word holds.
const HIGHEST_POWER: f64 = 500_000.0;

/// The highest falloff of a spot light. Its product with any logarithm fits a word.
const HIGHEST_FALLOFF: f64 = 8192.0;

/// Lighting space: the space in which the engine lights vertices. If World·View is rigid or uniformly scaled, it is the
/// model space of the fixed-point positions, so vertices need no transform. Otherwise it is camera space, moved and
/// scaled.
pub struct Space {
    view: DMat4,
    world_view: DMat4,
    /// Where its origin is in camera space.
    origin: DVec3,
    /// Rotates directions from camera space into it.
    rotation: DMat3,
    /// The length of its unit in camera space.
    unit: f64,
    /// The matrices that take source positions and normals to it, unless they are there already.
    skew: Option<[DMat3; 2]>,
}

/// A point in lighting space, as the engine takes it.
pub struct Position {
    words: [i64; 4],
    /// The length in camera space of one unit of the vector from a vertex to this point.
    pub step: f64,
}

impl Space {
    pub fn new(state: &State, source: &SourceVertices) -> Self {
        let view = state.view.as_dmat4();
        let world_view = view * state.world.as_dmat4();
        let linear = DMat3::from_mat4(world_view);
        let origin = (world_view * source.centre.extend(1.0)).truncate();
        let scale = linear.x_axis.length();
        let rotation = (linear / scale).transpose();
        let power = state.material.map_or(0.0, |material| f64::from(material.power.abs()));
        let tolerance = RIGID_TOLERANCE.min(HIGHLIGHT_TOLERANCE / power.sqrt());
        if (rotation * rotation.transpose()).abs_diff_eq(DMat3::IDENTITY, tolerance) {
            return Self { view, world_view, origin, rotation, unit: scale * source.step, skew: None };
        }

        let gain = |matrix: DMat3| (matrix.abs() * DVec3::ONE).max_element().max(two_to(-600));
        // A singular matrix has no inverse, so the matrix itself is used instead.
        let normal = if linear.determinant() == 0.0 { linear } else { linear.inverse() }.transpose();
        let skew = Some([linear, normal].map(|matrix| matrix / gain(matrix)));
        Self { view, world_view, origin, rotation: DMat3::IDENTITY, unit: gain(linear) * source.step, skew }
    }

    fn position(&self, in_camera_space: DVec3) -> Position {
        let point = self.rotation * (in_camera_space - self.origin) / self.unit;
        // The vector to a distant point is then nearly a unit vector, which is the quickest to normalise.
        let scale = two_to(UNIT_FRACTION as i32) / point.length().max(two_to(31));
        let [x, y, z] = point.to_array().map(|part| fixed(part * scale, 0));
        Position { words: [x, y, z, fixed(scale, 32)], step: self.unit / scale }
    }

    pub fn eye(&self) -> Position {
        self.position(DVec3::ZERO)
    }

    pub fn write(&self, constants: &mut Constants, switches: &mut Switches) {
        constants.set(DrawConstant::Eye, &self.eye().words);
        for (run, matrix) in
            [DrawConstant::SkewPosition, DrawConstant::SkewNormal].into_iter().zip(self.skew.iter().flatten())
        {
            constants.set(run, &matrix.transpose().to_cols_array().map(|factor| fixed(factor, 32)));
            (switches.skewed, switches.normalize) = (true, true);
        }
    }
}

fn check_size(what: &str, found: f64, limit: f64) -> Result<()> {
    if found > limit {
        return Err(Error::Invalid(format!("{what} is {:?}, past the hardware's limit of {limit}", found as f32)));
    }
    Ok(())
}

fn channels(what: &str, color: DVec3) -> Result<[i64; 3]> {
    check_size(what, color.abs().max_element(), BRIGHTEST)?;
    Ok(color.to_array().map(|channel| fixed(channel * 255.0, LIGHT_FRACTION)))
}

fn exponent(what: &str, power: f32, limit: f64) -> Result<[i64; 1]> {
    check_size(what, power.into(), limit)?;
    Ok([fixed(power.into(), EXPONENT_FRACTION)])
}

pub fn write(
    constants: &mut Constants,
    switches: &mut Switches,
    state: &State,
    material: &Material,
    space: &Space,
) -> Result<()> {
    switches.lit = true;
    switches.own_diffuse &= state.color_vertex;
    switches.own_specular &= state.color_vertex;
    let [r, g, b, _] = state.ambient.to_rgba().map(|channel| f64::from(channel) / 255.0);
    let [diffuse, ambient, specular, emissive] =
        [material.diffuse, material.ambient, material.specular, material.emissive]
            .map(|color| color.truncate().as_dvec3());
    let alpha = fixed(f64::from(material.diffuse.w).clamp(0.0, 1.0) * 255.0, 0);
    constants.set(DrawConstant::Colors, &[alpha << 24, 0]);
    constants.set(DrawConstant::OwnFog, &[if switches.own_fog { 0xff << 24 } else { 0 }]);
    let mut emissive_and_ambient = emissive + DVec3::new(r, g, b) * ambient + 0.5 / 255.0;
    if state.lights.is_empty() {
        // Nothing is added to it before it saturates.
        emissive_and_ambient = emissive_and_ambient.clamp(DVec3::splat(-BRIGHTEST), DVec3::splat(BRIGHTEST));
    }
    constants.set(DrawConstant::Glow, &channels("the material's emissive and ambient light", emissive_and_ambient)?);
    constants.set(DrawConstant::LightsEnd, &[(state.lights.len() * LIGHT_WORDS) as i64]);

    let diffuse_color = if switches.own_diffuse { DVec3::ONE } else { diffuse };
    let specular_color = if switches.own_specular { DVec3::ONE } else { specular };
    let shiny = state.needs_specular() && material.power > 0.0 && specular_color != DVec3::ZERO;
    let power = if shiny && state.lights.iter().any(|light| light.specular) { material.power } else { 0.0 };
    constants.set(DrawConstant::Power, &exponent("the material's power", power, HIGHEST_POWER)?);
    for (number, light) in state.lights.iter().enumerate() {
        let first = FIRST_LIGHT + number * LIGHT_WORDS;
        let mut set = |run: LightConstant, values: &[i64]| {
            constants.put(first + run.places().start..first + run.places().end, values)
        };
        let (mut kind, strength) = write_light_geometry(light, space, &mut set)?;
        let color = light.color.as_dvec3() * strength;
        kind.highlights = shiny && light.specular;
        set(LightConstant::Switches, &[kind.word().into()]);
        let what = "a light's colour, times its attenuation and the material's colour,";
        set(LightConstant::Diffuse, &channels(what, color * diffuse_color)?);
        set(
            LightConstant::Specular,
            &channels(what, if kind.highlights { color * specular_color } else { DVec3::ZERO })?,
        );
    }
    Ok(())
}

/// Sets a light's position, direction, attenuation and cones. Returns its switches, and a factor to multiply its colour
/// by.
fn write_light_geometry(
    light: &Light,
    space: &Space,
    set: &mut impl FnMut(LightConstant, &[i64]),
) -> Result<(LightSwitches, f64)> {
    let spot = light.kind == LightType::Spot;
    let kind = LightSwitches { local: spot || light.kind == LightType::Point, spot, highlights: false };
    let position = (space.view * light.position.as_dvec3().extend(1.0)).truncate();
    if light.kind != LightType::Point {
        let toward = match light.kind {
            LightType::ParallelPoint => position - space.world_view.w_axis.truncate(),
            _ => -(space.view * light.direction.as_dvec3().extend(0.0)).truncate(),
        };
        set(
            LightConstant::Toward,
            &(space.rotation * toward).normalize_or_zero().to_array().map(|part| fixed(part, UNIT_FRACTION)),
        );
    }
    if !kind.local {
        return Ok((kind, 1.0));
    }

    let position = space.position(position);
    let range = f64::from(light.range) / position.step;
    set(LightConstant::Position, &position.words);
    set(LightConstant::Range, &[fixed(range, 0)]);
    set(LightConstant::RangeScale, &floating(two_to(UNIT_FRACTION as i32) / range));
    let strength = light.attenuation.iter().map(|&part| f64::from(part.abs())).sum::<f64>().max(two_to(-200));
    set(LightConstant::Attenuation, &light.attenuation.map(|part| fixed(f64::from(part) / strength, UNIT_FRACTION)));
    if spot {
        let cones @ [inner, outer] = [light.theta, light.phi].map(|angle| (f64::from(angle) / 2.0).cos());
        set(LightConstant::Cones, &cones.map(|cosine| fixed(cosine, UNIT_FRACTION)));
        set(LightConstant::ConeScale, &[fixed(1.0 / (inner - outer).max(two_to(-22)), 12)]);
        let falloff = if inner > outer { light.falloff } else { 0.0 };
        set(LightConstant::Falloff, &exponent("a spot light's falloff", falloff, HIGHEST_FALLOFF)?);
    }
    Ok((kind, strength))
}
