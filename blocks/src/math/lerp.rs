//! Linear interpolation and modulation of one colour channel. Each gives a result every clock.

use crate::math::Scale255;
use crate::prelude::*;

/// `from` + `weight` × (`to` − `from`), rounded to nearest. It is exact if the two are equal.
#[derive(LogicBlock, Default)]
pub struct Lerp {
    pub clock: Signal<In, Clock>,
    pub from: Signal<In, Unorm8>,
    pub to: Signal<In, Unorm8>,
    pub weight: Signal<In, LerpWeight>,
    pub mixed: Signal<Out, Unorm8>,
    difference: DFF<U<9>>,
    held_weight: DFF<LerpWeight>,
    /// Modulo 2^16, which the sum fits.
    product: DFF<U<16>>,
    start: Delay<Unorm8, { Lerp::LATENCY - 1 }>,
    sum: DFF<Unorm8>,
}

impl Lerp {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 3;
}

impl Logic for Lerp {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, difference, held_weight, product, sum);
        clock!(self, clock, start);
        self.difference.d.next = (self.to.val() - self.from.val()).into();
        self.held_weight.d.next = self.weight.val();
        self.start.i.next = self.from.val();
        self.product.d.next =
            (signed_cast(self.difference.q.val()) * signed_cast(bits::<10>(self.held_weight.q.val()))).into();
        self.sum.d.next =
            (self.start.o.val() + self.product.q.val().get_bits::<8>(8) + self.product.q.val().get_bits::<1>(7)).into();
        self.mixed.next = self.sum.q.val();
    }
}

/// The product of two channels, rounded to nearest.
#[derive(LogicBlock, Default)]
pub struct Modulate {
    pub clock: Signal<In, Clock>,
    /// The factors, straight from registers.
    pub a: Signal<In, Unorm8>,
    pub b: Signal<In, Unorm8>,
    pub channel: Signal<Out, Unorm8>,
    product: DFF<U<16>>,
    scale: Scale255,
    scaled: DFF<Unorm8>,
}

impl Modulate {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 2;
}

impl Logic for Modulate {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, product, scaled);
        self.product.d.next = (self.a.val() * self.b.val()).into();
        self.scale.sum.next = self.product.q.val().to_bits().into();
        self.scaled.d.next = self.scale.channel.val();
        self.channel.next = self.scaled.q.val();
    }
}

latency_tests! {
    lerp: Lerp, from, to, weight => mixed in Lerp::LATENCY;
    modulate: Modulate, a, b => channel in Modulate::LATENCY;
}
