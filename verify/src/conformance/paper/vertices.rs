//! Lighting under awkward matrices, and `ProcessVertices`.

use crate::conformance::prelude::*;

cases! {
    normals_under_a_scaled_world,
    light_range_under_a_scaled_world,
    singular_world_draws,
    parallel_point_light_aims_at_the_mesh,
    color_vertex_replaces_the_material,
    process_vertices_in_perspective,
    process_vertices_copies_tl_vertices,
}

/// A white surface under one light, with a world matrix.
fn lit(world: Mat4, light: Light) -> Sketch {
    let mut sketch = canvas(4, 4);
    sketch.matrix(Transform::World, world).material(Material::matte(Vec3::ONE)).lights([light]);
    sketch
}

/// Holds the diffuse colour of a lit vertex to a fraction of white.
fn expect_brightness(device: &mut dyn Device, world: Mat4, light: Light, corner: Corner, fraction: f64) -> Checked {
    let [vertex] = lit(world, light).process(device, [corner])?;
    expect_color(format_args!("under {world}, diffuse"), vertex.diffuse, 0xff00_0000 | grey(255.0 * fraction), 1)
}

/// Each normal becomes (±0.6, 0, −0.8) in camera space, as it is divided by the scale and normalised.
fn normals_under_a_scaled_world(device: &mut dyn Device) -> Checked {
    let rows = [
        ([0.001; 3], [3.0, 0.0, -4.0]),
        ([500.0; 3], [0.6, 0.0, -0.8]),
        ([1.0, 1.0, 0.5], [3.0, 0.0, -2.0]),
        ([-8.0, 3.0, 1.0], [6.0, 0.0, -1.0]),
    ];
    rows.into_iter().try_for_each(|(scale, normal)| {
        let corner = xyz(0.0, 0.0, 1.0).normal(normal);
        expect_brightness(device, Mat4::from_scale(scale.into()), Light::default(), corner, 0.8)
    })
}

/// A range is in world units: the vertex lands 6 from a light that fades evenly over 8.
fn light_range_under_a_scaled_world(device: &mut dyn Device) -> Checked {
    let light = Light { range: 8.0, attenuation: [0.0, 1.0, 0.0], ..Light::point(Vec3::ONE, Vec3::ZERO) };
    [Vec3::splat(3.0), Vec3::new(0.5, 7.0, 3.0)].into_iter().try_for_each(|scale| {
        expect_brightness(device, Mat4::from_scale(scale), light, xyz(0.0, 0.0, 2.0).normal(Vec3::NEG_Z), 0.25)
    })
}

/// A mesh flattened onto z = 0.5, as for a shadow. Its normal is flattened too, to (1, 0, 0).
fn singular_world_draws(device: &mut dyn Device) -> Checked {
    let world = Mat4::from_translation(0.5 * Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, 0.0));
    let mut sketch = lit(world, Light::directional(Vec3::ONE, [-0.6, 0.0, 0.8]));
    sketch.strip(&with(full(0.0), [-5.0, 3.0, 9.0, 40.0], at_depth).map(|corner| corner.normal([3.0, 0.0, -4.0])));
    sketch.colors(device, "a flattened quad")?.all(1, |_, _| grey(255.0 * 0.6))?;
    sketch.depths(device, "a flattened quad")?.depth((1, 2), 0.5, DEPTH_ERROR)
}

/// From the mesh's origin the light lies towards (3, 0, −4), wherever the vertex is.
fn parallel_point_light_aims_at_the_mesh(device: &mut dyn Device) -> Checked {
    let light = Light { kind: LightType::ParallelPoint, ..Light::point(Vec3::ONE, [3.0, 0.0, 6.0]) };
    expect_brightness(
        device,
        Mat4::from_translation(10.0 * Vec3::Z),
        light,
        xyz(7.0, 2.0, 1.0).normal(Vec3::NEG_Z),
        0.8,
    )
}

/// Light, normal and eye are in line, so each colour comes back whole.
fn color_vertex_replaces_the_material(device: &mut dyn Device) -> Checked {
    let (diffuse, specular) = (Vec4::new(0.2, 0.4, 0.6, 0.8), Vec4::new(0.6, 0.4, 0.2, 1.0));
    let corner = xyz(0.0, 0.0, 1.0).normal(Vec3::NEG_Z).diffuse(0x1020_3040).specular(0x5060_7080);
    for (on, expected) in [(true, [0x1020_3040, 0x0060_7080]), (false, [0xcc33_6699, 0x0099_6633])] {
        let mut sketch = lit(Mat4::IDENTITY, Light::default());
        sketch.material(Material { diffuse, specular, power: 1.0, ..Material::default() });
        let [vertex] =
            sketch.light_states([L::ColorVertex(on)]).render([R::SpecularEnable(true)]).process(device, [corner])?;
        expect_color(format_args!("with COLORVERTEX {on}, diffuse"), vertex.diffuse, expected[0], 1)?;
        expect_color(format_args!("with COLORVERTEX {on}, specular"), vertex.specular, expected[1], 1)?;
    }
    Ok(())
}

/// (1, 2, 4) lands at (8 + 8/4, 8 − 8·2/4), with depth (1 − 1/4)·5/4.
fn process_vertices_in_perspective(device: &mut dyn Device) -> Checked {
    use ClipFlags as F;
    let positions = [(1.0, 2.0, 4.0), (-7.0, 0.0, 6.0), (0.0, -0.75, 0.5), (0.0, 0.0, -1.0)];
    let corners = positions.map(|(x, y, z)| xyz(x, y, z).diffuse(0x1234_5678).uv([0.25, -3.5]).uv([100.0, 0.5]));
    let mut sketch = canvas(16, 16);
    let processed = sketch.matrix(Transform::Projection, perspective(1.0, 5.0)).process(device, corners)?;

    let ProcessedVertex { sx, sy, sz, rhw, diffuse, uv, .. } = processed[0];
    let (found, expected) = (Vec4::new(sx, sy, sz, rhw), Vec4::new(10.0, 4.0, 0.9375, 0.25));
    expect(found.abs_diff_eq(expected, 0.001), "(sx, sy, sz, rhw)", found, expected)?;
    expect_color("diffuse", diffuse, 0x1234_5678, 0)?;
    expect(uv == corners[0].vertex.uv, "uv", uv, corners[0].vertex.uv)?;

    let behind = F::LEFT | F::RIGHT | F::TOP | F::BOTTOM | F::FRONT;
    let (found, expected) =
        (processed.map(|vertex| vertex.clip), [F(0), F::LEFT | F::BACK, F::BOTTOM | F::FRONT, behind]);
    expect(found == expected, "the list of flags", found, expected)
}

fn process_vertices_copies_tl_vertices(device: &mut dyn Device) -> Checked {
    let corner = tl(-300.25, 7.5, 1.5).rhw(0.125).specular(0x8765_4321);
    let [found] = canvas(4, 4).matrix(Transform::Projection, perspective(1.0, 5.0)).process(device, [corner])?;
    let position = ProcessedVertex { sx: -300.25, sy: 7.5, sz: 1.5, rhw: 0.125, ..ProcessedVertex::default() };
    let expected = ProcessedVertex { diffuse: Color::WHITE, specular: Color(0x8765_4321), ..position };
    expect(found == expected, "the vertex", found, expected)
}
