//! The two decisions that end an instruction of the geometry engine: its result, and whether it branches.

use hal6_protocol::engine::Operation;
use hal6_protocol::port::Value;

use crate::prelude::*;

/// Every operation ends as c ± a term, which may be rounded to nearest.
#[derive(LogicBlock, Default)]
pub struct AddTerm {
    pub c: Signal<In, Value>,
    /// Signed, with one fraction bit.
    pub term: Signal<In, U<38>>,
    pub round: Signal<In, bool>,
    pub subtract: Signal<In, bool>,
    pub result: Signal<Out, Value>,
    /// The result is below 0, before it wraps.
    pub negative: Signal<Out, bool>,
    addend: Signal<Local, U<38>>,
    base: Signal<Local, U<38>>,
    total: Signal<Local, U<38>>,
}

impl Logic for AddTerm {
    #[hdl_gen]
    fn update(&mut self) {
        // The fraction bit carries into the sum. Inverting it with the rest gives the 1 that a subtraction needs,
        // unless the term rounds up.
        self.addend.next = self.term.val();
        if !self.round.val() {
            self.addend.next = ((self.addend.val() >> 1) << 1).into();
        }
        if self.subtract.val() {
            self.addend.next = (!self.addend.val()).into();
        }
        self.base.next = (signed_cast(self.c.val()) << 1).into();
        self.total.next = ((self.base.val() | 1) + self.addend.val()).into();
        self.result.next = self.total.val().get_bits::<36>(1);
        self.negative.next = self.total.val().get_bit(37);
    }
}

/// Whether an instruction is a branch that is taken.
#[derive(LogicBlock, Default)]
pub struct Branch {
    pub operation: Signal<In, Operation>,
    pub negate: Signal<In, bool>,
    /// a < b, a = b, and a & b ≠ 0.
    pub less: Signal<In, bool>,
    pub equal: Signal<In, bool>,
    pub overlap: Signal<In, bool>,
    pub taken: Signal<Out, bool>,
}

impl Logic for Branch {
    #[hdl_gen]
    fn update(&mut self) {
        match self.operation.val() {
            Operation::IfLess => self.taken.next = self.less.val() != self.negate.val(),
            Operation::IfEqual => self.taken.next = self.equal.val() != self.negate.val(),
            Operation::IfAny => self.taken.next = self.overlap.val() != self.negate.val(),
            _ => self.taken.next = false,
        }
    }
}
