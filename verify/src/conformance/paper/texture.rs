//! Filters, mip levels, formats and bump offsets.

use crate::conformance::prelude::*;

cases! {
    min_and_mag_filters_are_separate,
    trilinear_filter_and_bias,
    border_mixes_into_a_bilinear_sample,
    narrow_formats_widen,
    dxt_mixtures,
    palette_is_read_before_the_filter,
    textures_1024_long,
    bump_matrix_moves_the_next_stage,
}

const BILINEAR: [S; 2] = [S::MagFilter(MagFilter::Linear), S::MinFilter(MinFilter::Linear)];

fn min_and_mag_filters_are_separate(device: &mut dyn Device) -> Checked {
    // Two texels across eight pixels; then stripes, two to a pixel, read a quarter into each white one.
    let magnified = (row(Format::L8, &[0, 255]), sprite(8, 1));
    let shifted = UPRIGHT.map(|[u, v]| [u + 1.0 / 64.0, v]);
    let minified =
        (row(Format::L8, &[0, 255].repeat(8)), with(rectangle([-0.5, 7.5], [-0.5, 0.5], 0.5), shifted, Corner::uv));
    let [mag, min] = BILINEAR;
    let rows = [
        (&magnified, mag, [0.0, 0.0, 0.125, 0.375, 0.625, 0.875, 1.0, 1.0]),
        (&magnified, min, [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]),
        (&minified, mag, [1.0; 8]),
        (&minified, min, [0.75; 8]),
    ];
    for ((texture, corners), filter, weights) in rows {
        // A bias keeps the one texel of height, which covers one pixel, from deciding.
        let mut sketch = canvas(8, 1);
        sketch.bind(0, texture.clone()).stage(0, [S::Address(Address::Clamp), S::MipMapLodBias(-0.5), filter]);
        let picture = sketch.strip(corners).colors(device, (texture.width(), filter))?;
        picture.all(1, |x, _| grey(255.0 * weights[x as usize]))?;
    }
    Ok(())
}

/// Two texels to a pixel is level 1. The levels are greys of 0, 32 and 64.
fn trilinear_filter_and_bias(device: &mut dyn Device) -> Checked {
    let rows = [
        (-3.0, 0.0, 0.0),
        (-0.75, 0.0, 8.0),
        (0.0, 32.0, 32.0),
        (0.25, 32.0, 40.0),
        (0.75, 64.0, 56.0),
        (5.0, 64.0, 64.0),
    ];
    for (bias, nearest, mixed) in rows {
        for (filter, expected) in [(MipFilter::Point, nearest), (MipFilter::Linear, mixed)] {
            let states = [S::MipFilter(filter), S::MipMapLodBias(bias)];
            let mut sketch = canvas(4, 4);
            sketch.bind(0, plain_levels(8, &[0.0, 32.0, 64.0].map(grey))?).stage(0, states).strip(&sprite(4, 4));
            sketch.colors(device, states)?.all(1, |_, _| grey(expected))?;
        }
    }
    Ok(())
}

/// One black texel across four pixels, whose centres lie 3/8 and 1/8 of a texel from its own.
fn border_mixes_into_a_bilinear_sample(device: &mut dyn Device) -> Checked {
    let mut sketch = canvas(4, 1);
    sketch.bind(0, row(Format::L8, &[0])).stage(0, BILINEAR);
    sketch.stage(0, [S::AddressU(Address::Border), S::BorderColor(Color(0xff80_8080))]).strip(&sprite(4, 1));
    sketch.colors(device, "a grey border")?.all(1, |x, _| grey([48.0, 16.0, 16.0, 48.0][x as usize]))
}

/// Holds the four channels of the texels in a texture's first row.
fn expect_texels(device: &mut dyn Device, texture: Texture, texels: &[u32]) -> Checked {
    let (width, height, format) = (texture.width(), texture.height(), texture.format());
    let picture = canvas(width, height).bind(0, texture).strip(&sprite(width, height)).colors(device, format)?;
    (0..).zip(texels).try_for_each(|(x, &texel)| picture.argb((x, 0), texel, 0))
}

/// A channel's bits repeat until there are eight.
fn narrow_formats_widen(device: &mut dyn Device) -> Checked {
    let rows = [
        (Format::R3G3B2, 5 << 5 | 2 << 2 | 1, 0xffb6_4955),
        (Format::R5G6B5, 16 << 11 | 33 << 5 | 7, 0xff84_8639),
        (Format::X1R5G5B5, 16 << 10 | 31 << 5 | 7, 0xff84_ff39),
        (Format::A1R5G5B5, 16 << 10 | 31 << 5 | 7, 0x0084_ff39),
        (Format::A4R4G4B4, 0x19af, 0x1199_aaff),
        (Format::L8, 0x5a, 0xff5a_5a5a),
        (Format::A8L8, 0xc35a, 0xc35a_5a5a),
    ];
    rows.into_iter().try_for_each(|(format, raw, expected)| expect_texels(device, row(format, &[raw]), &[expected]))
}

