//! Interpolation: depth, the vertices' weights and colours at a pixel.

use hal6_protocol::port::Value;

use crate::math::Clamp;
use crate::prelude::*;

/// The depth code of the z plane: the top 24 bits of its fraction, once it is clamped to 0..1.
#[derive(LogicBlock, Default)]
pub struct ClampZ {
    /// Signed Q3.32, or Q11.24 if `coarse`.
    pub z: Signal<In, Value>,
    pub coarse: Signal<In, bool>,
    pub code: Signal<Out, DepthCode>,
}

impl Logic for ClampZ {
    #[hdl_gen]
    fn update(&mut self) {
        self.code.next = self.z.val().get_bits::<24>(8);
        if self.coarse.val() {
            self.code.next = self.z.val().get_bits::<24>(0);
        }
        if self.z.val().get_bit(35) {
            self.code.next = 0.into();
        } else if self.z.val().get_bits::<3>(32).any() || (self.coarse.val() && self.z.val().get_bits::<8>(24).any()) {
            self.code.next = 0xff_ffff.into();
        }
    }
}

/// A vertex's weight plane, raised to 0. Rounding can leave it below 0 at a pixel on the opposite edge.
pub type ClampWeight = Clamp<36, 35>;

/// Gouraud shading of one channel: c0 + b1 × (c1 − c0) + b2 × (c2 − c0), so a constant colour stays exactly constant.
/// It is within 1/16 of a code before it is rounded.
#[derive(LogicBlock, Default)]
pub struct GouraudChannel {
    pub clock: Signal<In, Clock>,
    /// The channel at the three vertices.
    pub at0: Signal<In, Unorm8>,
    pub at1: Signal<In, Unorm8>,
    pub at2: Signal<In, Unorm8>,
    /// The top 12 bits of b1 and b2.
    pub b1: Signal<In, U<12>>,
    pub b2: Signal<In, U<12>>,
    pub channel: Signal<Out, Unorm8>,
    deltas: [DFF<U<9>>; 2],
    /// Signed Q0.13: the middle of the range that a weight's 12 bits stand for.
    middles: [DFF<U<14>>; 2],
    /// Q8.13, modulo 256.
    products: [DFF<U<21>>; 2],
    change: DFF<U<21>>,
    base: Delay<Unorm8, { GouraudChannel::LATENCY - 1 }>,
    rounded: DFF<Unorm8>,
}

impl GouraudChannel {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 4;
}

impl Logic for GouraudChannel {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, change, rounded);
        clock!(self, clock, base);
        self.deltas[0].d.next = (self.at1.val() - self.at0.val()).into();
        self.deltas[1].d.next = (self.at2.val() - self.at0.val()).into();
        self.middles[0].d.next = ((self.b1.val() << 1) | 1).into();
        self.middles[1].d.next = ((self.b2.val() << 1) | 1).into();
        for term in 0..2 {
            self.deltas[term].clock.next = self.clock.val();
            self.middles[term].clock.next = self.clock.val();
            self.products[term].clock.next = self.clock.val();
            self.products[term].d.next =
                (signed_cast(self.deltas[term].q.val()) * signed_cast(self.middles[term].q.val())).into();
        }
        self.change.d.next = (self.products[0].q.val() + self.products[1].q.val()).into();
        self.base.i.next = self.at0.val();
        self.rounded.d.next =
            (self.base.o.val() + self.change.q.val().get_bits::<8>(13) + self.change.q.val().get_bits::<1>(12)).into();
        self.channel.next = self.rounded.q.val();
    }
}

latency_tests! {
    gouraud: GouraudChannel, at0, at1, at2, b1, b2 => channel in GouraudChannel::LATENCY;
}
