//! Points, lines, fill modes and the ways to interpolate.

use crate::conformance::prelude::*;

cases! {
    points_take_the_nearest_pixel,
    lines_with_and_without_the_last_pixel,
    line_strip_draws_each_joint_once,
    line_pattern_runs_from_the_start,
    line_is_shaded_along_its_length,
    point_and_wireframe_fill,
    do_not_clip_draws_past_the_viewport,
    texture_perspective_off_is_affine,
    wrap_goes_the_short_way_round,
}

fn through<const N: usize>(positions: [(f32, f32); N]) -> [Corner; N] {
    positions.map(|(x, y)| tl(x, y, 0.5))
}

/// A tie goes to the left and up, as the top-left rule has it for a square of one pixel.
fn points_take_the_nearest_pixel(device: &mut dyn Device) -> Checked {
    let points = through([(0.0, 0.0), (3.5, 1.5), (5.5625, 1.5625), (-0.5, 2.0), (7.5, -0.4375), (2.0, 2.5625)]);
    let picture = canvas(8, 3).draw(Primitive::PointList, &points, None).colors(device, "six points")?;
    picture.looks_like(&["#......#", "...#....", "......#."])
}

/// A flat line from the top left, with y = 3x/7, and a steep one from the bottom right.
fn lines_with_and_without_the_last_pixel(device: &mut dyn Device) -> Checked {
    let lines = through([(0.0, 0.0), (7.0, 3.0), (10.0, 3.0), (9.0, 0.0)]);
    let rows = [
        (true, ["##.......#.", "..##.....#.", "....##....#", "......##..#"]),
        (false, ["##.........", "..##.....#.", "....##....#", "......#...#"]),
    ];
    for (last, expected) in rows {
        let mut sketch = canvas(11, 4);
        sketch.render([R::LastPixel(last)]).draw(Primitive::LineList, &lines, None);
        sketch.colors(device, R::LastPixel(last))?.looks_like(&expected)?;
    }
    Ok(())
}

fn line_strip_draws_each_joint_once(device: &mut dyn Device) -> Checked {
    let frame = painted(through([(0.0, 0.0), (5.0, 0.0), (5.0, 3.0), (0.0, 3.0), (0.0, 0.0)]), 0xff40_4040);
    let mut sketch = canvas(6, 4);
    sketch.render(ADDITIVE).render([R::LastPixel(false)]).draw(Primitive::LineStrip, &frame, None);
    sketch.colors(device, "a closed strip")?.all(0, |x, y| if x % 5 == 0 || y % 3 == 0 { 0x404040 } else { 0 })
}

/// Bits 0, 2, 3 and 15, two pixels each, along a line to the right and a line to the left.
fn line_pattern_runs_from_the_start(device: &mut dyn Device) -> Checked {
    let mut sketch = canvas(38, 2);
    sketch.render([R::LinePattern(LinePattern { repeat: 2, pattern: 0x800d })]);
    sketch.draw(Primitive::LineList, &through([(0.0, 0.0), (37.0, 0.0), (37.0, 1.0), (0.0, 1.0)]), None);
    let expected = ["##..####......................####..##", "##..####......................####..##"];
    sketch.colors(device, "38 pixels")?.looks_like(&expected)?;
    // One pixel shorter, the pattern is no longer the same from both ends.
    sketch.clear(0).draw(Primitive::LineList, &through([(36.0, 1.0), (0.0, 1.0)]), None);
    sketch.colors(device, "37 pixels")?.covers(|x, y| y == 1 && matches!(x, 0 | 3..=6 | 29..=32 | 35..=36))
}

fn line_is_shaded_along_its_length(device: &mut dyn Device) -> Checked {
    let line = with(through([(0.0, 0.0), (5.0, 0.0)]), [0xffff_ffff, 0xff00_0000], Corner::diffuse);
    for (mode, step) in [(Shade::Gouraud, 51.0), (Shade::Flat, 0.0)] {
        let mut sketch = canvas(6, 1);
        sketch.render([R::ShadeMode(mode)]).draw(Primitive::LineList, &line, None);
        sketch.colors(device, mode)?.all(1, |x, _| grey(255.0 - step * f64::from(x)))?;
    }
    Ok(())
}

/// The second triangle winds the other way, and is culled in every mode.
fn point_and_wireframe_fill(device: &mut dyn Device) -> Checked {
    let corners = through([(0.0, 0.0), (4.0, 0.0), (0.0, 4.0), (2.0, 4.0), (4.0, 4.0), (4.0, 2.0)]);
    let rows = [
        (Fill::Point, ["#...#", ".....", ".....", ".....", "#...."]),
        (Fill::Wireframe, ["#####", "#..#.", "#.#..", "##...", "#...."]),
        (Fill::Solid, ["####.", "###..", "##...", "#....", "....."]),
    ];
    for (mode, expected) in rows {
        let mut sketch = canvas(5, 5);
        sketch.render([R::FillMode(mode)]).draw(Primitive::TriangleList, &corners, None);
        sketch.colors(device, mode)?.looks_like(&expected)?;
    }
    Ok(())
}

fn do_not_clip_draws_past_the_viewport(device: &mut dyn Device) -> Checked {
    let shapes =
        [("untransformed", quad([-1.5, 1.5], [-1.5, 1.5], 0.5)), ("TL", rectangle([1.0, 7.0], [0.5, 3.5], 0.5))];
    for (kind, corners) in shapes {
        for (do_not_clip, columns, lines) in [(false, 2..6, 1..3), (true, 1..7, 1..4)] {
            let mut sketch = canvas(8, 5);
            sketch.flags.do_not_clip = do_not_clip;
            sketch.set(Change::Viewport(Viewport::new(2, 1, 4, 2))).strip(&corners);
            sketch.colors(device, (kind, sketch.flags))?.covers(|x, y| columns.contains(&x) && lines.contains(&y))?;
        }
    }
    Ok(())
}

/// With an rhw of 1 on the left and 3 on the right, u reaches a half after a quarter of the way.
fn texture_perspective_off_is_affine(device: &mut dyn Device) -> Checked {
    for (on, expected) in [(true, "..######"), (false, "....####")] {
        let mut sketch = canvas(8, 1);
        sketch.bind(0, row(Format::L8, &[0, 255])).render([R::TexturePerspective(on)]);
        sketch.strip(&with(sprite(8, 1), [1.0, 1.0, 3.0, 3.0], Corner::rhw));
        sketch.colors(device, R::TexturePerspective(on))?.looks_like(&[expected])?;
    }
    Ok(())
}

/// From u = 7/8 to 2/8: five texels backwards, or with `WRAP0` three forwards across the seam.
fn wrap_goes_the_short_way_round(device: &mut dyn Device) -> Checked {
    let corners =
        with(rectangle([-0.5, 2.5], [0.0, 1.0], 0.5), [0.875, 0.875, 0.25, 0.25].map(|u| [u, 0.0]), Corner::uv);
    for (on, texels) in [(false, [6, 4, 2]), (true, [7, 0, 1])] {
        let mut sketch = canvas(3, 1);
        sketch.bind(0, texture(Format::A8R8G8B8, 8, 1, noise)).render([R::WrapU(on)]).strip(&corners);
        sketch.colors(device, R::WrapU(on))?.all(0, |x, _| noise(texels[x as usize], 0))?;
    }
    Ok(())
}
