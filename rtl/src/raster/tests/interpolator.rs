use std::collections::VecDeque;

use hal6_api::Color;
use hal6_api::glam::DVec3;
use hal6_blocks::bench::{Bench, rng};
use hal6_blocks::prelude::*;
use hal6_golden_model::stages::color::unpack;
use hal6_golden_model::stages::raster::interpolate::weigh;
use hal6_protocol::port::Port;
use hal6_protocol::state::{GlobalWord, PixelState};
use rand::Rng;

use super::global;
use crate::broadcast::AttributeWrite;
use crate::raster::{Coverage, Interpolator, PixelLock};

/// A primitive's values at its vertices.
#[derive(Clone, Copy)]
struct Vertices {
    colors: [[u32; 3]; 2],
    w: [i64; 3],
}

fn load(bench: &mut Bench<Interpolator>, slot: usize, rng: &mut impl Rng) -> Vertices {
    let (colors, w) = (rng.random(), [(); 3].map(|()| rng.random_range(0..=1 << 31)));
    let vertices = match slot {
        0 => Vertices { colors: [[0x00ff_8001; 3], [0x7f00_01ff; 3]], w: [w[0]; 3] },
        1 => Vertices { colors: [[0, !0, !0], [!0, 0, 0]], w: [0, 1 << 31, 1 << 31] },
        2 => Vertices { colors, w: [1 << 31, 0, 0] },
        _ => Vertices { colors, w },
    };
    let [w0, w1, w2] = vertices.w;
    let values = vertices.colors.as_flattened().iter().map(|&color| color.into()).chain([w0, w1 - w0, w2 - w0]);
    for (&port, value) in Port::ALL[Port::Diffuse0 as usize..].iter().zip(values) {
        bench.attribute.next = AttributeWrite { port, slot: slot.into(), pair: 0.into(), value: U::new(value) };
        bench.tick();
    }
    bench.attribute.next = AttributeWrite::default();
    vertices
}

fn check(unit: &Interpolator, coverage: Coverage, vertices: Vertices, fraction_bits: u32) {
    let (found_weights, values) = (unit.barycentrics.val(), unit.values.val());
    let weights = [coverage.weight0, coverage.weight1, coverage.weight2].map(|weight| weight.signed_value().max(0));
    let sum = weights.iter().sum::<i64>() + 1;
    let [_, b1, b2] = weights.map(|weight| (weight << 24) / sum);
    assert_eq!((found_weights.slot, found_weights.b1, found_weights.b2), (coverage.slot, U::new(b1), U::new(b2)));
    assert!((found_weights.log_sum.value() as f64 / 256.0 - 1.0 - (sum as f64).log2()).abs() < 0.006);

    let z = (coverage.depth.signed_value() >> (fraction_bits - 24)).clamp(0, 0xff_ffff);
    assert_eq!(values.z.value(), z as u64);
    let fractions = DVec3::new(0.0, b1 as f64, b2 as f64) / f64::from(1 << 24);
    assert!((values.w.value() as f64 - weigh(vertices.w.map(|w| w as f64), fractions)).abs() < 1.0);
    for (found, corners) in [values.diffuse, values.specular].into_iter().zip(vertices.colors) {
        let exact = weigh(corners.map(|corner| unpack(Color(corner))), fractions);
        let error = 255.0 * (unpack(Color(found.word())) - exact).abs().max_element();
        assert!(error < 0.5 + 1.0 / 16.0, "{found:?} is {error} codes off");
    }
}

#[test]
fn a_fragment_each_clock_is_within_its_bounds() {
    let mut bench = Bench::new(Interpolator::default(), |unit| &mut unit.clock);
    let mut rng = rng();
    let primitives: Vec<_> = (0..16).map(|slot| load(&mut bench, slot, &mut rng)).collect();
    for fraction_bits in [32, 24] {
        let pixel = PixelState { coarse_z: fraction_bits == 24, ..PixelState::default() };
        bench.state.next = global(GlobalWord::Pixel, pixel.word());
        bench.tick();
        let mut in_flight = VecDeque::new();
        for _ in 0..700 {
            let size = if rng.random() { 1 << 33 } else { 1 << rng.random_range(0..33) };
            let mut weights = [(); 3].map(|()| rng.random_range(-size / 4..size));
            if rng.random_bool(0.1) {
                weights = [0; 3];
                weights[rng.random_range(0..3)] = (1 << 35) - 1;
            }
            let [weight0, weight1, weight2] = weights.map(U::new);
            let depth = U::new(rng.random::<i64>() >> rng.random_range(28..42));
            let lock = PixelLock::unpack(rng.random());
            let coverage = Coverage { position: lock.position, slot: lock.slot, depth, weight0, weight1, weight2 };
            (bench.admitted.next, bench.coverage.next) = (lock, coverage);
            in_flight.push_back((lock, coverage));
            bench.tick();
            if in_flight.len() == Interpolator::LATENCY {
                let (lock, coverage) = in_flight.pop_front().unwrap();
                assert_eq!(bench.lock.val(), lock);
                check(&bench, coverage, primitives[lock.slot.index()], fraction_bits);
            }
        }
    }
}
