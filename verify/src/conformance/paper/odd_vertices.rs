//! Vertices that programs send by accident: unused, not finite, behind the eye, or very large.

use crate::conformance::prelude::*;

cases! {
    unused_vertices_have_no_effect,
    primitives_with_an_odd_vertex_are_not_drawn,
    a_huge_triangle_costs_the_others_no_precision,
    an_incomplete_last_primitive_is_left_out,
    tl_z_far_outside_the_depth_range,
    tl_x_and_y_of_any_size,
    a_tl_band_of_any_length,
    a_corner_far_off,
    a_vast_floor,
    one_rhw_far_above_the_others,
    table_fog_towards_an_rhw_of_0,
    large_texture_coordinates,
    processed_vertices_draw_again,
}

const QUAD: [u16; 6] = [0, 1, 2, 2, 1, 3];

/// Under identity matrices on an 8×8 target, its edges are 1/16 pixel outside columns and rows 2 and 6.
fn tight_quad() -> [Corner; 4] {
    let half = 0.5 + 1.0 / 64.0;
    quad([-half, half], [-half, half], 0.3)
}

fn in_tight_quad(x: u32, y: u32) -> bool {
    (2..=6).contains(&x) && (2..=6).contains(&y)
}

fn unused_vertices_have_no_effect(device: &mut dyn Device) -> Checked {
    let flat = rectangle([1.9375, 6.0625], [1.9375, 6.0625], 0.3);
    let rows = [
        (tight_quad(), xyz(3e38, -1e30, 1e20)),
        (tight_quad(), xyz(1e6, 0.0, 1e6)),
        (tight_quad(), xyz(f32::NAN, f32::INFINITY, 0.0)),
        (flat, tl(3e38, 1e30, 1e20)),
        (flat, tl(3e7, 0.0, 400.0)),
        (flat, tl(0.0, 0.0, f32::NAN).rhw(-1.0)),
    ];
    for (used, unused) in rows {
        // In the middle, it is within the range of the indices.
        let corners = [used[0], used[1], unused, used[2], used[3]];
        let mut sketch = canvas(8, 8);
        sketch.triangles(&corners, &QUAD.map(|index| index + index / 2));
        sketch.colors(device, unused.vertex.position)?.covers(in_tight_quad)?;
        sketch.depths(device, unused.vertex.position)?.depth((4, 4), 0.3f32.into(), 1)?;
    }
    Ok(())
}

/// A strip of six triangles along one row. The first three use vertex 2; the others keep their winding.
fn primitives_with_an_odd_vertex_are_not_drawn(device: &mut dyn Device) -> Checked {
    let column = |n: usize| (n / 2) as f32 * 4.0 - 0.5;
    let side = |n: usize| if n.is_multiple_of(2) { 1.0 } else { -1.0 };
    let on_screen: [Corner; 8] = std::array::from_fn(|n| tl(column(n), side(n), 0.5).uv([0.0; 2]));
    let in_space = std::array::from_fn(|n| xyz(column(n) / 6.0 - 1.0, 1.0 - 2.0 * side(n), 0.5).normal(Vec3::Z));
    type Spoil = fn(&mut Vertex);
    let rows: [([Corner; 8], Spoil); 7] = [
        (on_screen, |vertex| vertex.position.x = f32::NAN),
        (on_screen, |vertex| vertex.position.z = f32::INFINITY),
        (on_screen, |vertex| vertex.rhw = f32::INFINITY),
        (on_screen, |vertex| vertex.rhw = -0.5),
        (on_screen, |vertex| vertex.uv[0].y = f32::NAN),
        (in_space, |vertex| vertex.position.y = f32::NEG_INFINITY),
        (in_space, |vertex| vertex.normal.x = f32::NAN),
    ];
    for (row, (mut corners, spoil)) in rows.into_iter().enumerate() {
        spoil(&mut corners[2].vertex);
        canvas(12, 1).strip(&corners).colors(device, ("row", row))?.covers(|x, _| x >= 6)?;
    }
    Ok(())
}

fn a_huge_triangle_costs_the_others_no_precision(device: &mut dyn Device) -> Checked {
    let huge = [xyz(1e30, 0.0, 0.5), xyz(2e30, 1e30, 0.5), xyz(3e30, 0.0, 0.5)];
    let corners = [&tight_quad()[..], &huge].concat();
    canvas(8, 8).triangles(&corners, &[0, 1, 2, 4, 5, 6, 2, 1, 3]).colors(device, "1e30")?.covers(in_tight_quad)
}

