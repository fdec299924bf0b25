//! Texture stages, sampling and the colour key.

use TextureOp::*;

use crate::conformance::prelude::*;

cases! {
    twenty_color_operations: "d3d9/visual.c texop_test",
    dot_product_overrides_alpha: "d3d9/visual.c dp3_alpha_test",
    legacy_modulate: "ddraw4.c test_texturemapblend",
    bump_mapping: "d3d9/visual.c fixed_function_bumpmap_test",
    bump_luminance: "d3d9/visual.c fixed_function_bumpmap_test",
    max_mip_level: "d3d9/visual.c maxmip_test",
    dxt_decoding: "d3d9/visual.c volume_dxtn_test",
    color_key_matches_one_code: "ddraw4.c test_colorkey_precision",
}

fn twenty_color_operations(device: &mut dyn Device) -> Checked {
    let rows = [
        (SelectArg1, 0x00ff00),
        (SelectArg2, 0x333333),
        (Modulate, 0x003300),
        (Modulate2x, 0x006600),
        (Modulate4x, 0x00cc00),
        (Add, 0x33ff33),
        (AddSigned, 0x00b200),
        (AddSigned2x, 0x00ff00),
        (Subtract, 0x00cc00),
        (AddSmooth, 0x33ff33),
        (BlendDiffuseAlpha, 0x227722),
        (BlendTextureAlpha, 0x14ad14),
        (BlendFactorAlpha, 0x07e407),
        (BlendTextureAlphaPm, 0x14ff14),
        (BlendCurrentAlpha, 0x227722),
        (ModulateAlphaAddColor, 0x1fff1f),
        (ModulateColorAddAlpha, 0x99cc99),
        (ModulateInvAlphaAddColor, 0x14ff14),
        (ModulateInvColorAddAlpha, 0xcc99cc),
        (DotProduct3, 0x999999),
    ];
    for (op, expected) in rows {
        let mut sketch = screen(80, 0);
        sketch.bind(0, row(Format::A8R8G8B8, &[0x9900_ff00])).color_op(0, A::TEXTURE, op, A::TFACTOR);
        sketch.render([R::TextureFactor(Color(0xdd33_3333))]).strip(&painted(full(0.1), 0x55ff_0000));
        sketch.colors(device, op)?.rgb(CENTRE, expected, 3)?;
    }
    Ok(())
}

fn dot_product_overrides_alpha(device: &mut dyn Device) -> Checked {
    let mut sketch = screen(80, 0);
    sketch.color_op(0, A::DIFFUSE, DotProduct3, A::TFACTOR).alpha_op(0, A::DIFFUSE, SelectArg1, A::CURRENT);
    sketch.color_op(1, A::CURRENT.alpha_replicated(), SelectArg1, A::CURRENT).strip(&painted(full(0.1), 0x4080_80c0));
    sketch.colors(device, "alpha as grey")?.rgb(CENTRE, 0x808080, 4)
}

/// Each half of the texture is one texel, and each probe lies further inside its quarter than Wine's.
fn legacy_modulate(device: &mut dyn Device) -> Checked {
    let blues = |format| row(format, &[0x8000_00ff, 0xff00_00ff]);
    let yellows = row(Format::A8R8G8B8, &[0x00ff_ff80, 0x00ff_ffff]);
    let keyed = row(Format::R5G6B5, &[0x001f, 0xf800]).with_color_key(0x001f)?;
    let whites = [0xffff_ffff, 0x80ff_ffff];
    let (unchanged, no_blend) = (R::TextureMapBlend(TextureBlend::Modulate), R::AlphaBlendEnable(false));
    let rows = [
        (blues(Format::A8R8G8B8), whites, Change::Render(unchanged), [0x000080, 0x0000ff, 0x000080, 0x0000ff]),
        (blues(Format::A8R8G8B8), whites, Change::Stage(0, S::AlphaOp(SelectArg2)), [0xff, 0xff, 0x80, 0x80]),
        (blues(Format::X8R8G8B8), whites, Change::Render(unchanged), [0x0000ff, 0x0000ff, 0x000080, 0x000080]),
        (yellows, [0x00ff_0080, 0x0080_00ff], Change::Render(no_blend), [0xff0040, 0xff0080, 0x800080, 0x8000ff]),
        (keyed, whites, Change::Render(R::ColorKeyEnable(true)), [0x000000, 0xff0000, 0x000000, 0x800000]),
    ];
    for (number, (texture, diffuse, change, colors)) in rows.into_iter().enumerate() {
        let mut sketch = screen(40, 0xff00_0000);
        sketch.render([R::ZEnable(DepthBuffer::Off), R::CullMode(Cull::None)]).render(TRANSLUCENT);
        sketch.bind(0, texture).set(change);
        for (lines, diffuse) in [[0.0, 240.0], [240.0, 480.0]].into_iter().zip(diffuse) {
            sketch.strip(&with(painted(rectangle([0.0, 640.0], lines, 0.0), diffuse), UPRIGHT, Corner::uv));
        }
        let picture = sketch.colors(device, ("row", number))?;
        let positions = [(40, 40), (400, 40), (40, 280), (400, 280)];
        positions.into_iter().zip(colors).try_for_each(|(pixel, expected)| picture.rgb(pixel, expected, 2))?;
    }
    Ok(())
}

/// Draws `environment` through `bumps`, with a matrix that halves the offset and turns it by 90°.
fn bumped(states: &[S], bumps: Texture, environment: Texture) -> Sketch {
    let mut sketch = screen(20, 0xffff_00ff);
    sketch.bind(0, bumps).stage(0, [S::Address(Address::Clamp), S::BumpEnvMat01(0.5), S::BumpEnvMat10(-0.5)]);
    sketch.bind(1, environment).stage(1, [S::Address(Address::Clamp), S::ColorOp(SelectArg1)]);
    sketch.stage(0, states.iter().copied()).strip(&with(with(full(0.1), FLIPPED, Corner::uv), FLIPPED, Corner::uv));
    sketch
}

