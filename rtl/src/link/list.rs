//! Fetches the commands of a `Call`: each entry of its table, and then that segment's words, in bursts
//! of up to 16. It runs up to 32 words ahead of the interpreter, so most of the memory's latency passes during tasks.

use hal6_blocks::prelude::*;
use hal6_protocol::extended::Segment;

/// The words of the longest burst.
const BURST: usize = 16;

codes! {
    enum ListStep {
        Idle,
        /// Choosing the next burst: of the segment in hand, or else the next entry of the table.
        Plan,
        Ask,
        Receive,
    }
}

#[derive(LogicBlock, Default)]
pub struct ListFetcher {
    pub clock: Signal<In, Clock>,
    /// While `idle`: fetch this many segments, whose entries start at `first_entry`.
    pub start: Signal<In, bool>,
    pub first_entry: Signal<In, Address>,
    pub segments: Signal<In, U<16>>,
    /// Every word has been taken.
    pub idle: Signal<Out, bool>,
    pub o: Tx<Word>,
    pub memory: ReadClient,
    step: DFF<ListStep>,
    /// The next entry, and how many are left.
    entry: DFF<Address>,
    entries: DFF<U<16>>,
    /// What is left of a segment, if `in_segment`.
    rest: DFF<Segment>,
    in_segment: DFF<bool>,
    burst: DFF<Burst>,
    /// The burst's words that have yet to arrive, less one.
    outstanding: DFF<U<4>>,
    /// The words in the queue.
    held: DFF<U<6>>,
    /// The margin is a burst, and the word before it, which `almost_full` has yet to count.
    queue: Fifo<Word, 5, { BURST + 1 }>,
}

impl Logic for ListFetcher {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, entry, entries, rest, in_segment, burst, outstanding, held);
        clock!(self, clock, queue);
        self.o.data.next = self.queue.o.data.val();
        self.o.valid.next = self.queue.o.valid.val();
        self.queue.o.ready.next = self.o.ready.val();
        self.idle.next = self.step.q.val() == ListStep::Idle && !self.held.q.val().any();
        self.memory.burst.next = self.burst.q.val();
        self.memory.request.next = self.step.q.val() == ListStep::Ask;
        self.queue.i.data.next = self.memory.data.val();
        self.queue.i.valid.next = self.memory.arrived.val() && self.in_segment.q.val();
        if self.queue.i.valid.val() && !(self.queue.o.valid.val() && self.o.ready.val()) {
            self.held.d.next = (self.held.q.val() + 1).into();
        } else if !self.queue.i.valid.val() && self.queue.o.valid.val() && self.o.ready.val() {
            self.held.d.next = (self.held.q.val() - 1).into();
        }

        match self.step.q.val() {
            ListStep::Idle => {
                self.entry.d.next = self.first_entry.val();
                self.entries.d.next = self.segments.val();
                if self.start.val() {
                    self.step.d.next = ListStep::Plan;
                }
            }
            ListStep::Plan => {
                self.burst.d.next.address = self.entry.q.val();
                self.burst.d.next.last = 0.into();
                if self.in_segment.q.val() {
                    self.burst.d.next.address = self.rest.q.val().address;
                    self.burst.d.next.last = bits::<4>(self.rest.q.val().last).into();
                    if self.rest.q.val().last > 15 {
                        self.burst.d.next.last = 15.into();
                    }
                    if !self.queue.almost_full.val() {
                        self.step.d.next = ListStep::Ask;
                    }
                } else if self.entries.q.val().any() {
                    self.step.d.next = ListStep::Ask;
                } else {
                    self.step.d.next = ListStep::Idle;
                }
            }
            ListStep::Ask => {
                self.outstanding.d.next = self.burst.q.val().last.to_bits().into();
                if self.memory.accept.val() {
                    self.step.d.next = ListStep::Receive;
                }
            }
            ListStep::Receive => {
                if self.memory.arrived.val() {
                    self.outstanding.d.next = (self.outstanding.q.val() - 1).into();
                    if !self.in_segment.q.val() {
                        self.rest.d.next = unsigned_cast(self.memory.data.val());
                        self.in_segment.d.next = true;
                        self.entry.d.next = (self.entry.q.val() + 1).into();
                        self.entries.d.next = (self.entries.q.val() - 1).into();
                        self.step.d.next = ListStep::Plan;
                    } else if !self.outstanding.q.val().any() {
                        self.rest.d.next.address = (self.rest.q.val().address + 16).into();
                        self.rest.d.next.last = (self.rest.q.val().last - 16).into();
                        self.in_segment.d.next = self.rest.q.val().last > 15;
                        self.step.d.next = ListStep::Plan;
                    }
                }
            }
        }
    }
}
