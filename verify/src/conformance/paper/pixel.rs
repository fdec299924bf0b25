//! Stipple, the W buffer, `ZBIAS` and dither.

use crate::conformance::prelude::*;

cases! {
    stipple_pattern_repeats_every_32_pixels,
    stippled_alpha_follows_the_ordered_pattern,
    discarded_pixels_change_no_buffer,
    w_buffer_compares_w,
    z_bias_brings_a_decal_forward,
    dither_into_r5g6b5,
}

fn stipple_pattern_repeats_every_32_pixels(device: &mut dyn Device) -> Checked {
    let mut sketch = canvas(36, 34);
    sketch.render((0..32).map(|y| R::StipplePattern(y as usize, noise(0, y)))).render([R::StippleEnable(true)]);
    sketch.strip(&sprite(36, 34)).colors(device, "random rows")?.covers(|x, y| noise(0, y % 32) >> (x % 32) & 1 == 1)
}

fn stippled_alpha_follows_the_ordered_pattern(device: &mut dyn Device) -> Checked {
    let rows = [
        (0x07, ["....", "....", "....", "...."]),
        (0x08, ["#...", "....", "....", "...."]),
        (0x40, ["#.#.", "....", "#.#.", "...."]),
        (0x80, ["#.#.", ".#.#", "#.#.", ".#.#"]),
        (0xf7, ["####", "####", "####", ".###"]),
        (0xff, ["####", "####", "####", "####"]),
    ];
    for (alpha, expected) in rows {
        let mut sketch = canvas(4, 4);
        sketch.render([R::StippledAlpha(true)]).strip(&painted(sprite(4, 4), Color::rgba(255, 255, 255, alpha).0));
        sketch.colors(device, ("alpha", alpha))?.looks_like(&expected)?;
    }
    Ok(())
}

/// Each of three tests discards the left pixel and keeps the right one.
fn discarded_pixels_change_no_buffer(device: &mut dyn Device) -> Checked {
    for test in [R::StippleEnable(true), R::ColorKeyEnable(true), R::AlphaTestEnable(true)] {
        let mut sketch = canvas(2, 1);
        sketch.bind(0, row(Format::A8L8, &[0x00ff, 0xffff]).with_color_key(0x00ff)?);
        sketch.render([R::StipplePattern(0, 0b10), R::AlphaFunc(Compare::Greater), test]);
        sketch.render([R::StencilEnable(true), R::StencilPass(StencilOp::Decr)]).strip(&sprite(2, 1));
        sketch.colors(device, test)?.looks_like(&[".#"])?;
        let buffers = sketch.depths(device, test)?;
        for (x, depth, tolerance, stencil) in [(0, 1.0, 0, 0), (1, 0.5, DEPTH_ERROR, 255)] {
            buffers.depth((x, 0), depth, tolerance)?;
            buffers.stencil((x, 0), stencil)?;
        }
    }
    Ok(())
}

/// The white quad is the nearer by w and the further by z. Its w of 48 is 3/4 of the far plane's.
fn w_buffer_compares_w(device: &mut dyn Device) -> Checked {
    let wall = |z, w: f32| rectangle([0.0, 2.0], [0.0, 2.0], z).map(|corner| corner.rhw(w.recip()));
    for (buffer, color, depth) in [(DepthBuffer::W, 0xffffff, 0.75), (DepthBuffer::Z, 0xff0000, 0.125)] {
        let mut sketch = canvas(2, 2);
        sketch.matrix(Transform::Projection, perspective(32.0, 64.0)).render([R::ZEnable(buffer)]);
        sketch.strip(&wall(0.875, 48.0)).strip(&painted(wall(0.125, 56.0), 0xffff_0000));
        sketch.colors(device, buffer)?.all(0, |_, _| color)?;
        sketch.depths(device, buffer)?.depth((1, 1), depth, DEPTH_ERROR)?;
    }
    Ok(())
}

/// Under `LESS`, a decal at its wall's depth shows only with a bias, each step of which is 1/65,536.
fn z_bias_brings_a_decal_forward(device: &mut dyn Device) -> Checked {
    for bias in [0, 1, 16] {
        let mut sketch = canvas(2, 2);
        sketch.render([R::ZFunc(Compare::Less)]).strip(&painted(sprite(2, 2), 0xff00_0000));
        sketch.render([R::ZBias(bias)]).strip(&sprite(2, 2));
        sketch.colors(device, R::ZBias(bias))?.covers(|_, _| bias > 0)?;
        sketch.depths(device, R::ZBias(bias))?.depth((1, 1), 0.5 - f64::from(bias) / 65536.0, DEPTH_ERROR)?;
    }
    Ok(())
}

/// 0x040204 is just under half of the least step, 0x080408, and 0x050305 is just over.
fn dither_into_r5g6b5(device: &mut dyn Device) -> Checked {
    for (dither, color, raised) in [(false, 0x040204, [0, 0]), (false, 0x050305, [1, 1]), (true, 0x040204, [0, 1])] {
        let mut sketch = canvas(4, 4);
        sketch.scene.target.format = TargetFormat::R5G6B5;
        sketch.render([R::DitherEnable(dither)]).strip(&painted(sprite(4, 4), color));
        sketch.colors(device, (dither, color))?.all(0, |x, y| 0x080408 * raised[(x + y) as usize % 2])?;
    }
    Ok(())
}
