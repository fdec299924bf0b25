//! Takes turns at reading and writing the chip's one data bus. It reads a byte each clock, and writes one in two.
//!
//! The chip leaves under half a clock for a pin to be answered, so every pin has a register in its pad. What came of a
//! strobe is therefore known only two clocks after it was chosen. Reading does not mind: the queue behind has room for
//! the bytes in flight. But a byte that the chip refuses must be offered again before the next, so writing waits for
//! each answer.

use hal6_rtl::prelude::*;

use super::{Driven, Sensed};

/// The clocks from choosing a strobe to seeing the flags at the edge where the chip took it.
const ANSWER_LATENCY: usize = 2;

/// The bytes that may still come once the master has been told that there is no room.
pub const READ_SLACK: usize = ANSWER_LATENCY + 2;

codes! {
    enum Turn {
        Idle,
        /// OE# goes low a clock before RD#.
        Enable,
        Read,
        /// The chip lets go of the bus.
        Release,
        Write,
        /// SIWU# is low for 16 clocks, which is over the 250 ns that it needs.
        Flush,
    }
}

#[derive(LogicBlock, Default)]
pub struct BusMaster {
    /// The chip's clock.
    pub clock: Signal<In, Clock>,
    pub sensed: Signal<In, Sensed>,
    pub driven: Signal<Out, Driven>,
    /// A byte from the host. It cannot be refused.
    pub data: Signal<Out, U<8>>,
    pub arrived: Signal<Out, bool>,
    /// There is room for `READ_SLACK` more.
    pub roomy: Signal<In, bool>,
    /// Bytes to the host.
    pub i: Rx<U<8>>,
    turn: DFF<Turn>,
    /// The clocks of this turn, up to 63. A turn that has had 32 gives way to the other direction.
    age: DFF<U<6>>,
    /// The last turn was a read, so a write goes first.
    read_last: DFF<bool>,
    was_reading: Delay<bool, ANSWER_LATENCY>,
    offering: DFF<bool>,
    offered: DFF<bool>,
    /// The byte that the chip has yet to take.
    held: DFF<U<8>>,
    holding: DFF<bool>,
    /// The chip holds bytes that it has not been told to send, and the clocks since the last of them, up to 63.
    unsent: DFF<bool>,
    quiet: DFF<U<6>>,
    taken: Signal<Local, bool>,
    next_byte: Signal<Local, U<8>>,
    has_byte: Signal<Local, bool>,
    can_read: Signal<Local, bool>,
    can_write: Signal<Local, bool>,
    must_flush: Signal<Local, bool>,
    next_turn: Signal<Local, Turn>,
    writes: Signal<Local, bool>,
}

impl Logic for BusMaster {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, turn, age, read_last, offering, offered, held, holding, unsent, quiet);
        clock!(self, clock, was_reading);

        // A byte moves at each edge where its strobe and the chip's flag are both low.
        self.was_reading.i.next = self.turn.q.val() == Turn::Read;
        self.data.next = self.sensed.val().data;
        self.arrived.next = self.was_reading.o.val() && self.sensed.val().readable;
        self.taken.next = self.offered.q.val() && self.sensed.val().writable;

        self.next_byte.next = self.held.q.val();
        self.has_byte.next = true;
        self.i.ready.next = false;
        if self.taken.val() || !self.holding.q.val() {
            self.next_byte.next = self.i.data.val();
            self.has_byte.next = self.i.valid.val();
            self.i.ready.next = true;
        }
        self.held.d.next = self.next_byte.val();
        self.holding.d.next = self.has_byte.val();
        self.can_read.next = self.sensed.val().readable && self.roomy.val();
        self.can_write.next = self.sensed.val().writable && self.has_byte.val();
        self.writes.next = self.turn.q.val() == Turn::Write && self.can_write.val() && !self.offering.q.val();
        self.offering.d.next = self.writes.val();
        self.offered.d.next = self.offering.q.val();

        if self.has_byte.val() {
            self.quiet.d.next = 0.into();
        } else if !self.quiet.q.val().all() {
            self.quiet.d.next = (self.quiet.q.val() + 1).into();
        }
        self.unsent.d.next = self.taken.val() || (self.unsent.q.val() && self.turn.q.val() != Turn::Flush);
        self.must_flush.next = self.unsent.q.val() && self.quiet.q.val().all();

        self.next_turn.next = self.turn.q.val();
        match self.turn.q.val() {
            Turn::Idle => {
                if self.must_flush.val() {
                    self.next_turn.next = Turn::Flush;
                } else if self.can_write.val() && (self.read_last.q.val() || !self.can_read.val()) {
                    self.next_turn.next = Turn::Write;
                } else if self.can_read.val() {
                    self.next_turn.next = Turn::Enable;
                }
            }
            Turn::Enable => self.next_turn.next = Turn::Read,
            Turn::Read => {
                self.read_last.d.next = true;
                if !self.can_read.val()
                    || (self.age.q.val().get_bit(5) && (self.can_write.val() || self.must_flush.val()))
                {
                    self.next_turn.next = Turn::Release;
                }
            }
            Turn::Write => {
                self.read_last.d.next = false;
                if !self.can_write.val() || (self.age.q.val().get_bit(5) && self.can_read.val()) {
                    self.next_turn.next = Turn::Idle;
                }
            }
            Turn::Flush => {
                if self.age.q.val() == 15 {
                    self.next_turn.next = Turn::Idle;
                }
            }
            _ => self.next_turn.next = Turn::Idle,
        }
        self.turn.d.next = self.next_turn.val();
        if self.next_turn.val() != self.turn.q.val() {
            self.age.d.next = 0.into();
        } else if !self.age.q.val().all() {
            self.age.d.next = (self.age.q.val() + 1).into();
        }

        self.driven.next.data = self.next_byte.val();
        self.driven.next.drive = self.turn.q.val() == Turn::Write;
        self.driven.next.write = self.writes.val();
        self.driven.next.output_enable = self.turn.q.val() == Turn::Enable || self.turn.q.val() == Turn::Read;
        self.driven.next.read = self.turn.q.val() == Turn::Read;
        self.driven.next.send_now = self.turn.q.val() == Turn::Flush;
    }
}
