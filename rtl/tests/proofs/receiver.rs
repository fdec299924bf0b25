//! Whatever tokens come, the receive buffer gives the bodies of exactly those packets that are intact,
//! hold commands, are next in sequence and fit: each byte once, in order and unchanged, steady while stalled.
//!
//! The solver says which packets are intact, so the proof does not rest on the CRC.

use hal6_blocks::link::packet::{ReceiveBuffer, Token};
use hal6_blocks::prelude::*;
use hal6_protocol::packet::Kind;

use crate::prove;

/// The buffer has 8 bytes, so a body of 3 and its CRC fill it.
#[derive(LogicBlock, Default)]
struct Harness {
    clock: Signal<In, Clock>,
    token: Signal<In, Token>,
    watch: Signal<In, bool>,
    ready: Signal<In, bool>,
    ok: Signal<Out, bool>,
    buffer: ReceiveBuffer<3>,
    /// The bytes of this packet so far, and whether they rule it out.
    length: DFF<U<5>>,
    refused: DFF<bool>,
    /// The positions after the bytes accepted, a clock ago too, and after those given.
    accepted: DFF<U<5>>,
    available: DFF<U<5>>,
    given: DFF<U<5>>,
    watching: DFF<bool>,
    watched: DFF<U<8>>,
    watched_position: DFF<U<5>>,
    stalled: DFF<bool>,
    offered: DFF<U<8>>,
    kind: Signal<Local, Kind>,
    /// The position of this byte, if it is of the body.
    position: Signal<Local, U<5>>,
}

impl Logic for Harness {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, length, refused, accepted, available, given);
        dff_setup!(self, clock, watching, watched, watched_position, stalled, offered);
        clock!(self, clock, buffer);
        self.buffer.i.next = self.token.val();
        self.buffer.i.next.valid = self.token.val().valid && !self.token.val().ends;
        self.buffer.o.ready.next = self.ready.val();

        self.kind.next = unsigned_cast(self.token.val().data);
        self.position.next = (self.accepted.q.val() + self.length.q.val() - 4).into();
        if self.token.val().ends {
            self.length.d.next = 0.into();
            self.refused.d.next = false;
            if self.token.val().intact && self.length.q.val() >= 8 && !self.refused.q.val() {
                self.accepted.d.next = (self.position.val() - 4).into();
            }
            if self.watched_position.q.val() >= self.accepted.d.val() {
                self.watching.d.next = false;
            }
        } else if self.token.val().valid {
            self.length.d.next = (self.length.q.val() + 1).into();
            if (self.length.q.val() == 0 && self.token.val().data != self.accepted.q.val())
                || (self.length.q.val() == 1 && self.token.val().data != 0)
                || (self.length.q.val() == 2 && self.kind.val() != Kind::Commands)
                || (self.length.q.val() >= 4 && bits::<5>(self.position.val() - self.given.q.val()) == 7)
            {
                self.refused.d.next = true;
            }
            if self.watch.val() && self.length.q.val() >= 4 {
                self.watching.d.next = true;
                self.watched.d.next = self.token.val().data;
                self.watched_position.d.next = self.position.val();
            }
        }
        self.available.d.next = self.accepted.q.val();
        if self.buffer.o.valid.val() && self.ready.val() {
            self.given.d.next = (self.given.q.val() + 1).into();
        }
        self.stalled.d.next = self.buffer.o.valid.val() && !self.ready.val();
        self.offered.d.next = self.buffer.o.data.val();

        self.ok.next = self.buffer.received.val() == self.accepted.q.val();
        if self.buffer.o.valid.val() != (self.given.q.val() != self.available.q.val()) {
            self.ok.next = false;
        }
        if self.buffer.o.valid.val() && self.watching.q.val() && self.given.q.val() == self.watched_position.q.val() {
            self.ok.next = self.ok.val() && self.buffer.o.data.val() == self.watched.q.val();
        }
        if self.stalled.q.val() && self.buffer.o.data.val() != self.offered.q.val() {
            self.ok.next = false;
        }
    }
}

#[test]
fn the_receive_buffer_is_sound() {
    // 21 clocks are enough for two packets of one byte, or for one that does not fit.
    let faults = [
        ("number$q == tail$q", "number$q >= tail$q"),
        ("ring$read_address = after_head", "ring$read_address = head$q"),
    ];
    prove(Harness::default(), 21, &faults);
}
