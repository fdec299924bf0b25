//! Transform, clipping, coverage and shading.

use crate::conformance::prelude::*;

cases! {
    process_vertices_through_a_viewport: "ddraw4.c test_process_vertices",
    clip_flags: "ddraw4.c test_transform_vertices",
    viewport_rectangle_and_side_clipping: "ddraw4.c test_viewport",
    flat_and_gouraud_shading: "ddraw4.c test_shademode",
    fill_convention: "ddraw4.c test_filling_convention",
    rhw_of_zero: "ddraw/visual.c rhw_zero_test",
}

/// Holds floats to 4096 units in the last place of the larger of the expected value and `floor`.
fn expect_floats<const N: usize>(what: &str, found: [f32; N], expected: [f32; N], floor: f32) -> Checked {
    let close = |i: usize| (found[i] - expected[i]).abs() <= 2048.0 * f32::EPSILON * expected[i].abs().max(floor);
    expect((0..N).all(close), what, found, expected)
}

fn process_vertices_through_a_viewport(device: &mut dyn Device) -> Checked {
    let moved = Mat4::from_translation(Vec3::new(6.0, 7.0, 8.0));
    let first = clip_volume(Viewport::new(10, 20, 100, 200), [2.0, 3.0, 4.0, 5.0], [-2.0, 3.0]);
    let second = clip_volume(Viewport::new(30, 40, 90, 80), [4.0, 6.0, 2.0, 4.0], [3.0, -2.0]);
    let older = Viewport::from_scales(30, 40, 90, 80, 7.0, 2.0);
    let rows = [
        (first, Mat4::IDENTITY, [[-65.0, 180.0, 0.2], [-40.0, 140.0, 0.4], [-15.0, 100.0, 0.6]]),
        (first, moved, [[85.0, -100.0, 1.8], [110.0, -140.0, 2.0], [135.0, -180.0, 2.2]]),
        (second, moved, [[75.0, 40.0, -0.8], [120.0, 20.0, -1.0], [165.0, 0.0, -1.2]]),
        (older, moved, [[110.0, 68.0, 7.0], [117.0, 66.0, 8.0], [124.0, 64.0, 9.0]]),
    ];
    for (viewport, projection, positions) in rows {
        let mut sketch = Sketch::new(Target::new(viewport.x + viewport.width, viewport.y + viewport.height));
        sketch.flags.do_not_clip = true;
        sketch.set(Change::Viewport(viewport)).matrix(Transform::Projection, projection);
        let processed = sketch.process(device, [-1.0, 0.0, 1.0].map(|at| xyz(at, at, at)))?;
        for (vertex, [x, y, z]) in processed.into_iter().zip(positions) {
            // A row of 0 has no last place, so it is held as closely as a row of 1.
            expect_floats("(sx, sy)", [vertex.sx, vertex.sy], [x, y], 1.0)?;
            expect_floats("(sz, rhw)", [vertex.sz, vertex.rhw], [z, 1.0], 0.0)?;
        }
    }
    Ok(())
}

/// Wine also reads the homogeneous coordinates, which `ProcessVertices` does not give. The vertices
/// inside the volume are held to the positions on the screen that follow from them.
fn clip_flags(device: &mut dyn Device) -> Checked {
    use ClipFlags as F;
    let mut sketch = canvas(1, 1);
    sketch.set(Change::Viewport(clip_volume(Viewport::new(0, 0, 1, 1), [-12.8, 22.4, 25.6, 25.6], [0.0, 0.5])));
    sketch.matrix(Transform::Projection, Mat4 { w_axis: Vec4::new(0.0, 19.2, 0.0, 2.0), ..Mat4::IDENTITY });
    let corners = [(25.59, 1.0), (25.61, 1.01), (-25.59, 0.0), (-25.61, -0.01)].map(|(xy, z)| xyz(xy, xy, z));
    let processed = sketch.process(device, corners)?;
    let found = processed.map(|vertex| vertex.clip);
    let expected = [F(0), F::RIGHT | F::TOP | F::BACK, F(0), F::LEFT | F::BOTTOM | F::FRONT];
    expect(found == expected, "the list of flags", found, expected)?;
    for (vertex, [x, y, z]) in [(processed[0], [25.59, 44.79, 1.0]), (processed[2], [-25.59, -6.39, 0.0])] {
        let expected = [(x / 2.0 + 12.8) / 25.6, (22.4 - y / 2.0) / 25.6, z, 0.5];
        expect_floats("(sx, sy, sz, rhw)", [vertex.sx, vertex.sy, vertex.sz, vertex.rhw], expected, 1.0)?;
    }
    Ok(())
}

