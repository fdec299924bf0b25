//! The second half of the pipeline: from a fragment to the target, in Direct3D's order.

pub mod blend;
pub mod depth;
pub mod fog;
pub mod output;
pub mod stencil;
pub mod stipple;

use hal6_api::{DepthStencil, PixelOrder, State};

use self::output::Pixel;
use crate::Step;
use crate::stages::color::{Rgba, code, pack, unpack};
use crate::stages::context::Context;
use crate::stages::raster::interpolate::Fragment;
use crate::stages::texture::{self, combiner::Inputs};

/// Takes a fragment through the texture stages, the tests and the blend, and updates its pixel. `note` is called with
/// the result of each step, for the trace.
pub fn shade(context: &Context, fragment: &Fragment, pixel: &mut Pixel, note: &mut impl FnMut(Step)) {
    let state = &context.state;
    let Fragment { x, y, z, w, diffuse, specular, .. } = *fragment;
    note(Step::Interpolated { z, w, diffuse, specular });
    let specular = specular.with_w(fog::pixel_factor(state, z, w, specular.w));
    note(Step::FogFactor(specular.w));

    let dest = unpack(pixel.color);
    let inputs = Inputs::new(state, diffuse, specular, dest);
    let (color, keyed) = texture::run(context, fragment, inputs, note);

    // A fragment that fails one of these three changes no buffer.
    let mut test = |step: fn(bool) -> Step, passed| {
        note(step(passed));
        passed
    };
    let alpha = code(color.w);
    if !(test(Step::ColorKey, !keyed)
        && test(Step::Stipple, stipple::passes(state, x, y, alpha))
        && test(Step::AlphaTest, blend::alpha_test(state, alpha)))
    {
        return;
    }

    if depth_and_stencil(state, fragment, &mut pixel.depth_stencil, note) {
        let color = finish(state, color, specular, dest, note);
        pixel.color = output::store(state.target.format, pack(color), output::threshold(state, x, y));
    }
    note(Step::Written { color: pixel.color, depth_stencil: pixel.depth_stencil });
}

/// Runs the stencil and depth tests and updates both buffers. Returns whether the fragment's colour is drawn.
fn depth_and_stencil(
    state: &State,
    fragment: &Fragment,
    buffers: &mut DepthStencil,
    note: &mut impl FnMut(Step),
) -> bool {
    let stored = *buffers;
    let depth = depth::fragment_code(state, fragment.z, fragment.w);
    let stencil_passed = stencil::passes(&state.stencil, stored.stencil);
    let depth_passed = depth::passes(state, depth, stored.depth);
    note(Step::DepthStencil { depth, stored, stencil_passed, depth_passed });

    buffers.stencil = stencil::update(&state.stencil, stored.stencil, depth_passed);
    let drawn = stencil_passed && depth_passed;
    if drawn && depth::writes(state) {
        buffers.depth = depth;
    }
    drawn
}

/// Specular, fog and the blend, in the order that `PIXELORDER` asks for.
pub fn finish(state: &State, mut color: Rgba, specular: Rgba, dest: Rgba, note: &mut impl FnMut(Step)) -> Rgba {
    if state.pixel_order == PixelOrder::Direct3D {
        color = fog::specular_and_fog(state, color, specular);
        note(Step::Fogged(color));
    }
    color = blend::blend(state, color, dest);
    note(Step::Blended(color));
    if state.pixel_order == PixelOrder::BlendFirst {
        color = fog::specular_and_fog(state, color, specular);
        note(Step::Fogged(color));
    }
    color
}
