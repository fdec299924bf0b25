//! The interface that both simulators implement: run the design for a batch of clocks.

use hal6_api::Result;

/// A design that has moved no byte and has not been busy for this many clocks is idle.
pub const QUIET_CLOCKS: u32 = 16;

/// The result of a batch of clocks.
#[derive(Default)]
pub struct Batch {
    pub clocks: u32,
    /// The bytes of input that the design took.
    pub taken: usize,
    pub output: Vec<u8>,
    /// The clocks up to the last byte of `output`.
    pub output_clocks: u32,
    pub idle: bool,
    /// The design's `fault` output, which ends the batch unless it is 0.
    pub fault: u8,
    /// What the design printed, if it has stopped itself with `$stop`, `$fatal` or `$finish`.
    pub stop_message: Option<String>,
}

/// A running design.
pub trait Engine: Send {
    /// Offers `input` and clocks the design until it is idle, has a fault or stops, for at most `most_clocks`.
    fn run(&mut self, input: &[u8], most_clocks: u32) -> Result<Batch>;
}
