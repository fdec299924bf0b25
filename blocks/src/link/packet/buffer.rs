//! The second half of the packet receiver: holds a packet's commands back until its end shows that
//! it is intact and next in sequence. Latency 2 from that end, a byte each clock.

use hal6_protocol::packet::Kind;

use super::Token;
use crate::prelude::*;

/// A ring of 2^`A` bytes in block RAM, for `A` up to 15. Accepted commands lie from `head` to `tail`,
/// and the packet that is arriving from `tail` to `cursor`. A packet that does not fit is dropped.
#[derive(LogicBlock, Default)]
pub struct ReceiveBuffer<const A: usize> {
    pub clock: Signal<In, Clock>,
    /// Packets, from a [`Deframer`](super::Deframer).
    pub i: Signal<In, Token>,
    /// The stream of commands.
    pub o: Tx<U<8>>,
    /// The position after the last packet that was accepted.
    pub received: Signal<Out, U<16>>,
    /// A `Hello` ends in this clock.
    pub hello: Signal<Out, bool>,
    /// A `Poll` ends in this clock.
    pub poll: Signal<Out, bool>,
    /// Its mark.
    pub mark: Signal<Out, U<16>>,
    /// The packet's bytes so far, up to the 8 of an envelope and a CRC.
    seen: DFF<U<4>>,
    number: DFF<U<16>>,
    kind: DFF<Kind>,
    /// The envelope has passed, the packet holds the next commands, and so far it fits.
    storing: DFF<bool>,
    ring: Ram<U<8>, A>,
    head: DFF<U<A>>,
    tail: DFF<U<16>>,
    cursor: DFF<U<16>>,
    /// The ring's output is the byte at `head`.
    offering: DFF<bool>,
    whole: Signal<Local, bool>,
    after_head: Signal<Local, U<A>>,
}

impl<const A: usize> Logic for ReceiveBuffer<A> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, seen, number, kind, storing, head, tail, cursor, offering);
        clock!(self, clock, ring);
        self.received.next = self.tail.q.val();
        self.mark.next = self.number.q.val();

        // The envelope.
        if self.i.val().valid && !self.seen.q.val().get_bit(3) {
            self.seen.d.next = (self.seen.q.val() + 1).into();
            if self.seen.q.val() < 2 {
                self.number.d.next = ((bits::<16>(self.i.val().data) << 8) | (self.number.q.val() >> 8)).into();
            }
            if self.seen.q.val() == 2 {
                self.kind.d.next = unsigned_cast(self.i.val().data);
            }
            if self.seen.q.val() == 3 {
                self.storing.d.next = self.kind.q.val() == Kind::Commands && self.number.q.val() == self.tail.q.val();
            }
        }

        // The body, and the CRC too, since only the end tells which bytes those were. The entry at
        // the cursor is always free.
        self.ring.write_enable.next = self.storing.q.val();
        self.ring.write_address.next = self.cursor.q.val().get_bits::<A>(0);
        self.ring.write_data.next = self.i.val().data;
        if !self.storing.q.val() {
            self.cursor.d.next = self.tail.q.val();
        } else if self.i.val().valid {
            self.cursor.d.next = (self.cursor.q.val() + 1).into();
            if bits::<A>(self.cursor.q.val() + 1) == self.head.q.val() {
                self.storing.d.next = false;
            }
        }

        // The end.
        self.whole.next = self.i.val().ends && self.i.val().intact && self.seen.q.val().get_bit(3);
        self.hello.next = self.whole.val() && self.kind.q.val() == Kind::Hello;
        self.poll.next = self.whole.val() && self.kind.q.val() == Kind::Poll;
        if self.whole.val() && self.storing.q.val() {
            self.tail.d.next = (self.cursor.q.val() - 4).into();
        }
        if self.i.val().ends {
            self.seen.d.next = 0.into();
            self.storing.d.next = false;
        }

        // The byte on offer is read again in every clock, until it is taken.
        self.o.data.next = self.ring.read_data.val();
        self.o.valid.next = self.offering.q.val();
        self.after_head.next = (self.head.q.val() + 1).into();
        self.ring.read_address.next = self.head.q.val();
        self.offering.d.next = self.head.q.val() != self.tail.q.val().get_bits::<A>(0);
        if self.offering.q.val() && self.o.ready.val() {
            self.head.d.next = self.after_head.val();
            self.ring.read_address.next = self.after_head.val();
            self.offering.d.next = self.after_head.val() != self.tail.q.val().get_bits::<A>(0);
        }
    }
}
