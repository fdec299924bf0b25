//! From one coordinate to the two columns, or rows, of texels that a sample reads. One each clock.
//!
//! Of two neighbours one is even and one is odd, and the cache has a bank for each. So the taps are
//! sorted by parity, and the weight is swapped to suit, which is cheaper than swapping texels back.

use hal6_protocol::state::Addressing;

use crate::prelude::*;

/// A texel's number, counted from 12 textures before the first so that it is never negative.
type Index = U<15>;

record! {
    /// A texel of a row or column.
    struct Tap {
        /// Its number is odd.
        odd: bool,
        /// Half its number.
        pair: U<9>,
        /// It is the border instead.
        border: bool,
    }

    /// The taps along one axis. In each field the even one is lowest.
    pub struct Taps {
        /// Half of each one's number, in nine bits.
        pairs: U<18>,
        /// Which must be read from the texture.
        wanted: U<2>,
        /// Which are the border.
        border: U<2>,
        /// Which one is nearest.
        nearest: U<2>,
        /// The odd one's weight.
        weight: LerpWeight,
    }
}

/// The log of a mip level's width or height: that of the first level, halved so many times but not below 1.
#[derive(LogicBlock, Default)]
pub struct MipSide {
    pub log: Signal<In, U<4>>,
    pub times: Signal<In, U<4>>,
    pub halved: Signal<Out, U<4>>,
}

impl Logic for MipSide {
    #[hdl_gen]
    fn update(&mut self) {
        self.halved.next = 0.into();
        if self.log.val() > self.times.val() {
            self.halved.next = (self.log.val() - self.times.val()).into();
        }
    }
}

/// Saturates the top `N` bits of a signed coordinate to two.
///
/// Wrapping and mirroring read only the bits below them. Clamping and the border need only to know
/// on which side a far coordinate lies.
#[derive(LogicBlock, Default)]
pub struct Fold<const N: usize> {
    pub top: Signal<In, U<N>>,
    pub folded: Signal<Out, U<2>>,
}

impl<const N: usize> Logic for Fold<N> {
    #[hdl_gen]
    fn update(&mut self) {
        if signed_cast(self.top.val()) < 0.to_signed_bits() {
            self.folded.next = (bits::<2>(self.top.val().all()) | 2).into();
        } else {
            self.folded.next = bits::<2>(self.top.val().any()).into();
        }
    }
}

/// The texel that stands for an index, by the addressing mode.
#[derive(LogicBlock, Default)]
struct Locate {
    clock: Signal<In, Clock>,
    index: Signal<In, Index>,
    /// The texels in a row: a power of two.
    size: Signal<In, U<11>>,
    /// One less.
    last: Signal<In, U<10>>,
    mode: Signal<In, Addressing>,
    tap: Signal<Out, Tap>,
    origin: Signal<Local, Index>,
    low: DFF<U<10>>,
    mask: DFF<U<10>>,
    how: DFF<Addressing>,
    below: DFF<bool>,
    outside: DFF<bool>,
    reversed: DFF<bool>,
    texel: Signal<Local, U<10>>,
    located: DFF<Tap>,
}

impl Locate {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 2;
}

impl Logic for Locate {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, low, mask, how, below, outside, reversed, located);
        self.origin.next = ((self.size.val() << 3) | (self.size.val() << 2)).into();
        self.below.d.next = self.index.val() < self.origin.val();
        self.outside.d.next = bits::<15>(self.index.val() & !self.last.val()) != self.origin.val();
        self.reversed.d.next = bits::<11>(self.index.val() & self.size.val()) != 0;
        self.low.d.next = self.index.val().get_bits::<10>(0);
        self.mask.d.next = self.last.val();
        self.how.d.next = self.mode.val();

        self.texel.next = (self.low.q.val() & self.mask.q.val()).into();
        if self.how.q.val() == Addressing::Mirror && self.reversed.q.val() {
            self.texel.next = (!self.low.q.val() & self.mask.q.val()).into();
        } else if self.how.q.val() == Addressing::Clamp && self.below.q.val() {
            self.texel.next = 0.into();
        } else if self.how.q.val() == Addressing::Clamp && self.outside.q.val() {
            self.texel.next = self.mask.q.val();
        }
        self.located.d.next.pair = self.texel.val().get_bits::<9>(1);
        self.located.d.next.odd = self.texel.val().get_bit(0);
        self.located.d.next.border = false;
        if self.how.q.val() == Addressing::Border {
            // The border takes the bank that its neighbour leaves free, even beside a single texel.
            self.located.d.next.odd = self.low.q.val().get_bit(0);
            self.located.d.next.border = self.outside.q.val();
        }
        self.tap.next = self.located.q.val();
    }
}

