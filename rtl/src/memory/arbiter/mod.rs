//! Shares the one memory port among the units, round robin. A writer may be given a low priority, so that it uses only
//! the time that the others leave.
//!
//! A burst reaches the port 2 clocks after it is asked for, and a word read reaches its unit 1
//! clock after the port. A burst can start every 3 clocks, without waiting for earlier ones to move.

mod outstanding;
mod round_robin;

use hal6_blocks::memory::MemoryClient;
use hal6_blocks::prelude::*;

use outstanding::OutstandingBursts;
use round_robin::{RoundRobin, Units};

/// Joins up to 8 readers and 8 writers to one memory. `LOW_PRIORITY` has a bit for each writer that gives way.
#[derive(LogicBlock)]
pub struct Arbiter<const READERS: usize, const WRITERS: usize, const LOW_PRIORITY: usize = 0> {
    pub clock: Signal<In, Clock>,
    /// The units that read.
    pub readers: [ReadServer; READERS],
    /// The units that write.
    pub writers: [WriteServer; WRITERS],
    /// The memory.
    pub memory: MemoryClient,
    /// High for two clocks for each word that moves, which is its time on a 16-bit bus.
    pub moved: Signal<Out, bool>,
    round_robin: RoundRobin,
    reads: OutstandingBursts,
    writes: OutstandingBursts,
    burst: DFF<Burst>,
    write: DFF<bool>,
    request: DFF<bool>,
    word_read: DFF<Word>,
    arrived: DFF<U<8>>,
    /// Words are taken early, so a writer can ask again while its last burst still moves.
    words_to_write: Fifo<Word, 4, { margin(0) + 3 }>, // 3 of headroom
    /// The half words that `moved` has yet to report.
    halves: DFF<U<4>>,
    word_written: DFF<bool>,
    word_arrived: DFF<bool>,
    low_priority: Constant<Units>,
    /// A unit of normal priority asked in the last clock.
    contended: DFF<bool>,
    requests: Signal<Local, Units>,
    granted_bits: Signal<Local, U<28>>,
    offered_bits: Signal<Local, U<28>>,
    granted: Signal<Local, Burst>,
    word: Signal<Local, Word>,
}

impl<const READERS: usize, const WRITERS: usize, const LOW_PRIORITY: usize> Default
    for Arbiter<READERS, WRITERS, LOW_PRIORITY>
{
    fn default() -> Self {
        const { assert!(READERS <= 8 && WRITERS <= 8) };
        Self {
            clock: Signal::default(),
            readers: std::array::from_fn(|_| ReadServer::default()),
            writers: std::array::from_fn(|_| WriteServer::default()),
            memory: MemoryClient::default(),
            moved: Signal::default(),
            round_robin: RoundRobin::default(),
            reads: OutstandingBursts::default(),
            writes: OutstandingBursts::default(),
            burst: DFF::default(),
            write: DFF::default(),
            request: DFF::default(),
            word_read: DFF::default(),
            arrived: DFF::default(),
            words_to_write: Fifo::default(),
            halves: DFF::default(),
            word_written: DFF::default(),
            word_arrived: DFF::default(),
            low_priority: Constant::new((LOW_PRIORITY << 8).into()),
            contended: DFF::default(),
            requests: Signal::default(),
            granted_bits: Signal::default(),
            offered_bits: Signal::default(),
            granted: Signal::default(),
            word: Signal::default(),
        }
    }
}

