//! Carries out orders. A word takes a clock for each of its bytes, and one more.

use hal6_blocks::prelude::*;
use hal6_protocol::compact::{Order, Store, Verb};

use crate::load::Load;

codes! {
    enum Step {
        /// Between orders.
        Rest,
        /// The other three bytes of an `Order`.
        Header,
        /// Until the pipeline is idle.
        Drain,
        /// The bytes of a word, which is then shown to the units.
        Gather,
        Show,
        /// For the pipeline to find something, or to end.
        Listen,
        /// A word is read.
        Fetch,
        /// Its bytes go into the reply.
        Send,
    }
}

#[derive(LogicBlock, Default)]
pub struct Interpreter {
    pub clock: Signal<In, Clock>,
    pub i: Rx<U<8>>,
    pub load: Signal<Out, Load>,
    /// As the link names them.
    pub working: Signal<In, bool>,
    pub found: Signal<In, bool>,
    pub taken: Signal<Out, bool>,
    /// It is between orders, and stays so while a packet is due or on its way.
    pub resting: Signal<Out, bool>,
    pub reporting: Signal<In, bool>,
    /// From the start of a reply to the end of its body.
    pub replying: Signal<Out, bool>,
    /// The reply's next byte is at `byte_index` in what `store` gives.
    pub offering: Signal<Out, bool>,
    pub store: Signal<Out, Store>,
    pub byte_index: Signal<Out, U<3>>,
    pub accepted: Signal<In, bool>,
    /// A word is being loaded, or read from the tile.
    pub moving: Signal<Out, bool>,
    /// A pulse: the counters have been read.
    pub counters_read: Signal<Out, bool>,
    step: DFF<Step>,
    order: DFF<Order>,
    header: Signal<Local, U<32>>,
    verb: Signal<Local, Verb>,
    /// Which byte of the header or word is next.
    lane: DFF<U<3>>,
    word_ends: Signal<Local, bool>,
    advances: Signal<Local, bool>,
    bytes: [DFF<U<8>>; 5],
    value: Signal<Local, U<40>>,
    shown: DFF<Store>,
}

impl Logic for Interpreter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, order, lane, shown);
        self.verb.next = self.order.q.val().verb;
        self.store.next = self.order.q.val().store;
        self.byte_index.next = self.lane.q.val();
        self.resting.next = self.step.q.val() == Step::Rest;
        self.offering.next = self.step.q.val() == Step::Send;
        self.replying.next =
            self.step.q.val() == Step::Listen || self.step.q.val() == Step::Fetch || self.step.q.val() == Step::Send;
        self.moving.next =
            self.step.q.val() == Step::Show || (self.step.q.val() == Step::Fetch && self.store.val() == Store::Tile);

        // A byte goes to its lane of the word, and its sign to the lanes above.
        self.value.next = 0.into();
        for index in 0..5 {
            self.bytes[index].clock.next = self.clock.val();
            self.bytes[index].d.next = self.bytes[index].q.val();
            if self.step.q.val() == Step::Gather && self.lane.q.val() <= index {
                self.bytes[index].d.next = signed_cast(self.i.data.val().get_bits::<1>(7)).into();
                if self.lane.q.val() == index {
                    self.bytes[index].d.next = self.i.data.val();
                }
            }
            self.value.next = (self.value.val() | (self.bytes[index].q.val() << (8 * index))).into();
        }
        self.load.next.value = self.value.val().get_bits::<36>(0);
        self.load.next.address = self.order.q.val().address;
        self.load.next.store = self.shown.q.val();

        self.header.next = unsigned_cast(self.order.q.val());
        for index in 0..4 {
            if self.lane.q.val().get_bits::<2>(0) == index {
                self.header.next = ((self.header.val() & !(bits::<32>(255) << (8 * index)))
                    | (self.i.data.val() << (8 * index)))
                    .into();
            }
        }

        self.word_ends.next = self.lane.q.val() == self.order.q.val().last_byte;
        self.i.ready.next = false;
        self.advances.next = false;
        self.counters_read.next = false;
        // A miss that nobody asked for is dropped.
        self.taken.next = !self.replying.val() && self.step.q.val() != Step::Show;
        match self.step.q.val() {
            Step::Rest => {
                self.i.ready.next = !self.reporting.val();
                self.order.d.next = unsigned_cast(self.header.val());
                if self.i.valid.val() && !self.reporting.val() && self.i.data.val().get_bits::<3>(0).any() {
                    self.lane.d.next = 1.into();
                    self.step.d.next = Step::Header;
                }
            }
            Step::Header => {
                self.i.ready.next = true;
                self.order.d.next = unsigned_cast(self.header.val());
                if self.i.valid.val() {
                    self.lane.d.next = (self.lane.q.val() + 1).into();
                    if self.lane.q.val().get_bits::<2>(0).all() {
                        self.step.d.next = Step::Drain;
                    }
                }
            }
            Step::Drain => {
                self.lane.d.next = 0.into();
                if !self.working.val() {
                    self.step.d.next = Step::Gather;
                    if self.verb.val() == Verb::Read {
                        self.step.d.next = Step::Fetch;
                    }
                }
            }
            Step::Gather => {
                self.i.ready.next = true;
                if self.i.valid.val() {
                    self.lane.d.next = (self.lane.q.val() + 1).into();
                    if self.word_ends.val() {
                        self.step.d.next = Step::Show;
                    }
                }
            }
            Step::Show => {
                self.lane.d.next = 0.into();
                self.advances.next = true;
                if self.verb.val() == Verb::Ask {
                    self.step.d.next = Step::Listen;
                } else if !self.order.q.val().last_word.any() {
                    self.step.d.next = Step::Rest;
                } else if self.verb.val() != Verb::Fill {
                    self.step.d.next = Step::Gather;
                }
            }
            Step::Listen => {
                self.order.d.next.last_byte = 3.into();
                if self.store.val() == Store::Job {
                    self.order.d.next.last_byte = 4.into();
                }
                if self.found.val() {
                    self.step.d.next = Step::Send;
                } else if !self.working.val() && self.accepted.val() {
                    self.step.d.next = Step::Rest;
                }
            }
            Step::Fetch => self.step.d.next = Step::Send,
            _ => {
                if self.accepted.val() && !self.word_ends.val() {
                    self.lane.d.next = (self.lane.q.val() + 1).into();
                } else if self.accepted.val() {
                    self.lane.d.next = 0.into();
                    self.advances.next = true;
                    self.taken.next = true;
                    self.counters_read.next = self.store.val() == Store::Control;
                    if self.verb.val() == Verb::Ask {
                        self.step.d.next = Step::Listen;
                    } else if self.order.q.val().last_word.any() {
                        self.step.d.next = Step::Fetch;
                    } else {
                        self.step.d.next = Step::Rest;
                    }
                }
            }
        }
        if self.advances.val() {
            self.order.d.next.address = (self.order.q.val().address + 1).into();
            self.order.d.next.last_word = (self.order.q.val().last_word - 1).into();
        }
        self.shown.d.next = Store::None;
        if self.step.d.val() == Step::Show {
            self.shown.d.next = self.store.val();
        }
    }
}
