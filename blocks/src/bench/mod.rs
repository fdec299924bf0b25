//! Testing a block in rust-hdl's own simulator, with random stalls on its streams.
//!
//! Each clock of a test drives the inputs, calls [`Bench::settle`], observes the outputs and calls
//! [`Bench::tick`]. With `HAL6_VERILOG` set to a folder, each block tested is also written there.

mod latency;
mod memory;
mod streams;

pub use memory::Memory;
pub use streams::{Sink, Source};

use std::ops::{Deref, DerefMut};

use rand::SeedableRng;
use rand::rngs::StdRng;
use rust_hdl_core::prelude::{check_all, generate_verilog};

use crate::prelude::*;

/// The same random numbers in every run.
pub fn rng() -> StdRng {
    StdRng::seed_from_u64(6)
}

/// A block and its clock.
pub struct Bench<B> {
    block: Box<B>,
    clock: fn(&mut B) -> &mut Signal<In, Clock>,
    clocks: u64,
}

impl<B: Block> Bench<B> {
    /// Checks the block's wiring, and lets it settle.
    pub fn new(mut block: B, clock: fn(&mut B) -> &mut Signal<In, Clock>) -> Self {
        block.connect_all();
        check_all(&block).unwrap();
        if let Some(folder) = std::env::var_os("HAL6_VERILOG") {
            let name = std::any::type_name::<B>().split('<').next().unwrap().rsplit(':').next().unwrap();
            std::fs::write(std::path::Path::new(&folder).join(format!("{name}.v")), generate_verilog(&block)).unwrap();
        }
        let mut bench = Self { block: Box::new(block), clock, clocks: 0 };
        bench.settle();
        bench
    }

    /// Lets the inputs reach the outputs.
    pub fn settle(&mut self) {
        crate::stream::settle(&mut *self.block).unwrap_or_else(|why| panic!("{why}"));
    }

    /// One clock.
    pub fn tick(&mut self) {
        for level in [false, true] {
            (self.clock)(&mut self.block).next = level.into();
            self.settle();
        }
        self.clocks += 1;
    }

    /// Several clocks, with the inputs steady.
    pub fn run(&mut self, clocks: usize) {
        (0..clocks).for_each(|_| self.tick());
    }

    /// The clocks so far.
    pub fn clocks(&self) -> u64 {
        self.clocks
    }
}

impl<B> Deref for Bench<B> {
    type Target = B;
    fn deref(&self) -> &B {
        &self.block
    }
}

impl<B> DerefMut for Bench<B> {
    fn deref_mut(&mut self) -> &mut B {
        &mut self.block
    }
}
