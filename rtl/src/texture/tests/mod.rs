//! The whole unit against the golden model's sampler and combiner.

mod draw;
mod rig;

use hal6_api::{
    Address, Argument, Color, Format, MagFilter, MinFilter, MipFilter, Operation, Palette, Source, Stage, Texture,
    TextureOp,
};
use hal6_blocks::bench::rng;
use hal6_blocks::prelude::Packed;
use hal6_golden_model::stages::texture::texel;
use rand::Rng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::fragment::{Barycentrics, StageInputs, StageWork};
use draw::{Draw, Plane, Primitive};
use rig::{Pace, Rig};

/// One rounding, two for a bilinear sample, and three for a trilinear one.
const ROUNDED: f64 = 0.5;
const BILINEAR: f64 = 1.0;
const TRILINEAR: f64 = 1.5;

/// A coordinate of 1.
const ONE: i64 = 1 << 18;

/// The clocks from a fragment's arrival to its result, with one stage and no miss.
const LATENCY: u64 = 75;

const PACES: [Pace; 3] = [Pace::Stalling(0.9, 0.4), Pace::Stalling(0.4, 0.9), Pace::Board];

/// Random texels in every level. If the format allows a key, it is one of the first texels.
fn texture(rng: &mut StdRng, format: Format, width: u32, height: u32) -> Texture {
    let level = |level: u32| {
        let mut bytes = vec![0; format.level_bytes((width >> level).max(1), (height >> level).max(1))];
        rng.fill(&mut bytes[..]);
        bytes
    };
    let levels = (0..=width.max(height).ilog2()).map(level).collect();
    let texture = match format {
        Format::P8 => {
            Texture::palettized(Palette::new(rng.random::<[u32; 256]>().map(Color), true), width, height, levels)
        }
        _ => Texture::new(format, width, height, levels),
    };
    let texture = texture.unwrap();
    if format.is_compressed() || format.is_bump() {
        return texture;
    }
    let key = texel::raw(&texture, 0, 1 % width, 0);
    texture.with_color_key(key).unwrap()
}

/// A stage whose result is its texel.
fn copying(bilinear: bool) -> Stage {
    let mut stage = Stage::new(0);
    stage.color.op = TextureOp::SelectArg1;
    if bilinear {
        (stage.mag_filter, stage.min_filter) = (MagFilter::Linear, MinFilter::Linear);
    }
    stage
}

/// Coordinates within a few times `reach` of 0, and derivatives of many sizes.
fn primitive(rng: &mut StdRng, reach: i64) -> Primitive {
    let mut signed = |limit: i64| rng.random_range(-limit..limit);
    let mut plane = || Plane { values: [reach; 3].map(&mut signed), slopes: [reach * 4; 2].map(&mut signed) };
    let pairs = [(); 8].map(|()| [plane(), plane()]);
    Primitive { pairs, sum_slopes: [1 << 35; 2].map(signed), lod_offset: 20 - i64::from(reach.ilog2()) }
}

fn work(rng: &mut StdRng, barycentrics: Barycentrics) -> StageWork {
    StageWork { barycentrics, inputs: StageInputs::unpack(rng.random()) }
}

/// Fragments anywhere in the draw's primitives.
fn scattered(rng: &mut StdRng, draw: &Draw, count: usize) -> Vec<StageWork> {
    let mut fragments = Vec::new();
    while fragments.len() < count {
        let (slot, b1) = (rng.random_range(0..draw.primitives.len()), rng.random_range(0..1 << 24));
        let barycentrics = Barycentrics {
            slot: slot.into(),
            b1: b1.into(),
            b2: rng.random_range(0..(1 << 24) - b1).into(),
            log_sum: rng.random_range(23 * 256..34 * 256).into(),
        };
        // Up to 1/8 above a tie, a coordinate may round either way.
        let clear = |plane: &Plane| (plane.offset(&barycentrics) + 0.5).rem_euclid(1.0) >= 0.125;
        if draw.primitives[slot].pairs.as_flattened().iter().all(clear) {
            fragments.push(work(rng, barycentrics));
        }
    }
    fragments
}

/// A primitive that maps the first texels of a `size` square to pixels one to one, and its
/// fragments in a square of `side`.
fn one_to_one(rng: &mut StdRng, size: i64, side: i64) -> (Primitive, Vec<StageWork>) {
    let (centre, across) = (ONE / size / 2, 4096 * ONE / size);
    let u = Plane { values: [centre, across, 0], slopes: [3 << 20, 0] };
    let v = Plane { values: [centre, 0, across], slopes: [0, 3 << 20] };
    let primitive = Primitive { pairs: [[u, v]; 8], sum_slopes: [0; 2], lod_offset: -i64::from(size.ilog2()) };
    let log_sum = (((3_f64.log2() + 21.0) * 256.0) as i32).into();
    let barycentrics = |pixel: i64| Barycentrics {
        b1: ((pixel % side) as u64 * 4096).into(),
        b2: ((pixel / side) as u64 * 4096).into(),
        log_sum,
        ..Barycentrics::default()
    };
    (primitive, (0..side * side).map(|pixel| work(rng, barycentrics(pixel))).collect())
}

