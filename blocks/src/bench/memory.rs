//! A stand-in for the arbiter and the memory behind it.

use std::collections::VecDeque;

use rand::Rng;
use rand::rngs::StdRng;

use super::rng;
use crate::prelude::*;

/// A memory that answers one reader and one writer, after random waits.
pub struct Memory {
    /// The contents.
    pub words: Vec<u32>,
    reads: VecDeque<usize>,
    writes: VecDeque<usize>,
    rng: StdRng,
}

impl Memory {
    pub fn new(words: Vec<u32>) -> Self {
        Self { words, reads: VecDeque::new(), writes: VecDeque::new(), rng: rng() }
    }

    fn addresses(burst: Burst) -> std::ops::RangeInclusive<usize> {
        burst.address.index()..=burst.address.index() + burst.last.index()
    }

    pub fn drive_reader(&mut self, port: &mut ReadClient) {
        port.accept.next = self.rng.random_bool(0.3);
        let address = self.rng.random_bool(0.6).then(|| self.reads.pop_front()).flatten();
        port.arrived.next = address.is_some();
        port.data.next = address.map_or(self.rng.random(), |address| self.words[address]).into();
    }

    pub fn observe_reader(&mut self, port: &ReadClient) {
        if port.request.val() && port.accept.val() {
            self.reads.extend(Self::addresses(port.burst.val()));
        }
    }

    pub fn drive_writer(&mut self, port: &mut WriteClient) {
        port.accept.next = self.rng.random_bool(0.3);
        port.take.next = !self.writes.is_empty() && self.rng.random_bool(0.6);
    }

    pub fn observe_writer(&mut self, port: &WriteClient) {
        if port.take.val() {
            self.words[self.writes.pop_front().unwrap()] = port.data.val().word();
        }
        if port.request.val() && port.accept.val() {
            self.writes.extend(Self::addresses(port.burst.val()));
        }
    }
}
