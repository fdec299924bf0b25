//! The master of the FT232H's bidirectional data bus, which alternates between reading and writing. It reads one byte
//! each clock, and writes one every 2 clocks.
//!
//! The chip leaves less than half a clock to respond to a pin, so every pin has a register in its pad. Whether a strobe
//! transferred a byte is therefore known only two clocks after it was issued. Reads are pipelined, since the FIFO that
//! follows has a margin for the bytes in flight. Writes are not: a byte that the chip refuses must be repeated before
//! the next one, so each write waits for its result.

use hal6_blocks::prelude::*;

use super::{Driven, Sensed};

/// The clocks from choosing a strobe to seeing the flags at the edge where the chip took it.
const STROBE_LATENCY: usize = 2;

/// The strobes follow the state register, so reading stops this long after the decision to stop.
const STATE_LATENCY: usize = 1;

/// The bytes that may arrive from the last clock in which the FIFO had room: one in that clock, and one in each clock
/// of the two latencies.
pub const READ_MARGIN: usize = 1 + STATE_LATENCY + STROBE_LATENCY;

codes! {
    enum BusState {
        Idle,
        /// OE# goes low a clock before RD#.
        Enable,
        Read,
        /// The chip releases the bus.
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
    /// While this is low, there is room for `READ_MARGIN` more.
    pub almost_full: Signal<In, bool>,
    /// Bytes to the host.
    pub i: Rx<U<8>>,
    state: DFF<BusState>,
    /// The clocks spent in this state, up to 63. After 32, a read or a write yields to the other direction.
    age: DFF<U<6>>,
    /// The last transfer was a read, so a write goes first.
    read_last: DFF<bool>,
    was_reading: Delay<bool, STROBE_LATENCY>,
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
    next_state: Signal<Local, BusState>,
    writes: Signal<Local, bool>,
}

impl Logic for BusMaster {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state, age, read_last, offering, offered, held, holding, unsent, quiet);
        clock!(self, clock, was_reading);

        // A byte moves at each edge where its strobe and the chip's flag are both low.
        self.was_reading.i.next = self.state.q.val() == BusState::Read;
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
        self.can_read.next = self.sensed.val().readable && !self.almost_full.val();
        self.can_write.next = self.sensed.val().writable && self.has_byte.val();
        self.writes.next = self.state.q.val() == BusState::Write && self.can_write.val() && !self.offering.q.val();
        self.offering.d.next = self.writes.val();
        self.offered.d.next = self.offering.q.val();

        if self.has_byte.val() {
            self.quiet.d.next = 0.into();
        } else if !self.quiet.q.val().all() {
            self.quiet.d.next = (self.quiet.q.val() + 1).into();
        }
        self.unsent.d.next = self.taken.val() || (self.unsent.q.val() && self.state.q.val() != BusState::Flush);
        self.must_flush.next = self.unsent.q.val() && self.quiet.q.val().all();

        self.next_state.next = self.state.q.val();
        match self.state.q.val() {
            BusState::Idle => {
                if self.must_flush.val() {
                    self.next_state.next = BusState::Flush;
                } else if self.can_write.val() && (self.read_last.q.val() || !self.can_read.val()) {
                    self.next_state.next = BusState::Write;
                } else if self.can_read.val() {
                    self.next_state.next = BusState::Enable;
                }
            }
            BusState::Enable => self.next_state.next = BusState::Read,
            BusState::Read => {
                self.read_last.d.next = true;
                if !self.can_read.val()
                    || (self.age.q.val().get_bit(5) && (self.can_write.val() || self.must_flush.val()))
                {
                    self.next_state.next = BusState::Release;
                }
            }
            BusState::Write => {
                self.read_last.d.next = false;
                if !self.can_write.val() || (self.age.q.val().get_bit(5) && self.can_read.val()) {
                    self.next_state.next = BusState::Idle;
                }
            }
            BusState::Flush => {
                if self.age.q.val() == 15 {
                    self.next_state.next = BusState::Idle;
                }
            }
            _ => self.next_state.next = BusState::Idle,
        }
        self.state.d.next = self.next_state.val();
        if self.next_state.val() != self.state.q.val() {
            self.age.d.next = 0.into();
        } else if !self.age.q.val().all() {
            self.age.d.next = (self.age.q.val() + 1).into();
        }

        self.driven.next.data = self.next_byte.val();
        self.driven.next.drive = self.state.q.val() == BusState::Write;
        self.driven.next.write = self.writes.val();
        self.driven.next.output_enable = self.state.q.val() == BusState::Enable || self.state.q.val() == BusState::Read;
        self.driven.next.read = self.state.q.val() == BusState::Read;
        self.driven.next.send_now = self.state.q.val() == BusState::Flush;
    }
}
