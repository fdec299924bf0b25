//! Output: what the target's format keeps of a colour, and dither.

use super::stipple::Bayer;
use crate::math::Scale255;
use crate::prelude::*;

/// A pixel's dither threshold: 16 times its rank in the ordered pattern, plus 8.
#[derive(LogicBlock, Default)]
pub struct Threshold {
    pub position: Signal<In, TilePixel>,
    pub threshold: Signal<Out, Unorm8>,
    bayer: Bayer,
}

impl Logic for Threshold {
    #[hdl_gen]
    fn update(&mut self) {
        self.bayer.position.next = self.position.val();
        self.threshold.next = ((self.bayer.rank.val() << 4) | 8).into();
    }
}

/// Cuts a channel to 5 or 6 bits, and widens it again as it will read back.
#[derive(LogicBlock, Default)]
pub struct Narrow {
    pub clock: Signal<In, Clock>,
    /// The bits to keep; steady.
    pub width: Signal<In, U<3>>,
    pub channel: Signal<In, Unorm8>,
    /// What is added before rounding, in 255ths of a narrow code; signed, and a clock after `channel`.
    pub dither: Signal<In, U<8>>,
    pub narrowed: Signal<Out, Unorm8>,
    /// The channel times the largest narrow code.
    scaled: DFF<U<15>>,
    dithered: DFF<U<16>>,
    scale: Scale255,
    code: DFF<U<6>>,
    top: Signal<Local, U<8>>,
}

impl Narrow {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 3;
}

impl Logic for Narrow {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, scaled, dithered, code);
        self.scaled.d.next = ((self.channel.val() << self.width.val()) - self.channel.val()).into();
        self.dithered.d.next = (signed_cast(self.scaled.q.val()) + signed_cast(self.dither.val())).into();
        self.scale.sum.next = signed_cast(self.dithered.q.val()).into();
        self.code.d.next = self.scale.channel.val().get_bits::<6>(0);

        self.top.next = (bits::<14>(self.code.q.val() << 8) >> self.width.val()).into();
        self.narrowed.next = (self.top.val() | (self.top.val() >> self.width.val())).into();
    }
}

latency_tests! {
    narrow: Narrow, width, channel => narrowed in Narrow::LATENCY;
}
