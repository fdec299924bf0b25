//! Stipple: leaves out pixels by a 32×32 pattern, or by alpha against an ordered pattern. A fragment is drawn if it
//! passes both tests, and each test passes everything while it is off.

use hal6_protocol::state::PixelState;

use crate::prelude::*;

/// The rank of a pixel, 0 to 15, in Bayer's 4×4 ordered pattern. Dither uses it too.
#[derive(LogicBlock, Default)]
pub struct Bayer {
    pub position: Signal<In, TilePixel>,
    pub rank: Signal<Out, U<4>>,
    y: Signal<Local, U<2>>,
    x_xor_y: Signal<Local, U<2>>,
}

impl Logic for Bayer {
    #[hdl_gen]
    fn update(&mut self) {
        // The pattern is the bits of x ^ y and of y, interleaved and in reverse order.
        self.y.next = self.position.val().y.to_bits().into();
        self.x_xor_y.next = (self.position.val().x ^ self.y.val()).into();
        self.rank.next = ((self.x_xor_y.val().get_bits::<1>(0) << 3)
            | (self.y.val().get_bits::<1>(0) << 2)
            | (self.x_xor_y.val().get_bits::<1>(1) << 1)
            | self.y.val().get_bits::<1>(1))
        .into();
    }
}

/// Whether a fragment passes the stipple pattern. `STIPPLEDALPHA` replaces the pattern.
#[derive(LogicBlock, Default)]
pub struct PatternTest {
    pub pixel: Signal<In, PixelState>,
    /// The pixel's bit of the pattern: row y mod 32, bit x mod 32.
    pub pattern_bit: Signal<In, bool>,
    pub passes: Signal<Out, bool>,
}

impl Logic for PatternTest {
    #[hdl_gen]
    fn update(&mut self) {
        self.passes.next = true;
        if self.pixel.val().stipple && !self.pixel.val().stippled_alpha {
            self.passes.next = self.pattern_bit.val();
        }
    }
}

/// Whether a fragment passes `STIPPLEDALPHA`: its alpha must be above its pixel's threshold.
#[derive(LogicBlock, Default)]
pub struct StippledAlphaTest {
    pub pixel: Signal<In, PixelState>,
    pub position: Signal<In, TilePixel>,
    pub alpha: Signal<In, Unorm8>,
    pub passes: Signal<Out, bool>,
    bayer: Bayer,
}

impl Logic for StippledAlphaTest {
    #[hdl_gen]
    fn update(&mut self) {
        self.bayer.position.next = self.position.val();
        self.passes.next = true;
        if self.pixel.val().stippled_alpha {
            self.passes.next = self.alpha.val() > bits::<8>((self.bayer.rank.val() << 4) | 7);
        }
    }
}
