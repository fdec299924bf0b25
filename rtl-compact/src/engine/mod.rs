//! The geometry engine with one thread, one read port and a serial multiplier.
//!
//! A product takes 24 clocks plus half its shift, rounded down. A clamp takes 8, a length 6 and anything else 5.
//! Meanwhile the instruction and the multiplicand are not copied: they stay on the outputs of their memories.

mod alu;

use hal6_blocks::prelude::*;
use hal6_protocol::compact::Sent;
use hal6_protocol::engine::{Destination, Instruction, Operation};
use hal6_protocol::port::{Port, Value};

use alu::Alu;

codes! {
    /// The clocks of an instruction.
    pub enum Step {
        Idle,
        Fetch,
        /// The instruction has been read.
        Decode,
        /// Operand a has been read.
        First,
        /// Operand b has been read. A product goes to `Multiply` instead.
        Second,
        /// 19 clocks, with operand b.
        Multiply,
        /// Until the wanted bits of the product are held.
        Shift,
        /// `Length` replaces the OR of the two magnitudes by its length in bits.
        Measure,
        /// A clamp takes b if a is less,
        Raise,
        /// compares a with c,
        Compare,
        /// and takes c if that is less. It then finishes with 0 in place of c.
        Lower,
        /// Operand c has been read, and the result is written or sent.
        Finish,
    }
}

/// Runs an overlay on memories that others use while it is idle.
#[derive(LogicBlock, Default)]
pub struct Engine {
    pub clock: Signal<In, Clock>,
    /// A pulse: run the program.
    pub start: Signal<In, bool>,
    pub busy: Signal<Out, bool>,
    /// The instruction comes a clock after its address, and so does the operand.
    pub code_address: Signal<Out, U<10>>,
    pub instruction: Signal<In, Instruction>,
    pub read_address: Signal<Out, U<9>>,
    pub operand: Signal<In, Value>,
    /// Write the value in `o` to a register.
    pub write: Signal<Out, bool>,
    pub write_address: Signal<Out, U<9>>,
    /// What the program sends.
    pub o: Tx<Sent>,
    step: DFF<Step>,
    address: DFF<U<10>>,
    following: DFF<U<10>>,
    index: DFF<U<8>>,
    job_shift: DFF<U<8>>,
    shift: DFF<U<9>>,
    /// The clocks left in `Multiply` or `Shift`.
    count: DFF<U<5>>,
    alu: Alu,
    operation: Signal<Local, Operation>,
    destination: Signal<Local, Destination>,
    port: Signal<Local, Port>,
    operand_address: Signal<Local, U<9>>,
    indexed: Signal<Local, bool>,
    offset: Signal<Local, U<8>>,
}

impl Logic for Engine {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, address, following, index, job_shift, shift, count);
        clock!(self, clock, alu);
        self.busy.next = self.step.q.val() != Step::Idle;
        self.code_address.next = self.address.q.val();
        self.operation.next = self.instruction.val().operation;
        self.destination.next = self.instruction.val().destination;
        self.port.next = unsigned_cast(self.instruction.val().d);
        self.alu.step.next = self.step.q.val();
        self.alu.instruction.next = self.instruction.val();
        self.alu.odd.next = self.shift.q.val().get_bit(0);
        self.alu.operand.next = self.operand.val();
        self.o.data.next.port = self.instruction.val().d.to_bits().into();
        self.o.data.next.value = self.alu.result.val();

        // Each step asks for the operand of the next.
        self.operand_address.next = self.instruction.val().c.to_bits().into();
        self.indexed.next = self.instruction.val().index_c;
        if self.step.q.val() == Step::Decode {
            self.operand_address.next = self.instruction.val().a.to_bits().into();
            self.indexed.next = self.instruction.val().index_a;
        } else if self.step.q.val() == Step::First
            || self.step.q.val() == Step::Multiply
            || (self.step.q.val() == Step::Second && self.operation.val() == Operation::Clamp)
        {
            self.operand_address.next = self.instruction.val().b.to_bits().into();
            self.indexed.next = self.instruction.val().index_b;
        } else if self.operation.val() == Operation::Clamp
            && (self.step.q.val() == Step::Lower || self.step.q.val() == Step::Finish)
        {
            // The last word is always 0.
            self.operand_address.next = 511.into();
            self.indexed.next = false;
        }
        self.offset.next = 0.into();
        if self.indexed.val() {
            self.offset.next = self.index.q.val();
        }
        self.read_address.next = (self.operand_address.val() + self.offset.val()).into();
        self.write_address.next = bits::<7>(self.instruction.val().d).into();
        if self.destination.val() == Destination::Indexed {
            self.write_address.next = bits::<7>(self.instruction.val().d + self.index.q.val()).into();
        }
        self.shift.d.next = self.instruction.val().shift.to_bits().into();
        if self.instruction.val().more_shift {
            self.shift.d.next = (self.instruction.val().shift + self.job_shift.q.val()).into();
        }

        self.write.next = false;
        self.o.valid.next = false;
        self.count.d.next = (self.count.q.val() - 1).into();
        match self.step.q.val() {
            Step::Idle => {
                self.address.d.next = 0.into();
                if self.start.val() {
                    self.step.d.next = Step::Fetch;
                }
            }
            Step::Fetch => self.step.d.next = Step::Decode,
            Step::Decode => self.step.d.next = Step::First,
            Step::First => {
                self.following.d.next = (self.address.q.val() + 1).into();
                self.count.d.next = 18.into();
                self.step.d.next = Step::Second;
                if self.operation.val() == Operation::Product && !self.shift.q.val().get_bits::<3>(6).any() {
                    self.step.d.next = Step::Multiply;
                }
            }
            Step::Second => {
                self.step.d.next = Step::Finish;
                match self.operation.val() {
                    Operation::Length => self.step.d.next = Step::Measure,
                    Operation::Clamp => self.step.d.next = Step::Raise,
                    Operation::Jump => self.following.d.next = self.operand.val().get_bits::<10>(0),
                    _ => {}
                }
            }
            Step::Multiply => {
                if !self.count.q.val().any() {
                    self.count.d.next = self.shift.q.val().get_bits::<5>(1);
                    self.step.d.next = Step::Shift;
                }
            }
            Step::Shift => {
                if !self.count.q.val().any() {
                    self.step.d.next = Step::Finish;
                }
            }
            Step::Raise => self.step.d.next = Step::Compare,
            Step::Compare => self.step.d.next = Step::Lower,
            Step::Finish => {
                match self.destination.val() {
                    Destination::Register => self.write.next = true,
                    Destination::Indexed => self.write.next = true,
                    Destination::Port => self.o.valid.next = true,
                    Destination::Index => self.index.d.next = self.alu.result.val().get_bits::<8>(0),
                    Destination::Shift => self.job_shift.d.next = self.alu.result.val().get_bits::<8>(0),
                    _ => {}
                }
                if self.destination.val() != Destination::Port || self.o.ready.val() {
                    self.address.d.next = self.following.q.val();
                    if self.alu.taken.val() {
                        self.address.d.next = self.instruction.val().c.to_bits().into();
                    }
                    self.step.d.next = Step::Fetch;
                    if self.destination.val() == Destination::Port && self.port.val() == Port::End {
                        self.step.d.next = Step::Idle;
                    }
                }
            }
            _ => self.step.d.next = Step::Finish,
        }
    }
}

#[cfg(test)]
mod tests;
