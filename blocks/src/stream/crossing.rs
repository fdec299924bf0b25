//! An asynchronous FIFO, in logic cells. An item each clock on either side; latency about 4.
//!
//! Each side sees the other's pointer as a Gray code, through a synchronizer. One bit of a Gray code changes at a time,
//! so a pointer that is sampled while it changes is either the old or the new one. No state can lock the FIFO up, so a
//! clock that stops or glitches costs only items.

use super::overflow::OverflowCheck;
use crate::prelude::*;

/// The registers that a signal from another clock domain passes, so that metastability can settle.
pub const SYNCHRONIZER_STAGES: usize = 2;

/// Holds up to 2^`A` − 2 items.
#[derive(LogicBlock)]
pub struct AsyncFifo<T: Synth, const A: usize, const MARGIN: usize = 0> {
    pub i_clock: Signal<In, Clock>,
    /// Items in.
    pub i: Rx<T>,
    /// While this is low, `MARGIN` more items would fit, counting one that comes in this clock.
    pub almost_full: Signal<Out, bool>,
    pub o_clock: Signal<In, Clock>,
    /// Items out.
    pub o: Tx<T>,
    input_check: OverflowCheck<T, MARGIN>,
    items: SmallRam<T, A>,
    tail: DFF<U<A>>,
    tail_gray: DFF<U<A>>,
    head_gray_seen: Delay<U<A>, SYNCHRONIZER_STAGES>,
    head_decoded: Signal<Local, U<A>>,
    head_seen: DFF<U<A>>,
    level: Signal<Local, U<A>>,
    not_full: DFF<bool>,
    has_room: DFF<bool>,
    /// The levels below which those two hold. They allow for the item that comes while the flag is on its way.
    not_full_below: Constant<U<A>>,
    room_below: Constant<U<A>>,
    head: DFF<U<A>>,
    head_encoded: Signal<Local, U<A>>,
    head_gray: DFF<U<A>>,
    tail_gray_seen: Delay<U<A>, SYNCHRONIZER_STAGES>,
    front: DFF<T>,
    front_valid: DFF<bool>,
}

impl<T: Synth, const A: usize, const MARGIN: usize> Default for AsyncFifo<T, A, MARGIN> {
    fn default() -> Self {
        Self {
            i_clock: Signal::default(),
            i: Rx::default(),
            almost_full: Signal::default(),
            o_clock: Signal::default(),
            o: Tx::default(),
            input_check: OverflowCheck::default(),
            items: SmallRam::default(),
            tail: DFF::default(),
            tail_gray: DFF::default(),
            head_gray_seen: Delay::default(),
            head_decoded: Signal::default(),
            head_seen: DFF::default(),
            level: Signal::default(),
            not_full: DFF::default(),
            has_room: DFF::default(),
            not_full_below: Constant::new(const { (1 << A) - 3 }.into()),
            room_below: Constant::new(const { (1 << A) - 3 - MARGIN }.into()),
            head: DFF::default(),
            head_encoded: Signal::default(),
            head_gray: DFF::default(),
            tail_gray_seen: Delay::default(),
            front: DFF::default(),
            front_valid: DFF::default(),
        }
    }
}

impl<T: Synth, const A: usize, const MARGIN: usize> Logic for AsyncFifo<T, A, MARGIN> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, i_clock, tail, tail_gray, head_seen, not_full, has_room);
        self.items.clock.next = self.i_clock.val();
        self.head_gray_seen.clock.next = self.i_clock.val();
        self.head_gray_seen.i.next = self.head_gray.q.val();
        self.head_decoded.next = 0.into();
        for shift in 0..A {
            self.head_decoded.next = (self.head_decoded.val() ^ (self.head_gray_seen.o.val() >> shift)).into();
        }
        self.head_seen.d.next = self.head_decoded.val();
        self.level.next = (self.tail.q.val() - self.head_seen.q.val()).into();
        self.not_full.d.next = self.level.val() < self.not_full_below.val();
        self.has_room.d.next = self.level.val() < self.room_below.val();
        self.i.ready.next = self.not_full.q.val();
        self.almost_full.next = !self.has_room.q.val();
        self.input_check.clock.next = self.i_clock.val();
        self.input_check.data.next = self.i.data.val();
        self.input_check.valid.next = self.i.valid.val();
        self.input_check.ready.next = self.i.ready.val();

        // The entry at the tail is always free, so it may be written whether or not an item comes.
        self.items.write_enable.next = true;
        self.items.write_address.next = self.tail.q.val();
        self.items.write_data.next = self.i.data.val();
        if self.input_check.push.val() {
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
