//! The interpolator against exact means, and against the golden model's fog, bump and level of detail.

use std::f64::consts::LOG2_E;

use hal6_api::glam::DVec2;
use hal6_api::{self as api, Color, Stage, Texture};
use hal6_blocks::bench::{Bench, Sink, Source, rng};
use hal6_blocks::prelude::*;
use hal6_golden_model::stages::color::{code, unpack};
use hal6_golden_model::stages::pixel::fog;
use hal6_golden_model::stages::raster::interpolate::Coordinates;
use hal6_golden_model::stages::texture::sampler::{Bump, Sampler};
use hal6_protocol::compact::{Attribute, Group, Member, ShaderOutput};
use hal6_protocol::port::UV_FRACTION;
use hal6_protocol::state::{FogMode, MipFilter, PixelState, SamplerState, TextureShape};
use rand::Rng;

use super::{Fragment, Interpolator};
use crate::raster::Covered;
use crate::sampler::Request;
use crate::shader::Shaded;
use crate::tests::{any, signed, word};

/// 1 as a barycentric weight, and as a depth.
const ONE: f64 = (1 << 24) as f64;

/// The interpolator, its memory, and a shader that answers the first sample with `bump`.
struct Rig {
    bench: Bench<Interpolator>,
    words: [i64; 512],
    bump: Option<Color>,
    /// The chance that an output is taken in a clock.
    take: f64,
}

struct Outputs {
    fragment: Fragment,
    requests: Vec<Request>,
    /// Until it could take the next fragment.
    clocks: u64,
}

fn address(group: Group, number: usize, member: Member) -> usize {
    Attribute { member, group, number: number.into() }.pack() as usize
}

fn covered(rng: &mut impl Rng) -> Covered {
    let b1 = rng.random_range(0..1 << 24);
    let (b2, sum) = (rng.random_range(0..(1 << 24) - b1), rng.random_range(1 << 28..1 << 30));
    Covered { b1: U::new(b1), b2: U::new(b2), sum: U::new(sum), ..Covered::unpack(rng.random()) }
}

/// Whether a request's coordinate is `exact`, rounded to nearest. Each of its two products may have lost 1/16 first.
/// Beyond ±2 it keeps only its sign and its low bits.
fn agrees(found: U<21>, exact: f64) -> bool {
    let fold = |value: i64| (value >> 19).clamp(-2, 1) << 19 | value & ((1 << 19) - 1);
    [exact - 0.125, exact].map(|bound| fold((bound + 0.5).floor() as i64)).contains(&found.signed_value())
}

impl Rig {
    fn new(take: f64) -> Self {
        Self { bench: Bench::new(Interpolator::default(), |unit| &mut unit.clock), words: [0; 512], bump: None, take }
    }

    /// Sets some members of a group, from `first` on.
    fn set(&mut self, group: Group, number: usize, first: Member, words: &[i64]) {
        self.words[address(group, number, first)..][..words.len()].copy_from_slice(words);
    }

    fn set_sample(&mut self, number: usize, shape: TextureShape, sampler: SamplerState) {
        self.set(Group::U, number, Member::Shape, &[word(TextureShape { textured: true, ..shape }), word(sampler)]);
    }

    /// Gives a group these values at the three vertices.
    fn set_vertices(&mut self, group: Group, number: usize, [a, b, c]: [i64; 3]) {
        self.set(group, number, Member::Base, &[a, b - a, c - a]);
    }

    fn get(&self, group: Group, number: usize, member: Member) -> f64 {
        self.words[address(group, number, member)] as f64
    }

    /// The exact value of a group at a pixel.
    fn mean(&self, group: Group, number: usize, at: Covered) -> f64 {
        let [base, first, second] = [Member::Base, Member::Delta1, Member::Delta2].map(|m| self.get(group, number, m));
        base + (first * at.b1.value() as f64 + second * at.b2.value() as f64) / ONE
    }