impl<const READERS: usize, const WRITERS: usize, const LOW_PRIORITY: usize> Logic
    for Arbiter<READERS, WRITERS, LOW_PRIORITY>
{
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, burst, write, request, word_read, arrived, halves, word_written, word_arrived);
        dff_setup!(self, clock, contended);
        clock!(self, clock, round_robin, reads, writes, words_to_write);

        // Only one unit is granted, or owns a word, so its value can be ORed in.
        self.requests.next = 0.into();
        self.granted_bits.next = 0.into();
        self.offered_bits.next = 0.into();
        self.word.next = 0.into();
        for unit in 0..READERS {
            if self.readers[unit].request.val() {
                self.requests.next = (self.requests.val() | (bits::<16>(1) << unit)).into();
            }
            self.readers[unit].accept.next = self.round_robin.grant.val().get_bit(unit);
            self.offered_bits.next = unsigned_cast(self.readers[unit].burst.val());
            if self.round_robin.grant.val().get_bit(unit) {
                self.granted_bits.next = (self.granted_bits.val() | self.offered_bits.val()).into();
            }
            self.readers[unit].data.next = self.word_read.q.val();
            self.readers[unit].arrived.next = self.arrived.q.val().get_bit(unit);
        }
        for unit in 0..WRITERS {
            if self.writers[unit].request.val() {
                self.requests.next = (self.requests.val() | (bits::<16>(256) << unit)).into();
            }
            self.writers[unit].accept.next = self.round_robin.grant.val().get_bit(unit + 8);
            self.offered_bits.next = unsigned_cast(self.writers[unit].burst.val());
            if self.round_robin.grant.val().get_bit(unit + 8) {
                self.granted_bits.next = (self.granted_bits.val() | self.offered_bits.val()).into();
            }
            self.writers[unit].take.next =
                self.writes.owner.val().get_bit(unit) && !self.words_to_write.almost_full.val();
            if self.writes.owner.val().get_bit(unit) {
                self.word.next = (self.word.val() | self.writers[unit].data.val()).into();
            }
        }
        self.granted.next = unsigned_cast(self.granted_bits.val());

        self.contended.d.next = bits::<16>(self.requests.val() & !self.low_priority.val()) != 0;
        self.round_robin.requests.next = self.requests.val();
        if self.contended.q.val() {
            self.round_robin.requests.next = (self.requests.val() & !self.low_priority.val()).into();
        }
        self.round_robin.enable.next =
            !self.request.q.val() && !self.reads.almost_full.val() && !self.writes.almost_full.val();
        if !self.request.q.val() {
            self.burst.d.next = self.granted.val();
            self.write.d.next = self.round_robin.grant.val().get_bits::<8>(8).any();
            self.request.d.next = self.round_robin.grant.val().any();
        } else if self.memory.accept.val() {
            self.request.d.next = false;
        }
        self.memory.burst.next = self.burst.q.val();
        self.memory.write.next = self.write.q.val();
        self.memory.request.next = self.request.q.val();

        self.reads.granted.next = self.round_robin.grant.val().get_bits::<8>(0);
        self.reads.last.next = self.granted.val().last;
        self.reads.step.next = self.memory.read_valid.val();
        self.word_read.d.next = self.memory.read_data.val();
        self.arrived.d.next = 0.into();
        if self.memory.read_valid.val() {
            self.arrived.d.next = self.reads.owner.val();
        }

        self.writes.granted.next = self.round_robin.grant.val().get_bits::<8>(8);
        self.writes.last.next = self.granted.val().last;
        self.writes.step.next = !self.words_to_write.almost_full.val();
        self.words_to_write.i.data.next = self.word.val();
        self.words_to_write.i.valid.next = self.writes.owner.val().any() && !self.words_to_write.almost_full.val();
        self.words_to_write.o.ready.next = self.memory.write_ready.val();
        self.memory.write_data.next = self.words_to_write.o.data.val();
        self.memory.write_valid.next = self.words_to_write.o.valid.val();

        self.word_arrived.d.next = self.memory.read_valid.val();
        self.word_written.d.next = self.words_to_write.o.valid.val() && self.memory.write_ready.val();
        self.moved.next = self.halves.q.val().any();
        self.halves.d.next = (self.halves.q.val()
            + (bits::<4>(self.word_arrived.q.val()) << 1)
            + (bits::<4>(self.word_written.q.val()) << 1)
            - bits::<4>(self.halves.q.val().any()))
        .into();
    }
}

#[cfg(test)]
mod tests;
