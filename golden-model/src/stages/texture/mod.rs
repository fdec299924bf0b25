//! The texture stages: each samples its texture, and combines two colours into the next stage's `CURRENT`.

pub mod combiner;
pub mod sampler;
pub mod texel;

use self::combiner::Inputs;
use self::sampler::{Bump, Sampler};
use crate::Step;
use crate::stages::color::Rgba;
use crate::stages::context::Context;
use crate::stages::raster::interpolate::Fragment;

/// Runs the live stages in order. Returns the final colour, and whether the colour key discards the fragment.
pub fn run(context: &Context, fragment: &Fragment, mut inputs: Inputs, note: &mut impl FnMut(Step)) -> (Rgba, bool) {
    let mut keyed = false;
    let mut bump = Bump::NONE;
    let mut before = None;
    for (number, (stage, texture)) in context.stages.iter().enumerate() {
        let previous = inputs.current;
        inputs.texture = previous;
        if let Some(texture) = texture {
            let sampler = Sampler { stage, texture };
            let coordinates = fragment.coordinates(stage.tex_coord_index);
            let (uv, lod) = (coordinates.uv + bump.offset, sampler.lod(&coordinates));
            let texel = sampler.sample(uv, lod) * bump.luminance;
            note(Step::Sampled { stage: number, uv, lod, texel });
            keyed |= context.state.color_key_enable && sampler.keyed(uv, lod);
            inputs.texture = texel;
            inputs.current = before.map_or(previous, |before| combiner::premodulate(before, previous, texel));
        }
        bump = Bump::new(stage, inputs.texture);
        inputs.current = combiner::combine(stage, &inputs);
        inputs.current2 = previous;
        before = Some(stage);
        note(Step::Combined { stage: number, color: inputs.current });
    }
    (inputs.current, keyed)
}
