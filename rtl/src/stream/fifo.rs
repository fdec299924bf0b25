//! Queues. Each takes and gives an item every clock, and all its outputs come from registers.
//!
//! A pipeline that never stops ends in a queue with some `SLACK`. It admits work only while the
//! queue is `roomy`, and so never finds it full.

use crate::prelude::*;

/// The two ends of a ring of 2^`A` places, of which all but one can be full.
#[derive(LogicBlock)]
struct Ring<const A: usize, const SLACK: usize> {
    clock: Signal<In, Clock>,
    offer: Signal<In, bool>,
    want: Signal<In, bool>,
    push: Signal<Out, bool>,
    pop: Signal<Out, bool>,
    vacant: Signal<Out, bool>,
    roomy: Signal<Out, bool>,
    tail_address: Signal<Out, U<A>>,
    head_address: Signal<Out, U<A>>,
    tail: DFF<U<A>>,
    head: DFF<U<A>>,
    level: DFF<U<A>>,
    occupied: DFF<bool>,
    full: DFF<bool>,
    crowded: DFF<bool>,
    /// Two below the level at which less than `SLACK` is free, since `crowded` is a clock late.
    crowd: Constant<U<A>>,
}

impl<const A: usize, const SLACK: usize> Default for Ring<A, SLACK> {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            offer: Signal::default(),
            want: Signal::default(),
            push: Signal::default(),
            pop: Signal::default(),
            vacant: Signal::default(),
            roomy: Signal::default(),
            tail_address: Signal::default(),
            head_address: Signal::default(),
            tail: DFF::default(),
            head: DFF::default(),
            level: DFF::default(),
            occupied: DFF::default(),
            full: DFF::default(),
            crowded: DFF::default(),
            crowd: Constant::new(const { (1 << A) - 2 - SLACK }.into()),
        }
    }
}

impl<const A: usize, const SLACK: usize> Logic for Ring<A, SLACK> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, tail, head, level, occupied, full, crowded);
        self.tail_address.next = self.tail.q.val();
        self.head_address.next = self.head.q.val();
        self.vacant.next = !self.full.q.val();
        self.roomy.next = !self.crowded.q.val();
        self.crowded.d.next = self.level.q.val() > self.crowd.val();

        self.push.next = self.offer.val() && !self.full.q.val();
        self.pop.next = self.want.val() && self.occupied.q.val();
        if self.push.val() {
            self.tail.d.next = (self.tail.q.val() + 1).into();
        }
        if self.pop.val() {
            self.head.d.next = (self.head.q.val() + 1).into();
        }
        if self.push.val() && !self.pop.val() {
            self.level.d.next = (self.level.q.val() + 1).into();
            self.occupied.d.next = true;
            self.full.d.next = bits::<A>(!self.level.q.val()) == 1;
        } else if self.pop.val() && !self.push.val() {
            self.level.d.next = (self.level.q.val() - 1).into();
            self.occupied.d.next = self.level.q.val() != 1;
            self.full.d.next = false;
        }
    }
}

/// A queue of 2^`A` items in logic cells. Latency 2.
#[derive(LogicBlock, Default)]
pub struct Fifo<T: Synth, const A: usize, const SLACK: usize = 0> {
    pub clock: Signal<In, Clock>,
    /// Items in.
    pub i: Rx<T>,
    /// Items out.
    pub o: Tx<T>,
    /// `SLACK` more items would fit, counting one that comes in this clock.
    pub roomy: Signal<Out, bool>,
    ring: Ring<A, SLACK>,
    items: SmallRam<T, A>,
    front: DFF<T>,
    front_valid: DFF<bool>,
}

impl<T: Synth, const A: usize, const SLACK: usize> Logic for Fifo<T, A, SLACK> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, front, front_valid);
        clock!(self, clock, ring, items);
        self.i.ready.next = self.ring.vacant.val();
        self.roomy.next = self.ring.roomy.val();
        self.o.data.next = self.front.q.val();
        self.o.valid.next = self.front_valid.q.val();

        self.ring.offer.next = self.i.valid.val();
        // The place at the tail is always free, so it may be written whether or not an item comes.
        self.items.write_enable.next = true;
        self.items.write_address.next = self.ring.tail_address.val();
        self.items.write_data.next = self.i.data.val();

        self.items.read_address.next = self.ring.head_address.val();
        self.ring.want.next = self.o.ready.val() || !self.front_valid.q.val();
        if self.o.ready.val() || !self.front_valid.q.val() {
            self.front.d.next = self.items.read_data.val();
            self.front_valid.d.next = self.ring.pop.val();
        }
    }
}

/// A queue of 2^`A` items in block RAM. Latency 3.
#[derive(LogicBlock, Default)]
pub struct DeepFifo<T: Synth, const A: usize, const SLACK: usize = 0> {
    pub clock: Signal<In, Clock>,
    /// Items in.
    pub i: Rx<T>,
    /// Items out.
    pub o: Tx<T>,
    /// `SLACK` more items would fit, counting one that comes in this clock.
    pub roomy: Signal<Out, bool>,
    ring: Ring<A, SLACK>,
    items: Ram<T, A>,
    /// The RAM's output is an item, and this was its address.
    fetched: DFF<bool>,
    fetched_address: DFF<U<A>>,
    front: Skid<T>,
    stuck: Signal<Local, bool>,
}

impl<T: Synth, const A: usize, const SLACK: usize> Logic for DeepFifo<T, A, SLACK> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, fetched, fetched_address);
        clock!(self, clock, ring, items, front);
        Tx::<T>::link(&mut self.o, &mut self.front.o);
        self.i.ready.next = self.ring.vacant.val();
        self.roomy.next = self.ring.roomy.val();

        self.ring.offer.next = self.i.valid.val();
        self.items.write_enable.next = self.ring.push.val();
        self.items.write_address.next = self.ring.tail_address.val();
        self.items.write_data.next = self.i.data.val();

        // An item that the front cannot take is read again. Its place is the ring's one free
        // place, at worst, so nothing overwrites it.
        self.front.i.data.next = self.items.read_data.val();
        self.front.i.valid.next = self.fetched.q.val();
        self.stuck.next = self.fetched.q.val() && !self.front.i.ready.val();
        self.ring.want.next = !self.stuck.val();
        self.items.read_address.next = self.fetched_address.q.val();
        if !self.stuck.val() {
            self.items.read_address.next = self.ring.head_address.val();
            self.fetched_address.d.next = self.ring.head_address.val();
            self.fetched.d.next = self.ring.pop.val();
        }
    }
}
