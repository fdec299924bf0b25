//! The depth that a fragment is tested with, and the comparison that the depth, stencil and alpha tests all use.

use hal6_protocol::state::Compare;

use crate::math::{Clamp, Saturate};
use crate::prelude::*;

/// The [`DepthCode`] of an [`EyeW`], for the W buffer. Anything beyond the far plane counts as on it.
pub type ClampW = Saturate<32, 24>;

/// `ZBIAS` moves a fragment nearer, but not past 0.
#[derive(LogicBlock, Default)]
pub struct DepthBias {
    pub depth: Signal<In, DepthCode>,
    /// In units of 256 codes.
    pub bias: Signal<In, U<5>>,
    pub biased: Signal<Out, DepthCode>,
    clamp: Clamp<25, 24>,
}

impl Logic for DepthBias {
    #[hdl_gen]
    fn update(&mut self) {
        self.clamp.i.next = (self.depth.val() - (self.bias.val() << 8)).into();
        self.biased.next = self.clamp.o.val();
    }
}

/// The clocks from a [`Comparison`]'s inputs to its output.
pub const COMPARISON_LATENCY: usize = 1;

/// Whether `incoming FUNC stored` holds.
#[derive(LogicBlock, Default)]
pub struct Comparison<const N: usize> {
    pub clock: Signal<In, Clock>,
    pub func: Signal<In, Compare>,
    pub incoming: Signal<In, U<N>>,
    pub stored: Signal<In, U<N>>,
    pub passes: Signal<Out, bool>,
    /// Whether less, equal and greater pass.
    passing: Signal<Local, U<3>>,
    passed: DFF<bool>,
}

impl<const N: usize> Logic for Comparison<N> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, passed);
        self.passing.next = unsigned_cast(self.func.val());
        if self.incoming.val() < self.stored.val() {
            self.passed.d.next = self.passing.val().get_bit(0);
        } else if self.incoming.val() == self.stored.val() {
            self.passed.d.next = self.passing.val().get_bit(1);
        } else {
            self.passed.d.next = self.passing.val().get_bit(2);
        }
        self.passes.next = self.passed.q.val();
    }
}

latency_tests! {
    comparison: Comparison<8>, func, incoming, stored => passes in COMPARISON_LATENCY;
}
