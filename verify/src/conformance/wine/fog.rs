//! Vertex fog and table fog.

use FogMode::{Exp, Exp2, Linear};

use crate::conformance::prelude::*;

cases! {
    where_the_fog_factor_comes_from: "ddraw/visual.c fog_test",
    table_fog_by_z_ignores_rhw: "ddraw7.c test_table_fog_zw",
    table_fog_by_w_under_any_other_projection: "d3d9/visual.c test_fog",
    fog_that_starts_where_it_ends: "ddraw7.c test_fog_special",
    vertex_fog_takes_the_absolute_depth: "ddraw7.c test_negative_fixedfunction_fog",
    process_vertices_writes_fog: "ddraw7.c test_fog_process_vertices",
}

const NONE: FogMode = FogMode::None;

/// Turns fog on, with a mode for each kind and one start and end for both.
fn fog(sketch: &mut Sketch, color: u32, [vertex, table]: [FogMode; 2], [start, end]: [f32; 2]) -> &mut Sketch {
    sketch.light_states([L::FogMode(vertex), L::FogStart(start), L::FogEnd(end)]);
    sketch.render([R::FogTableMode(table), R::FogTableStart(start), R::FogTableEnd(end)]);
    sketch.render([R::FogEnable(true), R::FogColor(Color(color))])
}

fn where_the_fog_factor_comes_from(device: &mut dyn Device) -> Checked {
    let (red, yellow) = (0xffff_0000, 0xffff_ff00);
    let rows = [
        (painted(quad([-1.0, 0.0], [-1.0, 0.0], 0.1), red), [NONE, NONE], (160, 360), 0xff0000),
        (painted(quad([-1.0, 0.0], [0.0, 1.0], 1.0), red), [Linear, NONE], (160, 120), 0x00ff00),
        (painted(rectangle([320.0, 640.0], [0.0, 240.0], 1.0), yellow), [Linear, NONE], (480, 120), 0xffff00),
        (painted(rectangle([320.0, 640.0], [240.0, 480.0], 1.0), yellow), [Linear, Linear], (480, 360), 0x00ff00),
    ];
    let mut sketch = screen(40, 0xffff_00ff);
    sketch.render([R::ZEnable(DepthBuffer::Off), R::CullMode(Cull::None)]);
    for (corners, modes, ..) in rows {
        fog(&mut sketch, 0xff00_ff00, modes, [0.0, 1.0]).strip(&corners.map(|corner| corner.specular(0xff00_0000)));
    }
    let picture = sketch.colors(device, "four quads")?;
    rows.into_iter().try_for_each(|(.., position, expected)| picture.rgb(position, expected, 1))
}

fn table_fog_by_z_ignores_rhw(device: &mut dyn Device) -> Checked {
    for (z, rhw, expected) in [(0.7, 0.0, 0x4cb200), (0.7, 0.3, 0x4cb200), (0.7, 3.0, 0x4cb200), (0.3, 0.0, 0xb24c00)] {
        for buffer in [DepthBuffer::Z, DepthBuffer::Off] {
            let mut sketch = screen(80, 0x0000_00ff);
            sketch.flags.do_not_clip = true;
            fog(&mut sketch, 0x0000_ff00, [NONE, Linear], [0.0, 1.0]).render([R::ZEnable(buffer)]);
            sketch.strip(&painted(rectangle([0.0, 640.0], [0.0, 480.0], z), 0xffff_0000).map(|corner| corner.rhw(rhw)));
            sketch.colors(device, (z, rhw, buffer))?.rgb((0, 240), expected, 2)?;
        }
    }
    Ok(())
}

