//! The texture combiner: the colour and alpha operations of one texture stage.

use hal6_api::{Argument, Operation, Source, Stage, State, TextureOp};

use crate::stages::color::{Rgba, mix, saturate, unpack};

/// The colours that a stage can select as arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inputs {
    /// `DIFFUSE`.
    pub diffuse: Rgba,
    /// `CURRENT`.
    pub current: Rgba,
    /// `TEXTURE`. In a stage without a texture it is `CURRENT`, whose alpha `BLENDTEXTUREALPHA` then uses.
    pub texture: Rgba,
    /// `TFACTOR`.
    pub factor: Rgba,
    /// `SPECULAR`.
    pub specular: Rgba,
    /// `CURRENT2`.
    pub current2: Rgba,
    /// `FBUFFER`.
    pub frame_buffer: Rgba,
    /// `FOGCOLOR`.
    pub fog_color: Rgba,
}

impl Inputs {
    /// The inputs of stage 0.
    pub fn new(state: &State, diffuse: Rgba, specular: Rgba, frame_buffer: Rgba) -> Self {
        Self {
            diffuse,
            current: diffuse,
            texture: diffuse,
            factor: unpack(state.texture_factor),
            specular,
            current2: diffuse,
            frame_buffer,
            fog_color: unpack(state.fog_color),
        }
    }

    /// An argument's value, with its modifiers.
    pub fn argument(&self, argument: Argument) -> Rgba {
        let value = match argument.source {
            Source::Diffuse => self.diffuse,
            Source::Current => self.current,
            Source::Texture => self.texture,
            Source::TFactor => self.factor,
            Source::Specular => self.specular,
            Source::Current2 => self.current2,
            Source::FBuffer => self.frame_buffer,
            Source::FogColor => self.fog_color,
        };
        let value = if argument.complement { 1.0 - value } else { value };
        if argument.alpha_replicate { Rgba::splat(value.w) } else { value }
    }

    /// The third operand: the alpha that some operations blend, multiply or add by, besides their two arguments.
    pub fn alpha_for(&self, operation: &Operation) -> f64 {
        match operation.op {
            TextureOp::BlendDiffuseAlpha => self.diffuse.w,
            TextureOp::BlendTextureAlpha | TextureOp::BlendTextureAlphaPm => self.texture.w,
            TextureOp::BlendFactorAlpha => self.factor.w,
            TextureOp::BlendCurrentAlpha => self.current.w,
            _ => self.argument(operation.arg1).w,
        }
    }
}

/// An operation on arguments `a` and `b`, with the alpha of [`Inputs::alpha_for`], in all four channels.
pub fn operate(op: TextureOp, a: Rgba, b: Rgba, alpha: f64) -> Rgba {
    use TextureOp::*;
    saturate(match op {
        Disable | SelectArg1 | Premodulate | BumpEnvMap | BumpEnvMapLuminance => a,
        SelectArg2 => b,
        Modulate => a * b,
        Modulate2x => 2.0 * a * b,
        Modulate4x => 4.0 * a * b,
        Add => a + b,
        AddSigned => a + b - 0.5,
        AddSigned2x => 2.0 * (a + b - 0.5),
        Subtract => a - b,
        AddSmooth => a + b - a * b,
        BlendDiffuseAlpha | BlendTextureAlpha | BlendFactorAlpha | BlendCurrentAlpha => mix(b, a, alpha),
        BlendTextureAlphaPm | ModulateInvAlphaAddColor => a + (1.0 - alpha) * b,
        ModulateAlphaAddColor => a + alpha * b,
        ModulateColorAddAlpha => a * b + alpha,
        ModulateInvColorAddAlpha => (1.0 - a) * b + alpha,
        DotProduct3 => Rgba::splat(4.0 * (a - 0.5).truncate().dot((b - 0.5).truncate())),
    })
}

/// The operations that give a [live](State::live_stages) stage's colour and its alpha.
pub fn operations(stage: &Stage) -> [Operation; 2] {
    match stage.color.op {
        TextureOp::BumpEnvMap | TextureOp::BumpEnvMapLuminance => [Operation::PASS; 2],
        TextureOp::DotProduct3 => [stage.color; 2],
        _ => [stage.color, stage.alpha],
    }
}

/// A live stage's result.
pub fn combine(stage: &Stage, inputs: &Inputs) -> Rgba {
    let [color, alpha] = operations(stage).map(|operation| {
        let (a, b) = (inputs.argument(operation.arg1), inputs.argument(operation.arg2));
        operate(operation.op, a, b, inputs.alpha_for(&operation))
    });
    color.with_w(alpha.w)
}

/// `PREMODULATE`: if the previous stage used it, this stage's `CURRENT` is first multiplied by this stage's texel.
pub fn premodulate(before: &Stage, current: Rgba, texel: Rgba) -> Rgba {
    let factor = |half: Operation| {
        if half.op == TextureOp::Premodulate { texel } else { Rgba::ONE }
    };
    current * factor(before.color).with_w(factor(before.alpha).w)
}
