//! Makes the packets for the host, a byte in two clocks: replies, and between orders what the board
//! is and how far it has come. After a stall it only says what the board is, and which unit has stalled.

use hal6_blocks::link::packet::{Identity, PacketByte};
use hal6_blocks::prelude::*;
use hal6_protocol::packet::{BoardInfo, Kind};

#[derive(LogicBlock, Default)]
pub struct Reporter {
    pub clock: Signal<In, Clock>,
    /// A `Hello` or a `Poll` has come, with this mark.
    pub hello: Signal<In, bool>,
    pub poll: Signal<In, bool>,
    pub mark: Signal<In, U<16>>,
    /// The receive buffer's position; it has a byte `waiting`, and that is `consumed`.
    pub received: Signal<In, U<16>>,
    pub waiting: Signal<In, bool>,
    pub consumed: Signal<In, bool>,
    /// As the interpreter names them.
    pub resting: Signal<In, bool>,
    pub replying: Signal<In, bool>,
    /// As the watchdog names them.
    pub stalled: Signal<In, bool>,
    pub unit: Signal<In, U<4>>,
    pub body: Rx<U<8>>,
    pub o: Tx<PacketByte>,
    /// A packet is due, or on its way.
    pub busy: Signal<Out, bool>,
    identity: Identity,
    identity_due: DFF<bool>,
    status_due: DFF<bool>,
    last_mark: DFF<U<16>>,
    done: DFF<U<16>>,
    /// `done` has moved since the last status.
    moved: DFF<bool>,
    /// The high byte of `received`, as it was when the low one went.
    received_high: DFF<U<8>>,
    sending: DFF<bool>,
    kind: DFF<Kind>,
    /// The packet's next byte. In a reply's body it goes round from 4 to 7.
    index: DFF<U<5>>,
    number: Signal<Local, U<16>>,
    code: Signal<Local, U<8>>,
    /// The envelope's top byte.
    stall_code: Signal<Local, U<4>>,
    /// An envelope and a status.
    head: Signal<Local, U<64>>,
    in_reply: Signal<Local, bool>,
    held: DFF<PacketByte>,
    holding: DFF<bool>,
}

impl Reporter {
    pub fn new(info: BoardInfo) -> Self {
        Self { identity: Identity::new(info), ..Self::default() }
    }
}

impl Logic for Reporter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, identity_due, status_due, last_mark, done, moved, received_high);
        dff_setup!(self, clock, sending, kind, index, held, holding);
        self.busy.next = self.sending.q.val() || self.status_due.q.val();
        self.o.valid.next = self.holding.q.val();
        self.o.data.next = self.held.q.val();
        self.identity.index.next = self.index.q.val().get_bits::<3>(2);

        self.number.next = self.last_mark.q.val();
        if self.kind.q.val() == Kind::Reply {
            self.number.next = self.done.q.val();
        }
        self.code.next = unsigned_cast(self.kind.q.val());
        self.stall_code.next = 0.into();
        if self.stalled.val() {
            self.stall_code.next = (self.unit.val() + 1).into();
        }
        self.head.next = ((self.received_high.q.val() << 56)
            | (self.received.val().get_bits::<8>(0) << 48)
            | (self.done.q.val() << 32)
            | (self.stall_code.val() << 24)
            | (self.code.val() << 16)
            | self.number.val())
        .into();
        self.in_reply.next = self.kind.q.val() == Kind::Reply && self.index.q.val().get_bit(2);
        self.body.ready.next = self.sending.q.val() && !self.holding.q.val() && self.in_reply.val();

        if self.holding.q.val() {
            self.holding.d.next = !self.o.ready.val();
        } else {
            self.received_high.d.next = self.received.val().get_bits::<8>(8);
            self.held.d.next.data = self.head.val().get_bits::<8>(self.index.q.val().get_bits::<3>(0).index() * 8);
            self.held.d.next.last = self.index.q.val().get_bits::<3>(0).all();
            self.holding.d.next = self.sending.q.val();
            if self.kind.q.val() == Kind::Identity && self.index.q.val().get_bits::<3>(2).any() {
                self.held.d.next.data =
                    self.identity.word.val().get_bits::<8>(self.index.q.val().get_bits::<2>(0).index() * 8);
                self.held.d.next.last = self.index.q.val() == 23;
            } else if self.in_reply.val() && self.replying.val() {
                self.held.d.next.data = self.body.data.val();
                self.held.d.next.last = false;
                self.holding.d.next = self.sending.q.val() && self.body.valid.val();
            } else if self.in_reply.val() {
                self.held.d.next.data = 0.into();
            }
            if self.holding.d.val() {
                self.sending.d.next = !self.held.d.val().last;
                self.index.d.next = (self.index.q.val() + 1).into();
                if self.in_reply.val() {
                    self.index.d.next = (((self.index.q.val() + 1) & 3) | 4).into();
                }
            }
        }

        if !self.sending.q.val() {
            self.index.d.next = 0.into();
            self.sending.d.next = self.replying.val() || (self.resting.val() && self.status_due.q.val());
            self.kind.d.next = Kind::Reply;
            if self.stalled.val() {
                self.sending.d.next = self.status_due.q.val();
                self.kind.d.next = Kind::Identity;
                self.status_due.d.next = false;
            } else if self.resting.val() && self.identity_due.q.val() {
                self.kind.d.next = Kind::Identity;
                self.identity_due.d.next = false;
            } else if self.resting.val() && self.status_due.q.val() {
                self.kind.d.next = Kind::Status;
                self.status_due.d.next = false;
            }
        }

        if self.consumed.val() {
            self.done.d.next = (self.done.q.val() + 1).into();
            self.moved.d.next = true;
        }
        if self.moved.q.val() && self.resting.val() && !self.waiting.val() {
            self.moved.d.next = false;
            self.status_due.d.next = true;
        }
        if self.consumed.val() && self.done.q.val().get_bits::<9>(0).all() {
            self.status_due.d.next = true;
        }
        if self.hello.val() {
            self.identity_due.d.next = true;
        }
        if self.hello.val() || self.poll.val() {
            self.last_mark.d.next = self.mark.val();
            self.status_due.d.next = true;
        }
    }
}
