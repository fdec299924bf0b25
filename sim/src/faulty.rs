//! A transport that injects errors into another, for testing.

use std::time::Duration;

use hal6_api::Result;
use hal6_driver::{LinkKind, Transport};
use hal6_protocol::packet::{ESCAPE, FLAG};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

/// Loses, changes and adds bytes in both directions of another transport.
pub struct Faulty<T> {
    transport: T,
    rng: StdRng,
    spacing: u32,
    faults: u64,
}

impl<T> Faulty<T> {
    /// Corrupts one byte in `spacing` on average. The same seed corrupts the same bytes.
    pub fn new(transport: T, seed: u64, spacing: u32) -> Self {
        Self { transport, rng: StdRng::seed_from_u64(seed), spacing: spacing.max(1), faults: 0 }
    }

    /// The bytes lost, changed or added so far.
    pub fn faults(&self) -> u64 {
        self.faults
    }

    fn corrupt(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut corrupted = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            if !self.rng.random_ratio(1, self.spacing) {
                corrupted.push(byte);
                continue;
            }
            self.faults += 1;
            // The bytes that framing gives a meaning to do the most damage, so they come often.
            let noise = [FLAG, ESCAPE, self.rng.random(), self.rng.random()][self.rng.random_range(0..4)];
            match self.rng.random_range(0..3) {
                0 => {}
                1 => corrupted.push(if noise == byte { !byte } else { noise }),
                _ => corrupted.extend([noise, byte]),
            }
        }
        corrupted
    }
}

impl<T: Transport> Transport for Faulty<T> {
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        let corrupted = self.corrupt(bytes);
        self.transport.send(&corrupted)
    }

    fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>> {
        let bytes = self.transport.receive(timeout)?;
        Ok(self.corrupt(&bytes))
    }

    fn now(&self) -> Duration {
        self.transport.now()
    }

    fn kind(&self) -> LinkKind {
        self.transport.kind()
    }
}
