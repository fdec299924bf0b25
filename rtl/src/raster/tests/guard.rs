use std::collections::VecDeque;

use hal6_blocks::bench::{Bench, Source, rng};
use hal6_blocks::prelude::*;
use rand::Rng;

use crate::raster::{Coverage, HazardGuard, PixelLock};

/// Releases each lock 20 clocks after it was granted. Gives the clocks that all the positions took.
fn guard(positions: impl Iterator<Item = usize>, chance: f64) -> u64 {
    let pixel = |(number, position): (usize, usize)| Coverage {
        position: TilePixel::unpack(position as u128),
        slot: number.into(),
        depth: number.into(),
        ..Coverage::default()
    };
    let mut expected: VecDeque<_> = positions.enumerate().map(pixel).collect();
    let mut bench = Bench::new(HazardGuard::default(), |guard| &mut guard.clock);
    let (mut source, mut rng) = (Source::new(expected.clone(), chance), rng());
    let mut in_flight = VecDeque::from([PixelLock::default(); 20]);
    while !expected.is_empty() {
        source.drive(&mut bench.i);
        bench.go.next = rng.random_bool(chance);
        bench.retired.next = in_flight.pop_front().unwrap();
        bench.settle();
        source.observe(&bench.i);
        let lock = bench.lock.val();
        assert_eq!(bench.activity.val().busy, lock.valid);
        if lock.valid {
            let next = expected.pop_front().unwrap();
            assert_eq!((bench.coverage.val(), lock.position, lock.slot), (next, next.position, next.slot));
            assert!(!in_flight.iter().any(|other| other.valid && other.position == lock.position), "two hold a pixel");
        }
        in_flight.push_back(lock);
        bench.tick();
        assert!(bench.clocks() < 30_000, "the guard hangs");
    }
    bench.clocks()
}

#[test]
fn one_fragment_at_a_time_holds_a_pixel() {
    let mut rng = rng();
    for (pixels, chance) in [(3, 1.0), (12, 1.0), (12, 0.7), (60, 0.9)] {
        guard((0..500).map(|_| rng.random_range(0..pixels) * 67), chance);
    }
}

#[test]
fn a_pixel_that_is_free_again_costs_no_clock() {
    assert!(guard((0..1000).map(|number| number % 30), 1.0) < 1010);
}