/// Codes 0 to 3 of blue and red. Blue is the lesser, which only `DXT1` takes to mean three colours.
fn dxt_mixtures(device: &mut dyn Device) -> Checked {
    let colors = [0x1f, 0x00, 0x00, 0xf8, 0b11_10_01_00, 0, 0, 0];
    let explicit = [0x50, 0xfa, 0, 0, 0, 0, 0, 0];
    // Codes 1, 2, 6 and 7 between two alphas.
    let between = |first, second| [first, second, 0x91, 0x0f, 0, 0, 0, 0];
    let rows: [(_, &[u8], _); 4] = [
        (Format::Dxt1, &[], [0xff00_00ff, 0xffff_0000, 0xff7f_007f, 0x0000_0000]),
        (Format::Dxt2, &explicit, [0x0000_00ff, 0x55ff_0000, 0xaa55_00aa, 0xffaa_0055]),
        (Format::Dxt4, &between(0x80, 0x10), [0x1000_00ff, 0x70ff_0000, 0x3055_00aa, 0x20aa_0055]),
        (Format::Dxt5, &between(0x10, 0x60), [0x6000_00ff, 0x20ff_0000, 0x0055_00aa, 0xffaa_0055]),
    ];
    rows.into_iter().try_for_each(|(format, alphas, texels)| {
        expect_texels(device, Texture::new(format, 4, 4, vec![[alphas, &colors].concat()])?, &texels)
    })
}

/// Halfway between indices 0 and 254 is the mean of their colours, not the colour of index 127.
fn palette_is_read_before_the_filter(device: &mut dyn Device) -> Checked {
    let mut colors = [Color::WHITE; 256];
    (colors[0], colors[254]) = (Color(0x2080_0040), Color(0x6000_8040));
    let texture = Texture::palettized(Palette::new(colors, true), 2, 1, vec![vec![0, 254]])?;
    expect_texels(device, texture.clone(), &[0x2080_0040, 0x6000_8040])?;
    let mut sketch = canvas(1, 1);
    sketch.bind(0, texture).stage(0, BILINEAR).strip(&sprite(1, 1));
    sketch.colors(device, "a bilinear sample")?.argb((0, 0), 0x4040_4040, 1)
}

/// A copy of 8×8 texels across the far corner, where the texture repeats.
fn textures_1024_long(device: &mut dyn Device) -> Checked {
    for (width, height) in [(1024, 2), (2, 1024)] {
        let across =
            UPRIGHT.map(|[u, v]| [1.0 + (8.0 * u - 4.0) / width as f32, 1.0 + (8.0 * v - 4.0) / height as f32]);
        let mut sketch = canvas(8, 8);
        sketch.bind(0, texture(Format::X8R8G8B8, width, height, noise));
        sketch.strip(&with(rectangle([-0.5, 7.5], [-0.5, 7.5], 0.5), across, Corner::uv));
        sketch.colors(device, (width, height))?.all(0, |x, y| noise((x + 1020) % width, (y + 1020) % height))?;
    }
    Ok(())
}

/// With du = 1/2 and dv = −1/4, u moves by 1/2·1/2 − 1/4·1/2 = 1/8, and v by 1/2·2 − 1/4·3 = 2/8.
fn bump_matrix_moves_the_next_stage(device: &mut dyn Device) -> Checked {
    let matrix = [S::BumpEnvMat00(0.5), S::BumpEnvMat01(2.0), S::BumpEnvMat10(0.5), S::BumpEnvMat11(3.0)];
    for (format, raw) in [(Format::V8U8, 0xe040), (Format::L6V5U5, 28 << 5 | 8), (Format::X8L8V8U8, 0x33_e040)] {
        let mut sketch = canvas(8, 8);
        sketch.bind(0, row(format, &[raw])).stage(0, matrix).stage(0, [S::ColorOp(TextureOp::BumpEnvMap)]);
        sketch.bind(1, texture(Format::X8R8G8B8, 8, 8, noise));
        sketch.stage(1, [S::ColorOp(TextureOp::Modulate), S::TexCoordIndex(0)]).strip(&sprite(8, 8));
        sketch.colors(device, format)?.all(0, |x, y| noise((x + 1) % 8, (y + 2) % 8))?;
    }
    Ok(())
}
