//! Words move long after their burst is granted, in the same order. A word each clock.

use crate::prelude::*;

record! {
    /// A burst whose words have yet to move.
    struct Debt {
        /// A bit for each reader, or for each writer.
        owner: U<8>,
        /// The number of words less one.
        last: U<5>,
        /// That is 0.
        single: bool,
    }
}

/// Remembers whose words come next, in one direction.
#[derive(LogicBlock, Default)]
pub struct Ledger {
    pub clock: Signal<In, Clock>,
    /// The unit whose burst is taken in this clock, if any, and that burst's `last`.
    pub granted: Signal<In, U<8>>,
    pub last: Signal<In, U<5>>,
    pub roomy: Signal<Out, bool>,
    /// The unit that the next word belongs to, if any.
    pub owner: Signal<Out, U<8>>,
    /// That word moves, if there is one.
    pub step: Signal<In, bool>,
    debts: Fifo<Debt, 4, 2>,
    moved: DFF<U<5>>,
    /// The burst has several words, and all but one have moved.
    ending: DFF<bool>,
}

impl Logic for Ledger {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, moved, ending);
        clock!(self, clock, debts);
        self.roomy.next = self.debts.roomy.val();
        self.debts.i.data.next.owner = self.granted.val();
        self.debts.i.data.next.last = self.last.val();
        self.debts.i.data.next.single = !self.last.val().any();
        self.debts.i.valid.next = self.granted.val().any();

        self.owner.next = 0.into();
        self.debts.o.ready.next = false;
        if self.debts.o.valid.val() {
            self.owner.next = self.debts.o.data.val().owner;
            if self.step.val() {
                self.moved.d.next = (self.moved.q.val() + 1).into();
                self.ending.d.next = bits::<5>(self.moved.q.val() + 1) == self.debts.o.data.val().last;
                if self.ending.q.val() || self.debts.o.data.val().single {
                    self.moved.d.next = 0.into();
                    self.ending.d.next = false;
                    self.debts.o.ready.next = true;
                }
            }
        }
    }
}
