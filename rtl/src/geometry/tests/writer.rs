//! The binner's writer: what reaches memory, and in how many bursts.

use hal6_blocks::bench::{Bench, Memory, rng};
use rand::Rng;

use crate::geometry::binner::writer::{WordWrite, Writer};

const MEMORY_WORDS: usize = 512;

/// Writes to these addresses, eight clocks late in noticing `almost_full`. Checks memory, and counts the bursts.
fn write(addresses: Vec<usize>, chance: f64, flush_chance: f64) -> usize {
    let mut bench = Bench::new(Writer::default(), |unit| &mut unit.clock);
    let (mut memory, mut expected, mut rng) = (Memory::new(vec![0; MEMORY_WORDS]), vec![0; MEMORY_WORDS], rng());
    let (mut addresses, mut allowed, mut since_last, mut bursts) = (addresses.into_iter(), 0, 0, 0);
    while since_last <= 3 || !bench.idle.val() {
        assert!(bench.clocks() < 10_000, "it stalled");
        allowed = if !bench.almost_full.val() { 8 } else { allowed };
        bench.i.next = WordWrite {
            valid: false,
            address: rng.random_range(0..MEMORY_WORDS).into(),
            word: rng.random::<u32>().into(),
        };
        since_last += usize::from(addresses.len() == 0);
        if let Some(address) = (allowed > 0 && rng.random_bool(chance)).then(|| addresses.next()).flatten() {
            (bench.i.next.valid, bench.i.next.address) = (true, address.into());
            expected[address] = bench.i.next.word.value() as u32;
            allowed -= 1;
        }
        bench.flush.next = addresses.len() == 0 || rng.random_bool(flush_chance);
        memory.drive_writer(&mut bench.memory);
        bench.settle();
        memory.observe_writer(&bench.memory);
        bursts += usize::from(bench.memory.request.val() && bench.memory.accept.val());
        bench.tick();
    }
    assert_eq!(memory.words, expected);
    bursts
}

#[test]
fn the_last_write_to_each_word_is_in_memory_once_it_is_idle() {
    let mut rng = rng();
    for (longest, chance, flush_chance) in [(1, 1.0, 0.0), (70, 1.0, 0.0), (6, 0.4, 0.3)] {
        let run = |_| (rng.random_range(0..MEMORY_WORDS - longest)..).take(rng.random_range(1..=longest));
        write((0..).flat_map(run).take(if longest > 32 { 900 } else { 200 }).collect(), chance, flush_chance);
    }
}

#[test]
fn neighbours_join_into_the_longest_bursts_across_pauses() {
    assert_eq!(write((3..3 + 64).chain(200..233).collect(), 0.5, 0.0), 2 + 2);
}
