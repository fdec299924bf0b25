//! The vertex program: transform, clip flags, lighting and fog.

use hal6_api::{Fog, FogMode, Light, LightType, Material};
use hal6_golden_model::stages::geometry::clip;

use super::*;

/// Lighting and fog may add a quarter of a code to the half of rounding.
const BOUNDS: Bounds =
    Bounds { position: 1.0 / 2000.0, z: 1.0 / (1 << 24) as f64, color: 0.75, uv: 1.0 / (1 << 19) as f64 };

/// The error of one vertex's rhw over another's.
const RHW_RATIO: f64 = 1.0 / (1 << 20) as f64;

const KINDS: [LightType; 4] = [LightType::Directional, LightType::Point, LightType::Spot, LightType::ParallelPoint];

/// Checks the records of some vertices, and gives how many need clipping.
fn check(thread: &mut Interpreter, state: State, format: VertexFormat, vertices: Vec<Vertex>) -> usize {
    let Both { model, records, .. } = Both::new(thread, state, Primitive::PointList, format, vertices);
    let mut scale = None;
    for (vertex, (record, outside)) in model.vertices.iter().zip(&records) {
        let lit = transform::transform_and_light(&model, vertex);
        let flags = clip::flags(lit.position).0;
        assert_eq!(*outside, flags != 0);
        if *outside {
            assert_eq!(record[..2], [flags.into(), 0]);
            continue;
        }
        let expected = assembly::to_screen(&model, vec![lit])[0];
        Record(record).check(&expected, &BOUNDS);
        let ratio = Record(record).rhw() / expected.rhw;
        assert_near("rhw", ratio / *scale.get_or_insert(ratio), 1.0, RHW_RATIO);
    }
    records.iter().filter(|(_, outside)| *outside).count()
}

#[test]
fn a_vertex_lands_where_the_models_does_or_has_its_clip_flags() {
    let mut outside = 0;
    cases(200, |thread, rng| {
        let mut state = camera(rng);
        let viewport = &mut state.viewport;
        (viewport.x, viewport.y, viewport.width, viewport.height) = (7, 3, viewport.width - 9, viewport.height - 4);
        if rng.random() {
            (viewport.clip_x, viewport.clip_height, viewport.min_z, viewport.max_z) = (-0.7, 1.4, 0.25, 0.9);
        }
        let format =
            VertexFormat { diffuse: rng.random(), specular: rng.random(), uv_sets: rng.random_range(0..=8), ..COLORED };
        let reach = pick(rng, &[2.0, 6.0]);
        outside += check(thread, state, format, cloud(rng, 24, reach));
    });
    assert!((1000..3800).contains(&outside), "{outside} of 4,800 were outside");
}

fn any_light(rng: &mut StdRng, kind: LightType, middle: Vec3, brightness: f32) -> Light {
    let (away, theta) = (within(rng, 1.0).normalize() * rng.random_range(2.5..6.0), rng.random_range(0.0..0.6));
    Light {
        kind,
        color: within(rng, brightness).abs(),
        position: middle + away,
        direction: within(rng, 1.0) - away,
        range: rng.random_range(4.0..12.0),
        falloff: pick(rng, &[1.0, 1.0, 2.5, 0.7]),
        attenuation: within(rng, 1.0).abs().into(),
        theta,
        phi: theta + rng.random_range(0.3..1.0),
        specular: rng.random_bool(0.8),
        ..Light::default()
    }
}

/// Lights a cloud with these kinds of light, on any material and through any kind of world matrix.
fn check_lights(kinds: &[LightType]) {
    cases(150, |thread, rng| {
        let mut state = camera(rng);
        let [diffuse, ambient, specular, emissive] =
            [1.0, 0.3, 1.0, 0.1].map(|most| within(rng, most).abs().extend(rng.random()));
        state.material =
            Some(Material { diffuse, ambient, specular, emissive, power: pick(rng, &[0.0, 1.0, 7.5, 60.0]) });
        (state.ambient, state.specular_enable, state.color_vertex) =
            (Color(rng.random()), rng.random_bool(0.8), rng.random());
        let (middle, brightness) = (state.world.w_axis.truncate(), 1.2 / (kinds.len() as f32).sqrt());
        state.lights = kinds.iter().map(|&kind| any_light(rng, kind, middle, brightness)).collect();
        state.world *= Mat4::from_scale(pick(rng, &[Vec3::ONE, Vec3::splat(0.4), Vec3::new(1.0, -0.3, 0.6)]));
        let (mut vertices, length) = (cloud(rng, 24, 1.0), pick(rng, &[1.0, 1.0, 37.0]));
        vertices.iter_mut().for_each(|vertex| vertex.normal *= length);
        let format = VertexFormat { normal: true, diffuse: rng.random(), specular: rng.random(), ..COLORED };
        assert_eq!(check(thread, state, format, vertices), 0);
    });
}

#[test]
fn each_kind_of_light_gives_the_models_diffuse_and_specular() {
    KINDS.into_iter().for_each(|kind| check_lights(&[kind]));
}

#[test]
fn eight_lights_add_up() {
    check_lights(&[KINDS, KINDS].concat());
}

#[test]
fn each_mode_of_fog_gives_the_models_factor_by_depth_and_by_range() {
    cases(200, |thread, rng| {
        let mut state = camera(rng);
        let mode = pick(rng, &[FogMode::Linear, FogMode::Exp, FogMode::Exp2]);
        let [start, end] = [(); 2].map(|()| rng.random_range(2.0..8.0));
        state.vertex_fog = Fog { mode, start, end, density: rng.random_range(0.0..0.6) };
        (state.fog_enable, state.range_fog_enable) = (true, rng.random());
        state.world *= Mat4::from_scale(pick(rng, &[Vec3::ONE, Vec3::new(1.0, 0.3, 0.6)]));
        assert_eq!(check(thread, state, COLORED, cloud(rng, 24, 1.0)), 0);
    });
}