    fn run(&mut self, pixel: PixelState, covered: Covered) -> Outputs {
        let (bench, mut source) = (&mut self.bench, Source::new([covered], 1.0));
        let (mut fragments, mut requests) = (Sink::new(self.take), Sink::new(self.take));
        let mut bump = self.bump.into_iter().flat_map(|color| (0..3).zip(color.0.to_le_bytes()));
        let (start, mut clocks) = (bench.clocks(), 1);
        bench.pixel.next = pixel;
        while !source.items.is_empty() || bench.busy.val() {
            source.drive(&mut bench.i);
            fragments.drive(&mut bench.o);
            requests.drive(&mut bench.requests);
            bench.shaded.next = Shaded::default();
            // With slow outputs the shader is slow too, so that the interpolator has to wait for the bump.
            let due = !requests.items.is_empty() && (self.take == 1.0 || bench.clocks().is_multiple_of(16));
            if let Some((channel, value)) = due.then(|| bump.next()).flatten() {
                let (value, destination) = (U::new(value.into()), ShaderOutput::Bump);
                bench.shaded.next = Shaded { value, channel: U::new(channel), destination, ..Shaded::default() };
            }
            bench.settle();
            source.observe(&bench.i);
            fragments.observe(&bench.o);
            requests.observe(&bench.requests);
            clocks += u64::from(!bench.i.ready.val());
            let read = self.words[bench.address.val().pack() as usize];
            bench.tick();
            bench.word.next = U::new(read);
            assert!(bench.clocks() - start < 2000, "the interpolator hangs");
        }
        let [fragment] = fragments.items[..] else { panic!("one pixel gave {:?}", fragments.items) };
        let passed_on = (covered.position, covered.b1.get_bits::<12>(12), covered.b2.get_bits::<12>(12));
        assert_eq!((fragment.position, fragment.b1, fragment.b2), passed_on);
        Outputs { fragment, requests: requests.items, clocks }
    }
}

#[test]
fn depth_is_z_or_the_mean_of_w_up_to_the_far_plane() {
    let (mut rig, mut rng) = (Rig::new(0.5), rng());
    for _ in 0..40 {
        let (at, farthest) = (covered(&mut rng), any(&mut rng, &[1 << 24, 1 << 25, 1 << 31]));
        rig.set_vertices(Group::W, 0, [(); 3].map(|()| rng.random_range(0..farthest)));
        assert_eq!(rig.run(PixelState::default(), at).fragment.depth, at.z);
        let found = rig.run(PixelState { depth_is_w: true, ..PixelState::default() }, at).fragment.depth;
        let exact = rig.mean(Group::W, 0, at).min(ONE - 1.0);
        assert!((found.value() as f64 - exact).abs() <= 1.0, "w is {found:?}, not {exact}");
    }
}

#[test]
fn table_fog_is_within_a_code_of_the_models() {
    let (mut rig, mut rng) = (Rig::new(0.5), rng());
    for number in 0..96 {
        let (mode, at) = (FogMode::ALL[1 + number % 3], covered(&mut rng));
        let (start, scale) =
            (if mode == FogMode::Linear { signed(&mut rng, 23) } else { 0 }, rng.random_range(200..900));
        rig.set_vertices(Group::W, 0, [(); 3].map(|()| rng.random_range(0..1 << 24)));
        rig.set(Group::W, 0, Member::FogStart, &[start, scale]);
        // The hardware's argument grows by `slope` from depth 0 to depth 1, and its powers are of 2, not of e.
        let (start, slope) = (start as f64 / ONE, scale as f64 / 256.0);
        let model = api::Fog {
            mode: api::FogMode::ALL[mode as usize],
            start: start as f32,
            end: (start + 1.0 / slope) as f32,
            density: (slope / if mode == FogMode::Exp { LOG2_E } else { LOG2_E.sqrt() }) as f32,
        };
        let (fog_by_w, depth_is_w) = (number & 1 != 0, number & 2 != 0);
        let found = rig.run(PixelState { fog_table: mode, fog_by_w, depth_is_w, ..PixelState::default() }, at).fragment;
        let distance = |is_w: bool| if is_w { rig.mean(Group::W, 0, at) } else { at.z.value() as f64 };
        let expected = code(fog::factor(&model, distance(fog_by_w) / ONE));
        assert!(found.fog.value().abs_diff(expected.into()) <= 1, "{model:?}: {found:?}, not {expected:#x}");
        assert!((found.depth.value() as f64 - distance(depth_is_w)).abs() <= 1.0, "fog changed the depth");
    }
}