#[test]
fn every_format_is_copied_exactly_with_its_key() {
    let (mut rig, rng) = (Rig::new(), &mut rng());
    let (primitive, fragments) = one_to_one(rng, 8, 8);
    let more_blocks = [Format::Dxt1; 2];
    for (number, &format) in Format::ALL.iter().chain(&more_blocks).enumerate() {
        let mut stage = copying(true);
        stage.mip_filter = MipFilter::Linear;
        let stages = vec![(stage, rig.upload(texture(rng, format, 8, 8)))];
        let draw = Draw { stages, color_key_enable: true, primitives: vec![primitive.clone()], ..Draw::default() };
        rig.check(&draw, &fragments, PACES[number % 3], 0.0);
        assert_eq!(rig.misses, 4 * (number + 1));
    }
}

#[test]
fn every_addressing_mode_filters_near_and_far() {
    let (mut rig, rng) = (Rig::new(), &mut rng());
    let textures = [(1, 1), (2, 8), (8, 2), (4, 1)].map(|(w, h)| rig.upload(texture(rng, Format::A8R8G8B8, w, h)));
    for number in 0..16 {
        let bilinear = number % 5 != 0;
        let mut stage = copying(bilinear);
        (stage.address_u, stage.address_v) = (Address::ALL[number % 4], Address::ALL[(number + number / 8) % 4]);
        stage.border_color = Color(rng.random());
        let mut primitives = [ONE, ONE / 2, ONE * 40, 1 << 32].map(|reach| primitive(rng, reach)).to_vec();
        primitives[1].pairs[0].iter_mut().for_each(|plane| plane.values[0] = ONE / 2);
        let stages = vec![(stage, textures[number / 4].clone())];
        let draw = Draw { stages, color_key_enable: true, primitives, ..Draw::default() };
        rig.check(&draw, &scattered(rng, &draw, 70), PACES[number % 3], if bilinear { BILINEAR } else { 0.0 });
    }
}

#[test]
fn every_level_of_any_shape_is_chosen_and_found() {
    let (mut rig, rng) = (Rig::new(), &mut rng());
    rig.memory.words.resize(0x70_0010, 0);
    let shapes = [
        (Format::Dxt1, 1024, 1024),
        (Format::R5G6B5, 1024, 2),
        (Format::A8R8G8B8, 16, 512),
        (Format::L8, 256, 128),
        (Format::A4R4G4B4, 8, 4),
        (Format::Dxt5, 64, 16),
    ];
    for (number, (format, width, height)) in shapes.into_iter().enumerate() {
        let mut stage = copying(false);
        stage.mip_filter = [MipFilter::Linear, MipFilter::Point][number % 3 % 2];
        stage.min_filter = MinFilter::ALL[1 - number % 2];
        stage.mag_filter = MagFilter::ALL[number % 2];
        stage.lod_bias = rng.random_range(-512..512) as f32 / 256.0;
        stage.max_mip_level = [0, 0, 2, 0, 0, 1][number];
        let mut primitives = [ONE, 1 << 32, 1 << 25].map(|reach| primitive(rng, reach)).to_vec();
        // Coordinates that do not change are magnified, whatever else is said.
        primitives.push(Primitive { lod_offset: 127, ..Primitive::default() });
        primitives.swap(0, 3);
        let stages = vec![(stage, rig.upload(texture(rng, format, width, height)))];
        let draw = Draw { stages, color_key_enable: true, primitives, ..Draw::default() };
        rig.check(&draw, &scattered(rng, &draw, 50), PACES[number % 3], TRILINEAR);
    }
}

#[test]
fn coordinates_round_to_nearest_all_across_a_wide_texture() {
    let (mut rig, rng) = (Rig::new(), &mut rng());
    // Each lies within two steps of the edge of a texel, in blocks that compete for two lines.
    let astride = |slot: i64| {
        let u = Plane { values: [slot * ONE / 16 + ONE / 1024 - 1, 2, -1], ..Plane::default() };
        Primitive { pairs: [[u, Plane::default()]; 8], ..Primitive::default() }
    };
    let stages = vec![(copying(false), rig.upload(texture(rng, Format::R5G6B5, 1024, 1)))];
    let draw = Draw { stages, primitives: (0..16).map(astride).collect(), ..Draw::default() };
    rig.check(&draw, &scattered(rng, &draw, 60), Pace::Board, 0.0);
}

