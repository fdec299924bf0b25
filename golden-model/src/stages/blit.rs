//! The blit: a stretched copy from a texture to the target, which bypasses the pipeline and its state.

use hal6_api::{Color, Rect, TargetFormat, Texture};

use super::pixel::output::{NO_DITHER, store};
use super::texture::texel;

/// Each pixel that a blit writes, with its new colour. The caller has validated the rectangles.
pub fn pixels(
    texture: &Texture,
    source: Rect,
    to: Rect,
    keyed: bool,
    format: TargetFormat,
) -> impl Iterator<Item = ((u32, u32), Color)> {
    texels(source, to).filter_map(move |(pixel, (x, y))| {
        let is_key = keyed && texture.color_key() == Some(texel::raw(texture, 0, x, y));
        (!is_key).then(|| (pixel, store(format, texel::fetch(texture, 0, x, y), NO_DITHER)))
    })
}

/// Each pixel of `to`, with the texel of `source` that it takes.
pub fn texels(source: Rect, to: Rect) -> impl Iterator<Item = ((u32, u32), (u32, u32))> {
    let offsets = (0..to.height).flat_map(move |row| (0..to.width).map(move |column| (column, row)));
    offsets.map(move |(column, row)| {
        let x = source.x + under_centre(column, source.width, to.width);
        let y = source.y + under_centre(row, source.height, to.height);
        ((to.x + column, to.y + row), (x, y))
    })
}

/// The texel under the centre of a pixel: ⌊(pixel + ½) × texels / pixels⌋.
fn under_centre(pixel: u32, texels: u32, pixels: u32) -> u32 {
    (2 * pixel + 1) * texels / (2 * pixels)
}
