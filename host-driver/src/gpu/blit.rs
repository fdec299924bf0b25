//! A blit is drawn, as rectangles that sample the nearest texel.
//!
//! Coordinates are only so precise, and a pixel's centre may fall on the very border between two texels. So the samples
//! are shifted, all alike, to lie as far from the borders as they can. Where no one shift suits a whole row of pixels,
//! the row is cut into spans. Each pixel then takes exactly the texel that [`Blit`](hal6_api::Blit) defines.

use std::ops::Range;

use hal6_api::glam::Vec2;
use hal6_api::{
    Address, Color, Cull, DepthBuffer, Format, Rect, Result, State, Surface, Target, Texture, TextureHandle, TextureOp,
    TlVertex, Vertices,
};

/// An upper bound on the error of a coordinate at a pixel, as a fraction of the padded texture's side.
const COORDINATE_ERROR: f64 = 1.0 / (1 << 17) as f64;

/// What the sampler adds to a position, in texels, as it rounds that to 1/256.
const SAMPLER_ROUNDING: f64 = 1.0 / 512.0;

/// For each of a span's two ends: where it is on the screen, and the coordinate there.
type Span = [[f32; 2]; 2];

/// The spans that stretch some texels, of a side that has `side` of them, over some pixels.
fn spans(texels: Range<u32>, pixels: Range<u32>, side: u32) -> Vec<Span> {
    let (count, length) = (texels.len() as u64, pixels.len() as u64);
    let fraction = |pixel: u64| ((2 * pixel + 1) * count % (2 * length)) as f64 / (2 * length) as f64;
    let widest = 1.0 - 2.0 * COORDINATE_ERROR * f64::from(side.next_power_of_two());
    let (mut spans, mut first) = (Vec::new(), 0);
    while first < length {
        let (mut end, mut low, mut high) = (first + 1, fraction(first), fraction(first));
        while end < length && high.max(fraction(end)) - low.min(fraction(end)) < widest {
            (low, high, end) = (low.min(fraction(end)), high.max(fraction(end)), end + 1);
        }
        let shift = 0.5 - low.midpoint(high) - SAMPLER_ROUNDING;
        spans.push([first, end].map(|edge| {
            let position = f64::from(texels.start) + (edge * count) as f64 / length as f64 + shift;
            [(u64::from(pixels.start) + edge) as f32 - 0.5, (position / f64::from(side)) as f32]
        }));
        first = end;
    }
    spans
}

/// The state in which a texture's texels are stored as they are.
pub fn state(target: Target, texture: TextureHandle, keyed: bool) -> State {
    let mut state = State::new(target);
    (state.cull_mode, state.z_enable, state.color_key_enable) = (Cull::None, DepthBuffer::Off, keyed);
    let stage = &mut state.stages[0];
    (stage.texture, stage.color.op) = (Some(texture), TextureOp::SelectArg1);
    (stage.address_u, stage.address_v) = (Address::Clamp, Address::Clamp);
    state
}

/// Lists of triangles that copy a rectangle of a texture to one of the target.
pub fn triangles(texture: &Texture, source: Rect, to: Rect) -> Result<Vec<Vertices>> {
    let across = spans(source.x..source.x + source.width, to.x..to.x + to.width, texture.width());
    let down = spans(source.y..source.y + source.height, to.y..to.y + to.height, texture.height());
    let rectangle = |across: &Span, down: &Span| {
        [[0, 0], [1, 0], [0, 1], [0, 1], [1, 0], [1, 1]].map(|[column, row]| {
            let ([x, u], [y, v]) = (across[column], down[row]);
            TlVertex { uv: Vec2::new(u, v), ..TlVertex::new([x, y, 0.0], Color::WHITE) }
        })
    };
    let row = |down: &Span| Vertices::from_typed(&Vec::from_iter(across.iter().flat_map(|span| rectangle(span, down))));
    down.iter().map(row).collect()
}

/// Cuts a side into pieces that waste little when they are padded to powers of two.
fn pieces(side: u32) -> Vec<Range<u32>> {
    let (mut pieces, mut first) = (Vec::new(), 0);
    while first < side {
        let rest = (side - first).min(hal6_api::MAX_TEXTURE_SIZE);
        let length = if rest.next_power_of_two() - rest <= 3 + rest / 8 { rest } else { 1 << rest.ilog2() };
        pieces.push(first..first + length);
        first += length;
    }
    pieces
}

/// Pixels as textures, each with the rectangle of the pixels that it holds.
pub fn textures(pixels: &Surface<Color>) -> Result<Vec<(Rect, Texture)>> {
    let (across, down) = (pieces(pixels.width()), pieces(pixels.height()));
    let rects = down.iter().flat_map(|rows| {
        across.iter().map(|columns| Rect::new(columns.start, rows.start, columns.len() as u32, rows.len() as u32))
    });
    let texture = |rect: Rect| {
        let bytes = pixels.crop(rect)?.pixels().iter().flat_map(|color| color.0.to_le_bytes()).collect();
        Ok((rect, Texture::new(Format::A8R8G8B8, rect.width, rect.height, vec![bytes])?))
    };
    rects.map(texture).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sample_lies_well_inside_its_texel() {
        for (texels, pixels, side) in
            [(16, 37, 16), (256, 640, 256), (1000, 333, 1000), (999, 2048, 1024), (64, 32, 64)]
        {
            let spans = spans(0..texels, 0..pixels, side);
            let margin = 0.9 * COORDINATE_ERROR * f64::from(side.next_power_of_two());
            for pixel in 0..pixels {
                let x = f64::from(pixel);
                let spans = spans.iter().map(|span| span.map(|end| end.map(f64::from)));
                let [[x0, u0], [x1, u1]] = spans.into_iter().find(|span| span[1][0] > x).unwrap();
                let position = (u0 + (u1 - u0) * (x - x0) / (x1 - x0)) * f64::from(side) + SAMPLER_ROUNDING;
                let wanted = f64::from((2 * pixel + 1) * texels / (2 * pixels));
                assert_eq!([(position - margin).floor(), (position + margin).floor()], [wanted; 2], "pixel {pixel}");
            }
            assert!(spans.len() <= 1 + pixels as usize / 16, "{} spans", spans.len());
        }
    }
}