/// A stage with these operations, and random arguments that it may name.
fn combining(rng: &mut StdRng, color: TextureOp, alpha: TextureOp, textured: bool) -> Stage {
    let sources: Vec<_> = Source::ALL.iter().filter(|&&source| textured || source != Source::Texture).collect();
    let mut argument = || Argument {
        source: if rng.random_bool(0.3) { Source::Current } else { **sources.choose(rng).unwrap() },
        complement: rng.random_bool(0.3),
        alpha_replicate: rng.random_bool(0.2),
    };
    let mut stage = Stage::new(0);
    [stage.color, stage.alpha] = [color, alpha].map(|op| Operation { op, arg1: argument(), arg2: argument() });
    if color.is_bump() {
        stage.alpha = Operation::PASS;
    }
    stage.tex_coord_index = rng.random_range(0..8);
    stage.bump_matrix = [[(); 2]; 2].map(|row| row.map(|()| rng.random_range(-16384..=16384) as f32 / 2048.0));
    stage.bump_luminance_scale = rng.random_range(-100..500) as f32 / 256.0;
    stage.bump_luminance_offset = rng.random_range(-100..100) as f32 / 256.0;
    stage
}

/// A draw of these stages with point-sampled textures. Some that can do without have none.
fn cascade(rng: &mut StdRng, textures: &[Option<(Texture, usize)>], ops: &[(TextureOp, TextureOp)]) -> Draw {
    let stage = |&(color, alpha): &(TextureOp, TextureOp)| {
        let textured = color.is_bump() || rng.random_bool(0.8);
        (combining(rng, color, alpha, textured), textures.choose(rng).unwrap().clone().filter(|_| textured))
    };
    let stages = ops.iter().map(stage).collect();
    let primitives = vec![primitive(rng, ONE)];
    Draw { stages, color_key_enable: rng.random(), factor: rng.random(), fog_color: rng.random(), primitives }
}

fn alpha_ops() -> Vec<TextureOp> {
    TextureOp::ALL[1..].iter().copied().filter(|op| !op.is_color_only()).collect()
}

#[test]
fn every_operation_rounds_once() {
    let (mut rig, rng) = (Rig::new(), &mut rng());
    let (textures, alphas) = ([rig.upload(texture(rng, Format::A8R8G8B8, 4, 4))], alpha_ops());
    for (number, &op) in TextureOp::ALL[1..].iter().enumerate() {
        let before = (TextureOp::BlendFactorAlpha, TextureOp::BlendTextureAlpha);
        let draw = cascade(rng, &textures, &[before, (op, alphas[(number + 5) % alphas.len()])]);
        rig.check(&draw, &scattered(rng, &draw, 20), Pace::Board, ROUNDED);
    }
}

#[test]
fn stages_pass_on_colours_bumps_and_keys() {
    use TextureOp::*;
    let (mut rig, rng) = (Rig::new(), &mut rng());
    let textures = [(8, 4), (4, 8)].map(|(width, height)| rig.upload(texture(rng, Format::A8R8G8B8, width, height)));
    let mix = (BlendDiffuseAlpha, BlendCurrentAlpha);
    let cascades: [&[_]; 6] = [
        &[(BumpEnvMap, Add), mix],
        &[mix, (BumpEnvMapLuminance, Add), (BumpEnvMapLuminance, Add), mix],
        &[(Premodulate, Modulate), mix],
        &[(Modulate, Premodulate), mix],
        &[mix, (Premodulate, Premodulate), mix],
        &[mix; 8],
    ];
    for (number, ops) in cascades.into_iter().enumerate() {
        let mut draw = cascade(rng, &textures, ops);
        draw.color_key_enable = true;
        // The last stage shows all that reached it.
        let (last, bound) = draw.stages.last_mut().unwrap();
        let other = if ops.len() == 8 { Argument::CURRENT2 } else { Argument::TEXTURE };
        for half in [&mut last.color, &mut last.alpha] {
            (half.arg1, half.arg2) = (Argument::CURRENT, other);
        }
        *bound = textures[0].clone();
        rig.check(&draw, &scattered(rng, &draw, 140), PACES[number % 3], ROUNDED);
    }
}

#[test]
fn every_slot_keeps_its_own_attributes() {
    let (mut rig, rng) = (Rig::new(), &mut rng());
    let mut stage = copying(true);
    (stage.mip_filter, stage.tex_coord_index) = (MipFilter::Linear, 5);
    let stages = vec![(stage, rig.upload(texture(rng, Format::A8R8G8B8, 8, 8)))];
    let primitives = (0..16).map(|slot| primitive(rng, 1 << (17 + slot))).collect();
    let draw = Draw { stages, color_key_enable: true, primitives, ..Draw::default() };
    rig.check(&draw, &scattered(rng, &draw, 500), Pace::Stalling(1.0, 0.25), TRILINEAR);
}

