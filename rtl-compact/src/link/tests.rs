//! The interpreter of orders, with the test as both the pipeline and the reporter.

use hal6_blocks::bench::{Bench, Source, rng};
use hal6_blocks::prelude::*;
use hal6_protocol::compact::{Order, Store, Verb};
use rand::Rng;

use super::interpreter::Interpreter;
use crate::load::Load;
use crate::tests::{any, signed};

/// How the rest of the core behaves.
#[derive(Clone, Copy)]
struct Core {
    /// The chance in each clock that a byte comes, and that one is accepted.
    chance: f64,
    /// The pipeline has earlier work for this many clocks.
    busy_for: u64,
    /// The words or misses that a job or a part comes up with.
    findings: usize,
}

const QUICK: Core = Core { chance: 1.0, busy_for: 0, findings: 0 };
const SLOW: Core = Core { chance: 0.4, ..QUICK };

#[derive(Default)]
struct Log {
    loads: Vec<Load>,
    /// The clock of each load.
    times: Vec<u64>,
    /// For each byte of a reply: its store, the address that was read a clock before, and its index in the word.
    reply: Vec<(Store, usize, usize)>,
    counters_read: usize,
}

/// An order for `count` words of `size` bytes, and the words that follow it.
fn order(verb: Verb, store: Store, address: usize, (count, size): (usize, usize), words: &[i64]) -> Vec<u8> {
    let header =
        Order { verb, store, last_byte: (size - 1).into(), address: address.into(), last_word: (count - 1).into() };
    let body = words.iter().flat_map(|word| word.to_le_bytes().into_iter().take(size));
    header.word().to_le_bytes().into_iter().chain(body).collect()
}

fn loads(store: Store, first: usize, words: &[i64]) -> Vec<Load> {
    (first..).zip(words).map(|(address, &word)| Load { value: U::new(word), address: address.into(), store }).collect()
}

fn run(bytes: &[u8], core: Core) -> Log {
    let (mut bench, mut rng) = (Bench::new(Interpreter::default(), |unit| &mut unit.clock), rng());
    let mut source = Source::new(bytes.iter().map(|&byte| U::new(byte.into())), core.chance);
    let (mut log, mut pending, mut address) = (Log::default(), 0, 0);
    while !source.items.is_empty() || !bench.resting.val() {
        source.drive(&mut bench.i);
        bench.working.next = bench.clocks() < core.busy_for || pending > 0;
        (bench.found.next, bench.accepted.next) = (pending > 0, rng.random_bool(core.chance));
        bench.settle();
        source.observe(&bench.i);
        if bench.offering.val() && bench.accepted.val() {
            assert!(bench.replying.val());
            log.reply.push((bench.store.val(), address, bench.byte_index.val().index()));
        }
        log.counters_read += usize::from(bench.counters_read.val());
        pending -= usize::from(bench.found.val() && bench.taken.val());
        let load = bench.load.val();
        if load.store != Store::None {
            log.loads.push(load);
            log.times.push(bench.clocks());
        }
        if matches!(load.store, Store::Job | Store::Part) {
            pending = core.findings;
        }
        address = load.address.index();
        bench.tick();
        assert!(bench.clocks() < 10_000, "the interpreter hangs");
    }
    assert_eq!(pending, 0, "the reply ended early");
    log
}

#[test]
fn writes_and_fills_load_their_words_extended_by_the_sign() {
    let (mut rng, mut bytes, mut expected) = (rng(), Vec::new(), Vec::new());
    for number in 0..40 {
        let store = any(&mut rng, &Store::ALL[Store::Data as usize..=Store::Control as usize]);
        let (size, count, address) = (1 + number % 5, rng.random_range(1..6), rng.random_range(0..1019));
        let mut words = Vec::from_iter((0..count).map(|_| signed(&mut rng, 8 * size as u32 - 1)));
        if number % 3 == 0 {
            words = vec![words[0]; count];
            bytes.extend(order(Verb::Fill, store, address, (count, size), &words[..1]));
        } else {
            bytes.extend(order(Verb::Write, store, address, (count, size), &words));
        }
        expected.extend(loads(store, address, &words));
        // Zero bytes between orders are passed over.
        bytes.resize(bytes.len() + rng.random_range(0..3), 0);
    }
    for core in [QUICK, SLOW] {
        let log = run(&bytes, core);
        assert_eq!((&log.loads, log.reply), (&expected, vec![]));
    }
}

#[test]
fn a_written_word_takes_a_clock_for_each_byte_and_one_more() {
    for size in 1..=5 {
        let times = run(&order(Verb::Write, Store::Data, 0, (2, size), &[1, 2]), QUICK).times;
        assert_eq!(times[1] - times[0], size as u64 + 1);
    }
}

#[test]
fn a_fill_of_a_whole_memory_takes_a_clock_for_each_word() {
    let log = run(&order(Verb::Fill, Store::Tile, 0, (1024, 4), &[-77]), QUICK);
    assert_eq!((log.loads, log.times[1023] - log.times[0]), (loads(Store::Tile, 0, &[-77; 1024]), 1023));
}

#[test]
fn an_order_waits_until_the_pipeline_is_idle() {
    let log = run(&order(Verb::Write, Store::Steps, 9, (1, 1), &[5]), Core { busy_for: 50, ..QUICK });
    assert_eq!((log.loads, log.times), (loads(Store::Steps, 9, &[5]), vec![52]));
}

#[test]
fn a_read_replies_with_each_byte_of_each_word_and_only_the_counters_are_cleared() {
    for (store, first, count, size) in [(Store::Tile, 509, 6, 4), (Store::Tile, 3, 2, 3), (Store::Control, 0, 1, 6)] {
        let expected = (first..first + count).flat_map(|address| (0..size).map(move |byte| (store, address, byte)));
        for core in [QUICK, SLOW] {
            let log = run(&order(Verb::Read, store, first, (count, size), &[]), core);
            assert_eq!(log.reply, Vec::from_iter(expected.clone()));
            assert_eq!((log.loads, log.counters_read), (vec![], usize::from(store == Store::Control)));
        }
    }
}

#[test]
fn an_ask_replies_with_five_bytes_for_each_sent_word_and_four_for_each_miss() {
    for (store, size, findings) in [(Store::Job, 5, 3), (Store::Part, 4, 2), (Store::Part, 4, 0)] {
        let log = run(&order(Verb::Ask, store, 0, (1, 2), &[300]), Core { findings, ..SLOW });
        assert_eq!(log.loads, loads(store, 0, &[300]));
        let bytes = Vec::from_iter(log.reply.iter().map(|&(_, _, byte)| byte));
        assert_eq!(bytes, Vec::from_iter(0..size).repeat(findings));
    }
}
