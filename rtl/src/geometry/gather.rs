//! Gathers the words of jobs from memory, through the vertex cache. A word each clock.
//!
//! The tags are looked up long before the data: a miss asks memory for its line at once, and the
//! word then waits in a queue. By the time that it reaches the front, its line has mostly arrived.

use hal6_blocks::prelude::*;
use hal6_protocol::engine::Program;

use super::engine::JobWord;
use crate::activity::Activity;

record! {
    /// A DMA descriptor: a run of words for a job's inbox.
    pub struct Descriptor {
        /// The address of the first; or the one word itself.
        value: Word,
        /// `value` is the word itself.
        literal: bool,
        /// The number of words less one.
        last: U<5>,
        /// The first one's index in the inbox.
        index: U<7>,
        /// The last one ends the job.
        ends: bool,
        /// What the job does.
        program: Program,
    }

    /// A word whose line may not be in the cache yet.
    struct Wanted {
        /// With its address as its value, unless it is `literal`.
        word: JobWord,
        literal: bool,
        missed: bool,
    }
}

/// Which 8 words of memory a line holds.
type Tag = U<13>;

/// Splits descriptors into words, and finds which of them start a new line.
#[derive(LogicBlock, Default)]
struct Tags {
    clock: Signal<In, Clock>,
    forget: Signal<In, bool>,
    i: Rx<Descriptor>,
    /// Start no more words.
    stall: Signal<In, bool>,
    wanted: Signal<Out, Wanted>,
    valid: Signal<Out, bool>,
    descriptor: DFF<Descriptor>,
    have: DFF<bool>,
    /// A bit for each line whose tag is valid. They are registers, so that all can be cleared in one clock.
    valid_lines: DFF<U<128>>,
    going: DFF<bool>,
    word: Signal<Local, JobWord>,
    word_1: DFF<Wanted>,
    address_1: DFF<Word>,
    writes_1: DFF<bool>,
    line: Signal<Local, U<7>>,
    tags: SmallRam<Tag, 7>,
    word_2: DFF<Wanted>,
    old_2: DFF<Tag>,
    old_valid_2: DFF<bool>,
    new_2: DFF<Tag>,
    word_3: DFF<Wanted>,
    valid_3: Delay<bool, { Tags::LATENCY - 1 }>,
}

impl Tags {
    /// The clocks from `stall` to the `wanted` that it allows.
    pub const LATENCY: usize = 4;
}

impl Logic for Tags {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, descriptor, have, valid_lines, going, word_1, address_1, writes_1);
        dff_setup!(self, clock, word_2, old_2, old_valid_2, new_2, word_3);
        clock!(self, clock, tags, valid_3);
        self.going.d.next = !self.stall.val();

        self.word.next.value = self.descriptor.q.val().value;
        self.word.next.index = self.descriptor.q.val().index;
        self.word.next.ends = self.descriptor.q.val().ends && self.descriptor.q.val().last == 0;
        self.word.next.program = self.descriptor.q.val().program;
        self.word_1.d.next.word = self.word.val();
        self.word_1.d.next.literal = self.descriptor.q.val().literal;
        self.address_1.d.next = self.descriptor.q.val().value;
        self.valid_3.i.next = self.have.q.val() && self.going.q.val();
        self.writes_1.d.next = self.have.q.val() && self.going.q.val() && !self.descriptor.q.val().literal;
        if self.going.q.val() {
            self.descriptor.d.next.value = (self.descriptor.q.val().value + 1).into();
            self.descriptor.d.next.last = (self.descriptor.q.val().last - 1).into();
            self.descriptor.d.next.index = (self.descriptor.q.val().index + 1).into();
        }
        self.i.ready.next = !self.have.q.val() || (self.going.q.val() && self.descriptor.q.val().last == 0);
        if self.i.ready.val() {
            self.descriptor.d.next = self.i.data.val();
            self.have.d.next = self.i.valid.val();
        }

        // Hit or miss, the line holds this word afterwards.
        self.new_2.d.next = self.address_1.q.val().get_bits::<13>(10);
        self.line.next = self.address_1.q.val().get_bits::<7>(3);
        self.old_valid_2.d.next = self.valid_lines.q.val().get_bit(self.line.val().index());
        if self.forget.val() {
            self.valid_lines.d.next = 0.into();
        } else if self.writes_1.q.val() {
            self.valid_lines.d.next = (self.valid_lines.q.val() | (bits::<128>(1) << self.line.val())).into();
        }
        self.tags.read_address.next = self.line.val();
        self.tags.write_address.next = self.line.val();
        self.tags.write_data.next = self.new_2.d.val();
        self.tags.write_enable.next = self.writes_1.q.val();
        self.old_2.d.next = self.tags.read_data.val();
        self.word_2.d.next = self.word_1.q.val();

        self.word_3.d.next = self.word_2.q.val();
        self.word_3.d.next.missed =
            !self.word_2.q.val().literal && (!self.old_valid_2.q.val() || self.old_2.q.val() != self.new_2.q.val());
        self.wanted.next = self.word_3.q.val();
        self.valid.next = self.valid_3.o.val();
    }
}

