//! The two ends of a stream, each of which stalls at random.

use std::collections::VecDeque;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::prelude::*;

/// Offers items to a block.
pub struct Source<T> {
    /// The items not yet taken.
    pub items: VecDeque<T>,
    offering: bool,
    chance: f64,
    rng: StdRng,
}

impl<T: Synth> Source<T> {
    /// Starts each offer with this chance in each clock.
    pub fn new(items: impl IntoIterator<Item = T>, chance: f64) -> Self {
        let rng = StdRng::seed_from_u64(T::BITS as u64);
        Self { items: items.into_iter().collect(), offering: false, chance, rng }
    }

    pub fn drive(&mut self, port: &mut Rx<T>) {
        self.offering |= !self.items.is_empty() && self.rng.random_bool(self.chance);
        port.valid.next = self.offering;
        port.data.next = if self.offering { self.items[0] } else { T::default() };
    }

    pub fn observe(&mut self, port: &Rx<T>) {
        if self.offering && port.ready.val() {
            self.items.pop_front();
            self.offering = false;
        }
    }
}

/// Takes items from a block, and checks that none changes or vanishes while it waits.
pub struct Sink<T> {
    /// The items taken.
    pub items: Vec<T>,
    waiting: Option<T>,
    chance: f64,
    rng: StdRng,
}

impl<T: Synth> Sink<T> {
    /// Is ready with this chance in each clock.
    pub fn new(chance: f64) -> Self {
        let rng = StdRng::seed_from_u64(!T::BITS as u64);
        Self { items: Vec::new(), waiting: None, chance, rng }
    }

    pub fn drive(&mut self, port: &mut Tx<T>) {
        port.ready.next = self.rng.random_bool(self.chance);
    }

    pub fn observe(&mut self, port: &Tx<T>) {
        let offered = port.valid.val().then(|| port.data.val());
        if let Some(waiting) = self.waiting.take() {
            assert_eq!(offered, Some(waiting), "an offer changed before it was taken");
        }
        if port.ready.val() {
            self.items.extend(offered);
        } else {
            self.waiting = offered;
        }
    }
}