fn an_incomplete_last_primitive_is_left_out(device: &mut dyn Device) -> Checked {
    let [a, b, c, d] = tight_quad();
    let mut sketch = canvas(8, 8);
    sketch.draw(Primitive::TriangleList, &[a, b, c, xyz(1e30, 0.0, 0.0), a], None).triangles(&[b, d, c], &[0, 1, 2, 9]);
    for primitive in [Primitive::LineList, Primitive::LineStrip, Primitive::TriangleStrip, Primitive::TriangleFan] {
        sketch.draw(primitive, &[tl(0.0, 0.0, 0.5), tl(7.0, 0.0, 0.5)][..primitive.corners() - 1], None);
    }
    sketch.colors(device, "left-over vertices")?.covers(in_tight_quad)
}

/// z runs from the left edge to the right. Where it changes sign, it does so between columns 1 and 2.
fn tl_z_far_outside_the_depth_range(device: &mut dyn Device) -> Checked {
    let rows = [([12_000.0; 2], 0), ([-3e38; 2], 8), ([1.0, 1e9], 0), ([-12_000.0, 36_000.0], 2), ([-1e38, 3e38], 2)];
    for ([left, right], first_far) in rows {
        let corners = with(rectangle([-0.5, 7.5], [-0.5, 0.5], 0.0), [left, left, right, right], at_depth);
        let mut sketch = canvas(8, 1);
        sketch.clear_depth(0.5).render([R::ZFunc(Compare::Always)]).strip(&corners);
        let picture = sketch.depths(device, (left, right))?;
        (0..8).try_for_each(|x| picture.depth((x, 0), f64::from(x >= first_far), 0))?;
    }
    Ok(())
}

/// The far vertex is down the diagonal, so the triangle is a band with the colour of its near end.
/// Its z rises by 1/1024 with each diagonal step from (−1.25, −1.25).
fn tl_x_and_y_of_any_size(device: &mut dyn Device) -> Checked {
    for far in [1e8, 1e20, 3e38] {
        let corners = [tl(-2.5, 0.0, 0.5), tl(0.0, -2.5, 0.5), tl(far, far, far / 1024.0)];
        let corners = with(corners, [0xffff_ffff, 0xffff_ffff, 0xff00_0000], Corner::diffuse);
        let mut sketch = canvas(8, 8);
        sketch.strip(&corners).colors(device, ("reach", far))?.covers(|x, y| x.abs_diff(y) <= 2)?;
        sketch.depths(device, ("reach", far))?.depth((6, 6), 0.5 + 7.25 / 1024.0, DepthStencil::FARTHEST / 65_536)?;
    }
    canvas(4, 4).strip(&rectangle([-1e9, 1e9], [-1e9, 1e9], 0.5)).colors(device, "a vast quad")?.covers(|_, _| true)
}

/// The colour runs from black to white along the band, and the target is a quarter of the way.
fn a_tl_band_of_any_length(device: &mut dyn Device) -> Checked {
    for far in [1e9, 1e30] {
        let colors = [0xff00_0000, 0xff00_0000, 0xffff_ffff, 0xffff_ffff];
        let band = with(rectangle([-far, 3.0 * far], [1.5, 5.5], 0.5), colors, Corner::diffuse);
        let picture = canvas(8, 8).strip(&band).colors(device, ("reach", far))?;
        picture.all(1, |_, y| grey(if (2..=5).contains(&y) { 63.75 } else { 0.0 }))?;
    }
    Ok(())
}

/// The far corner is to the right, so the triangle is a band with the colour of its near end.
fn a_corner_far_off(device: &mut dyn Device) -> Checked {
    let [low, high, ..] = tight_quad();
    for far in [1e4, 1e7] {
        let corners = with([low, high, xyz(far, 0.0, 0.3)], [0xffff_ffff, 0xffff_ffff, 0xff00_0000], Corner::diffuse);
        let picture = canvas(8, 8).strip(&corners).colors(device, ("reach", far))?;
        picture.covers(|x, y| x >= 2 && (2..=6).contains(&y))?;
    }
    Ok(())
}

