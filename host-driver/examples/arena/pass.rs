//! The state of the device for one pass over a surface.

use std::f32::consts::TAU;

use hal6_api::glam::Vec3;
use hal6_api::*;

pub const OPAQUE: [Blend; 2] = [Blend::One, Blend::Zero];

#[derive(Clone, Copy)]
pub struct Pass {
    /// The factors of the source and the destination.
    pub blend: [Blend; 2],
    pub alpha_test: Option<(Compare, u32)>,
    pub depth_test: Compare,
    /// An opaque pass writes depth in any case.
    pub writes_depth: bool,
    pub clamped: bool,
    pub images_a_second: f32,
    pub tint: Tint,
    pub vertex_alpha: bool,
}

/// What the image's colour is multiplied by.
#[derive(Clone, Copy, PartialEq)]
pub enum Tint {
    None,
    Vertex,
    Constant(Vec3),
    /// A brightness that pulses. Every shape of wave is taken as a sine.
    Wave {
        base: f32,
        amplitude: f32,
        phase: f32,
        rate: f32,
    },
}

impl Default for Pass {
    fn default() -> Self {
        Self {
            blend: OPAQUE,
            alpha_test: None,
            depth_test: Compare::LessEqual,
            writes_depth: false,
            clamped: false,
            images_a_second: 0.0,
            tint: Tint::None,
            vertex_alpha: false,
        }
    }
}

/// A colour from channels of 0 to 1.
pub fn color(rgb: Vec3, alpha: f32) -> Color {
    rgb.extend(alpha).to_array().map(|channel| (channel * 255.0).round() as u8).into()
}

/// Sets how the faces of the next draws are culled, and whether they win the depth test against their own plane.
pub fn set_sides(device: &mut dyn Device, two_sided: bool, is_decal: bool) -> Result<()> {
    device.set_render_state(RenderState::CullMode(if two_sided { Cull::None } else { Cull::Ccw }))?;
    device.set_render_state(RenderState::ZBias(if is_decal { 2 } else { 0 }))
}

impl Pass {
    /// Sets all of the pass's state. The driver sends only what differs, so there is no need to keep track here.
    pub fn apply(
        &self,
        device: &mut dyn Device,
        images: &[TextureHandle],
        light_map: Option<TextureHandle>,
        time: f32,
    ) -> Result<()> {
        // A tint in TFACTOR changes no vertex, so a pulsing light costs the link a few bytes.
        let (tint, factor) = match self.tint {
            Tint::None => (None, Vec3::ONE),
            Tint::Vertex => (Some(Argument::DIFFUSE), Vec3::ONE),
            Tint::Constant(color) => (Some(Argument::TFACTOR), color),
            Tint::Wave { base, amplitude, phase, rate } => {
                (Some(Argument::TFACTOR), Vec3::splat(base + amplitude * (TAU * (phase + rate * time)).sin()))
            }
        };
        let (alpha_func, alpha_ref) = self.alpha_test.unwrap_or((Compare::Always, 0));
        for state in [
            RenderState::AlphaBlendEnable(self.blend != OPAQUE),
            RenderState::SrcBlend(self.blend[0]),
            RenderState::DestBlend(self.blend[1]),
            RenderState::AlphaTestEnable(self.alpha_test.is_some()),
            RenderState::AlphaFunc(alpha_func),
            RenderState::AlphaRef(alpha_ref),
            RenderState::ZFunc(self.depth_test),
            RenderState::ZWriteEnable(self.writes_depth || self.blend == OPAQUE),
            RenderState::TextureFactor(color(factor, 1.0)),
        ] {
            device.set_render_state(state)?;
        }
        let modulate_if = |modulates, or| if modulates { TextureOp::Modulate } else { or };
        for (stage, state) in [
            (0, StageState::Address(if self.clamped { Address::Clamp } else { Address::Wrap })),
            (0, StageState::ColorOp(modulate_if(tint.is_some(), TextureOp::SelectArg1))),
            (0, StageState::ColorArg2(tint.unwrap_or(Argument::DIFFUSE))),
            (0, StageState::AlphaOp(modulate_if(self.vertex_alpha, TextureOp::SelectArg1))),
            (1, StageState::ColorOp(modulate_if(light_map.is_some(), TextureOp::Disable))),
        ] {
            device.set_stage_state(stage, state)?;
        }
        let image = (time * self.images_a_second) as usize % images.len().max(1);
        device.set_texture(0, images.get(image).copied())?;
        device.set_texture(1, light_map)
    }
}