/// Wine reads a float target. In 8 bits, the tolerance is that of its other tests of table fog.
fn table_fog_by_w_under_any_other_projection(device: &mut dyn Device) -> Checked {
    let triangle = |positions: [(f32, f32); 3], rhw, specular| {
        positions.map(|(x, y)| tl(x, y, 0.2).rhw(rhw).diffuse(0xff00_00ff).specular(specular))
    };
    let left = triangle([(320.0, -240.0), (320.0, 240.0), (-320.0, 240.0)], 0.5, 0xc000_0000);
    let right = triangle([(320.0, 240.0), (320.0, -240.0), (960.0, 240.0)], 0.9, 0x4000_0000);
    let rows =
        [(NONE, [0.2471, 0.7490]), (Linear, [0.2000, 0.1111]), (Exp, [0.8647, 0.6708]), (Exp2, [0.9817, 0.7090])];
    for (table, greens) in rows {
        for &vertex in FogMode::ALL {
            let mut sketch = screen(20, 0xffff_0000);
            sketch.matrix(Transform::Projection, Mat4::from_diagonal(Vec4::new(1.0, 1.0, 1.0, 1.01)));
            fog(&mut sketch, 0xff00_ffff, [vertex, table], [0.0, 10.0]).strip(&left).strip(&right);
            let picture = sketch.colors(device, (vertex, table))?;
            for (x, green) in [300, 340].into_iter().zip(greens) {
                picture.rgb((x, 220), grey(255.0 * green) & 0x00ff00 | 0x0000ff, 2)?;
            }
        }
    }
    Ok(())
}

fn fog_that_starts_where_it_ends(device: &mut dyn Device) -> Checked {
    for (modes, nearer) in [([Linear, NONE], 0xff0000), ([NONE, Linear], 0x00ff00)] {
        let mut sketch = screen(10, 0x0000_00ff);
        fog(&mut sketch, 0xffff_0000, modes, [0.5, 0.5]).render([R::ZEnable(DepthBuffer::Off)]);
        sketch.strip(&with(painted(full(0.0), 0xff00_ff00), [0.0, 0.0, 1.0, 1.0], at_depth));
        let picture = sketch.colors(device, modes)?;
        picture.rgb((310, 240), nearer, 1)?;
        picture.rgb((330, 240), 0xff0000, 1)?;
    }
    Ok(())
}

fn vertex_fog_takes_the_absolute_depth(device: &mut dyn Device) -> Checked {
    let rows = [(Linear, [0.0, 1.0], 0x808000), (Linear, [-1.0, 0.0], 0x00ff00), (Exp, [0.0, 1.0], 0x9b6400)];
    for (mode, range, expected) in rows {
        let mut sketch = screen(80, 0x0000_00ff);
        sketch.flags.do_not_clip = true;
        sketch.matrix(Transform::Projection, Mat4::from_scale(Vec3::new(1.0, 1.0, 0.0)));
        fog(&mut sketch, 0x0000_ff00, [mode, NONE], range).render([R::ZEnable(DepthBuffer::Off)]);
        sketch.strip(&painted(full(-0.5), 0xffff_0000)).colors(device, (mode, range))?.rgb((0, 240), expected, 2)?;
    }
    Ok(())
}

fn process_vertices_writes_fog(device: &mut dyn Device) -> Checked {
    for (mode, factors) in [(Linear, [0x9f, 0x60]), (Exp, [0xaf, 0x88]), (Exp2, [0xde, 0xad])] {
        for (range, expected) in [false, true].map(R::RangeFogEnable).into_iter().zip(factors) {
            for table in [NONE, Linear] {
                let mut sketch = canvas(1, 1);
                sketch.matrix(Transform::World, Mat4::from_scale(Vec3::new(1.0, 1.0, 0.75)));
                sketch.matrix(Transform::View, Mat4::from_scale(Vec3::new(1.0, 1.0, 0.5)));
                sketch.material(Material {
                    specular: Vec4::new(0.0, 1.0, 0.0, 0.5),
                    power: 5.0,
                    ..Material::default()
                });
                fog(&mut sketch, 0, [mode, table], [0.0, 1.0]).render([R::SpecularEnable(true), range]);
                let corner = xyz(0.5, 0.0, 1.0).normal(Vec3::NEG_Z);
                let [vertex] = sketch.lights([Light::default()]).process(device, [corner])?;
                let [.., factor] = vertex.specular.to_rgba();
                expect(factor.abs_diff(expected) <= 1, format_args!("{mode} fog with {range:?}"), factor, expected)?;
            }
        }
    }
    Ok(())
}
