//! What the units' tests have in common.

use hal6_blocks::bench::Bench;
use hal6_blocks::prelude::*;
use hal6_protocol::compact::Store;
use rand::Rng;

use crate::load::Load;

/// A unit that takes words from the host.
pub trait Loadable: Block {
    fn port(&mut self) -> &mut Signal<In, Load>;
}

/// Writes words to consecutive addresses, one each clock, as the link does.
pub fn load(bench: &mut Bench<impl Loadable>, store: Store, first: usize, words: impl IntoIterator<Item = i64>) {
    for (address, word) in (first..).zip(words) {
        bench.port().next = Load { value: U::new(word), address: address.into(), store };
        bench.tick();
    }
    bench.port().next = Load::default();
}

/// A record as a word to load.
pub fn word(record: impl Packed) -> i64 {
    record.pack() as i64
}

/// Any number that fits `width` bits and a sign.
pub fn signed(rng: &mut impl Rng, width: u32) -> i64 {
    rng.random::<i64>() >> (63 - width)
}

/// Any of the choices.
pub fn any<T: Copy>(rng: &mut impl Rng, choices: &[T]) -> T {
    choices[rng.random_range(0..choices.len())]
}
