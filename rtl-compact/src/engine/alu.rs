//! The engine's arithmetic, on one operand at a time. The multiplier's register is also the accumulator:
//! what it holds at the end of an instruction is the term of c ± term.

use hal6_blocks::geometry::alu::{AddTerm, Branch};
use hal6_blocks::math::BitLength;
use hal6_blocks::math::SerialProduct;
use hal6_blocks::prelude::*;
use hal6_protocol::engine::{Instruction, Operation};
use hal6_protocol::port::Value;

use super::Step;

#[derive(LogicBlock, Default)]
pub struct Alu {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, Step>,
    pub instruction: Signal<In, Instruction>,
    /// The whole shift is odd.
    pub odd: Signal<In, bool>,
    /// The operand that belongs to the step.
    pub operand: Signal<In, Value>,
    /// In `Finish`: the result, and whether the instruction is a branch that is taken.
    pub result: Signal<Out, Value>,
    pub taken: Signal<Out, bool>,
    operation: Signal<Local, Operation>,
    product: SerialProduct<1>,
    held: Signal<Local, Value>,
    incoming: Signal<Local, Value>,
    measure: BitLength,
    adder: AddTerm,
    branch: Branch,
    /// How the last clock's operand compared with what was held.
    operand_less: DFF<bool>,
    equal: DFF<bool>,
    held_less: Signal<Local, bool>,
    raised: DFF<bool>,
}

impl Logic for Alu {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, operand_less, equal, raised);
        clock!(self, clock, product);
        self.operation.next = self.instruction.val().operation;
        self.held.next = self.product.low.val().get_bits::<36>(1);
        self.held_less.next = !self.operand_less.q.val() && !self.equal.q.val();
        self.measure.value.next = self.held.val();
        self.product.multiplicand.next = self.operand.val();
        self.product.spent.next = self.step.val() == Step::Shift;
        self.product.step.next = self.step.val() == Step::Shift || self.step.val() == Step::Multiply;

        // What to hold next.
        self.incoming.next = self.operand.val();
        if self.operation.val() == Operation::Length && self.operand.val().get_bit(35) {
            self.incoming.next = (!self.operand.val()).into();
        }
        self.product.load.next = true;
        match self.step.val() {
            Step::First => {}
            Step::Second => match self.operation.val() {
                Operation::Mask => self.incoming.next = (self.incoming.val() & self.held.val()).into(),
                Operation::IfAny => self.incoming.next = (self.incoming.val() & self.held.val()).into(),
                Operation::Length => self.incoming.next = (self.incoming.val() | self.held.val()).into(),
                Operation::Clamp => self.product.load.next = false,
                _ => self.incoming.next = 0.into(),
            },
            Step::Measure => self.incoming.next = self.measure.length.val().to_bits().into(),
            Step::Raise => {
                self.product.load.next = self.held_less.val();
                self.raised.d.next = self.held_less.val();
            }
            Step::Lower => self.product.load.next = self.operand_less.q.val() && !self.raised.q.val(),
            _ => self.product.load.next = false,
        }
        self.product.multiplier.next = self.incoming.val();

        // Before `Finish` the adder subtracts, to compare.
        self.adder.c.next = self.operand.val();
        self.adder.term.next = signed_cast(self.product.low.val().get_bits::<37>(0)).into();
        if self.odd.val() && self.operation.val() == Operation::Product {
            self.adder.term.next = self.product.low.val().get_bits::<38>(1);
        }
        self.adder.round.next = self.instruction.val().round;
        self.adder.subtract.next = self.instruction.val().negate || self.step.val() != Step::Finish;
        self.result.next = self.adder.result.val();
        self.operand_less.d.next = self.adder.negative.val();
        self.equal.d.next = self.operand.val() == self.held.val();

        self.branch.operation.next = self.operation.val();
        self.branch.negate.next = self.instruction.val().negate;
        self.branch.less.next = self.held_less.val();
        self.branch.equal.next = self.equal.q.val();
        self.branch.overlap.next = self.held.val().any();
        self.taken.next = self.branch.taken.val();
    }
}
