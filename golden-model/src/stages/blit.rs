//! The blit: texels go straight to the target, past every stage of the pipeline.

use hal6_api::{Color, Rect, TargetFormat, Texture};

use super::pixel::output::{NO_DITHER, store};
use super::texture::texel;

/// Each pixel that a checked blit writes, with the colour that it holds afterwards.
pub fn pixels(
    texture: &Texture,
    source: Rect,
    to: Rect,
    keyed: bool,
    format: TargetFormat,
) -> impl Iterator<Item = ((u32, u32), Color)> {
    let offsets = (0..to.height).flat_map(move |row| (0..to.width).map(move |column| (column, row)));
    offsets.filter_map(move |(column, row)| {
        let x = source.x + under_centre(column, source.width, to.width);
        let y = source.y + under_centre(row, source.height, to.height);
        if keyed && texture.color_key() == Some(texel::raw(texture, 0, x, y)) {
            return None;
        }
        Some(((to.x + column, to.y + row), store(format, texel::fetch(texture, 0, x, y), NO_DITHER)))
    })
}

/// The texel under the centre of a pixel: ⌊(pixel + ½) × texels / pixels⌋.
fn under_centre(pixel: u32, texels: u32, pixels: u32) -> u32 {
    (2 * pixel + 1) * texels / (2 * pixels)
}