/// Descriptors in, words out.
#[derive(LogicBlock, Default)]
pub struct Gather {
    pub clock: Signal<In, Clock>,
    /// A pulse: memory may have changed. Words that are in flight are unaffected, since only the tags are cleared.
    pub forget: Signal<In, bool>,
    /// The descriptors of jobs.
    pub i: Rx<Descriptor>,
    /// Their words.
    pub o: Tx<JobWord>,
    /// Reads lines.
    pub memory: ReadClient,
    /// A pulse for each line.
    pub missed: Signal<Out, bool>,
    /// Busy while it delivers a word.
    pub activity: Signal<Out, Activity>,
    tags: Tags,
    looked_up: Signal<Local, JobWord>,
    waiting: DeepFifo<Wanted, 9, { margin(Tags::LATENCY) + 1 }>, // 1 of headroom
    misses: Fifo<Address, 4, { margin(Tags::LATENCY) + 1 }>,     // 1 of headroom
    /// A credit counter: the lines that are asked for and not yet in the cache. `arrived` has room for 32.
    outstanding: DFF<U<6>>,
    asks: Signal<Local, bool>,
    arrived: DeepFifo<Word, 9, NO_BACKPRESSURE>,
    /// The words of the front word's line that have been put in the cache.
    filled: DFF<U<4>>,
    line_used: DFF<bool>,
    incomplete: Signal<Local, bool>,
    front: Signal<Local, JobWord>,
    address: Signal<Local, Word>,
    lines: Ram<Word, 10>,
    reading: DFF<Wanted>,
    fetched: DFF<JobWord>,
    delivering: Delay<bool, { RAM_LATENCY + 1 }>,
    words: Fifo<JobWord, 4, { margin(RAM_LATENCY + 1) }>,
    doing: DFF<Activity>,
}

impl Logic for Gather {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, outstanding, filled, line_used, reading, fetched, doing);
        clock!(self, clock, tags, waiting, misses, arrived, lines, delivering, words);
        Rx::<Descriptor>::link(&mut self.i, &mut self.tags.i);
        Tx::<JobWord>::link(&mut self.o, &mut self.words.o);
        self.tags.forget.next = self.forget.val();
        self.tags.stall.next = self.waiting.almost_full.val() || self.misses.almost_full.val();
        self.waiting.i.data.next = self.tags.wanted.val();
        self.waiting.i.valid.next = self.tags.valid.val();
        self.looked_up.next = self.tags.wanted.val().word;
        self.misses.i.data.next = ((self.looked_up.val().value >> 3) << 3).into();
        self.misses.i.valid.next = self.tags.valid.val() && self.tags.wanted.val().missed;

        self.memory.burst.next.address = self.misses.o.data.val();
        self.memory.burst.next.last = 7.into();
        self.memory.request.next = self.misses.o.valid.val() && !self.outstanding.q.val().get_bit(5);
        self.asks.next = self.memory.request.val() && self.memory.accept.val();
        self.misses.o.ready.next = self.asks.val();
        self.outstanding.d.next =
            (self.outstanding.q.val() + bits::<1>(self.asks.val()) - bits::<1>(self.line_used.q.val())).into();
        self.missed.next = self.line_used.q.val();
        self.arrived.i.data.next = self.memory.data.val();
        self.arrived.i.valid.next = self.memory.arrived.val();

        // A line replaces the old one only now, when every word that wanted the old one has gone.
        self.front.next = self.waiting.o.data.val().word;
        self.address.next = self.front.val().value;
        self.incomplete.next = self.waiting.o.data.val().missed && !self.filled.q.val().get_bit(3);
        self.arrived.o.ready.next = self.waiting.o.valid.val() && self.incomplete.val();
        self.lines.write_enable.next = self.arrived.o.valid.val() && self.arrived.o.ready.val();
        self.lines.write_address.next =
            ((self.address.val().get_bits::<7>(3) << 3) | self.filled.q.val().get_bits::<3>(0)).into();
        self.lines.write_data.next = self.arrived.o.data.val();
        if self.lines.write_enable.val() {
            self.filled.d.next = (self.filled.q.val() + 1).into();
        }

        self.waiting.o.ready.next = !self.incomplete.val() && !self.words.almost_full.val();
        self.delivering.i.next = self.waiting.o.valid.val() && self.waiting.o.ready.val();
        self.line_used.d.next = self.delivering.i.val() && self.waiting.o.data.val().missed;
        if self.delivering.i.val() {
            self.filled.d.next = 0.into();
        }
        self.lines.read_address.next = self.address.val().get_bits::<10>(0);
        self.reading.d.next = self.waiting.o.data.val();
        self.fetched.d.next = self.reading.q.val().word;
        if !self.reading.q.val().literal {
            self.fetched.d.next.value = self.lines.read_data.val();
        }
        self.words.i.data.next = self.fetched.q.val();
        self.words.i.valid.next = self.delivering.o.val();

        self.doing.d.next.busy = self.delivering.i.val();
        self.doing.d.next.blocked = self.waiting.o.valid.val() && !self.waiting.o.ready.val();
        self.activity.next = self.doing.q.val();
    }
}

#[test]
fn the_latency_is_as_declared() {
    let mut bench = hal6_blocks::bench::Bench::new(Tags::default(), |unit| &mut unit.clock);
    (bench.stall.next, bench.i.valid.next) = (true, true);
    bench.run(4);
    bench.stall.next = false;
    assert_eq!(bench.clocks_until(|tags| tags.valid.val()), Tags::LATENCY);
}
