//! The colour arithmetic of the pixel pipeline, as sums of products: each stage operation, each blend factor, and fog.
//!
//! This is the hardware's only statement of these formulas. `hal6-blocks` sets the wide profile's multiplexers from it,
//! and `hal6-microcode` compiles the compact profile's pixel programs from it. The golden model has its own.
//!
//! Values run from 0 to 1. A sum is rounded once, and then saturated.

use std::ops::{Mul, Neg, Not};

use crate::prelude::*;
use crate::state::{Blend, Source, TextureOp};

codes! {
    /// What a stage's operation reads.
    pub enum StageInput {
        Zero,
        Arg1,
        Arg2,
        /// The alpha that [`StageFormula::alpha`] names.
        Alpha,
    }

    /// What a blend factor reads.
    pub enum BlendInput {
        Zero,
        Source,
        Dest,
        SourceAlpha,
        DestAlpha,
        /// min(source alpha, 1 − destination alpha) for red, green and blue, and 1 for alpha.
        SaturatedAlpha,
    }

    /// What fog reads.
    pub enum FogInput {
        /// The fragment's colour, with the specular colour added.
        Color,
        FogColor,
        /// The fog factor, of which 1 means no fog.
        Factor,
    }
}

/// An input, or its complement: `!x` is 1 − x.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand<I> {
    pub input: I,
    pub complement: bool,
}

/// A term of a sum: `x * y` is added, and `-(x * y)` is subtracted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Product<I> {
    pub value: Operand<I>,
    pub factor: Operand<I>,
    pub subtract: bool,
}

pub const ZERO: Operand<StageInput> = Operand::of(StageInput::Zero);
pub const ONE: Operand<StageInput> = Operand { complement: true, ..ZERO };
pub const ARG1: Operand<StageInput> = Operand::of(StageInput::Arg1);
pub const ARG2: Operand<StageInput> = Operand::of(StageInput::Arg2);
pub const ALPHA: Operand<StageInput> = Operand::of(StageInput::Alpha);

/// A stage's operation on one channel: (the sum of `products`, less ½ if `signed`) × 2^`doublings`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageFormula {
    pub products: Vec<Product<StageInput>>,
    pub signed: bool,
    pub doublings: u32,
    /// The colour whose alpha is [`ALPHA`]. With `None` it is the first argument.
    pub alpha: Option<Source>,
    /// [`ARG1`] is `CURRENT`, whatever the stage names.
    pub passes_current: bool,
    /// The sum runs over red, green and blue together. As a colour operation it gives the stage's alpha too.
    pub dot_product: bool,
}

/// The formula of a `COLOROP` or an `ALPHAOP`.
pub fn stage(op: TextureOp) -> StageFormula {
    use TextureOp::*;
    let sum = |products: &[_]| StageFormula { products: products.to_vec(), ..StageFormula::default() };
    let lerp = |source| StageFormula { alpha: Some(source), ..sum(&[ARG1 * ALPHA, ARG2 * !ALPHA]) };
    match op {
        // `PREMODULATE` takes effect in the next stage, through `CombinerState::premodulate_color`.
        Disable | SelectArg1 | Premodulate => sum(&[ARG1 * ONE]),
        SelectArg2 => sum(&[ARG2 * ONE]),
        Modulate => sum(&[ARG1 * ARG2]),
        Modulate2x => StageFormula { doublings: 1, ..stage(Modulate) },
        Modulate4x => StageFormula { doublings: 2, ..stage(Modulate) },
        Add => sum(&[ARG1 * ONE, ARG2 * ONE]),
        AddSigned => StageFormula { signed: true, ..stage(Add) },
        AddSigned2x => StageFormula { doublings: 1, ..stage(AddSigned) },
        Subtract => sum(&[ARG1 * ONE, -(ARG2 * ONE)]),
        AddSmooth => sum(&[ARG1 * ONE, !ARG1 * ARG2]),
        BlendDiffuseAlpha => lerp(Source::Diffuse),
        BlendTextureAlpha => lerp(Source::Texture),
        BlendFactorAlpha => lerp(Source::TFactor),
        BlendCurrentAlpha => lerp(Source::Current),
        BlendTextureAlphaPm => StageFormula { alpha: Some(Source::Texture), ..stage(ModulateInvAlphaAddColor) },
        ModulateAlphaAddColor => sum(&[ARG1 * ONE, ARG2 * ALPHA]),
        ModulateInvAlphaAddColor => sum(&[ARG1 * ONE, ARG2 * !ALPHA]),
        ModulateColorAddAlpha => sum(&[ALPHA * ONE, ARG1 * ARG2]),
        ModulateInvColorAddAlpha => sum(&[ALPHA * ONE, !ARG1 * ARG2]),
        BumpEnvMap | BumpEnvMapLuminance => StageFormula { passes_current: true, ..stage(SelectArg1) },
        // This is (2a − 1)(2b − 1) multiplied out, since 2x − 1 is x less its complement.
        DotProduct3 => {
            let products = [ARG1 * ARG2, !ARG1 * !ARG2, -(ARG1 * !ARG2), -(!ARG1 * ARG2)];
            StageFormula { dot_product: true, ..sum(&products) }
        }
    }
}

/// The value of a `SRCBLEND` or a `DESTBLEND`. The blend is source × its factor + destination × its factor.
pub fn blend_factor(factor: Blend) -> Operand<BlendInput> {
    let of = Operand::of;
    match factor {
        Blend::Zero => of(BlendInput::Zero),
        Blend::One => !of(BlendInput::Zero),
        Blend::SrcColor => of(BlendInput::Source),
        Blend::InvSrcColor => !of(BlendInput::Source),
        Blend::SrcAlpha => of(BlendInput::SourceAlpha),
        Blend::InvSrcAlpha => !of(BlendInput::SourceAlpha),
        Blend::DestAlpha => of(BlendInput::DestAlpha),
        Blend::InvDestAlpha => !of(BlendInput::DestAlpha),
        Blend::DestColor => of(BlendInput::Dest),
        Blend::InvDestColor => !of(BlendInput::Dest),
        Blend::SrcAlphaSat => of(BlendInput::SaturatedAlpha),
    }
}

/// Fog, on each of red, green and blue.
pub fn fog() -> [Product<FogInput>; 2] {
    let [color, fog_color, factor] = [FogInput::Color, FogInput::FogColor, FogInput::Factor].map(Operand::of);
    [color * factor, fog_color * !factor]
}

impl<I> Operand<I> {
    /// The input itself.
    pub const fn of(input: I) -> Self {
        Self { input, complement: false }
    }
}

impl<I> Not for Operand<I> {
    type Output = Self;

    fn not(self) -> Self {
        Self { complement: !self.complement, ..self }
    }
}

impl<I> Mul for Operand<I> {
    type Output = Product<I>;

    fn mul(self, factor: Self) -> Product<I> {
        Product { value: self, factor, subtract: false }
    }
}

impl<I> Neg for Product<I> {
    type Output = Self;

    fn neg(self) -> Self {
        Self { subtract: !self.subtract, ..self }
    }
}
