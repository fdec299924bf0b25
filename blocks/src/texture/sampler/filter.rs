//! The texture filter, for one channel: bilinear, trilinear, and a bump map's luminance. A sample each clock.

use crate::math::{Lerp, Modulate};
use crate::prelude::*;

/// Each weight comes in the clock in which its lerp starts: `across` with the taps, and the others after the delays
/// below.
#[derive(LogicBlock, Default)]
pub struct FilterChannel {
    pub clock: Signal<In, Clock>,
    /// A byte from each bank.
    pub taps: Signal<In, Word>,
    pub across: Signal<In, LerpWeight>,
    pub down: Signal<In, LerpWeight>,
    pub level: Signal<In, LerpWeight>,
    /// With `level`: there is a sample, which the next may be mixed with.
    pub keep: Signal<In, bool>,
    pub luminance: Signal<In, Unorm8>,
    pub value: Signal<Out, Unorm8>,
    rows: [Lerp; 2],
    bilinear: Lerp,
    kept: DFF<Unorm8>,
    trilinear: Lerp,
    lit: Modulate,
}

impl FilterChannel {
    /// The clocks from `taps` to `value`.
    pub const LATENCY: usize = Self::LUMINANCE_DELAY + Modulate::LATENCY;
    /// The clocks from `taps` to `down`, to `level` and to `luminance`.
    pub const DOWN_DELAY: usize = Lerp::LATENCY;
    pub const LEVEL_DELAY: usize = Self::DOWN_DELAY + Lerp::LATENCY;
    pub const LUMINANCE_DELAY: usize = Self::LEVEL_DELAY + Lerp::LATENCY;
}

impl Logic for FilterChannel {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, kept);
        clock!(self, clock, bilinear, trilinear, lit);
        for row in 0..2 {
            self.rows[row].clock.next = self.clock.val();
            self.rows[row].from.next = self.taps.val().get_bits::<8>(16 * row);
            self.rows[row].to.next = self.taps.val().get_bits::<8>(16 * row + 8);
            self.rows[row].weight.next = self.across.val();
        }
        self.bilinear.from.next = self.rows[0].mixed.val();
        self.bilinear.to.next = self.rows[1].mixed.val();
        self.bilinear.weight.next = self.down.val();
        if self.keep.val() {
            self.kept.d.next = self.bilinear.mixed.val();
        }
        self.trilinear.from.next = self.kept.q.val();
        self.trilinear.to.next = self.bilinear.mixed.val();
        self.trilinear.weight.next = self.level.val();
        self.lit.a.next = self.trilinear.mixed.val();
        self.lit.b.next = self.luminance.val();
        self.value.next = self.lit.channel.val();
    }
}

latency_tests! {
    filter: FilterChannel, taps, across, down, level, luminance => value in FilterChannel::LATENCY;
}
