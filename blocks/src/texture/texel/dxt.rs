//! DXT decoding, exact to the bit. A texel each clock.

use hal6_protocol::state::Format;

use super::TexelDecoder;
use crate::prelude::*;

codes! {
    /// How three values x, y and z are averaged.
    enum Parts {
        /// (x + 2y)/3.
        Thirds,
        /// (x + 2y + 2z)/5.
        Fifths,
        /// (x + 2y + 4z)/7.
        Sevenths,
    }
}

/// A weighted mean of three channels, rounded to nearest.
///
/// Every mixture in a block is such a mean with each value set to one end or the other. It divides by
/// multiplying with 4095/3 = 5 × 273, 4095/5 = 3 × 273 or 4095/7 = 9 × 65, which take only additions.
#[derive(LogicBlock, Default)]
struct Mean {
    clock: Signal<In, Clock>,
    x: Signal<In, U<8>>,
    y: Signal<In, U<8>>,
    z: Signal<In, U<8>>,
    /// Steady while a block is decoded.
    parts: Signal<In, Parts>,
    mean: Signal<Out, U<8>>,
    first: DFF<U<8>>,
    second: DFF<U<8>>,
    third: DFF<U<10>>,
    sum: DFF<U<11>>,
    shifted_sum: Signal<Local, U<14>>,
    partial: DFF<U<14>>,
    shifted_partial: Signal<Local, U<20>>,
    product: DFF<U<20>>,
}

impl Logic for Mean {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, first, second, third, sum, partial, product);
        self.first.d.next = self.x.val();
        self.second.d.next = self.y.val();
        self.third.d.next = 0.into();
        self.shifted_sum.next = (self.sum.q.val() << 2).into();
        self.shifted_partial.next = ((self.partial.q.val() << 8) + (self.partial.q.val() << 4)).into();
        if self.parts.val() == Parts::Fifths {
            self.third.d.next = (self.z.val() << 1).into();
            self.shifted_sum.next = (self.sum.q.val() << 1).into();
        } else if self.parts.val() == Parts::Sevenths {
            self.third.d.next = (self.z.val() << 2).into();
            self.shifted_sum.next = (self.sum.q.val() << 3).into();
            self.shifted_partial.next = (self.partial.q.val() << 6).into();
        }
        self.sum.d.next = (self.first.q.val() + (self.second.q.val() << 1) + self.third.q.val()).into();
        self.partial.d.next = (self.sum.q.val() + self.shifted_sum.val()).into();
        self.product.d.next = (self.partial.q.val() + self.shifted_partial.val() + 2048).into();
        self.mean.next = self.product.q.val().get_bits::<8>(12);
    }
}

/// One of red, green and blue.
#[derive(LogicBlock, Default)]
struct ColorChannel {
    clock: Signal<In, Clock>,
    /// The block's two colours.
    c0: Signal<In, U<8>>,
    c1: Signal<In, U<8>>,
    /// Codes 2 and 3 are thirds, not the half and transparent black.
    four_colors: Signal<In, bool>,
    code: Signal<In, U<2>>,
    value: Signal<Out, U<8>>,
    both: DFF<U<9>>,
    mean: Mean,
}

impl Logic for ColorChannel {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, both);
        clock!(self, clock, mean);
        self.both.d.next = (self.c0.val() + self.c1.val()).into();
        self.mean.parts.next = Parts::Thirds;
        self.mean.z.next = 0.into();
        self.mean.y.next = self.c0.val();
        if self.code.val().get_bit(0) {
            self.mean.y.next = self.c1.val();
        }
        self.mean.x.next = self.c0.val();
        if self.code.val().xor() {
            self.mean.x.next = self.c1.val();
        }
        if self.code.val() == 2 && !self.four_colors.val() {
            self.mean.x.next = self.both.q.val().get_bits::<8>(1);
            self.mean.y.next = self.both.q.val().get_bits::<8>(1);
        } else if self.code.val() == 3 && !self.four_colors.val() {
            self.mean.x.next = 0.into();
            self.mean.y.next = 0.into();
        }
        self.value.next = self.mean.mean.val();
    }
}

/// Decodes the texels of a block, whose words are steady from the clock of its first `index` on.
#[derive(LogicBlock, Default)]
pub struct DxtDecoder {
    pub clock: Signal<In, Clock>,
    pub format: Signal<In, Format>,
    /// The block's alpha words, and its two colours.
    pub alphas: Signal<In, U<64>>,
    pub ends: Signal<In, Word>,
    /// The texel's number in the block, a clock before its `code`.
    pub index: Signal<In, U<4>>,
    /// Its colour code.
    pub code: Signal<In, U<2>>,
    pub color: Signal<Out, Word>,
    end_colors: [TexelDecoder; 2],
    four_colors: DFF<bool>,
    channels: [ColorChannel; 3],
    eight_alphas: DFF<bool>,
    /// The texel's alpha in DXT3, and its alpha code in DXT5.
    nibble: DFF<U<4>>,
    alpha_code: DFF<U<3>>,
    /// Which of the mean's values are the second alpha.
    picks: Signal<Local, U<3>>,
    a0: Signal<Local, U<8>>,
    a1: Signal<Local, U<8>>,
    alpha: Mean,
    gathered: Signal<Local, Word>,
}

