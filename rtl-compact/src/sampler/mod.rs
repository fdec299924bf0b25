//! The sampler: a filtered texel for each request, a tap at a time. A bilinear sample takes 47
//! clocks and a trilinear one 97. A palette adds 4 clocks to a tap, `Dxt1` 10 and the other DXT formats 18.
//! Each read of the cache takes 2 more for each slot that its page lies beyond its home slot.

mod cache;
mod dxt;
mod filter;
mod pages;

use hal6_blocks::math::Code;
use hal6_blocks::prelude::*;
use hal6_blocks::texture::sampler::{Axis, Levels, MipSide, Taps};
use hal6_blocks::texture::texel::{DxtDecoder, TexelDecoder};
use hal6_protocol::compact::{Binding, Miss, PALETTE_LEVEL, SAMPLE_TABLE, SampleWord};
use hal6_protocol::state::Format;

use crate::load::Load;
use cache::Cache;
use dxt::DxtBlock;
use filter::Filter;
use pages::PageAddress;

record! {
    /// Where to take a sample.
    pub struct Request {
        /// Signed Q.18. Beyond ±2 only the sign and the low bits are right.
        u: U<21>,
        v: U<21>,
        levels: Levels,
        sample: U<3>,
    }

    /// A filtered texel.
    pub struct Texel {
        color: Word,
        /// The nearest texel is the colour key.
        keyed: bool,
    }
}

codes! {
    enum Step {
        Idle,
        /// The sample's binding is read, and then its key.
        Bind,
        Bound,
        /// The level's columns and rows are found.
        Address,
        /// A tap begins.
        Tap,
        /// The cache looks for it.
        Find,
        /// A word of a DXT block has come. The tap begins again, until the block is whole.
        Block,
        /// It is decoded.
        Expand,
        /// The texel is decoded and pushed; or it is an index, and the tap begins again in the palette.
        Decode,
        /// Two taps, two rows or two levels are mixed.
        Across,
        Down,
        Between,
        Offer,
    }
}

#[derive(LogicBlock, Default)]
pub struct Sampler {
    pub clock: Signal<In, Clock>,
    pub i: Rx<Request>,
    pub o: Tx<Texel>,
    pub load: Signal<In, Load>,
    pub misses: Tx<Miss>,
    /// While it is idle: a word of the cache, a clock after its address.
    pub address: Signal<In, U<10>>,
    pub word: Signal<Out, Word>,
    /// It is making a texel.
    pub busy: Signal<Out, bool>,
    cache: Cache,
    sample_table: Code<U<10>, SAMPLE_TABLE>,
    step: DFF<Step>,
    /// The next request waits here, so that the interpolator can go on.
    queued: DFF<Request>,
    full: DFF<bool>,
    request: DFF<Request>,
    levels: Signal<Local, Levels>,
    binding: DFF<Binding>,
    /// The colour key. A DXT texture cannot have one, so this then holds the block's two colours.
    key: DFF<Word>,
    entry: Signal<Local, SampleWord>,
    entry_number: Signal<Local, U<2>>,
    /// The level, and whether it is the second of two.
    level: DFF<U<4>>,
    coarser: DFF<bool>,
    clocks: DFF<U<3>>,
    /// The counts of `clocks` at which the axis takes u's mode, the axis gives its taps, and a DXT texel is ready.
    mode_clock: Code<U<3>, { Axis::MODE_DELAY }>,
    taps_clock: Code<U<3>, { Axis::LATENCY }>,
    dxt_clock: Code<U<3>, { DxtDecoder::LATENCY }>,
    side: MipSide,
    axis: Axis,
    columns: DFF<Taps>,
    rows: Signal<Local, Taps>,
    /// The tap's column is odd, and its row is.
    tap: DFF<U<2>>,
    /// A bit for this tap in the flags of its column, and of its row.
    column: Signal<Local, U<2>>,
    row: Signal<Local, U<2>>,
    border: Signal<Local, bool>,
    /// The tap is now this entry of the palette.
    in_palette: DFF<bool>,
    index: DFF<U<8>>,
    page_address: PageAddress,
    palette_level: Code<U<4>, PALETTE_LEVEL>,
    format: Signal<Local, Format>,
    raw: Signal<Local, Word>,
    decoder: TexelDecoder,
    dxt: DxtBlock,
    keyed: DFF<bool>,
    filter: Filter,
}

