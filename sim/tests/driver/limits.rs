//! Input at the hardware's limits and past them.

use hal6_api::glam::{Mat4, Vec2, Vec3, Vec4};
use hal6_api::{
    Clear, Color, DepthBuffer, Device, DrawFlags, Fill, FogMode, Light, LightState, LightType, Material, ModelVertex,
    Primitive, RenderState, Result, Target, Transform, Vertex, VertexFormat, Vertices, Viewport,
};
use hal6_protocol::memory::MEMORY_WORDS;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::pair::{Pair, corners, noise, strip};
use crate::tap::Tap;

const TARGET: Target = Target::new(8, 8);

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let mut pair = Pair::new(Tap::new(MEMORY_WORDS));
    pair.start(TARGET);
    pair.both(|device| device.create_texture(&noise(1, 3)).and_then(|texture| device.set_texture(0, Some(texture))));
    pair.both(|device| device.set_render_state(RenderState::SpecularEnable(true)));
    type Call = fn(&mut dyn Device, f32) -> Result<()>;
    let cases: [(&str, [f32; 2], Call); 7] = [
        ("limit of 16380 repeats", [16_380.0, 16_383.0], |device, span| {
            let mut corners = corners([0, 0], [8, 8], 0.5, Color::WHITE);
            corners.iter_mut().for_each(|corner| corner.uv *= span);
            strip(device, &corners)
        }),
        ("x or y of a TL vertex reaches 1e9", [33_554_432.0, 1e9], |device, size| {
            let mut corners = corners([0, 2], [8, 4], 0.5, Color::WHITE);
            for corner in &mut corners {
                corner.position.x = size.copysign(corner.position.x);
                corner.position.y += corner.position.x / 1024.0;
            }
            strip(device, &corners)
        }),
        ("limit of 67108864 times", [1024.0, 1e10], |device, size| {
            let ends = [(-size, 0.6), (size, 0.6), (-size, -0.6), (size, -0.6)];
            let band = ends.map(|(x, y)| ModelVertex::new(Vec3::new(x, y + x / 65_536.0, 0.0), Vec3::NEG_Z));
            device.draw_primitive(Primitive::TriangleStrip, &Vertices::from_typed(&band)?)
        }),
        ("power is 500001.0, past the hardware's limit of 500000", [500_000.0, 500_001.0], |device, power| {
            lit_point(device, Material { specular: Vec4::ONE, power, ..Material::default() }, Light::default())
        }),
        ("a light's colour", [32_768.0, 32_769.0], |device, color| {
            lit_point(device, Material::matte(Vec3::ONE), Light::directional(Vec3::splat(color), Vec3::Z))
        }),
        ("emissive", [32_767.0, 32_769.0], |device, color| {
            lit_point(device, Material { emissive: Vec4::splat(color), ..Material::default() }, Light::default())
        }),
        ("falloff is 8193.0", [8192.0, 8193.0], |device, falloff| {
            let light = Light { kind: LightType::Spot, theta: 0.5, phi: 1.0, falloff, ..Light::default() };
            lit_point(device, Material::matte(Vec3::ONE), light)
        }),
    ];
    for (cause, [within, past], call) in cases {
        let error = call(&mut pair.gpu, past).unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains(cause), "{error}");
        pair.both(|device| call(device, within));
        pair.check_color();
        pair.check_depth();
        pair.both(|device| device.clear(Clear::all(Color(0))));
    }
}

fn lit_point(device: &mut dyn Device, material: Material, light: Light) -> Result<()> {
    device.set_material(material)?;
    device.set_lights(&[light])?;
    device.draw_primitive(Primitive::PointList, &Vertices::from_typed(&[ModelVertex::new(0.5 * Vec3::Z, Vec3::NEG_Z)])?)
}

/// Ordinary numbers, and the ends of the range of a float.
fn number(rng: &mut StdRng) -> f32 {
    let extreme = *[0.0, 1e-45, 1e-38, 1e-19, 1e19, 1e38, f32::MAX].choose(rng).unwrap();
    (if rng.random_bool(0.3) { extreme } else { rng.random() }) * if rng.random() { 1.0 } else { -1.0 }
}

fn vector(rng: &mut StdRng) -> Vec3 {
    Vec3::from([(); 3].map(|()| number(rng)))
}

fn matrix(rng: &mut StdRng) -> Mat4 {
    match rng.random_range(0..8) {
        0 => Mat4::ZERO,
        1 => Mat4::from_cols_array(&[(); 16].map(|()| number(rng))),
        2 => Mat4::from_scale(vector(rng) + Vec3::X * f32::MIN_POSITIVE),
        3 => Mat4::IDENTITY * number(rng),
        _ => Mat4::IDENTITY,
    }
}

