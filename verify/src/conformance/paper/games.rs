//! Things that games do, and that have broken implementations of Direct3D.

use crate::conformance::prelude::*;

cases! {
    unusual_clip_volume,
    table_fog_follows_w,
    rhw_from_zero_to_1e13,
    hud_at_depth_zero_and_sky_at_one,
    legacy_modulate_with_a_palette,
    only_an_enabled_key_discards,
    font_copy_is_exact,
}

/// Columns from 4 + 8·(11 − 10)/4 = 6, rows from 2 + 12·(30 − 28.5)/6 = 5, and depth (1 + 2)/4.
fn unusual_clip_volume(device: &mut dyn Device) -> Checked {
    let mut sketch = canvas(16, 16);
    sketch.set(Change::Viewport(clip_volume(Viewport::new(4, 2, 8, 12), [10.0, 30.0, 4.0, 6.0], [-2.0, 2.0])));
    sketch.render([R::ZFunc(Compare::Always)]).strip(&quad([11.0, 20.0], [0.0, 28.5], 1.0));
    for outside in [-2.5, 2.5] {
        sketch.strip(&quad([0.0, 20.0], [0.0, 40.0], outside));
    }
    sketch.colors(device, "three quads")?.covers(|x, y| (6..12).contains(&x) && (5..14).contains(&y))?;
    sketch.depths(device, "three quads")?.depth((8, 8), 0.75, DEPTH_ERROR)
}

/// A wall whose z stays the same while its w runs from 1 to 10.
fn table_fog_follows_w(device: &mut dyn Device) -> Checked {
    let mut sketch = canvas(32, 2);
    sketch.matrix(Transform::Projection, perspective(1.0, 100.0));
    sketch.render([R::FogEnable(true), R::FogTableMode(FogMode::Linear), R::FogTableEnd(10.0)]);
    sketch.strip(&with(rectangle([0.0, 32.0], [0.0, 2.0], 0.5), [1.0, 1.0, 0.1, 0.1], Corner::rhw));
    let w = |x| 1.0 / (1.0 - 0.9 * f64::from(x) / 32.0);
    sketch.colors(device, "linear fog")?.all(2, |x, _| grey(255.0 * (1.0 - w(x) / 10.0)))
}

/// Only the ratio of the rhw values counts. With 1 : 3, a fraction t of the way gives 3t/(1 + 2t).
fn rhw_from_zero_to_1e13(device: &mut dyn Device) -> Checked {
    let ramp = with(rectangle([0.0, 16.0], [0.0, 2.0], 0.5), [0, 0, u32::MAX, u32::MAX], Corner::diffuse);
    for rhw in [0.0, 1e-13, 1.0, 1e13] {
        let mut sketch = canvas(16, 2);
        sketch.strip(&with(ramp, [rhw, rhw, 3.0 * rhw, 3.0 * rhw], Corner::rhw));
        sketch.colors(device, ("rhw", rhw))?.all(1, |x, _| {
            let t = f64::from(x) / 16.0;
            grey(255.0 * if rhw == 0.0 { t } else { 3.0 * t / (1.0 + 2.0 * t) })
        })?;
    }
    Ok(())
}

fn hud_at_depth_zero_and_sky_at_one(device: &mut dyn Device) -> Checked {
    for z in [0.0, 1.0] {
        for (kind, corners) in [("TL", rectangle([0.0, 8.0], [0.0, 8.0], z)), ("untransformed", full(z))] {
            let mut sketch = canvas(8, 8);
            sketch.clear_depth(z).render([R::ZFunc(Compare::Equal)]).strip(&corners);
            sketch.colors(device, (kind, z))?.covers(|_, _| true)?;
        }
    }
    Ok(())
}

/// Alpha is the palette's if it has any, and the diffuse colour's if not.
fn legacy_modulate_with_a_palette(device: &mut dyn Device) -> Checked {
    for (has_alpha, expected) in [(false, 0x8020_4060), (true, 0x1120_4060)] {
        let texture = Texture::palettized(Palette::new([Color(0x1120_4060); 256], has_alpha), 1, 1, vec![vec![7]])?;
        let mut sketch = canvas(2, 2);
        sketch.bind(0, texture).strip(&painted(sprite(2, 2), 0x80ff_ffff));
        sketch.colors(device, ("palette alpha", has_alpha))?.argb((1, 1), expected, 0)?;
    }
    Ok(())
}

/// Black is no key of itself, and a key does nothing while `COLORKEYENABLE` is off.
fn only_an_enabled_key_discards(device: &mut dyn Device) -> Checked {
    let (black, magenta, behind) = (0x000000, 0xff00ff, 0x336699);
    let rows = [
        (None, true, [black, magenta]),
        (Some(0xf81f), false, [black, magenta]),
        (Some(0xf81f), true, [black, behind]),
        (Some(0x0000), true, [behind, magenta]),
    ];
    for (key, enable, expected) in rows {
        let texture = key.into_iter().try_fold(row(Format::R5G6B5, &[0x0000, 0xf81f]), Texture::with_color_key)?;
        let mut sketch = canvas(2, 1);
        sketch.clear(behind).bind(0, texture).render([R::ColorKeyEnable(enable)]).strip(&sprite(2, 1));
        sketch.colors(device, (key, enable))?.all(0, |x, _| expected[x as usize])?;
    }
    Ok(())
}

/// A glyph of 13×11 texels from (201, 3) of an atlas. Each pixel falls on a texel's centre, so even a
/// bilinear filter changes nothing.
fn font_copy_is_exact(device: &mut dyn Device) -> Checked {
    let glyph = UPRIGHT.map(|[u, v]| [(201.0 + 13.0 * u) / 256.0, (3.0 + 11.0 * v) / 16.0]);
    for filter in [LegacyFilter::Nearest, LegacyFilter::Linear] {
        let mut sketch = canvas(13, 11);
        sketch
            .bind(0, texture(Format::A8R8G8B8, 256, 16, noise))
            .render([R::TextureMag(filter), R::TextureMin(filter)]);
        sketch.strip(&with(rectangle([-0.5, 12.5], [-0.5, 10.5], 0.0), glyph, Corner::uv));
        sketch.colors(device, filter)?.all(0, |x, y| noise(201 + x, 3 + y))?;
    }
    Ok(())
}
