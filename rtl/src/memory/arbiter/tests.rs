use std::collections::VecDeque;

use hal6_blocks::bench::{Bench, rng};
use hal6_blocks::prelude::*;
use rand::Rng;

use super::Arbiter;

/// What every word of memory holds, or is to be given.
fn contents(address: u64) -> Word {
    (address * 0x9e37_79b1).into()
}

fn addresses(burst: Burst) -> impl Iterator<Item = u64> {
    (0..=burst.last.value()).map(move |word| burst.address.value() + word)
}

/// Ten units ask with chance `asking`, of a memory that is willing with chance `willing`.
/// Gives the bursts that each was granted.
fn contend<const LOW_PRIORITY: usize>(asking: f64, willing: f64, longest: u64) -> [u32; 10] {
    let mut bench = Bench::new(Arbiter::<7, 3, LOW_PRIORITY>::default(), |arbiter| &mut arbiter.clock);
    let mut rng = rng();
    let mut wanted = [None::<Burst>; 10];
    let mut outstanding: [VecDeque<u64>; 10] = Default::default();
    let (mut reads, mut writes) = (VecDeque::new(), VecDeque::new());
    let (mut granted, mut words, mut moved) = ([0; 10], 0, 0);
    for clock in 0..6000 {
        for unit in 0..10 {
            if wanted[unit].is_none() && clock < 3000 && rng.random_bool(asking) {
                let (address, last) = (rng.random_range(0..8_000_000u64), rng.random_range(0..longest));
                wanted[unit] = Some(Burst { address: address.into(), last: last.into() });
            }
            let burst = wanted[unit].unwrap_or(Burst::unpack(rng.random()));
            if let Some(reader) = bench.readers.get_mut(unit) {
                (reader.burst.next, reader.request.next) = (burst, wanted[unit].is_some());
            } else {
                let writer = &mut bench.writers[unit - 7];
                (writer.burst.next, writer.request.next) = (burst, wanted[unit].is_some());
                writer.data.next = contents(outstanding[unit].front().copied().unwrap_or(clock));
            }
        }
        // Like a 16-bit memory, it moves a word in every other clock at most.
        let (moving, reading) = (clock % 2 == 0 && rng.random_bool(willing), rng.random_bool(0.7));
        let read = (moving && (reading || writes.is_empty())).then(|| reads.pop_front()).flatten();
        bench.memory.accept.next = rng.random_bool(willing);
        bench.memory.read_valid.next = read.is_some();
        bench.memory.read_data.next = contents(read.unwrap_or(clock));
        bench.memory.write_ready.next = moving && read.is_none() && !writes.is_empty();
        bench.settle();

        let memory = &bench.memory;
        if memory.write_valid.val() && memory.write_ready.val() {
            assert_eq!(memory.write_data.val(), contents(writes.pop_front().unwrap()));
        }
        if memory.request.val() && memory.accept.val() {
            if memory.write.val() { &mut writes } else { &mut reads }.extend(addresses(memory.burst.val()));
            words += memory.burst.val().last.value() + 1;
        }
        moved += u64::from(bench.moved.val());
        let readers = bench.readers.iter().map(|port| (port.accept.val(), port.arrived.val(), port.data.val()));
        let writers = bench.writers.iter().map(|port| (port.accept.val(), port.take.val(), port.data.val()));
        for (unit, (accepted, word_moved, word)) in readers.chain(writers).enumerate() {
            if word_moved {
                assert_eq!(word, contents(outstanding[unit].pop_front().unwrap()));
            }
            if accepted {
                outstanding[unit].extend(addresses(wanted[unit].take().unwrap()));
                granted[unit] += 1;
            }
        }
        bench.tick();
    }
    assert!(wanted == [None; 10] && outstanding.iter().all(VecDeque::is_empty) && writes.is_empty());
    assert_eq!(moved, 2 * words);
    granted
}

#[test]
fn every_word_reaches_its_own_unit() {
    for (asking, willing, longest) in [(0.002, 0.9, 32), (0.3, 0.8, 32), (0.05, 0.3, 2)] {
        assert!(contend::<2>(asking, willing, longest).iter().all(|&bursts| bursts > 0));
    }
}

#[test]
fn busy_units_take_equal_turns_of_three_clocks() {
    let granted = contend::<0>(1.0, 1.0, 1);
    assert!(granted.iter().all(|bursts| (100..=101).contains(bursts)), "{granted:?}");
}

#[test]
fn a_writer_of_low_priority_waits_until_no_other_unit_asks() {
    let mut granted = contend::<2>(1.0, 1.0, 1).to_vec();
    assert_eq!(granted.remove(8), 1);
    assert!(granted.iter().all(|bursts| (111..=113).contains(bursts)), "{granted:?}");
}
