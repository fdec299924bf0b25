//! The performance counters. Each has 6 bits in flip-flops. A sweep visits one counter in each
//! clock, before those bits can wrap twice, and brings its 32 bits in block RAM up to date.

use hal6_blocks::math::Code;
use hal6_blocks::prelude::*;
use hal6_protocol::command::{Counter, Unit};
use hal6_protocol::timeline::{COUNTERS, FIRST_MEMORY_USER, FIRST_PHASE, MemoryUser, Phase};

use crate::activity::Activity;

/// The units whose activity is counted.
pub const UNITS: usize = Unit::ALL.len();

/// A bit for each `Phase`.
pub type Phases = U<{ Phase::ALL.len() }>;

/// The number of the last counter.
pub type LastCounter<T> = Code<T, { COUNTERS - 1 }>;

/// The clocks from a visit until the counter's total is read, and until it is written back.
const READ: usize = RAM_LATENCY + 1;
const WRITE: usize = READ + 2;

record! {
    /// What happens in this clock: a bit for each `Counter`, in their order.
    pub struct Events {
        /// A level, which is reported as it is.
        overflow: bool,
        /// This clock counts, for the units too.
        cycle: bool,
        vertex: bool,
        primitive: bool,
        fragment: bool,
        texture_missed: bool,
        vertex_missed: bool,
        memory_moved: bool,
        underrun: bool,
    }

    /// The clients of memory that move a word in this clock: a bit for each `MemoryUser`, in their order.
    pub struct WordsMoved {
        commands: bool,
        indices: bool,
        vertices: bool,
        binning: bool,
        bins: bool,
        state: bool,
        textures: bool,
        tile_loads: bool,
        tile_stores: bool,
    }

    /// A counter, and its value a few clocks ago.
    pub struct Reading {
        index: U<6>,
        value: Word,
    }
}

/// The low bits of every counter.
#[derive(LogicBlock)]
struct LowBits {
    clock: Signal<In, Clock>,
    counting: Signal<In, U<COUNTERS>>,
    clear: Signal<In, bool>,
    /// A counter, and its bits.
    visit: Signal<In, U<6>>,
    picked: Signal<Out, U<6>>,
    counts: [DFF<U<6>>; COUNTERS],
}

impl Default for LowBits {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            counting: Signal::default(),
            clear: Signal::default(),
            visit: Signal::default(),
            picked: Signal::default(),
            counts: std::array::from_fn(|_| DFF::default()),
        }
    }
}

impl Logic for LowBits {
    #[hdl_gen]
    fn update(&mut self) {
        self.picked.next = 0.into();
        for counter in 0..COUNTERS {
            self.counts[counter].clock.next = self.clock.val();
            self.counts[counter].d.next = self.counts[counter].q.val();
            if self.clear.val() {
                self.counts[counter].d.next = 0.into();
            } else if self.counting.val().get_bit(counter) {
                self.counts[counter].d.next = (self.counts[counter].q.val() + 1).into();
            }
            if self.visit.val() == counter {
                self.picked.next = (self.picked.val() | self.counts[counter].q.val()).into();
            }
        }
    }
}

#[derive(LogicBlock, Default)]
pub struct Counters {
    pub clock: Signal<In, Clock>,
    pub events: Signal<In, Events>,
    pub activity: [Signal<In, Activity>; UNITS],
    pub phases: Signal<In, Phases>,
    pub words_moved: Signal<In, WordsMoved>,
    /// Set all to zero. Held until `cleared`.
    pub clear: Signal<In, bool>,
    pub cleared: Signal<Out, bool>,
    /// The counter that the sweep has just brought up to date.
    pub reading: Signal<Out, Reading>,
    /// A bit for each counter that goes up.
    counting: DFF<U<COUNTERS>>,
    low: LowBits,
    totals: Ram<Word, 6>,
    visit: DFF<U<6>>,
    last: LastCounter<U<6>>,
    visited: Delay<U<6>, WRITE>,
    sample: Delay<U<6>, READ>,
    total: DFF<Word>,
    spliced: DFF<Word>,
    wrapped: DFF<bool>,
    updated: DFF<Word>,
    /// The clocks of `clear` so far; 63 are more than a sweep.
    clearing: DFF<U<6>>,
    flags: Signal<Local, Activity>,
    doing: Signal<Local, U<3>>,
    moved: Signal<Local, U<{ WordsMoved::WIDTH }>>,
    rising: Signal<Local, U<COUNTERS>>,
}

impl Logic for Counters {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, counting, visit, total, spliced, wrapped, updated, clearing);
        clock!(self, clock, low, totals, visited, sample);

        // In a clock that counts, each unit is exactly one of busy, starved and blocked.
        self.rising.next = unsigned_cast(self.events.val());
        for unit in 0..UNITS {
            self.flags.next = self.activity[unit].val();
            self.doing.next = 2.into();
            if !self.events.val().cycle {
                self.doing.next = 0.into();
            } else if self.flags.val().busy {
                self.doing.next = 1.into();
            } else if self.flags.val().blocked {
                self.doing.next = 4.into();
            }
            self.rising.next = (self.rising.val() | (bits::<COUNTERS>(self.doing.val()) << (9 + 3 * unit))).into();
        }
        self.moved.next = unsigned_cast(self.words_moved.val());
        if self.events.val().cycle {
            self.rising.next = (self.rising.val() | (self.phases.val() << 36) | (self.moved.val() << 45)).into();
        }
        self.counting.d.next = self.rising.val();

        // Step 1: pick a counter's low bits, and read its total.
        self.visit.d.next = (self.visit.q.val() + 1).into();
        if self.visit.q.val() == self.last.code.val() {
            self.visit.d.next = 0.into();
        }
        self.low.clear.next = self.clear.val();
        self.low.counting.next = self.counting.q.val();
        self.low.visit.next = self.visit.q.val();
        self.sample.i.next = self.low.picked.val();
        self.visited.i.next = self.visit.q.val();
        self.totals.read_address.next = self.visit.q.val();

        // Steps 2 and 3: low bits that are less than at the last visit have wrapped.
        self.total.d.next = self.totals.read_data.val();
        self.wrapped.d.next = self.sample.o.val() < self.total.q.val().get_bits::<6>(0);
        self.spliced.d.next = (((self.total.q.val() >> 6) << 6) | self.sample.o.val()).into();

        // Step 4: carry, and write back.
        self.updated.d.next = (self.spliced.q.val() + (bits::<32>(self.wrapped.q.val()) << 6)).into();
        self.clearing.d.next = 0.into();
        if self.clear.val() {
            self.updated.d.next = 0.into();
            self.clearing.d.next = (self.clearing.q.val() + 1).into();
        }
        self.cleared.next = self.clearing.q.val().all();
        self.totals.write_enable.next = true;
        self.totals.write_address.next = self.visited.o.val();
        self.totals.write_data.next = self.updated.q.val();

        self.reading.next.index = self.visited.o.val();
        self.reading.next.value = self.updated.q.val();
        if self.visited.o.val() == 0 {
            self.reading.next.value = bits::<32>(self.counting.q.val().get_bit(0)).into();
        }
    }
}

const _: () = assert!(Events::WIDTH == Counter::ALL.len() && Events::WIDTH == 9 && COUNTERS < 60);
const _: () = assert!(WordsMoved::WIDTH == MemoryUser::ALL.len() && FIRST_PHASE == 36 && FIRST_MEMORY_USER == 45);
