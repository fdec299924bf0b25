//! Random lights and render states. Those that hide a draw are rare.

use hal6_api::RenderState as R;
use hal6_api::glam::Vec3;
use hal6_api::{
    Blend, Change, Color, Compare, Cull, DepthBuffer, Fill, FogMode, Light, LightState, LightType, LinePattern,
    MAX_LIGHTS, Material, PixelOrder, Shade, StencilOp, Wrap,
};

use super::dice::Dice;
use super::geometry::Camera;
use super::unweighted;
use crate::sketch::Sketch;

/// A fog's start, end and density, for distances of 1 to 10 `unit`s.
fn fog(dice: &mut Dice, unit: f32) -> (f32, f32, f32) {
    let (start, end) = (dice.real(0.0, 4.0) * unit, dice.real(6.0, 14.0) * unit);
    let (start, end) = dice.mostly(0.9, (start, end), &[(end, start), (start, start)]);
    (start, end, dice.real(0.02, 0.25) / unit)
}

fn light(dice: &mut Dice, camera: &Camera, strength: f32) -> Light {
    let position = dice.vector(-4.0, 4.0) + Vec3::Z;
    let direction = dice.vector(-2.0, 2.0) + 5.0 * Vec3::Z - position;
    let phi = dice.real(0.6, 3.1);
    let (range, fading) = (dice.real(5.0, 20.0) * camera.unit, dice.vector(0.0, 1.0).to_array());
    Light {
        kind: dice.pick(LightType::ALL),
        color: dice.vector(0.0, 1.3) * strength * dice.mostly(0.92, 1.0, &[-0.5, 2.0]),
        position: camera.to_world.transform_point3(position * camera.unit),
        direction: camera.to_world.transform_vector3(direction),
        range: dice.mostly(0.75, range, &[1e9]),
        falloff: dice.pick(&[1.0, 1.0, 0.0, 0.5, 2.0, 5.0]),
        attenuation: dice.mostly(0.6, fading, &[[1.0, 0.0, 0.0]]),
        theta: phi * dice.pick(&[0.0, 0.3, 0.7, 1.0]),
        phi,
        active: dice.chance(0.95),
        specular: dice.chance(0.85),
    }
}

/// Sets a material, lights and the light states.
pub fn set_lighting(dice: &mut Dice, sketch: &mut Sketch, camera: &Camera) {
    let mut color = |most| dice.vector(0.0, most).extend(dice.real(0.3, 1.1));
    let (diffuse, ambient, specular, emissive) = (color(1.1), color(0.7), color(1.0), color(0.2));
    let power = dice.pick(&[0.0, 0.5, 1.0, 4.0, 12.5, 30.0, 100.0]);
    sketch.set(Change::Material(dice.chance(0.85).then_some(Material { diffuse, ambient, specular, emissive, power })));

    let count = dice.pick(&[0, 1, 1, 1, 2, 2, 3, 5, MAX_LIGHTS]);
    let strength = (count as f32).sqrt().recip();
    sketch.set(Change::Lights((0..count).map(|_| light(dice, camera, strength)).collect()));
    let (start, end, density) = fog(dice, camera.unit);
    sketch.light_states([
        LightState::Ambient(Color(dice.color())),
        LightState::ColorVertex(dice.chance(0.6)),
        LightState::FogMode(dice.pick(FogMode::ALL)),
        LightState::FogStart(start),
        LightState::FogEnd(end),
        LightState::FogDensity(density),
    ]);
}

/// Sets every render state that does not belong to the stages.
pub fn set_render_states(dice: &mut Dice, sketch: &mut Sketch, camera: &Camera) {
    let first = sketch.scene.commands.len();
    set_weighted_states(dice, sketch, camera);
    let others = unweighted::states(&mut dice.fork(), &sketch.scene.commands[first..]);
    sketch.render(others);
}

