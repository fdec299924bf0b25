use std::collections::VecDeque;
use std::f64::consts::LOG2_E;

use hal6_api::{self as api, Fog};
use hal6_blocks::bench::{Bench, Sink, rng};
use hal6_blocks::prelude::*;
use hal6_golden_model::stages::pixel::{depth, fog, stencil};
use hal6_protocol::state::FogMode;
use rand::Rng;

use super::Draw;
use crate::fragment::{Barycentrics, StageInputs, StageWork};
use crate::memory::TileBuffer;
use crate::pixel::{EarlyTests, TestResult};
use crate::raster::{HazardGuard, Interpolated, Interpolator, PixelLock};

/// A fragment, and the pixel under it.
#[derive(Clone, Copy, Default)]
struct Case {
    lock: PixelLock,
    barycentrics: Barycentrics,
    values: Interpolated,
    color: Argb,
    stored: DepthStencil,
}

impl Case {
    /// Its depth is often at the stored one, and its stencil often at either end.
    fn random(number: usize, draw: &Draw, rng: &mut impl Rng) -> Self {
        let mut values = Interpolated::unpack(rng.random());
        values.z = (values.z >> (rng.random_range(0..2) * 12)).into();
        values.w = (values.w >> rng.random_range(0..12)).into();
        let near = i64::from(incoming(draw, values)) + rng.random_range(-1..=1);
        let stencil = [0, 255, rng.random::<u8>().into(), draw.references.stencil.value()][rng.random_range(0..4)];
        Self {
            lock: PixelLock {
                valid: true,
                position: TilePixel::unpack(number as u128 * 5),
                ..PixelLock::unpack(rng.random())
            },
            barycentrics: Barycentrics::unpack(rng.random()),
            values,
            color: Argb::unpack(rng.random()),
            stored: DepthStencil {
                depth: U::new(if rng.random() { near } else { rng.random() }),
                stencil: stencil.into(),
            },
        }
    }
}

fn incoming(draw: &Draw, values: Interpolated) -> u32 {
    let [z, w] = [values.z.value(), values.w.value()].map(|code| code as f64 / f64::from(0xff_ffff));
    depth::fragment_code(&draw.model, z, w * depth::far_w(&draw.model.projection))
}

/// Admits the cases as the guard would, and so they arrive long after `almost_full` is sampled.
fn run(bench: &mut Bench<EarlyTests>, draw: &Draw, cases: &[Case], take: f64) -> (Vec<TestResult>, Vec<StageWork>) {
    for word in draw.globals() {
        bench.state.next = word;
        bench.tick();
    }
    let (mut test_results, mut work) = (Sink::<TestResult>::new(take), Sink::new(take));
    let (mut unsent, began) = (cases.iter().copied(), bench.clocks());
    let mut coming = VecDeque::from([Case::default(); HazardGuard::LATENCY + Interpolator::LATENCY]);
    let mut reads = VecDeque::from([Case::default(); TileBuffer::READ_LATENCY]);
    while test_results.items.len() < cases.len() || bench.work.valid.val() {
        coming.push_back((!bench.almost_full.val()).then(|| unsent.next()).flatten().unwrap_or_default());
        let (case, read) = (coming.pop_front().unwrap(), reads.pop_front().unwrap());
        (bench.lock.next, bench.barycentrics.next, bench.values.next) = (case.lock, case.barycentrics, case.values);
        (bench.read_color.next, bench.read_depth.next) = (read.color, read.stored);
        test_results.drive(&mut bench.test_results);
        work.drive(&mut bench.work);
        bench.settle();
        test_results.observe(&bench.test_results);
        work.observe(&bench.work);
        reads.push_back(cases.get(bench.read_address.val().word() as usize / 5).copied().unwrap_or_default());
        bench.tick();
        assert!((bench.clocks() - began) as f64 * take < 1.2 * cases.len() as f64 + 50.0, "it is slow");
    }
    (test_results.items, work.items)
}

