//! Stipple: leaves out pixels by a 32×32 pattern, or by alpha against an ordered pattern.

use hal6_protocol::state::PixelState;

use crate::broadcast::{StatePart, StateWrite};
use crate::prelude::*;
use crate::raster::Place;

/// The rank of a pixel, 0 to 15, in Bayer's 4×4 ordered pattern. Dither uses it too. No latency.
#[derive(LogicBlock, Default)]
pub struct Bayer {
    pub place: Signal<In, Place>,
    pub rank: Signal<Out, U<4>>,
    y: Signal<Local, U<2>>,
    x_xor_y: Signal<Local, U<2>>,
}

impl Logic for Bayer {
    #[hdl_gen]
    fn update(&mut self) {
        // The pattern is the bits of x ^ y and of y, interleaved and in reverse order.
        self.y.next = self.place.val().get_bits::<2>(6);
        self.x_xor_y.next = (self.place.val().get_bits::<2>(0) ^ self.y.val()).into();
        self.rank.next = ((self.x_xor_y.val().get_bits::<1>(0) << 3)
            | (self.y.val().get_bits::<1>(0) << 2)
            | (self.x_xor_y.val().get_bits::<1>(1) << 1)
            | self.y.val().get_bits::<1>(1))
        .into();
    }
}

/// Whether a fragment is drawn. Latency 2.
#[derive(LogicBlock, Default)]
pub struct Stipple {
    pub clock: Signal<In, Clock>,
    /// The rows of the pattern.
    pub state: Signal<In, StateWrite>,
    pub pixel: Signal<In, PixelState>,
    pub place: Signal<In, Place>,
    pub alpha: Signal<In, U<8>>,
    pub passes: Signal<Out, bool>,
    pattern: SmallRam<Word, 5>,
    row: DFF<Word>,
    column: DFF<U<5>>,
    bayer: Bayer,
    opaque_enough: DFF<bool>,
    passed: DFF<bool>,
}

impl Logic for Stipple {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, row, column, opaque_enough, passed);
        clock!(self, clock, pattern);
        self.pattern.write_enable.next = self.state.val().part == StatePart::Stipple;
        self.pattern.write_address.next = self.state.val().index;
        self.pattern.write_data.next = self.state.val().value;

        self.pattern.read_address.next = self.place.val().get_bits::<5>(6);
        self.row.d.next = self.pattern.read_data.val();
        self.column.d.next = self.place.val().get_bits::<5>(0);
        self.bayer.place.next = self.place.val();
        self.opaque_enough.d.next = self.alpha.val() > bits::<8>((self.bayer.rank.val() << 4) | 7);

        self.passed.d.next = !self.pixel.val().stipple || self.row.q.val().get_bit(self.column.q.val().index());
        if self.pixel.val().stippled_alpha {
            self.passed.d.next = self.opaque_enough.q.val();
        }
        self.passes.next = self.passed.q.val();
    }
}
