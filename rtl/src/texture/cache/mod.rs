//! The texture cache: 512 lines, each a decoded 4×4 block. Four texels each clock.
//!
//! Texels lie in four banks by the parity of x and y, so a bilinear footprint has one in each.
//!
//! It is a prefetching cache: the tags run ahead of the texels. A footprint that misses claims its line, asks memory
//! for the block at once, and leaves a marker in the queue of reads. The block is decoded as soon as it arrives. But
//! the line is overwritten only when the marker comes up, after the reads that need its old contents. So many blocks
//! can be on their way together, and the time to fetch and decode them is hidden behind the reads that are queued.
//!
//! ```text
//! footprints ─ tags ─┬─ reads and markers ──────────────────────┬─ banks ─ texels
//!                    └─ misses ─ memory ─ fill ─ line buffer ───┘
//! ```

mod fill;
mod layout;
mod line_buffer;
mod miss;
mod tags;

use fill::{Fill, Job};
use layout::TexelAddress;
pub use layout::{BlockSize, RowAddress};
use line_buffer::LineBuffer;
use miss::{Miss, Misses};
use tags::Tags;

use super::Stage;
use super::sampler::FOOTPRINT_LATENCY;
use crate::broadcast::StateWrite;
use hal6_blocks::prelude::*;

record! {
    /// The texels that a sample reads. Of two things in a field, the even column's or row's is lowest.
    pub struct Footprint {
        /// Half of each column's number, in nine bits.
        columns: U<18>,
        /// The same for the rows.
        rows: U<18>,
        /// Each row's [`RowAddress`], in ten bits.
        row_addresses: U<20>,
        /// The banks that must give a texel. The others give anything.
        wanted: U<4>,
        /// The address of the mip level.
        level: Address,
        /// The log of the blocks in one of its rows.
        log_columns: U<4>,
        /// The stage's colour key is in use.
        keyed: bool,
        /// The stage.
        stage: Stage,
    }

    /// A footprint whose lines have been claimed, or else a marker.
    struct Read {
        /// The low six bits of each of the footprint's `columns`.
        columns: U<12>,
        /// Its `row_addresses`.
        row_addresses: U<20>,
        /// It is a marker: the line buffer's oldest block is written here.
        marker: bool,
    }

    /// A texel in a bank.
    struct CachedTexel {
        /// Its colour.
        color: Word,
        /// Its raw bits were the colour key.
        key: bool,
    }
}

/// Gives the texels of each footprint, in order.
#[derive(LogicBlock, Default)]
pub struct Cache {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    pub invalidate: Signal<In, bool>,
    /// No more footprints may be started.
    pub almost_full: Signal<Out, bool>,
    pub valid: Signal<In, bool>,
    pub footprint: Signal<In, Footprint>,
    /// Reads may start.
    pub enable: Signal<In, bool>,
    /// The next clock brings a footprint's `colors` and `keys`.
    pub coming: Signal<Out, bool>,
    pub colors: [Signal<Out, Word>; 4],
    pub keys: Signal<Out, U<4>>,
    pub memory: ReadClient,
    pub missed: Signal<Out, bool>,
    /// A read waits for a block, or for `enable`.
    pub blocked: Signal<Out, bool>,
    footprints: Fifo<Footprint, 4, { margin(FOOTPRINT_LATENCY) + 1 }>, // 1 of headroom
    tags: Tags,
    misses: Misses,
    fill: Fill,
    decoded: LineBuffer,
    columns: Signal<Local, U<12>>,
    row_addresses: Signal<Local, U<20>>,
    texel_addresses: [TexelAddress; 4],
    addresses: [DFF<U<11>>; 4],
    banks: [Ram<CachedTexel, 11>; 4],
    found: [DFF<CachedTexel>; 4],
    one: Signal<Local, CachedTexel>,
    gathered: Signal<Local, U<4>>,
    reading: Delay<bool, { Cache::LATENCY - 1 }>,
}