#[test]
fn fragments_of_two_contexts_share_the_pipeline() {
    use TextureOp::*;
    let (mut rig, rng) = (Rig::new(), &mut rng());
    let textures = [Format::A8R8G8B8, Format::P8, Format::Dxt1].map(|format| rig.upload(texture(rng, format, 8, 4)));
    let mut first = cascade(rng, &textures, &[(BumpEnvMap, Add), (Modulate, Add)]);
    first.primitives.push(primitive(rng, ONE));
    let mut stages = cascade(rng, &textures[1..], &[(Add, Modulate), (BlendDiffuseAlpha, Add)]).stages;
    stages[1].0.color.arg1 = Argument::CURRENT;
    let second = Draw { stages, primitives: first.primitives.clone(), ..first };
    let fragments = scattered(rng, &second, 150);
    let alone = [&first, &second].map(|draw| {
        rig.load(draw);
        rig.run(&fragments, Pace::Board).0
    });
    assert_ne!(alone[0], alone[1]);

    rig.load(&first);
    rig.load_context(&second, true);
    rig.invalidate();
    let expected = fragments.iter().enumerate().map(|(n, work)| alone[work.barycentrics.slot.index()][n]);
    assert_eq!(rig.run(&fragments, PACES[0]).0, Vec::from_iter(expected));
}

#[test]
fn the_cache_follows_palettes_keys_and_new_frames() {
    let (mut rig, rng) = (Rig::new(), &mut rng());
    let (primitive, fragments) = one_to_one(rng, 4, 4);
    let mut draw = Draw { primitives: vec![primitive], ..Draw::default() };
    let stages = [0, 1, 2].map(|number| {
        let mut stage = copying(false);
        stage.color.op = if number == 0 { TextureOp::SelectArg1 } else { TextureOp::BlendDiffuseAlpha };
        stage
    });
    draw.stages = stages.map(|stage| (stage, rig.upload(texture(rng, Format::P8, 4, 4)))).to_vec();
    rig.check(&draw, &fragments, Pace::Board, ROUNDED);

    // The same texture, now with its key. Its palette is still there.
    draw.stages = vec![(stages[0], draw.stages[2].1.clone())];
    draw.color_key_enable = true;
    assert!(rig.check(&draw, &fragments, Pace::Board, 0.0) < 200);

    // An odd stage needs its own copy of that palette.
    let mut passing = Stage::new(0);
    (passing.color, passing.alpha) = (Operation::PASS, Operation::PASS);
    draw.stages = vec![(passing, None), draw.stages[0].clone()];
    draw.color_key_enable = false;
    rig.check(&draw, &fragments, Pace::Board, 0.0);

    // Another texture at the same address.
    let address = draw.stages[1].1.as_ref().unwrap().1;
    rig.memory.words.truncate(address - 256);
    draw.stages[1].1 = rig.upload(texture(rng, Format::P8, 4, 4));
    rig.invalidate();
    rig.check(&draw, &fragments, PACES[0], 0.0);
}

#[test]
fn each_sample_costs_one_clock() {
    let (mut rig, rng) = (Rig::new(), &mut rng());
    let bound = rig.upload(texture(rng, Format::R5G6B5, 16, 16));
    let (primitive, fragments) = one_to_one(rng, 16, 16);
    let (plain, mut trilinear, mut bump) = (copying(true), copying(true), copying(true));
    (trilinear.mip_filter, trilinear.lod_bias) = (MipFilter::Linear, 0.5);
    (bump.color.op, bump.alpha) = (TextureOp::BumpEnvMap, Operation::PASS);
    let mut draw = Draw { stages: vec![(trilinear, bound.clone())], primitives: vec![primitive], ..Draw::default() };
    draw.color_key_enable = true;

    let cold = rig.check(&draw, &fragments, Pace::Board, TRILINEAR);
    assert_eq!((rig.misses, rig.busy), (20, [512, 256]));
    assert!(cold <= 512 + LATENCY + 20 * 12, "{cold} clocks");

    for (stages, samples) in [(&[plain][..], 1), (&[trilinear, plain], 3), (&[bump, plain], 2), (&[plain; 3], 3)] {
        draw.stages = stages.iter().map(|&stage| (stage, bound.clone())).collect();
        assert_eq!(rig.check(&draw, &fragments, Pace::Board, TRILINEAR), 256 * samples + LATENCY);
    }
    assert_eq!(rig.misses, 20);
}