/// Sets any state and makes any draw. Calls may be refused.
fn extreme_draw(device: &mut dyn Device, rng: &mut StdRng) -> Result<()> {
    for which in [Transform::World, Transform::View, Transform::Projection] {
        device.set_transform(which, matrix(rng))?;
    }
    // Most draws keep within the limits of lighting, so that they reach the hardware.
    let most = Vec3::splat(if rng.random_bool(0.9) { 20.0 } else { f32::MAX });
    let [diffuse, ambient, specular, emissive] = [(); 4].map(|()| vector(rng).clamp(-most, most).extend(number(rng)));
    let power = number(rng).abs().min(25_000.0 * most.x);
    device.set_material(Material { diffuse, ambient, specular, emissive, power })?;
    let kind =
        *[LightType::Directional, LightType::Point, LightType::Spot, LightType::ParallelPoint].choose(rng).unwrap();
    let ([color, position, direction, attenuation], [range, falloff, theta, phi]) =
        ([(); 4].map(|()| vector(rng)), [(); 4].map(|()| number(rng).abs()));
    let (color, attenuation) = (color.clamp(-most, most), attenuation.clamp(-most, most).into());
    let falloff = falloff.min(400.0 * most.x);
    device.set_lights(&[Light {
        kind,
        color,
        position,
        direction,
        range,
        falloff,
        attenuation,
        theta,
        phi,
        ..Light::default()
    }])?;
    let [vertex_fog, table_fog] =
        [(); 2].map(|()| *[FogMode::None, FogMode::Linear, FogMode::Exp, FogMode::Exp2].choose(rng).unwrap());
    let [start, end, density] = vector(rng).to_array();
    for state in [
        LightState::FogMode(vertex_fog),
        LightState::FogStart(start),
        LightState::FogEnd(end),
        LightState::FogDensity(density.abs()),
    ] {
        device.set_light_state(state)?;
    }
    for state in [
        RenderState::FogEnable(rng.random()),
        RenderState::RangeFogEnable(rng.random()),
        RenderState::FogTableMode(table_fog),
        RenderState::FogTableStart(start),
        RenderState::FogTableEnd(end),
        RenderState::FogTableDensity(density.abs()),
        RenderState::SpecularEnable(rng.random()),
        RenderState::ZEnable(*[DepthBuffer::Off, DepthBuffer::Z, DepthBuffer::W].choose(rng).unwrap()),
        RenderState::FillMode(*[Fill::Solid, Fill::Solid, Fill::Wireframe, Fill::Point].choose(rng).unwrap()),
    ] {
        device.set_render_state(state)?;
    }
    let (whole, [clip_x, clip_width, max_z]) = (Viewport::new(2, 2, 4, 4), vector(rng).to_array());
    device.set_viewport(if rng.random_bool(0.2) { Viewport { clip_x, clip_width, max_z, ..whole } } else { whole })?;

    let (count, transformed) = (*[0, 1, 3, 3, 5].choose(rng).unwrap(), rng.random_bool(0.3));
    let mut vertex = || {
        let (position, normal, uv) = (vector(rng), vector(rng), [Vec2::splat(number(rng).clamp(-8191.0, 8191.0)); 8]);
        let position = if transformed { 4.0 * position } else { position };
        Vertex { position, normal, uv, rhw: number(rng).abs(), ..Vertex::default() }
    };
    let format = VertexFormat { transformed, normal: !transformed, uv_sets: 1, ..VertexFormat::default() };
    let vertices = Vertices::new(format, (0..count).map(|_| vertex()).collect())?;
    if rng.random_bool(0.2) {
        let buffer = device.create_vertex_buffer(&vertices)?;
        assert_eq!(device.process_vertices(buffer, DrawFlags::default())?.len(), count);
    }
    device.draw_primitive(if count == 1 { Primitive::PointList } else { Primitive::TriangleStrip }, &vertices)
}

#[test]
fn extreme_numbers_neither_panic_nor_hang_nor_leave_the_viewport() {
    let (mut pair, mut refused) = (Pair::new(Tap::new(MEMORY_WORDS)), 0);
    pair.start(TARGET);
    let texture = pair.gpu.create_texture(&noise(4, 0)).unwrap();
    pair.gpu.set_texture(0, Some(texture)).unwrap();
    for seed in 0..300 {
        println!("seed {seed}");
        if let Err(error) = extreme_draw(&mut pair.gpu, &mut StdRng::seed_from_u64(seed)) {
            assert!(error.is_bad_input(), "{error}");
            // Many of these primitives dwarf their part in view. The test of limits holds that refusal to its place.
            refused += u32::from(!error.to_string().contains("its nearest part in view"));
        }
    }
    let picture = pair.gpu.read_color().unwrap();
    for (x, y) in
        (0..64).map(|pixel| (pixel % 8, pixel / 8)).filter(|(x, y)| !(2..6).contains(x) || !(2..6).contains(y))
    {
        assert_eq!(picture[(x, y)], Color(0), "({x}, {y})");
    }
    let fragments = pair.gpu.statistics().fragments;
    assert!(refused < 60 && fragments > 20, "{refused} were refused, and the rest drew {fragments} fragments");

    pair.start(TARGET);
    pair.both(|device| strip(device, &corners([1, 1], [5, 5], 0.5, Color::WHITE)));
    pair.check_color();
}