/// All lengths are a tenth of Wine's. It probes a pixel each side of the edges; this looks at all.
fn viewport_rectangle_and_side_clipping(device: &mut dyn Device) -> Checked {
    let inset = Viewport::new(10, 10, 64, 48);
    let rows = [
        ((64, 48), Viewport::new(0, 0, 64, 48), 0..=47, 12..=35),
        ((64, 48), Viewport::new(0, 0, 32, 24), 0..=23, 6..=17),
        ((80, 60), inset, 10..=57, 22..=45),
    ];
    for ((width, height), viewport, columns, lines) in rows {
        let mut sketch = canvas(width, height);
        sketch.render([R::ZEnable(DepthBuffer::Off), R::CullMode(Cull::None)]).set(Change::Viewport(viewport));
        sketch.strip(&quad([-1.5, 0.5], [-0.5, 0.5], 0.1));
        sketch.colors(device, viewport)?.covers(|x, y| columns.contains(&x) && lines.contains(&y))?;
    }
    device.set_target(Target::new(64, 48))?;
    let result = device.set_viewport(inset);
    expect(matches!(result, Err(Error::Invalid(_))), "a viewport beyond the target", result, "refused")
}

fn flat_and_gouraud_shading(device: &mut dyn Device) -> Checked {
    let corners = with(full(0.0), [0xffff_0000, 0xff00_ff00, 0xff00_00ff, 0xffff_ffff], Corner::diffuse);
    let (strip, list) = ((Primitive::TriangleStrip, None), (Primitive::TriangleList, Some([0, 1, 2, 2, 1, 3])));
    let rows = [
        (strip, Shade::Flat, 0xff0000, 0x00ff00),
        (list, Shade::Flat, 0xff0000, 0x0000ff),
        (strip, Shade::Gouraud, 0x0dca28, 0x0d45c7),
        (list, Shade::Gouraud, 0x0dca28, 0x0d45c7),
        (strip, Shade::Phong, 0x0dca28, 0x0d45c7),
    ];
    for ((primitive, indices), mode, left, right) in rows {
        let mut sketch = screen(10, 0xffff_ffff);
        sketch.render([R::ShadeMode(mode)]).draw(primitive, &corners, indices.map(Vec::from));
        let picture = sketch.colors(device, (primitive, mode))?;
        picture.rgb((100, 100), left, 1)?;
        picture.rgb((500, 350), right, 1)?;
    }
    Ok(())
}

/// A rectangle of four triangles, Left, Top, Right and Bottom, that meet in its middle.
fn fill_convention(device: &mut dyn Device) -> Checked {
    const TRIANGLES: [(u8, u32); 4] = [(b'L', 0xff0000), (b'T', 0x00ff00), (b'R', 0x000000), (b'B', 0xffff00)];
    const SIXTEENTH: f32 = 1.0 / 64.0;
    let shifted = |dx: f32, dy: f32| quad([-0.5 + dx, dx], [-0.25 + dy, 0.75 + dy], 0.0);
    // The corners; the first column and row that are drawn; the triangles of the 2×4 pixels from there.
    let rows = [
        (rectangle([1.5, 3.5], [1.5, 5.5], 0.0), (2, 2), b"TT LR LR BB"),
        (rectangle([2.0, 4.0], [1.0, 5.0], 0.0), (2, 1), b"TT LT LR LB"),
        (quad([-0.625, -0.125], [-0.375, 0.625], 0.0), (2, 2), b"TT LR LR BB"),
        (shifted(0.0, 0.0), (2, 1), b"TT LT LR LB"),
        (shifted(SIXTEENTH, 0.0), (3, 1), b"TT TR LR BR"),
        (shifted(-SIXTEENTH, 0.0), (2, 1), b"TT LT LR LB"),
        (shifted(0.0, SIXTEENTH), (2, 1), b"LT LT LB LB"),
        (shifted(0.0, -SIXTEENTH), (2, 2), b"LT LT LB LB"),
    ];
    for (number, ([sw, nw, se, ne], (left, top), owners)) in rows.into_iter().enumerate() {
        let mut middle = nw;
        middle.vertex.position = nw.vertex.position.midpoint(se.vertex.position);
        let mut sketch = canvas(8, 8);
        sketch.clear(0xff00_00ff).render([R::ZEnable(DepthBuffer::Off)]);
        let triangles = [[nw, middle, sw], [nw, ne, middle], [ne, se, middle], [middle, se, sw]];
        for (corners, (_, color)) in triangles.into_iter().zip(TRIANGLES) {
            sketch.strip(&painted(corners, color));
        }
        sketch.colors(device, ("row", number))?.all(1, |x, y| {
            let inside = (left..left + 2).contains(&x) && (top..top + 4).contains(&y);
            let owner = inside.then(|| owners[(3 * (y - top) + x - left) as usize]);
            TRIANGLES.iter().find(|(name, _)| Some(*name) == owner).map_or(0x0000ff, |(_, color)| *color)
        })?;
    }
    Ok(())
}

fn rhw_of_zero(device: &mut dyn Device) -> Checked {
    let mut sketch = Sketch { reduction: 5, ..canvas(24, 24) };
    sketch.strip(&painted(rectangle([0.0, 100.0], [0.0, 100.0], 0.0), 0xffff_ffff).map(|corner| corner.rhw(0.0)));
    let picture = sketch.colors(device, "rhw 0")?;
    picture.rgb((5, 5), 0xffffff, 0)?;
    picture.rgb((105, 105), 0x000000, 0)
}