/// The floor is 1 below the eye. The far plane cuts it 0.4 pixel below row 4, and the near plane is below the target.
fn a_vast_floor(device: &mut dyn Device) -> Checked {
    for far in [1e3, 1e6] {
        let floor = [(-far, -far), (-far, far), (far, -far), (far, far)].map(|(x, z)| xyz(x, -1.0, z));
        let mut sketch = canvas(8, 8);
        sketch.matrix(Transform::Projection, perspective(0.5, 10.0)).strip(&floor);
        sketch.colors(device, ("reach", far))?.covers(|_, y| y >= 5)?;
    }
    Ok(())
}

/// The white corner outweighs the others everywhere but on the edge between them, which is column 0.
fn one_rhw_far_above_the_others(device: &mut dyn Device) -> Checked {
    for rhw in [[1.0, 1.0, 1e9], [1.0, 1.0, 1e20], [0.0, 0.0, 1.0]] {
        let corners = with([tl(0.0, 8.0, 0.5), tl(0.0, -8.0, 0.5), tl(16.0, 0.0, 0.5)], rhw, Corner::rhw);
        let corners = with(corners, [0xff00_0000, 0xffa0_a0a0, 0xffff_ffff], Corner::diffuse);
        let picture = canvas(4, 4).strip(&corners).colors(device, ("rhw", rhw))?;
        picture.all(1, |x, y| grey(if x == 0 { 80.0 - 10.0 * f64::from(y) } else { 255.0 }))?;
    }
    Ok(())
}

/// rhw falls from 1 at column 0 to 0 at column 8, so w is 8/(8 − x).
fn table_fog_towards_an_rhw_of_0(device: &mut dyn Device) -> Checked {
    let mut sketch = canvas(8, 1);
    sketch.matrix(Transform::Projection, perspective(1.0, 100.0));
    sketch.render([R::FogEnable(true), R::FogTableMode(FogMode::Linear), R::FogTableEnd(10.0)]);
    sketch.strip(&with(rectangle([0.0, 8.0], [-0.5, 0.5], 0.5), [1.0, 1.0, 0.0, 0.0], Corner::rhw));
    sketch.colors(device, "a horizon")?.all(2, |x, _| grey(255.0 * (1.0 - 0.8 / f64::from(8 - x))))
}

/// u runs from `first` at the left edge, and the texels are 0, 60, 120 and 180.
fn large_texture_coordinates(device: &mut dyn Device) -> Checked {
    let rows = [
        (Address::Wrap, 10_000.0, 1.0, [0, 60, 120, 180]),
        (Address::Wrap, -1_000_000.5, 1.0, [120, 180, 0, 60]),
        (Address::Wrap, 0.0, 16_001.0, [0, 60, 120, 180]),
        (Address::Mirror, 10_001.0, 1.0, [180, 120, 60, 0]),
        (Address::Clamp, 1e30, 0.0, [180; 4]),
        (Address::Clamp, -10_000.0, 1.0, [0; 4]),
    ];
    for (mode, first, span, expected) in rows {
        let corners =
            with(rectangle([-0.5, 3.5], [-0.5, 0.5], 0.5), UPRIGHT.map(|[u, v]| [first + span * u, v]), Corner::uv);
        let mut sketch = canvas(4, 1);
        sketch.bind(0, row(Format::L8, &[0, 60, 120, 180])).stage(0, [S::Address(mode)]).strip(&corners);
        sketch.colors(device, (mode, first, span))?.all(0, |x, _| grey(expected[x as usize].into()))?;
    }
    Ok(())
}

/// Beside a quad in view, a triangle each reaches behind the eye, into its plane, to NaN and a long way off.
fn processed_vertices_draw_again(device: &mut dyn Device) -> Checked {
    let [a, b, c, d] = tight_quad().map(|corner| at_depth(corner, 1.0));
    let odd = [xyz(0.0, 0.0, -1.0), xyz(1.0, 0.0, 0.0), xyz(f32::NAN, 0.0, 1.0), xyz(0.0, 0.0, 1e30)];
    let mut sketch = canvas(8, 8);
    sketch.matrix(Transform::Projection, perspective(0.5, 10.0)).render([R::CullMode(Cull::None)]);
    let processed = sketch.process(device, [a, b, c, d, odd[0], odd[1], odd[2], odd[3]])?;
    let corners = processed.map(TlVertex::from).map(|TlVertex { position: at, rhw, .. }| tl(at.x, at.y, at.z).rhw(rhw));
    sketch.triangles(&corners, &[QUAD, [0, 1, 4, 0, 1, 5], [0, 1, 6, 0, 1, 7]].concat());
    sketch.colors(device, "processed vertices")?.covers(in_tight_quad)
}