impl DxtDecoder {
    /// The clocks from `code` to `color`.
    pub const LATENCY: usize = 4;
}

impl Logic for DxtDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, four_colors, eight_alphas, nibble, alpha_code);
        clock!(self, clock, alpha);
        self.four_colors.d.next =
            self.format.val() != Format::Dxt1 || self.ends.val().get_bits::<16>(0) > self.ends.val().get_bits::<16>(16);
        self.eight_alphas.d.next = self.alphas.val().get_bits::<8>(0) > self.alphas.val().get_bits::<8>(8);
        self.nibble.d.next = self.alphas.val().get_bits::<4>(0);
        self.alpha_code.d.next = self.alphas.val().get_bits::<3>(16);
        for texel in 1..16 {
            if self.index.val() == texel {
                self.nibble.d.next = self.alphas.val().get_bits::<4>(4 * texel);
                self.alpha_code.d.next = self.alphas.val().get_bits::<3>(16 + 3 * texel);
            }
        }

        // From code 2 on, the second alpha has code − 1 parts: in sevenths, that number's bits.
        self.a0.next = self.alphas.val().get_bits::<8>(0);
        self.a1.next = self.alphas.val().get_bits::<8>(8);
        match self.alpha_code.q.val().index() {
            0 => self.picks.next = 0.into(),
            1 => self.picks.next = 7.into(),
            2 => self.picks.next = 1.into(),
            3 => self.picks.next = 2.into(),
            4 => self.picks.next = 3.into(),
            5 => self.picks.next = 4.into(),
            6 => self.picks.next = 5.into(),
            _ => self.picks.next = 6.into(),
        }
        self.alpha.parts.next = Parts::Sevenths;
        if !self.eight_alphas.q.val() {
            self.alpha.parts.next = Parts::Fifths;
            if self.alpha_code.q.val() == 5 {
                self.picks.next = 6.into();
            }
        }
        // An alpha that is no mixture stands for both ends.
        if self.format.val() == Format::Dxt1 {
            self.a0.next = 255.into();
            if self.code.val() == 3 && !self.four_colors.q.val() {
                self.a0.next = 0.into();
            }
            self.a1.next = self.a0.val();
        } else if self.format.val() == Format::Dxt3 {
            self.a0.next = ((self.nibble.q.val() << 4) | self.nibble.q.val()).into();
            self.a1.next = self.a0.val();
        } else if self.alpha_code.q.val().get_bits::<2>(1).all() && !self.eight_alphas.q.val() {
            self.a0.next = signed_cast(self.alpha_code.q.val().get_bits::<1>(0)).into();
            self.a1.next = self.a0.val();
        }
        self.alpha.x.next = self.a0.val();
        self.alpha.y.next = self.a0.val();
        self.alpha.z.next = self.a0.val();
        if self.picks.val().get_bit(0) {
            self.alpha.x.next = self.a1.val();
        }
        if self.picks.val().get_bit(1) {
            self.alpha.y.next = self.a1.val();
        }
        if self.picks.val().get_bit(2) {
            self.alpha.z.next = self.a1.val();
        }

        for side in 0..2 {
            self.end_colors[side].format.next = Format::R5G6B5;
            self.end_colors[side].raw.next = self.ends.val().get_bits::<16>(16 * side).to_bits().into();
        }
        self.gathered.next = (self.alpha.mean.val() << 24).into();
        for channel in 0..3 {
            self.channels[channel].clock.next = self.clock.val();
            self.channels[channel].c0.next = self.end_colors[0].color.val().get_bits::<8>(8 * channel);
            self.channels[channel].c1.next = self.end_colors[1].color.val().get_bits::<8>(8 * channel);
            self.channels[channel].four_colors.next = self.four_colors.q.val();
            self.channels[channel].code.next = self.code.val();
            self.gathered.next = (self.gathered.val() | (self.channels[channel].value.val() << (8 * channel))).into();
        }
        self.color.next = self.gathered.val();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::Bench;

    #[test]
    fn the_latency_is_as_declared() {
        let mut bench = Bench::new(DxtDecoder::default(), |decoder| &mut decoder.clock);
        (bench.format.next, bench.ends.next) = (Format::Dxt1, 0x1234_fedc.into());
        bench.run(8);
        let found = bench.latency(8, |dxt, random| dxt.code.next = U::unpack(random()), |dxt| dxt.color.val());
        assert_eq!(found, DxtDecoder::LATENCY);
    }
}