fn bump_mapping(device: &mut dyn Device) -> Checked {
    let bumps = texture(Format::V8U8, 128, 128, |x, y| match (x.abs_diff(64) > y.abs_diff(64), x < 64, y < 64) {
        (true, true, _) => 0xc000,
        (true, false, _) => 0x4000,
        (false, _, true) => 0x0040,
        (false, _, false) => 0x00c0,
    });
    let ramps = texture(Format::A8R8G8B8, 128, 128, |x, y| Color::rgb(2 * x as u8, 2 * y as u8, 0).0);
    let picture = bumped(&[S::ColorOp(BumpEnvMap)], bumps, ramps).colors(device, "V8U8")?;
    let rows = [
        ([(240, 60), (80, 180)], 0x5ea000),
        ([(400, 60), (560, 180)], 0x9ea000),
        ([(80, 300), (240, 420)], 0x5e6000),
        ([(560, 300), (400, 420)], 0x9e6000),
    ];
    rows.iter().try_for_each(|(positions, expected)| positions.iter().try_for_each(|&at| picture.rgb(at, *expected, 4)))
}

fn bump_luminance(device: &mut dyn Device) -> Checked {
    let rows = [(2.0, 0.1, 0x994c72, 5), (10.0, 10.0, 0xff80c0, 1), (1000.0, -1.0, 0xff80c0, 1)];
    for (scale, offset, expected, tolerance) in rows {
        let states = [S::ColorOp(BumpEnvMapLuminance), S::BumpEnvLScale(scale), S::BumpEnvLOffset(offset)];
        let sketch = bumped(&states, row(Format::L6V5U5, &[0x4000]), row(Format::X8R8G8B8, &[0x00ff_80c0]));
        sketch.colors(device, states)?.rgb(CENTRE, expected, tolerance)?;
    }
    Ok(())
}

/// The texture is reduced with the target, so that it is still magnified.
fn max_mip_level(device: &mut dyn Device) -> Checked {
    let [red, green, blue] = [0xffff_0000, 0xff00_ff00, 0xff00_00ff];
    for (filter, colors) in [(MipFilter::None, [red; 4]), (MipFilter::Point, [red, green, blue, blue])] {
        for (finest, expected) in (0..).zip(colors) {
            let states = [S::MipFilter(filter), S::MaxMipLevel(finest)];
            let mut sketch = screen(40, 0xffff_ffff);
            sketch.bind(0, plain_levels(4, &[red, green, blue])?).stage(0, states);
            sketch.strip(&with(quad([-1.0, 0.0], [-1.0, 0.0], 0.0), FLIPPED, Corner::uv));
            sketch.colors(device, states)?.rgb((160, 360), expected, 0)?;
        }
    }
    Ok(())
}

fn dxt_decoding(device: &mut dyn Device) -> Checked {
    // Eight bytes each, in the order of memory.
    let (red, green) = (0x00f8_00f8_0000_0000, 0xe007_e007_0000_0000);
    let rows: [(_, &[u64], _); 3] = [
        (Format::Dxt1, &[0x00f8_00f8_f0f0_f0f0, green], [0x0000_0000, 0xff00_ff00]),
        (Format::Dxt3, &[0xffee_ffee_ffee_ffee, red, 0xffdd_ffdd_ffdd_ffdd, green], [0xeeff_0000, 0xdd00_ff00]),
        (Format::Dxt5, &[0xffff_800d_d880_0dd8, red, 0xffff_0000_0000_0000, green], [0x00ff_0000, 0xff00_ff00]),
    ];
    for (format, blocks, [third, seventh]) in rows {
        let bytes = blocks.iter().flat_map(|half| half.to_be_bytes()).collect();
        let mut sketch = canvas(8, 4);
        let picture =
            sketch.bind(0, Texture::new(format, 8, 4, vec![bytes])?).strip(&sprite(8, 4)).colors(device, format)?;
        for (x, expected) in [(1, 0xffff_0000), (3, third), (5, 0xff00_ff00), (7, seventh)] {
            picture.argb((x, 2), expected, 1)?;
        }
    }
    Ok(())
}

/// Each key has one row of the target, in which each texel has one pixel.
fn color_key_matches_one_code(device: &mut dyn Device) -> Checked {
    let channels =
        [(Format::X8R8G8B8, 0, 255), (Format::R5G6B5, 5, 63), (Format::R5G6B5, 0, 31), (Format::A4R4G4B4, 0, 15)];
    for (format, shift, most) in channels {
        let codes = |key: u32| [key.saturating_sub(1), key, most.min(key + 1)];
        let mut sketch = canvas(4, most + 1);
        sketch.clear(0x0000_ff00).color_op(0, A::TEXTURE, Modulate, A::TFACTOR);
        sketch.render([R::ZEnable(DepthBuffer::Off), R::ColorKeyEnable(true), R::TextureFactor(Color(0))]);
        for key in 0..=most {
            let [below, same, above] = codes(key).map(|code| code << shift);
            sketch.bind(0, row(format, &[below, same, above, u32::MAX]).with_color_key(same)?);
            sketch.strip(&with(rectangle([-0.5, 3.5], [key as f32, key as f32 + 1.0], 0.0), UPRIGHT, Corner::uv));
        }
        let keyed = |x: u32, key| codes(key).get(x as usize) == Some(&key);
        sketch.colors(device, (format, shift))?.all(1, |x, key| if keyed(x, key) { 0x00ff00 } else { 0x000000 })?;
    }
    Ok(())
}