/// The taps for a coordinate.
#[derive(LogicBlock, Default)]
pub struct Axis {
    pub clock: Signal<In, Clock>,
    /// Signed Q.18.
    pub coordinate: Signal<In, U<26>>,
    /// The log of the level's side.
    pub log_size: Signal<In, U<4>>,
    pub bilinear: Signal<In, bool>,
    /// The addressing mode, [`Self::MODE_DELAY`] clocks after the others.
    pub mode: Signal<In, Addressing>,
    pub taps: Signal<Out, Taps>,
    fold: Fold<7>,
    /// The coordinate plus 12, from 8 to 16.
    raised: Signal<Local, U<22>>,
    /// The same in texels, Q.9.
    scaled: DFF<U<23>>,
    side: DFF<U<11>>,
    filtered: DFF<bool>,
    /// The two taps' positions, Q.9, ready to be cut to Q.8.
    positions: [DFF<U<24>>; 2],
    size: DFF<U<11>>,
    last: DFF<U<10>>,
    blending: DFF<bool>,
    locate: [Locate; 2],
    /// The second tap's weight, Q0.8.
    fraction: Delay<U<8>, { Locate::LATENCY }>,
    first: Signal<Local, Tap>,
    second: Signal<Local, Tap>,
    second_weight: Signal<Local, U<8>>,
    /// Flags with the first tap's lowest.
    wanted: Signal<Local, U<2>>,
    border: Signal<Local, U<2>>,
    nearest: Signal<Local, U<2>>,
    sorted: DFF<Taps>,
}

impl Axis {
    /// The clocks from `coordinate` to `taps`.
    pub const LATENCY: usize = Self::MODE_DELAY + Locate::LATENCY + 1;
    /// The clocks from `coordinate` to `mode`.
    pub const MODE_DELAY: usize = 2;
}

impl Logic for Axis {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, scaled, side, filtered, size, last, blending, sorted);
        clock!(self, clock, fraction);

        // Clock 0: scale to texels.
        self.fold.top.next = self.coordinate.val().get_bits::<7>(19);
        self.raised.next = (((self.fold.folded.val() ^ 6) << 19) | self.coordinate.val().get_bits::<19>(0)).into();
        self.scaled.d.next = (bits::<32>(self.raised.val() << self.log_size.val()) >> 9).into();
        self.side.d.next = (bits::<11>(1) << self.log_size.val()).into();
        self.filtered.d.next = self.bilinear.val();

        // Clock 1: round to 1/256 texel. A bilinear sample's taps lie half a texel to each side.
        self.positions[0].d.next = (self.scaled.q.val() + 1 - (bits::<1>(self.filtered.q.val()) << 8)).into();
        self.positions[1].d.next = (self.scaled.q.val() + 257).into();
        self.size.d.next = self.side.q.val();
        self.last.d.next = (self.side.q.val() - 1).into();
        self.blending.d.next = self.filtered.q.val();

        // Clocks 2 and 3: address each tap.
        for tap in 0..2 {
            self.positions[tap].clock.next = self.clock.val();
            self.locate[tap].clock.next = self.clock.val();
            self.locate[tap].index.next = self.positions[tap].q.val().get_bits::<15>(9);
            self.locate[tap].size.next = self.size.q.val();
            self.locate[tap].last.next = self.last.q.val();
            self.locate[tap].mode.next = self.mode.val();
        }
        self.fraction.i.next = 0.into();
        if self.blending.q.val() {
            self.fraction.i.next = self.positions[0].q.val().get_bits::<8>(1);
        }

        // Clock 4: sort. Taps of one parity are one texel, at an edge, and the first stands for both.
        self.first.next = self.locate[0].tap.val();
        self.second.next = self.locate[1].tap.val();
        self.second_weight.next = self.fraction.o.val();
        if self.first.val().odd == self.second.val().odd {
            self.second_weight.next = 0.into();
        }
        self.border.next = ((bits::<1>(self.second.val().border) << 1) | bits::<1>(self.first.val().border)).into();
        self.wanted.next = (((bits::<1>(self.second_weight.val().any()) << 1) | 1) & !self.border.val()).into();
        self.nearest.next = (bits::<2>(1) << self.second_weight.val().get_bits::<1>(7)).into();
        if self.first.val().odd {
            self.sorted.d.next.pairs = ((self.first.val().pair << 9) | self.second.val().pair).into();
            self.sorted.d.next.wanted = ((self.wanted.val() << 1) | (self.wanted.val() >> 1)).into();
            self.sorted.d.next.border = ((self.border.val() << 1) | (self.border.val() >> 1)).into();
            self.sorted.d.next.nearest = (!self.nearest.val()).into();
            self.sorted.d.next.weight = (bits::<9>(256) - self.second_weight.val()).into();
        } else {
            self.sorted.d.next.pairs = ((self.second.val().pair << 9) | self.first.val().pair).into();
            self.sorted.d.next.wanted = self.wanted.val();
            self.sorted.d.next.border = self.border.val();
            self.sorted.d.next.nearest = self.nearest.val();
            self.sorted.d.next.weight = self.second_weight.val().to_bits().into();
        }
        self.taps.next = self.sorted.q.val();
    }
}

latency_tests! {
    locate: Locate, index, size, last, mode => tap in Locate::LATENCY;
    axis: Axis, coordinate, log_size, bilinear => taps in Axis::LATENCY;
}
