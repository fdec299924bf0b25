//! The constants that take a vertex to clip space and on to the screen.

use hal6_protocol::constants::DrawConstant;

use super::list::Constants;
use crate::convert::fixed::{fixed, log2, two_to};
use crate::convert::transform::Transform;

/// Half of the 1/16 pixel that vertices snap to.
const HALF_STEP: f64 = 1.0 / 32.0;

/// Added to a position before it is truncated to 1/16 pixel, so that it rounds to nearest with ties going up. A
/// projected vertex gets a little more, because the perspective divide comes out slightly low.
pub const TIE_BIAS: [f64; 2] = [HALF_STEP + 1.0 / 16384.0, HALF_STEP];

/// `bias` is added to every position on the screen: `bias[0]` for a projected vertex, and `bias[1]` for a TL vertex.
pub fn write(constants: &mut Constants, transform: &Transform, bias: [f64; 2]) {
    let Transform { to_clip, transformed, centre, half } = transform;
    constants.set(DrawConstant::ToClip, to_clip.words.as_flattened());
    constants.set(DrawConstant::Planes, &[if *transformed { 0x0f } else { 0x3f }]);
    constants.set(DrawConstant::ScreenScale, &[fixed(half.x, 7), fixed(-half.y, 7)]);
    let centre = centre + bias[usize::from(*transformed)];
    constants.set(DrawConstant::ScreenCentre, &centre.to_array().map(|pixel| fixed(pixel, 20)));
}

/// The `WScale` constant, for records whose w is in units of `step`.
pub fn w_scale(transform: &Transform, step: f64) -> [i64; 2] {
    let factor = 1.0 / if transform.transformed { step } else { step * transform.to_clip.scale };
    let shift = 28 - log2(factor);
    [fixed(factor * two_to(shift), 0), (shift - 31).into()]
}