impl Logic for Sampler {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, request, binding, key, level, coarser, clocks, columns, tap, keyed);
        dff_setup!(self, clock, in_palette, index, queued, full);
        clock!(self, clock, axis, cache, dxt, filter);
        Tx::<Miss>::link(&mut self.misses, &mut self.cache.misses);
        self.cache.load.next = self.load.val();
        self.word.next = self.cache.word.val();
        self.levels.next = self.request.q.val().levels;
        self.i.ready.next = !self.full.q.val();
        if !self.full.q.val() {
            self.queued.d.next = self.i.data.val();
            self.full.d.next = self.i.valid.val();
        }
        self.busy.next = self.step.q.val() != Step::Idle && self.step.q.val() != Step::Offer;
        self.o.valid.next = self.step.q.val() == Step::Offer;
        self.o.data.next.color = self.filter.color.val();
        self.o.data.next.keyed = self.keyed.q.val();

        // One axis serves both: u for a clock, and then v, whose taps stay on its output.
        self.axis.coordinate.next = signed_cast(self.request.q.val().v).into();
        self.side.log.next = self.binding.q.val().log_height;
        if self.step.q.val() == Step::Address && !self.clocks.q.val().any() {
            self.axis.coordinate.next = signed_cast(self.request.q.val().u).into();
            self.side.log.next = self.binding.q.val().log_width;
        }
        self.side.times.next = self.level.q.val();
        self.axis.log_size.next = self.side.halved.val();
        self.axis.bilinear.next = self.levels.val().bilinear;
        self.axis.mode.next = self.binding.q.val().address_v;
        if self.step.q.val() == Step::Address && self.clocks.q.val() == self.mode_clock.code.val() {
            self.axis.mode.next = self.binding.q.val().address_u;
        }
        self.rows.next = self.axis.taps.val();

        // The tap, and its page.
        self.column.next = 1.into();
        self.page_address.x.next = (self.columns.q.val().pairs << 1).into();
        if self.tap.q.val().get_bit(0) {
            self.column.next = 2.into();
            self.page_address.x.next = ((self.columns.q.val().pairs >> 8) | 1).into();
        }
        self.row.next = 1.into();
        self.page_address.y.next = (self.rows.val().pairs << 1).into();
        if self.tap.q.val().get_bit(1) {
            self.row.next = 2.into();
            self.page_address.y.next = ((self.rows.val().pairs >> 8) | 1).into();
        }
        self.border.next = bits::<2>(self.columns.q.val().border & self.column.val()) != 0
            || bits::<2>(self.rows.val().border & self.row.val()) != 0;
        self.page_address.binding.next = self.binding.q.val();
        self.page_address.level.next = self.level.q.val();
        if self.in_palette.q.val() {
            self.page_address.binding.next.long = true;
            self.page_address.level.next = self.palette_level.code.val();
            self.page_address.x.next = self.index.q.val().get_bits::<2>(0).to_bits().into();
            self.page_address.y.next = (self.index.q.val() >> 2).into();
        }
        self.cache.wanted.next.page = self.page_address.page.val();
        self.cache.wanted.next.turn = self.request.q.val().sample;
        self.cache.home.next = self.page_address.home.val();
        self.cache.within_page.next = self.page_address.word.val();
        self.cache.start.next = false;

        // Each step asks for the word that the next one needs.
        match self.step.q.val() {
            Step::Bind => self.entry.next = SampleWord::Binding,
            Step::Bound => self.entry.next = SampleWord::Key,
            _ => self.entry.next = SampleWord::Border,
        }
        self.entry_number.next = unsigned_cast(self.entry.val());
        self.cache.address.next =
            (self.sample_table.code.val() | (self.request.q.val().sample << 2) | self.entry_number.val()).into();
        if self.step.q.val() == Step::Idle {
            self.cache.address.next = self.address.val();
        }

        // The texel.
        self.dxt.format.next = self.binding.q.val().format;
        self.dxt.index.next = ((self.page_address.y.val() << 2) | self.page_address.x.val().get_bits::<2>(0)).into();
        self.dxt.arrived.next = self.step.q.val() == Step::Block;
        self.dxt.word.next = self.word.val();
        self.dxt.ends.next = self.key.q.val();
        self.page_address.of_block.next = self.dxt.wanted.val();
        self.format.next = self.binding.q.val().format;
        self.raw.next = self.word.val();
        if self.border.val() || self.in_palette.q.val() {
            self.format.next = Format::A8R8G8B8;
        } else if !self.binding.q.val().long {
            self.raw.next = self.word.val().get_bits::<16>(0).to_bits().into();
            if self.tap.q.val().get_bit(0) {
                self.raw.next = (self.word.val() >> 16).into();
            }
        }
        self.decoder.format.next = self.format.val();
        self.decoder.raw.next = self.raw.val();
        self.filter.tap.next = self.decoder.color.val();
        if self.binding.q.val().compressed && !self.border.val() {
            self.filter.tap.next = self.dxt.color.val();
        }
        self.filter.push.next = self.step.q.val() == Step::Decode && self.format.val() != Format::P8;
        self.filter.mix.next = true;
        self.filter.weight.next = self.columns.q.val().weight;
        match self.step.q.val() {
            Step::Across => {}
            Step::Down => self.filter.weight.next = self.rows.val().weight,
            Step::Between => self.filter.weight.next = self.levels.val().fraction.to_bits().into(),
            _ => self.filter.mix.next = false,
        }

        self.clocks.d.next = 0.into();
        match self.step.q.val() {
            Step::Idle => {
                self.request.d.next = self.queued.q.val();
                if self.full.q.val() {
                    self.full.d.next = false;
                    self.step.d.next = Step::Bind;
                }
            }
            Step::Bind => {
                self.level.d.next = self.levels.val().level;
                self.coarser.d.next = false;
                self.keyed.d.next = false;
                self.step.d.next = Step::Bound;
            }
            Step::Bound => {
                self.binding.d.next = unsigned_cast(self.word.val());
                self.step.d.next = Step::Address;
            }
            Step::Address => {
                if !self.clocks.q.val().any() {
                    self.key.d.next = self.word.val();
                }
                self.columns.d.next = self.axis.taps.val();
                self.clocks.d.next = (self.clocks.q.val() + 1).into();
                if self.clocks.q.val() == self.taps_clock.code.val() {
                    self.step.d.next = Step::Tap;
                }
            }
            Step::Tap => {
                // A tap that is not wanted is the border, or has no weight.
                self.step.d.next = Step::Decode;
                if bits::<2>(self.columns.q.val().wanted & self.column.val()) != 0
                    && bits::<2>(self.rows.val().wanted & self.row.val()) != 0
                {
                    self.cache.start.next = true;
                    self.step.d.next = Step::Find;
                }
            }
            Step::Find => {
                if self.cache.ends.val() && self.binding.q.val().compressed {
                    self.step.d.next = Step::Block;
                } else if self.cache.ends.val() {
                    self.step.d.next = Step::Decode;
                }
            }
            Step::Block => {
                if self.dxt.wanted.val() == 2 {
                    self.key.d.next = self.word.val();
                }

                self.step.d.next = Step::Tap;
                if self.dxt.wanted.val().all() {
                    self.step.d.next = Step::Expand;
                }
            }
            Step::Expand => {
                self.clocks.d.next = (self.clocks.q.val() + 1).into();
                if self.clocks.q.val() == self.dxt_clock.code.val() {
                    self.step.d.next = Step::Decode;
                }
            }
            Step::Decode => {
                if self.binding.q.val().keyed
                    && !self.coarser.q.val()
                    && !self.border.val()
                    && !self.in_palette.q.val()
                    && self.columns.q.val().nearest == self.column.val()
                    && self.rows.val().nearest == self.row.val()
                {
                    self.keyed.d.next = self.raw.val() == self.key.q.val();
                }
                self.index.d.next = self.raw.val().get_bits::<8>(0);
                self.in_palette.d.next = self.format.val() == Format::P8;
                self.step.d.next = Step::Tap;
                if self.format.val() != Format::P8 {
                    self.tap.d.next = (self.tap.q.val() + 1).into();
                    if self.tap.q.val().get_bit(0) {
                        self.step.d.next = Step::Across;
                    }
                }
            }
            Step::Across => {
                if self.filter.mixed.val() {
                    self.step.d.next = Step::Down;
                    if self.tap.q.val().any() {
                        self.step.d.next = Step::Tap;
                    }
                }
            }
            Step::Down => {
                if self.filter.mixed.val() {
                    if self.coarser.q.val() {
                        self.step.d.next = Step::Between;
                    } else if self.levels.val().fraction != 0 {
                        self.level.d.next = (self.level.q.val() + 1).into();
                        self.coarser.d.next = true;
                        self.step.d.next = Step::Address;
                    } else {
                        self.step.d.next = Step::Offer;
                    }
                }
            }
            Step::Between => {
                if self.filter.mixed.val() {
                    self.step.d.next = Step::Offer;
                }
            }
            _ => {
                if self.o.ready.val() {
                    self.step.d.next = Step::Idle;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
