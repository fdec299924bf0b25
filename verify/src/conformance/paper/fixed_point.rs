//! Ordinary scenes that a fixed-point pipeline gets wrong if it is short of range or of precision.

use std::f32::consts::PI;

use crate::conformance::prelude::*;

cases! {
    floor_that_repeats_1000_times,
    far_plane_10000_times_the_near,
    orthographic_projection,
    slivers_cover_each_pixel_once,
    tl_vertices_far_off_the_screen,
    camera_10000_units_from_the_origin,
    clipped_mesh_has_no_crack,
}

/// The eye is 1 above the middle of a chequered floor, so row y sees the floor at z = 16/(y − 16).
fn floor_that_repeats_1000_times(device: &mut dyn Device) -> Checked {
    let floor = FLIPPED.map(|[u, v]| [1000.0 * u, 1000.0 * v]).map(|[u, v]| xyz(u - 500.0, -1.0, v - 500.0).uv([u, v]));
    let mut sketch = canvas(32, 32);
    sketch.matrix(Transform::Projection, perspective(0.5, 1000.0));
    let picture =
        sketch.bind(0, texture(Format::L8, 2, 2, |x, y| 255 * (x ^ y))).strip(&floor).colors(device, "points")?;
    for (x, y) in picture.positions().filter(|&(_, y)| y >= 22) {
        let z = 16.0 / (f64::from(y) - 16.0);
        let squares = [2.0 * z * (f64::from(x) - 16.0) / 16.0, 2.0 * z];
        // Snapping moves the floor by up to 1/32 pixel, which here is less than 1/20 of a square.
        if squares.iter().all(|at| (at - at.round()).abs() > 0.05) {
            picture.rgb((x, y), grey(255.0 * (squares[0].floor() + squares[1].floor()).rem_euclid(2.0)), 0)?;
        }
    }
    Ok(())
}

/// At each distance a wall hides one that is a tenth further away, although that is drawn later.
fn far_plane_10000_times_the_near(device: &mut dyn Device) -> Checked {
    let wall = |z: f32| quad([-2.0 * z, 2.0 * z], [-2.0 * z, 2.0 * z], z);
    for z in [0.11, 1.0, 30.0, 900.0] {
        let mut sketch = canvas(4, 4);
        sketch.matrix(Transform::Projection, perspective(0.1, 1000.0)).strip(&wall(z));
        sketch.strip(&painted(wall(1.1 * z), 0xffff_0000)).strip(&painted(wall(0.09), 0xff00_00ff));
        sketch.colors(device, ("z", z))?.covers(|_, _| true)?;
        sketch.depths(device, ("z", z))?.depth((2, 2), (1.0 - 0.1 / f64::from(z)) / 0.9999, DEPTH_ERROR)?;
    }
    Ok(())
}

/// A unit is a pixel, and z from −100 to 100 is depth 0 to 1. The quad leaves the far plane at x = 12.5.
fn orthographic_projection(device: &mut dyn Device) -> Checked {
    let mut sketch = canvas(16, 8);
    sketch.matrix(Transform::Projection, Mat4::orthographic_lh(0.0, 16.0, 0.0, 8.0, -100.0, 100.0));
    sketch.strip(&with(quad([2.5, 14.5], [1.5, 5.5], 0.0), [0.0, 0.0, 120.0, 120.0], at_depth));
    sketch.colors(device, "a tilted quad")?.covers(|x, y| (3..=12).contains(&x) && (3..=6).contains(&y))?;
    // The depth rises by 0.05 a pixel, and may be that of a point 1/200 pixel away.
    sketch.depths(device, "a tilted quad")?.depth((5, 4), 0.625, DepthStencil::FARTHEST / 4000)
}

