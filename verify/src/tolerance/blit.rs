//! Blits and copies. Both are exact, so they only pass on the intervals that they are given.

use hal6_api::{Color, Rect, Surface, TargetFormat};
use hal6_golden_model::stages::blit;
use hal6_golden_model::stages::pixel::output::{NO_DITHER, store};
use hal6_golden_model::stages::texture::texel;

use super::outcome::{Outcome, Outcomes};
use crate::texels::TexelBounds;

/// Blits texels that lie within bounds.
pub fn blit(
    texture: &TexelBounds,
    source: Rect,
    to: Rect,
    keyed: bool,
    format: TargetFormat,
    pixels: &mut Surface<Outcomes>,
) {
    for (pixel, (x, y)) in blit::texels(source, to) {
        let color = [&texture.low, texture.high()].map(|end| store(format, texel::fetch(end, 0, x, y), NO_DITHER));
        let (may_stay, may_change) = if keyed { texture.may_be_keyed(0, x, y) } else { (false, true) };
        for stored in std::mem::take(&mut pixels[pixel]).iter() {
            if may_stay {
                pixels[pixel].allow(stored);
            }
            if may_change {
                pixels[pixel].allow(Outcome { color, ..stored });
            }
        }
    }
}

/// The least and the greatest colours that a rectangle may hold.
pub fn color_bounds(pixels: &Surface<Outcomes>, rect: Rect) -> [Surface<Color>; 2] {
    let bounds = |x, y| pixels[(rect.x + x, rect.y + y)].color_bounds();
    [0, 1].map(|end| Surface::from_fn(rect.width, rect.height, |x, y| bounds(x, y)[end]))
}