/// Sets the states whose probabilities are chosen here, so that most draws stay visible.
fn set_weighted_states(dice: &mut Dice, sketch: &mut Sketch, camera: &Camera) {
    let (start, end, density) = fog(dice, if camera.perspective { camera.unit } else { 0.1 });
    let line_pattern = LinePattern { repeat: dice.mostly(0.5, 0, &[1, 2, 3, 7]), pattern: dice.bits() as u16 };
    sketch.render([
        R::CullMode(dice.mostly(0.6, Cull::None, Cull::ALL)),
        R::FillMode(dice.mostly(0.75, Fill::Solid, Fill::ALL)),
        R::ShadeMode(dice.mostly(0.5, Shade::Gouraud, Shade::ALL)),
        R::LastPixel(dice.chance(0.5)),
        R::LinePattern(line_pattern),
        R::TexturePerspective(dice.chance(0.85)),
        R::Wrap(dice.mostly(0.7, 0, &[1, 1, 2, 3, 4, 5, 6, 7]), Wrap { u: dice.chance(0.2), v: dice.chance(0.2) }),
        R::ZEnable(dice.mostly(0.4, DepthBuffer::Z, DepthBuffer::ALL)),
        R::ZFunc(dice.mostly(0.75, Compare::LessEqual, Compare::ALL)),
        R::ZWriteEnable(dice.chance(0.8)),
        R::ZBias(dice.mostly(0.8, 0, &[1, 5, 16])),
        R::SpecularEnable(dice.chance(0.4)),
        R::FogEnable(dice.chance(0.3)),
        R::FogColor(Color(dice.color())),
        R::FogTableMode(dice.mostly(0.3, FogMode::None, FogMode::ALL)),
        R::FogTableStart(start),
        R::FogTableEnd(end),
        R::FogTableDensity(density),
        R::RangeFogEnable(dice.chance(0.3)),
        R::PixelOrder(dice.pick(PixelOrder::ALL)),
        R::DitherEnable(dice.chance(0.5)),
        R::StippledAlpha(dice.chance(0.06)),
    ]);

    let [stencil, stipple, alpha_test, blend] = [0.3, 0.08, 0.2, 0.35].map(|probability| dice.chance(probability));
    sketch.render([
        R::StencilEnable(stencil),
        R::StippleEnable(stipple),
        R::AlphaTestEnable(alpha_test),
        R::AlphaBlendEnable(blend),
    ]);
    if stencil {
        let [mask, write_mask] = [dice.bits(), dice.bits()].map(|bits| dice.mostly(0.4, bits, &[u32::MAX]));
        sketch.render([
            R::StencilFunc(dice.mostly(0.3, Compare::Always, Compare::ALL)),
            R::StencilRef(dice.pick(&[0, 1, 2, 128, 255, 0x181])),
            R::StencilMask(mask),
            R::StencilWriteMask(write_mask),
            R::StencilFail(dice.pick(StencilOp::ALL)),
            R::StencilZFail(dice.pick(StencilOp::ALL)),
            R::StencilPass(dice.pick(StencilOp::ALL)),
        ]);
    }
    if stipple {
        sketch.render((0..32).map(|row| R::StipplePattern(row, dice.bits())));
    }
    if alpha_test {
        sketch.render([R::AlphaFunc(dice.pick(Compare::ALL)), R::AlphaRef(dice.color())]);
    }
    if blend {
        set_blend_factors(dice, sketch);
    }
}

/// The blend factors that `DESTBLEND` takes: all but the two `BOTH` ones.
pub fn dest_factors() -> &'static [Blend] {
    &Blend::ALL[..Blend::SrcAlphaSat as usize]
}

fn set_blend_factors(dice: &mut Dice, sketch: &mut Sketch) {
    sketch.render([R::SrcBlend(dice.pick(Blend::ALL)), R::DestBlend(dice.pick(dest_factors()))]);
}

/// Sets the states for drawing a mesh over itself, where each depth must come out as before.
pub fn set_second_pass(dice: &mut Dice, sketch: &mut Sketch) {
    let func = dice.pick(&[Compare::Equal, Compare::Equal, Compare::LessEqual, Compare::GreaterEqual]);
    sketch.render([R::ZFunc(func), R::AlphaBlendEnable(true)]);
    set_blend_factors(dice, sketch);
}