fn check(bench: &mut Bench<EarlyTests>, draw: &Draw, count: usize, take: f64, rng: &mut impl Rng) {
    let cases: Vec<_> = (0..count).map(|number| Case::random(number, draw, rng)).collect();
    let (test_results, work) = run(bench, draw, &cases, take);
    let (state, mut work) = (&draw.model, work.into_iter());
    for (case, test_result) in cases.iter().zip(test_results) {
        let (code, old_stencil) = (incoming(draw, case.values), case.stored.stencil.value() as u8);
        let depth_passed = depth::passes(state, code, case.stored.depth.word());
        let drawn = depth_passed && stencil::passes(&state.stencil, old_stencil);
        let depth_stencil = DepthStencil {
            depth: if drawn && depth::writes(state) { code.into() } else { case.stored.depth },
            stencil: u32::from(stencil::update(&state.stencil, old_stencil, depth_passed)).into(),
        };
        assert_eq!(test_result, TestResult { lock: case.lock, depth_stencil, drawn, ..test_result });
        if test_result.hidden {
            assert!(!drawn && depth_stencil == case.stored);
        } else {
            assert!(drawn || state.stencil.write_mask != 0, "a hidden fragment is textured");
            let Interpolated { diffuse, specular, .. } = case.values;
            let inputs = StageInputs { diffuse, specular, fbuffer: case.color };
            assert_eq!(work.next(), Some(StageWork { barycentrics: case.barycentrics, inputs }));
        }
    }
    assert_eq!(work.next(), None);
}

/// A state that draws every fragment.
fn passing(rng: &mut impl Rng) -> Draw {
    Draw::such_that(rng, |draw| [draw.model.z_func, draw.model.stencil.func] == [api::Compare::Always; 2])
}

#[test]
fn depth_and_stencil_are_exactly_the_models() {
    let (mut bench, mut rng) = (Bench::new(EarlyTests::default(), |unit| &mut unit.clock), rng());
    for number in 0..80 {
        let mut draw = Draw::random(&mut rng);
        if number % 8 == 0 {
            (draw.stencil.write_mask, draw.model.stencil.write_mask) = Default::default();
        }
        check(&mut bench, &draw, 30, 1.0, &mut rng);
    }
}

#[test]
fn the_queues_hold_all_that_is_in_flight() {
    let (mut bench, mut rng) = (Bench::new(EarlyTests::default(), |unit| &mut unit.clock), rng());
    let mut draw = passing(&mut rng);
    check(&mut bench, &draw, 350, 0.1, &mut rng);
    (draw.pixel.depth_func, draw.model.z_func) = (Packed::unpack(0), api::Compare::Never);
    (draw.stencil.write_mask, draw.model.stencil.write_mask) = Default::default();
    check(&mut bench, &draw, 700, 0.2, &mut rng);
}

#[test]
fn table_fog_is_within_a_code_and_a_quarter() {
    let (mut bench, mut rng) = (Bench::new(EarlyTests::default(), |unit| &mut unit.clock), rng());
    let mut draw = passing(&mut rng);
    for number in 0..24 {
        let (mode, by_w) = (FogMode::ALL[1 + number % 3], number % 2 == 1);
        (draw.pixel.fog_table, draw.pixel.fog_by_w) = (mode, by_w);
        let reach = if by_w { 1 << 28 } else { 1 << 22 };
        let (start, scale): (i32, i32) = match mode {
            FogMode::Linear if number > 12 => (reach, -rng.random_range(1..4) * (u32::MAX / reach as u32) as i32),
            FogMode::Linear => (rng.random_range(-reach..reach), (u32::MAX / reach as u32 / 2) as i32),
            _ => (0, rng.random_range(1..6) * (u32::MAX / reach as u32) as i32),
        };
        (draw.fog_start, draw.fog_scale) = (start, scale);
        let per_unit = f64::from(scale) / 2f64.powi(32);
        let model = Fog {
            mode: api::FogMode::ALL[mode as usize],
            start: start as f32,
            end: (f64::from(start) + per_unit.recip()) as f32,
            density: (per_unit / if mode == FogMode::Exp { LOG2_E } else { LOG2_E.sqrt() }) as f32,
        };
        let cases: Vec<_> = (0..100).map(|number| Case::random(number, &draw, &mut rng)).collect();
        for (case, work) in cases.iter().zip(run(&mut bench, &draw, &cases, 1.0).1) {
            let distance = if by_w { case.values.w.value() } else { case.values.z.value() };
            let (exact, found) = (255.0 * fog::factor(&model, distance as f64), work.inputs.specular);
            assert!((found.a.value() as f64 - exact).abs() < 1.25, "{model:?} at {distance}: {found:?}, not {exact}");
            assert_eq!(found, Argb { a: found.a, ..case.values.specular });
        }
    }
}
