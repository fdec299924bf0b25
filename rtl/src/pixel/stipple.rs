//! Keeps the stipple pattern, and makes the stipple test.

use hal6_blocks::pixel::stipple::{PatternTest, StippledAlphaTest};
use hal6_blocks::prelude::*;
use hal6_protocol::state::PixelState;

use crate::broadcast::{StatePart, StateWrite};

/// Whether a fragment is drawn.
#[derive(LogicBlock, Default)]
pub struct Stipple {
    pub clock: Signal<In, Clock>,
    /// The rows of the pattern.
    pub state: Signal<In, StateWrite>,
    pub pixel: Signal<In, PixelState>,
    pub position: Signal<In, TilePixel>,
    pub alpha: Signal<In, Unorm8>,
    pub passes: Signal<Out, bool>,
    pattern: SmallRam<Word, 5>,
    row: DFF<Word>,
    column: DFF<U<5>>,
    alpha_test: StippledAlphaTest,
    opaque_enough: DFF<bool>,
    pattern_test: PatternTest,
    passed: DFF<bool>,
}

impl Stipple {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 2;
}

impl Logic for Stipple {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, row, column, opaque_enough, passed);
        clock!(self, clock, pattern);
        self.pattern.write_enable.next = self.state.val().part == StatePart::Stipple;
        self.pattern.write_address.next = self.state.val().index;
        self.pattern.write_data.next = self.state.val().value;

        self.pattern.read_address.next = self.position.val().y.to_bits().into();
        self.row.d.next = self.pattern.read_data.val();
        self.column.d.next = self.position.val().x.to_bits().into();
        self.alpha_test.pixel.next = self.pixel.val();
        self.alpha_test.position.next = self.position.val();
        self.alpha_test.alpha.next = self.alpha.val();
        self.opaque_enough.d.next = self.alpha_test.passes.val();

        self.pattern_test.pixel.next = self.pixel.val();
        self.pattern_test.pattern_bit.next = self.row.q.val().get_bit(self.column.q.val().index());
        self.passed.d.next = self.pattern_test.passes.val() && self.opaque_enough.q.val();
        self.passes.next = self.passed.q.val();
    }
}

latency_tests! {
    stipple: Stipple, pixel, position, alpha => passes in Stipple::LATENCY;
}
