//! Depth, the alpha test and the blend.

use crate::conformance::prelude::*;

cases! {
    tl_depth_outside_the_range_draws: "ddraw4.c test_zenable",
    depth_interpolation: "ddraw4.c test_depth_readback",
    z_enable_off_stops_writes: "d3d9/visual.c zwriteenable_test",
    alpha_test_takes_the_low_byte: "ddraw4.c test_alphatest",
    blend_with_and_without_target_alpha: "ddraw/visual.c test_blend",
}

fn sixteen_probes() -> impl Iterator<Item = (u32, u32)> {
    [80, 240, 400, 560].into_iter().flat_map(|x| [60, 180, 300, 420].map(|y| (x, y)))
}

fn tl_depth_outside_the_range_draws(device: &mut dyn Device) -> Checked {
    let corners = with(rectangle([0.0, 640.0], [0.0, 480.0], 0.0), [-0.5, -0.5, 1.5, 1.5], at_depth);
    let mut sketch = screen(20, 0xffff_0000);
    sketch.clear_depth(0.0).render([R::ZEnable(DepthBuffer::Off)]).strip(&painted(corners, 0xff00_ff00));
    let picture = sketch.colors(device, "z from -0.5 to 1.5")?;
    sixteen_probes().try_for_each(|pixel| picture.rgb(pixel, 0x00ff00, 1))
}

fn depth_interpolation(device: &mut dyn Device) -> Checked {
    let corners = with(painted(full(0.0), 0xff00_ff00), [0.1, 0.0, 1.0, 0.9], at_depth);
    let picture = screen(20, 0).strip(&corners).depths(device, "a tilted quad")?;
    let tolerance = (f64::from(DepthStencil::FARTHEST) * 0.5 * 0.9 / 640.0) as u32;
    let expected = |(x, y)| 0.9 * f64::from(x) / 640.0 + 0.1 * f64::from(y) / 480.0;
    sixteen_probes().try_for_each(|pixel| picture.depth(pixel, expected(pixel), tolerance))
}

fn z_enable_off_stops_writes(device: &mut dyn Device) -> Checked {
    let mut sketch = screen(80, 0x0000_00ff);
    sketch.render([R::ZEnable(DepthBuffer::Off)]).strip(&painted(full(0.1), 0x00ff_0000));
    sketch.render([R::ZEnable(DepthBuffer::Z)]).strip(&painted(full(0.9), 0x0000_ff00));
    sketch.colors(device, "a far quad after a near one")?.rgb(CENTRE, 0x00ff00, 1)
}

fn alpha_test_takes_the_low_byte(device: &mut dyn Device) -> Checked {
    use Compare::*;
    let rows = [([Greater, NotEqual, GreaterEqual, Always], 0x00ff00), ([Never, Less, Equal, LessEqual], 0xff0000)];
    for (funcs, expected) in rows {
        for states in funcs.into_iter().flat_map(|func| [0x70, 0xff70].map(|to| [R::AlphaFunc(func), R::AlphaRef(to)]))
        {
            let mut sketch = screen(80, 0x00ff_0000);
            sketch.render([R::ZEnable(DepthBuffer::Off), R::AlphaTestEnable(true)]).render(states);
            sketch.strip(&painted(full(0.1), 0x8000_ff00)).colors(device, states)?.rgb(CENTRE, expected, 0)?;
        }
    }
    Ok(())
}

fn blend_with_and_without_target_alpha(device: &mut dyn Device) -> Checked {
    let rows = [(TargetFormat::X8R8G8B8, 0x0000fe, 0x0000ff), (TargetFormat::A8R8G8B8, 0x7e007e, 0x810081)];
    for (format, least, most) in rows {
        let mut sketch = screen(40, 0x80ff_0000);
        sketch.scene.target.format = format;
        sketch.render([R::ZEnable(DepthBuffer::Off)]).render(TRANSLUCENT);
        sketch.strip(&painted(quad([-1.0, 1.0], [-1.0, 0.0], 0.1), 0x4000_ff00));
        sketch.render([R::SrcBlend(Blend::DestAlpha), R::DestBlend(Blend::InvDestAlpha)]);
        let picture = sketch.strip(&painted(quad([-1.0, 1.0], [0.0, 1.0], 0.1), 0xc000_00ff)).colors(device, format)?;
        picture.between((160, 360), 0xbe3900, 0xc04100)?;
        picture.between((160, 120), least, most)?;
    }
    Ok(())
}
