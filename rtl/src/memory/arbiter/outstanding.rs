//! Tracks the bursts that are outstanding. Their words move long after the grant, in the same order, one each clock.

use hal6_blocks::prelude::*;

use super::round_robin::RoundRobin;

record! {
    /// A burst whose words have yet to move.
    struct Outstanding {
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
pub struct OutstandingBursts {
    pub clock: Signal<In, Clock>,
    /// The unit whose burst is taken in this clock, if any, and that burst's `last`.
    pub granted: Signal<In, U<8>>,
    pub last: Signal<In, U<5>>,
    pub almost_full: Signal<Out, bool>,
    /// The unit that the next word belongs to, if any.
    pub owner: Signal<Out, U<8>>,
    /// That word moves, if there is one.
    pub step: Signal<In, bool>,
    bursts: Fifo<Outstanding, 4, { margin(RoundRobin::LATENCY) }>,
    moved: DFF<U<5>>,
    /// The burst has several words, and all but one have moved.
    ending: DFF<bool>,
}

impl Logic for OutstandingBursts {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, moved, ending);
        clock!(self, clock, bursts);
        self.almost_full.next = self.bursts.almost_full.val();
        self.bursts.i.data.next.owner = self.granted.val();
        self.bursts.i.data.next.last = self.last.val();
        self.bursts.i.data.next.single = !self.last.val().any();
        self.bursts.i.valid.next = self.granted.val().any();

        self.owner.next = 0.into();
        self.bursts.o.ready.next = false;
        if self.bursts.o.valid.val() {
            self.owner.next = self.bursts.o.data.val().owner;
            if self.step.val() {
                self.moved.d.next = (self.moved.q.val() + 1).into();
                self.ending.d.next = bits::<5>(self.moved.q.val() + 1) == self.bursts.o.data.val().last;
                if self.ending.q.val() || self.bursts.o.data.val().single {
                    self.moved.d.next = 0.into();
                    self.ending.d.next = false;
                    self.bursts.o.ready.next = true;
                }
            }
        }
    }
}