#[test]
fn each_sample_has_the_coordinates_of_its_pair() {
    let (mut rig, mut rng) = (Rig::new(0.3), rng());
    for last_stage in (0..8).chain(0..4) {
        let pairs = Vec::from_iter((0..=last_stage).map(|_| rng.random_range(0..8usize)));
        for (sample, &pair) in pairs.iter().enumerate() {
            rig.set_sample(sample, TextureShape { pair: pair.into(), ..Default::default() }, SamplerState::default());
            for group in [Group::U, Group::V] {
                let width = any(&mut rng, &[19, 21, 31]);
                rig.set_vertices(group, pair, [(); 3].map(|()| signed(&mut rng, width)));
            }
        }
        let at = covered(&mut rng);
        let requests = rig.run(PixelState { last_stage: last_stage.into(), ..PixelState::default() }, at).requests;
        assert_eq!(requests.len(), pairs.len());
        for (sample, (request, &pair)) in requests.iter().zip(&pairs).enumerate() {
            let [u, v] = [Group::U, Group::V].map(|group| rig.mean(group, pair, at));
            assert!(request.sample == sample && agrees(request.u, u) && agrees(request.v, v), "{request:?}: {u}, {v}");
        }
    }
}

#[test]
fn a_bump_moves_and_dims_the_next_sample_as_in_the_model() {
    let (mut rig, mut rng) = (Rig::new(0.5), rng());
    rig.set_sample(0, TextureShape { bumps_next: true, ..Default::default() }, SamplerState::default());
    rig.set_sample(1, TextureShape { bumped: true, luminance: true, ..Default::default() }, SamplerState::default());
    for _ in 0..12 {
        let (texel, at) = (Color(rng.random()), covered(&mut rng));
        let matrix = [(); 2].map(|()| [(); 2].map(|()| signed(&mut rng, 13)));
        let (scale, offset) = (rng.random_range(0..400), signed(&mut rng, 6));
        for (axis, group) in [Group::U, Group::V].into_iter().enumerate() {
            rig.set_vertices(group, 0, [(); 3].map(|()| signed(&mut rng, 18)));
            rig.set(group, 1, Member::ByDu, &matrix.map(|row| row[axis] << 8));
        }
        rig.set(Group::Luminance, 1, Member::Base, &[255 * offset + 128]);
        rig.set(Group::Luminance, 1, Member::ByDu, &[scale << 8]);
        rig.bump = Some(texel);
        let request = rig.run(PixelState { last_stage: 1.into(), ..PixelState::default() }, at).requests[1];

        let mut stage = Stage::new(0);
        stage.color.op = api::TextureOp::BumpEnvMapLuminance;
        stage.bump_matrix = matrix.map(|row| row.map(|entry| entry as f32 / 2048.0));
        (stage.bump_luminance_scale, stage.bump_luminance_offset) = (scale as f32 / 256.0, offset as f32 / 256.0);
        let bump = Bump::new(&stage, unpack(texel));
        let unmoved = DVec2::from([Group::U, Group::V].map(|group| rig.mean(group, 0, at)));
        let uv = unmoved + bump.offset * f64::from(1 << UV_FRACTION);
        assert!(agrees(request.u, uv.x) && agrees(request.v, uv.y), "{request:?} should be at {uv}");
        assert!((rig.bench.luminance.val().value() as f64 - 255.0 * bump.luminance).abs() < 0.501, "{bump:?}");
    }
}

/// Trilinear over nine levels, and magnified by the nearest texel.
fn mipmapped(lod_bias: i64) -> SamplerState {
    let (mip, lod_bias) = (MipFilter::Linear, U::new(lod_bias));
    SamplerState { min_linear: true, mip, last_level: 8.into(), lod_bias, ..SamplerState::default() }
}

