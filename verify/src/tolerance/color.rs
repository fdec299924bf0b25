//! Colour arithmetic on intervals: the texture stages, specular, fog and the blend, each rounded once.
//!
//! Each formula is linear in each of its inputs, so its extremes lie at the ends of their intervals.

use hal6_api::glam::{BVec4, DVec4};
use hal6_api::{Argument, Blend, Operation, PixelOrder, State, TextureOp};
use hal6_golden_model::stages::color::saturate;
use hal6_golden_model::stages::context::Context;
use hal6_golden_model::stages::pixel::{blend, fog};
use hal6_golden_model::stages::raster::interpolate::Fragment;
use hal6_golden_model::stages::texture::combiner::{self, Inputs};

use super::interval::{Interval, TestResult};
use super::sampler::{BumpRange, sample};
use crate::texels::TexelBounds;

const ALPHA: BVec4 = BVec4::new(false, false, false, true);

/// The result of the live stages, and whether it gets past the colour key.
pub fn texture_stages(
    context: &Context,
    textures: &[Option<&TexelBounds>],
    fragment: &Fragment,
    diffuse: Interval,
    specular: Interval,
    dest: Interval,
) -> (Interval, TestResult) {
    let mut unkeyed = TestResult::over([true]);
    let (mut previous, mut current2) = (diffuse, diffuse);
    let (mut bump, mut before) = (None, None);
    for ((stage, _), texture) in context.stages.iter().zip(textures) {
        let (mut current, mut texel) = (previous, previous);
        if let Some(texture) = texture {
            let key_test;
            (texel, key_test) = sample(stage, texture, fragment, bump);
            if context.state.color_key_enable {
                unkeyed = unkeyed.and(key_test);
            }
            if let Some(before) = before {
                current = previous.map2(texel, |color, texel| combiner::premodulate(before, color, texel)).rounded();
            }
        }
        let inputs = [0, 1].map(|end| Inputs {
            current: current.ends()[end],
            texture: texel.ends()[end],
            current2: current2.ends()[end],
            ..Inputs::new(&context.state, diffuse.ends()[end], specular.ends()[end], dest.ends()[end])
        });
        let [color, alpha] = combiner::operations(stage).map(|operation| operate(&operation, &inputs));
        (current2, previous) = (previous, color.with_alpha(alpha).rounded());
        (bump, before) = (BumpRange::new(stage, texel), Some(stage));
    }
    (previous, unkeyed)
}

fn operate(operation: &Operation, inputs: &[Inputs; 2]) -> Interval {
    let argument = |argument: Argument| Interval::over(inputs.iter().map(|inputs| inputs.argument(argument)));
    let (a, b) = (argument(operation.arg1), argument(operation.arg2));
    if operation.op == TextureOp::DotProduct3 {
        let products = a.map2(b, |a, b| 4.0 * (a - 0.5) * (b - 0.5));
        return products.map(|end| saturate(DVec4::splat(end.truncate().element_sum())));
    }
    let [one, other] = inputs
        .each_ref()
        .map(|inputs| a.map2(b, |a, b| combiner::operate(operation.op, a, b, inputs.alpha_for(operation))));
    one.join(other)
}

/// Specular, fog and the blend, in the state's order.
pub fn finish(state: &State, source: Interval, specular: Interval, dest: Interval) -> Interval {
    let fogged = |color: Interval| {
        let each = specular.corners(ALPHA).map(|specular| color.map(|end| fog::specular_and_fog(state, end, specular)));
        each.into_iter().fold(Interval::EMPTY, Interval::join).rounded()
    };
    match state.pixel_order {
        PixelOrder::Direct3D => blended(state, fogged(source), dest),
        PixelOrder::BlendFirst => fogged(blended(state, source, dest)),
    }
}

fn blended(state: &State, source: Interval, dest: Interval) -> Interval {
    if !state.alpha_blend_enable {
        return source;
    }
    let (of_source, of_dest) = state.blend_factors();
    // SRCALPHASAT is not linear in the two alphas, so it takes its whole range at every corner.
    let corners = || source.corners(ALPHA).into_iter().flat_map(|s| dest.corners(ALPHA).map(|d| (s, d)));
    let factor = |factor, s, d| match factor {
        Blend::SrcAlphaSat => Interval::over(corners().map(|(s, d)| blend::factor(factor, s, d))),
        _ => Interval::over([blend::factor(factor, s, d)]),
    };
    let sums = corners().flat_map(|(s, d)| {
        let (fs, fd) = (factor(of_source, s, d), factor(of_dest, s, d));
        [source.low * fs.low + dest.low * fd.low, source.high * fs.high + dest.high * fd.high]
    });
    Interval::over(sums.map(saturate)).rounded()
}
