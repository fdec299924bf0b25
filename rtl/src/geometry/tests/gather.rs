//! Gather and its cache.

use hal6_blocks::bench::{Bench, Memory, Sink, Source, rng};
use hal6_protocol::engine::Program;
use hal6_protocol::memory::MEMORY_WORDS;
use rand::Rng;

use super::{fetched, job, literal};
use crate::geometry::engine::JobWord;
use crate::geometry::gather::{Descriptor, Gather};

/// Words this far apart share a line in the cache.
const CACHE_WORDS: usize = 1024;

const LINE_WORDS: usize = 8;

struct Rig {
    bench: Bench<Gather>,
    memory: Memory,
}

impl Rig {
    fn new() -> Self {
        let words = rng().random_iter().take(8 * CACHE_WORDS).collect();
        Self { bench: Bench::new(Gather::default(), |unit| &mut unit.clock), memory: Memory::new(words) }
    }

    fn words_of(&self, descriptor: Descriptor) -> impl Iterator<Item = JobWord> {
        (0..=descriptor.last.index()).map(move |offset| JobWord {
            value: if descriptor.literal {
                descriptor.value
            } else {
                self.memory.words[descriptor.value.index() + offset].into()
            },
            index: (descriptor.index.index() + offset).into(),
            ends: descriptor.ends && offset == descriptor.last.index(),
            program: descriptor.program,
        })
    }

    /// Checks the words of some descriptors, and gives the misses and the clocks that they took.
    fn gather(&mut self, descriptors: &[Descriptor], chance: f64) -> (usize, u64) {
        let expected: Vec<_> = descriptors.iter().flat_map(|&descriptor| self.words_of(descriptor)).collect();
        let Self { bench, memory } = self;
        let (mut source, mut sink) = (Source::new(descriptors.iter().copied(), chance), Sink::new(chance));
        let (mut misses, start) = (0, bench.clocks());
        while sink.items.len() < expected.len() {
            assert!(bench.clocks() < 20_000, "it stalled");
            source.drive(&mut bench.i);
            sink.drive(&mut bench.o);
            memory.drive_reader(&mut bench.memory);
            bench.settle();
            source.observe(&bench.i);
            sink.observe(&bench.o);
            memory.observe_reader(&bench.memory);
            misses += usize::from(bench.missed.val());
            bench.tick();
        }
        assert_eq!(sink.items, expected);
        (misses, bench.clocks() - start)
    }
}

#[test]
fn any_mix_of_hits_conflicts_and_literals_gives_the_right_words() {
    let (mut rig, mut rng) = (Rig::new(), rng());
    for chance in [0.9, 0.2] {
        let mut descriptor = || {
            let (index, address) =
                (rng.random_range(0..96), rng.random_range(0..3) * CACHE_WORDS + rng.random_range(1000..1040));
            match rng.random_range(0..8) {
                0 => literal(index, address),
                1 => literal(index, rng.random::<u32>() as usize),
                2 => fetched(index, address, rng.random_range(1..=32)),
                _ => fetched(index, address, rng.random_range(1..4)),
            }
        };
        let descriptors: Vec<_> =
            (0..25).flat_map(|n| job(Program::ALL[n % 5], vec![descriptor(), descriptor(), descriptor()])).collect();
        rig.gather(&descriptors, chance);
    }
}

#[test]
fn a_line_is_fetched_once_and_then_gives_a_word_each_clock() {
    let mut rig = Rig::new();
    let descriptors: Vec<_> = (0..64).map(|n| fetched(0, 4 * n, 4)).collect();
    assert_eq!(rig.gather(&descriptors, 1.0).0, 256 / LINE_WORDS);
    // A literal that looks like an address neither misses nor takes a line's index.
    assert_eq!(rig.gather(&[literal(0, CACHE_WORDS)], 1.0).0, 0);
    let (misses, clocks) = rig.gather(&descriptors, 1.0);
    assert!(misses == 0 && clocks <= 256 + 40, "{misses} misses in {clocks} clocks");
}

#[test]
fn more_misses_than_there_is_room_for_wait_for_a_slow_taker() {
    let hits = (0..2).map(|_| fetched(0, 512, 32));
    let descriptors: Vec<_> = hits.chain((0..100).map(|n| fetched(0, n % 8 * CACHE_WORDS + 5, 1))).collect();
    assert_eq!(Rig::new().gather(&descriptors, 0.1).0, 4 + 100);
}

#[test]
fn every_line_is_forgotten_when_memory_may_have_changed() {
    let mut rig = Rig::new();
    let descriptors: Vec<_> = (0..CACHE_WORDS).step_by(LINE_WORDS).map(|address| fetched(0, address, 1)).collect();
    rig.gather(&descriptors, 1.0);
    rig.memory.words.reverse();
    rig.bench.forget.next = true;
    rig.bench.tick();
    rig.bench.forget.next = false;
    assert_eq!(rig.gather(&descriptors, 1.0).0, descriptors.len());
}

#[test]
fn every_bit_of_an_address_tells_lines_apart() {
    let mut rig = Rig::new();
    rig.memory.words = (0..MEMORY_WORDS).collect();
    let descriptors = (3..MEMORY_WORDS.ilog2()).flat_map(|bit| [fetched(0, 0, 1), fetched(0, 1 << bit, 1)]);
    rig.gather(&Vec::from_iter(descriptors), 0.8);
}