/// A leaning strip of triangles 3/16 of a pixel wide. A gap shows as 0, and an overlap as 0x80.
fn slivers_cover_each_pixel_once(device: &mut dyn Device) -> Checked {
    let rung = |i| [tl(0.1875 * i as f32 - 6.0, 12.0, 0.5), tl(0.1875 * i as f32 - 1.0, -1.0, 0.5)];
    let strip: Vec<_> = (0..100).flat_map(|i| painted(rung(i), 0xff40_4040)).collect();
    canvas(12, 12).render(ADDITIVE).strip(&strip).colors(device, "198 slivers")?.all(0, |_, _| 0x404040)
}

/// One edge is the diagonal x = y + 0.5, however far away its ends are.
fn tl_vertices_far_off_the_screen(device: &mut dyn Device) -> Checked {
    for far in [3000.0, 40_000.0, 1e6] {
        let corners = [tl(0.5 - far, -far, 0.5), tl(far, -far, 0.5), tl(0.5 + far, far, 0.5)];
        canvas(12, 12).strip(&corners).colors(device, ("reach", far))?.covers(|x, y| x > y)?;
    }
    let vast = [tl(-3e7, -3e7, 0.5), tl(3e7, -3e7, 0.5), tl(0.0, 3e7, 0.5)];
    canvas(12, 12).strip(&vast).colors(device, ("reach", 3e7))?.covers(|_, _| true)
}

/// A quad 2 in front of the eye, with edges 1/16 pixel outside columns and rows 4 and 12.
fn camera_10000_units_from_the_origin(device: &mut dyn Device) -> Checked {
    let (eye, half) = (Vec3::new(10_000.0, -10_000.0, 10_000.0), 1.0 + 1.0 / 64.0);
    for (moved_by, world, at) in [("WORLD", eye, Vec3::ZERO), ("its vertices", Vec3::ZERO, eye)] {
        let mut sketch = canvas(16, 16);
        sketch
            .matrix(Transform::World, Mat4::from_translation(world))
            .matrix(Transform::View, Mat4::from_translation(-eye));
        sketch.matrix(Transform::Projection, perspective(1.0, 100.0));
        sketch.strip(&quad([at.x - half, at.x + half], [at.y - half, at.y + half], at.z + 2.0));
        sketch.colors(device, moved_by)?.covers(|x, y| (4..=12).contains(&x) && (4..=12).contains(&y))?;
    }
    Ok(())
}

/// From inside a closed ball, whose triangles pass the eye on all sides, no background can be seen.
fn clipped_mesh_has_no_crack(device: &mut dyn Device) -> Checked {
    const AROUND: u16 = 9;
    const DOWN: u16 = 6;
    let vertex = |i: u16| {
        let (longitude, latitude) = (2.0 * PI * f32::from(i % AROUND) / f32::from(AROUND), f32::from(i / AROUND));
        let (radius, height) = (PI * latitude / f32::from(DOWN)).sin_cos();
        let radius = radius.max(0.0);
        xyz(radius * longitude.cos(), height, radius * longitude.sin())
    };
    let ball: Vec<_> = (0..AROUND * (DOWN + 1)).map(vertex).collect();
    let beside = |i: u16| i - i % AROUND + (i + 1) % AROUND;
    let indices: Vec<_> = (0..AROUND * DOWN)
        .flat_map(|i| [i, beside(i), i + AROUND, beside(i), beside(i) + AROUND, i + AROUND])
        .collect();
    for angle in [0.3, 1.4, 2.9, 4.1] {
        let world =
            Mat4::from_translation(Vec3::new(0.6, 0.1, 0.3)) * Mat4::from_axis_angle(Vec3::ONE.normalize(), angle);
        let mut sketch = canvas(40, 40);
        sketch.matrix(Transform::World, world).matrix(Transform::Projection, perspective(0.01, 100.0));
        sketch.render([R::CullMode(Cull::None)]).triangles(&ball, &indices);
        sketch.colors(device, ("angle", angle))?.covers(|_, _| true)?;
    }
    Ok(())
}
