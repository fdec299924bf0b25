//! The front end's DMA: moves a command's words to or from memory, in bursts of up to 16, one burst at a time.

use hal6_blocks::prelude::*;

codes! {
    /// What the DMA is doing for the present burst.
    enum Phase {
        /// Sizing it, if any words are left.
        Plan,
        /// Gathering its words, for a write.
        Collect,
        /// Asking the memory for it.
        Ask,
        /// Passing its words on, to the memory or to the reply.
        Drain,
    }
}

#[derive(LogicBlock, Default)]
pub struct Dma {
    pub clock: Signal<In, Clock>,
    /// While `idle`: move `count` words from `address` up.
    pub start: Signal<In, bool>,
    pub address: Signal<In, Address>,
    pub count: Signal<In, U<8>>,
    /// The words go to memory. Steady until `idle`.
    pub write: Signal<In, bool>,
    /// Every word has been taken.
    pub idle: Signal<Out, bool>,
    /// The words to write.
    pub i: Rx<Word>,
    /// The words read.
    pub o: Tx<Word>,
    pub reads: ReadClient,
    pub writes: WriteClient,
    phase: DFF<Phase>,
    burst: DFF<Burst>,
    /// The words that have not left the queue yet.
    left: DFF<U<8>>,
    /// The words of the burst that have entered the queue, or left it.
    moved: DFF<U<5>>,
    queue: Fifo<Word, 4, NO_BACKPRESSURE>,
    stepping: Signal<Local, bool>,
}

impl Logic for Dma {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, burst, left, moved);
        clock!(self, clock, queue);
        self.idle.next = !self.left.q.val().any();
        self.reads.burst.next = self.burst.q.val();
        self.writes.burst.next = self.burst.q.val();
        self.reads.request.next = self.phase.q.val() == Phase::Ask && !self.write.val();
        self.writes.request.next = self.phase.q.val() == Phase::Ask && self.write.val();

        // The queue holds a whole burst, so it never refuses a word.
        self.i.ready.next = self.phase.q.val() == Phase::Collect;
        self.queue.i.data.next = self.reads.data.val();
        if self.write.val() {
            self.queue.i.data.next = self.i.data.val();
        }
        self.queue.i.valid.next = self.reads.arrived.val() || (self.i.valid.val() && self.i.ready.val());
        self.writes.data.next = self.queue.o.data.val();
        self.o.data.next = self.queue.o.data.val();
        self.o.valid.next = self.queue.o.valid.val() && !self.write.val();
        self.queue.o.ready.next = self.writes.take.val() || (self.o.ready.val() && !self.write.val());

        self.stepping.next = false;
        match self.phase.q.val() {
            Phase::Plan => {
                self.moved.d.next = 0.into();
                self.burst.d.next.last = 15.into();
                if self.left.q.val() < 16 {
                    self.burst.d.next.last = (self.left.q.val() - 1).into();
                }
                if self.left.q.val().any() {
                    self.phase.d.next = Phase::Ask;
                    if self.write.val() {
                        self.phase.d.next = Phase::Collect;
                    }
                } else {
                    self.burst.d.next.address = self.address.val();
                    if self.start.val() {
                        self.left.d.next = self.count.val();
                    }
                }
            }
            Phase::Collect => {
                self.stepping.next = self.i.valid.val();
                if self.stepping.val() && self.moved.q.val() == self.burst.q.val().last {
                    self.phase.d.next = Phase::Ask;
                }
            }
            Phase::Ask => {
                self.moved.d.next = 0.into();
                if (self.reads.accept.val() && !self.write.val()) || (self.writes.accept.val() && self.write.val()) {
                    self.burst.d.next.address = (self.burst.q.val().address + 16).into();
                    self.phase.d.next = Phase::Drain;
                }
            }
            Phase::Drain => {
                self.stepping.next = self.queue.o.valid.val() && self.queue.o.ready.val();
                if self.stepping.val() {
                    self.left.d.next = (self.left.q.val() - 1).into();
                    if self.moved.q.val() == self.burst.q.val().last {
                        self.phase.d.next = Phase::Plan;
                    }
                }
            }
        }
        if self.stepping.val() {
            self.moved.d.next = (self.moved.q.val() + 1).into();
        }
    }
}