#[test]
fn the_level_of_detail_is_the_models() {
    let (mut rig, mut rng, mut stage) = (Rig::new(1.0), rng(), Stage::new(0));
    let levels = (0..9).map(|level| vec![0; (256 >> level) * (128usize >> level).max(1)]);
    let texture = Texture::new(api::Format::L8, 256, 128, levels.collect()).unwrap();
    let shape = TextureShape { log_width: 8.into(), log_height: 7.into(), ..TextureShape::default() };
    (stage.min_filter, stage.mip_filter) = (api::MinFilter::Linear, api::MipFilter::Linear);
    for _ in 0..40 {
        let (at, width, bias) = (covered(&mut rng), rng.random_range(19..31), signed(&mut rng, 8));
        let lod_offset = rng.random_range(-2..=2);
        rig.set_sample(0, shape, mipmapped(bias));
        rig.set(Group::W, 0, Member::SlopeX, &[signed(&mut rng, width + 2), signed(&mut rng, width + 2), lod_offset]);
        for group in [Group::U, Group::V] {
            rig.set_vertices(group, 0, [(); 3].map(|()| signed(&mut rng, 31)));
            rig.set(group, 0, Member::SlopeX, &[(); 2].map(|()| signed(&mut rng, width)));
        }
        // The quotient rule, as `Port::USlopeX` gives it.
        let derivative = |group, slope| {
            let change = rig.mean(group, 0, at) - rig.get(group, 0, Member::Base);
            let numerator = rig.get(group, 0, slope) - change * rig.get(Group::W, 0, slope) / 33f64.exp2();
            numerator / at.sum.value() as f64 * (lod_offset as f64).exp2()
        };
        let [ddx, ddy] =
            [Member::SlopeX, Member::SlopeY].map(|by| DVec2::new(derivative(Group::U, by), derivative(Group::V, by)));
        stage.lod_bias = bias as f32 / 256.0;
        let model = Sampler { stage: &stage, texture: &texture };
        let lod = model.lod(&Coordinates { uv: DVec2::ZERO, ddx, ddy });
        let expected = model.levels(lod);

        let Outputs { requests, clocks, .. } = rig.run(PixelState::default(), at);
        let found = requests[0].levels;
        let steps = (256 * found.level.value() + found.fraction.value()) as f64;
        let error = steps - 256.0 * (expected.level as f64 + expected.fraction);
        assert!(error.abs() <= 3.0, "{found:?} should be {expected:?}");
        assert!(found.bilinear == expected.bilinear || lod.abs() < 0.02, "{found:?} at {lod}");
        assert!((59..=71).contains(&(clocks - 1 - 42)), "{clocks} clocks");
    }
}

#[test]
fn each_kind_of_work_takes_its_stated_clocks() {
    let (mut rig, at, plain) = (Rig::new(1.0), Covered::default(), PixelState::default());
    let fogged = PixelState { fog_table: FogMode::Exp, ..plain };
    let untextured = [plain, fogged].map(|pixel| rig.run(pixel, at).clocks);

    rig.set_sample(0, TextureShape::default(), SamplerState::default());
    let textured = [plain, PixelState { depth_is_w: true, ..plain }, fogged].map(|pixel| rig.run(pixel, at).clocks);
    assert_eq!(textured, [1 + 42, 1 + 42 + 19, 1 + 42 + 14]);

    let second_sample = [(false, false), (true, false), (true, true)].map(|(bumped, luminance)| {
        rig.bump = bumped.then_some(Color::BLACK);
        rig.set_sample(1, TextureShape { bumped, luminance, ..Default::default() }, SamplerState::default());
        rig.run(PixelState { last_stage: 1.into(), ..plain }, at).clocks - textured[0]
    });
    // No derivative is negative here, which is the quickest case.
    rig.set_sample(0, TextureShape::default(), mipmapped(0));
    rig.bump = None;
    let lod = rig.run(plain, at).clocks - textured[0];
    assert_eq!((untextured, second_sample, lod), ([4, 4 + 14 + 18], [42, 42 + 20, 42 + 20 + 15], 59));
}
