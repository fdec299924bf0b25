//! The alpha test, and the blend with the frame buffer.

use hal6_api::{Blend, State};

use super::depth::compare;
use crate::stages::color::{Rgba, saturate};

/// Whether a fragment with this alpha is drawn.
pub fn alpha_test(state: &State, alpha: u8) -> bool {
    !state.alpha_test_enable || compare(state.alpha_func, alpha, state.alpha_ref)
}

/// The value of a blend factor. For `BOTHSRCALPHA` and `BOTHINVSRCALPHA` it is the source factor.
pub fn factor(factor: Blend, source: Rgba, dest: Rgba) -> Rgba {
    match factor {
        Blend::Zero => Rgba::ZERO,
        Blend::One => Rgba::ONE,
        Blend::SrcColor => source,
        Blend::InvSrcColor => 1.0 - source,
        Blend::SrcAlpha | Blend::BothSrcAlpha => Rgba::splat(source.w),
        Blend::InvSrcAlpha | Blend::BothInvSrcAlpha => Rgba::splat(1.0 - source.w),
        Blend::DestAlpha => Rgba::splat(dest.w),
        Blend::InvDestAlpha => Rgba::splat(1.0 - dest.w),
        Blend::DestColor => dest,
        Blend::InvDestColor => 1.0 - dest,
        Blend::SrcAlphaSat => Rgba::splat(source.w.min(1.0 - dest.w)).with_w(1.0),
    }
}

/// Blends the fragment's colour `source` with the target's colour `dest`: source × `SRCBLEND` + dest × `DESTBLEND`.
pub fn blend(state: &State, source: Rgba, dest: Rgba) -> Rgba {
    if !state.alpha_blend_enable {
        return source;
    }
    let (source_factor, dest_factor) = state.blend_factors();
    saturate(source * factor(source_factor, source, dest) + dest * factor(dest_factor, source, dest))
}
