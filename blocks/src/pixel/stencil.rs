//! The stencil test, and what it leaves in the stencil buffer.

use hal6_protocol::state::{StencilOp, StencilState};

use super::depth::{COMPARISON_LATENCY, Comparison};
use crate::prelude::*;

/// The result of an operation, before the write mask.
#[derive(LogicBlock, Default)]
pub struct StencilOperation {
    pub op: Signal<In, StencilOp>,
    pub stored: Signal<In, U<8>>,
    pub reference: Signal<In, U<8>>,
    pub result: Signal<Out, U<8>>,
}

impl Logic for StencilOperation {
    #[hdl_gen]
    fn update(&mut self) {
        self.result.next = self.stored.val();
        match self.op.val() {
            StencilOp::Keep => {}
            StencilOp::Zero => self.result.next = 0.into(),
            StencilOp::Replace => self.result.next = self.reference.val(),
            StencilOp::IncrSat => {
                if !self.stored.val().all() {
                    self.result.next = (self.stored.val() + 1).into();
                }
            }
            StencilOp::DecrSat => {
                if self.stored.val().any() {
                    self.result.next = (self.stored.val() - 1).into();
                }
            }
            StencilOp::Invert => self.result.next = (!self.stored.val()).into(),
            StencilOp::Incr => self.result.next = (self.stored.val() + 1).into(),
            StencilOp::Decr => self.result.next = (self.stored.val() - 1).into(),
        }
    }
}

/// Tests a pixel's stencil and updates it.
#[derive(LogicBlock, Default)]
pub struct StencilTest {
    pub clock: Signal<In, Clock>,
    pub stencil: Signal<In, StencilState>,
    pub reference: Signal<In, U<8>>,
    pub stored: Signal<In, U<8>>,
    /// The results of this test and of the depth test, [`COMPARISON_LATENCY`] after `stored`.
    pub passes: Signal<Out, bool>,
    pub depth_passed: Signal<In, bool>,
    /// A clock before `updated`: the update will change nothing.
    pub keeps: Signal<Out, bool>,
    pub updated: Signal<Out, U<8>>,
    test: Comparison<8>,
    op: DFF<StencilOp>,
    old: Delay<U<8>, { StencilTest::LATENCY - 1 }>,
    operation: StencilOperation,
    masked: DFF<U<8>>,
}

impl StencilTest {
    /// The clocks from `stored` to `updated`.
    pub const LATENCY: usize = COMPARISON_LATENCY + 2;
}

impl Logic for StencilTest {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, op, masked);
        clock!(self, clock, test, old);
        self.test.func.next = self.stencil.val().func;
        self.test.incoming.next = (self.reference.val() & self.stencil.val().mask).into();
        self.test.stored.next = (self.stored.val() & self.stencil.val().mask).into();
        self.passes.next = self.test.passes.val();
        self.old.i.next = self.stored.val();

        if !self.test.passes.val() {
            self.op.d.next = self.stencil.val().fail;
        } else if !self.depth_passed.val() {
            self.op.d.next = self.stencil.val().depth_fail;
        } else {
            self.op.d.next = self.stencil.val().pass;
        }
        self.keeps.next = self.op.q.val() == StencilOp::Keep || self.stencil.val().write_mask == 0;

        self.operation.op.next = self.op.q.val();
        self.operation.stored.next = self.old.o.val();
        self.operation.reference.next = self.reference.val();
        self.masked.d.next = ((self.operation.result.val() & self.stencil.val().write_mask)
            | (self.old.o.val() & !self.stencil.val().write_mask))
            .into();
        self.updated.next = self.masked.q.val();
    }
}

latency_tests! {
    stencil_test: StencilTest, stencil, reference, stored => updated in StencilTest::LATENCY;
}
