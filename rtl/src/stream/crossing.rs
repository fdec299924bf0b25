//! A queue between two unrelated clocks, in logic cells. An item each clock on either side; latency about 4.
//!
//! Each side sees the other's place in the ring as a Gray code, through two registers. One bit of a Gray code
//! changes at a time, so a place that is caught while it changes is either the old or the new one. No state can
//! lock it up, so a clock that stops or glitches costs only items.

use crate::prelude::*;

/// Holds up to 2^`A` − 2 items.
#[derive(LogicBlock)]
pub struct AsyncFifo<T: Synth, const A: usize, const SLACK: usize = 0> {
    pub i_clock: Signal<In, Clock>,
    /// Items in.
    pub i: Rx<T>,
    /// `SLACK` more items would fit, counting one that comes in this clock.
    pub roomy: Signal<Out, bool>,
    pub o_clock: Signal<In, Clock>,
    /// Items out.
    pub o: Tx<T>,
    items: SmallRam<T, A>,
    tail: DFF<U<A>>,
    tail_gray: DFF<U<A>>,
    head_gray_seen: Delay<U<A>, 2>,
    head_decoded: Signal<Local, U<A>>,
    head_seen: DFF<U<A>>,
    level: Signal<Local, U<A>>,
    vacant: DFF<bool>,
    has_room: DFF<bool>,
    /// The levels below which those two hold. They allow for the item that comes while the flag is on its way.
    vacant_below: Constant<U<A>>,
    roomy_below: Constant<U<A>>,
    head: DFF<U<A>>,
    head_encoded: Signal<Local, U<A>>,
    head_gray: DFF<U<A>>,
    tail_gray_seen: Delay<U<A>, 2>,
    front: DFF<T>,
    front_valid: DFF<bool>,
}

impl<T: Synth, const A: usize, const SLACK: usize> Default for AsyncFifo<T, A, SLACK> {
    fn default() -> Self {
        Self {
            i_clock: Signal::default(),
            i: Rx::default(),
            roomy: Signal::default(),
            o_clock: Signal::default(),
            o: Tx::default(),
            items: SmallRam::default(),
            tail: DFF::default(),
            tail_gray: DFF::default(),
            head_gray_seen: Delay::default(),
            head_decoded: Signal::default(),
            head_seen: DFF::default(),
            level: Signal::default(),
            vacant: DFF::default(),
            has_room: DFF::default(),
            vacant_below: Constant::new(const { (1 << A) - 3 }.into()),
            roomy_below: Constant::new(const { (1 << A) - 3 - SLACK }.into()),
            head: DFF::default(),
            head_encoded: Signal::default(),
            head_gray: DFF::default(),
            tail_gray_seen: Delay::default(),
            front: DFF::default(),
            front_valid: DFF::default(),
        }
    }
}

impl<T: Synth, const A: usize, const SLACK: usize> Logic for AsyncFifo<T, A, SLACK> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, i_clock, tail, tail_gray, head_seen, vacant, has_room);
        self.items.clock.next = self.i_clock.val();
        self.head_gray_seen.clock.next = self.i_clock.val();
        self.head_gray_seen.i.next = self.head_gray.q.val();
        self.head_decoded.next = 0.into();
        for place in 0..A {
            self.head_decoded.next = (self.head_decoded.val() ^ (self.head_gray_seen.o.val() >> place)).into();
        }
        self.head_seen.d.next = self.head_decoded.val();
        self.level.next = (self.tail.q.val() - self.head_seen.q.val()).into();
        self.vacant.d.next = self.level.val() < self.vacant_below.val();
        self.has_room.d.next = self.level.val() < self.roomy_below.val();
        self.i.ready.next = self.vacant.q.val();
        self.roomy.next = self.has_room.q.val();
        // The place at the tail is always free, so it may be written whether or not an item comes.
        self.items.write_enable.next = true;
        self.items.write_address.next = self.tail.q.val();
        self.items.write_data.next = self.i.data.val();
        if self.i.valid.val() && self.vacant.q.val() {
            self.tail.d.next = (self.tail.q.val() + 1).into();
        }
        self.tail_gray.d.next = (self.tail.q.val() ^ (self.tail.q.val() >> 1)).into();

        dff_setup!(self, o_clock, head, head_gray, front, front_valid);
        self.tail_gray_seen.clock.next = self.o_clock.val();
        self.tail_gray_seen.i.next = self.tail_gray.q.val();
        self.head_encoded.next = (self.head.q.val() ^ (self.head.q.val() >> 1)).into();
        self.head_gray.d.next = self.head_encoded.val();
        self.items.read_address.next = self.head.q.val();
        self.o.data.next = self.front.q.val();
        self.o.valid.next = self.front_valid.q.val();
        if self.o.ready.val() || !self.front_valid.q.val() {
            self.front.d.next = self.items.read_data.val();
            self.front_valid.d.next = false;
            if self.head_encoded.val() != self.tail_gray_seen.o.val() {
                self.front_valid.d.next = true;
                self.head.d.next = (self.head.q.val() + 1).into();
            }
        }
    }
}