impl Cache {
    /// The clocks from `enable` to the `colors` that it allows.
    pub const LATENCY: usize = 1 + RAM_LATENCY + 1;
}

impl Logic for Cache {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, footprints, tags, misses, fill, decoded, reading);
        self.almost_full.next = self.footprints.almost_full.val();
        self.footprints.i.valid.next = self.valid.val();
        self.footprints.i.data.next = self.footprint.val();
        Tx::<Footprint>::join(&mut self.footprints.o, &mut self.tags.i);
        self.tags.invalidate.next = self.invalidate.val();
        self.missed.next = self.tags.missed.val();

        // Fetch and decode each missing block.
        Tx::<Miss>::join(&mut self.tags.misses, &mut self.misses.i);
        self.misses.state.next = self.state.val();
        self.misses.invalidate.next = self.invalidate.val();
        self.memory.burst.next = self.misses.bursts.data.val();
        self.memory.request.next = self.misses.bursts.valid.val();
        self.misses.bursts.ready.next = self.memory.accept.val();
        Tx::<Job>::join(&mut self.misses.jobs, &mut self.fill.jobs);
        self.fill.state.next = self.state.val();
        self.fill.arrived.next = self.memory.arrived.val();
        self.fill.word.next = self.memory.data.val();
        self.fill.enable.next = !self.decoded.almost_full.val();
        self.decoded.texel.next = self.fill.texel.val();
        self.decoded.banks.next = self.fill.banks.val();
        self.decoded.complete.next = self.fill.complete.val();
        self.decoded.line.next = self.fill.line.val();

        // A marker stays at the head of the queue until its block is in the banks.
        self.decoded.enable.next = self.tags.o.valid.val() && self.tags.o.data.val().marker;
        self.tags.o.ready.next = self.enable.val();
        if self.tags.o.data.val().marker {
            self.tags.o.ready.next = self.decoded.done.val();
        }
        self.reading.i.next = self.tags.o.valid.val() && self.enable.val() && !self.tags.o.data.val().marker;
        self.blocked.next = self.tags.o.valid.val() && (self.tags.o.data.val().marker || !self.enable.val());
        self.coming.next = self.reading.o.val();

        self.columns.next = self.tags.o.data.val().columns;
        self.row_addresses.next = self.tags.o.data.val().row_addresses;
        for row in 0..2 {
            for column in 0..2 {
                self.texel_addresses[2 * row + column].column.next = self.columns.val().get_bits::<6>(6 * column);
                self.texel_addresses[2 * row + column].row.next = self.row_addresses.val().get_bits::<10>(10 * row);
            }
        }
        self.gathered.next = 0.into();
        for bank in 0..4 {
            self.addresses[bank].clock.next = self.clock.val();
            self.addresses[bank].d.next = self.texel_addresses[bank].address.val();
            self.banks[bank].clock.next = self.clock.val();
            self.banks[bank].read_address.next = self.addresses[bank].q.val();
            self.banks[bank].write_enable.next = self.decoded.write_enable.val();
            self.banks[bank].write_address.next = self.decoded.write_address.val();
            self.banks[bank].write_data.next = self.decoded.write_data[bank].val();
            self.found[bank].clock.next = self.clock.val();
            self.found[bank].d.next = self.banks[bank].read_data.val();
            self.one.next = self.found[bank].q.val();
            self.colors[bank].next = self.one.val().color;
            self.gathered.next = (self.gathered.val() | (bits::<1>(self.one.val().key) << bank)).into();
        }
        self.keys.next = self.gathered.val();
    }
}

#[test]
fn the_latency_is_as_declared() {
    let mut bench = hal6_blocks::bench::Bench::new(Cache::default(), |unit| &mut unit.clock);
    // A footprint that wants no texel cannot miss.
    bench.valid.next = true;
    bench.tick();
    bench.valid.next = false;
    bench.run(20);
    bench.enable.next = true;
    assert_eq!(bench.clocks_until(|cache| cache.coming.val()) + 1, Cache::LATENCY);
}
