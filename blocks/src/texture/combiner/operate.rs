//! The arithmetic of the operations. Each takes arguments every clock.

use hal6_protocol::formula::StageInput;

use super::decode::Controls;
use crate::math::Scale255;
use crate::prelude::*;

/// `DOTPRODUCT3`: the sum over red, green and blue of (2a − 1)(2b − 1).
#[derive(LogicBlock, Default)]
pub struct DotProduct {
    pub clock: Signal<In, Clock>,
    pub a: Signal<In, Word>,
    pub b: Signal<In, Word>,
    /// Signed; 255² stands for 1.
    pub sum: Signal<Out, U<19>>,
    centered_a: [DFF<U<9>>; 3],
    centered_b: [DFF<U<9>>; 3],
    products: [DFF<U<18>>; 3],
    total: DFF<U<19>>,
}

impl DotProduct {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 3;
}

impl Logic for DotProduct {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, total);
        for channel in 0..3 {
            self.centered_a[channel].clock.next = self.clock.val();
            self.centered_b[channel].clock.next = self.clock.val();
            self.products[channel].clock.next = self.clock.val();
            // 2x − 255 is 2x + 1 with its sign bit flipped.
            self.centered_a[channel].d.next = ((self.a.val().get_bits::<8>(8 * channel) << 1) ^ 257).into();
            self.centered_b[channel].d.next = ((self.b.val().get_bits::<8>(8 * channel) << 1) ^ 257).into();
            self.products[channel].d.next =
                (signed_cast(self.centered_a[channel].q.val()) * signed_cast(self.centered_b[channel].q.val())).into();
        }
        self.total.d.next = (signed_cast(self.products[0].q.val())
            + signed_cast(self.products[1].q.val())
            + signed_cast(self.products[2].q.val()))
        .into();
        self.sum.next = self.total.q.val();
    }
}

/// Gives the operand that is named.
#[derive(LogicBlock, Default)]
struct Pick {
    operand: Signal<In, StageInput>,
    a: Signal<In, Unorm8>,
    b: Signal<In, Unorm8>,
    alpha: Signal<In, Unorm8>,
    value: Signal<Out, Unorm8>,
}

impl Logic for Pick {
    #[hdl_gen]
    fn update(&mut self) {
        match self.operand.val() {
            StageInput::Arg1 => self.value.next = self.a.val(),
            StageInput::Arg2 => self.value.next = self.b.val(),
            StageInput::Alpha => self.value.next = self.alpha.val(),
            _ => self.value.next = 0.into(),
        }
    }
}

/// The clocks to a channel's sum: select, multiply and add. The dot product is ready in the same clock.
const SUM_LATENCY: usize = 3;
const _: () = assert!(SUM_LATENCY == DotProduct::LATENCY);

/// One channel of an operation, rounded once.
#[derive(LogicBlock, Default)]
pub struct CombinerChannel {
    pub clock: Signal<In, Clock>,
    pub controls: Signal<In, Controls>,
    pub a: Signal<In, Unorm8>,
    pub b: Signal<In, Unorm8>,
    pub alpha: Signal<In, Unorm8>,
    /// The [`DotProduct`], [`DotProduct::LATENCY`] clocks after the others.
    pub dot: Signal<In, U<19>>,
    pub value: Signal<Out, Unorm8>,
    picks: [Pick; 2],
    multiplicand: DFF<U<9>>,
    factor: DFF<Unorm8>,
    addend: DFF<Unorm8>,
    centered: DFF<bool>,
    /// From here on values are signed, and 255² stands for 1.
    product: DFF<U<19>>,
    scaled_addend: DFF<U<19>>,
    sum: DFF<U<19>>,
    later: Delay<Controls, SUM_LATENCY>,
    total: DFF<U<21>>,
    scale: Scale255,
    result: DFF<Unorm8>,
}

impl CombinerChannel {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = SUM_LATENCY + 2;
}

impl Logic for CombinerChannel {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, multiplicand, factor, addend, centered, product, scaled_addend, sum, total, result);
        clock!(self, clock, later);
        for index in 0..2 {
            self.picks[index].a.next = self.a.val();
            self.picks[index].b.next = self.b.val();
            self.picks[index].alpha.next = self.alpha.val();
        }
        self.picks[0].operand.next = self.controls.val().factor;
        self.picks[1].operand.next = self.controls.val().addend;
        self.multiplicand.d.next = self.b.val().to_bits().into();
        if self.controls.val().difference {
            self.multiplicand.d.next = (self.a.val() - self.b.val()).into();
        }
        self.factor.d.next = self.picks[0].value.val();
        if self.controls.val().invert {
            self.factor.d.next = (!self.picks[0].value.val()).into();
        }
        self.addend.d.next = self.picks[1].value.val();
        self.centered.d.next = self.controls.val().centered;
        self.later.i.next = self.controls.val();

        // A half is 32512.5; 32512 rounds every sum the same way.
        self.product.d.next =
            (signed_cast(self.multiplicand.q.val()) * signed_cast(bits::<9>(self.factor.q.val()))).into();
        self.scaled_addend.d.next = ((self.addend.q.val() << 8) - self.addend.q.val()).into();
        if self.centered.q.val() {
            self.scaled_addend.d.next = ((self.addend.q.val() << 8) - self.addend.q.val() - 32512).into();
        }
        self.sum.d.next = (self.product.q.val() + self.scaled_addend.q.val()).into();

        self.total.d.next = (signed_cast(self.sum.q.val()) << self.later.o.val().doublings).into();
        if self.later.o.val().dot {
            self.total.d.next = signed_cast(self.dot.val()).into();
        }
        self.scale.sum.next = self.total.q.val();
        self.result.d.next = self.scale.channel.val();
        self.value.next = self.result.q.val();
    }
}

latency_tests! {
    dot_product: DotProduct, a, b => sum in DotProduct::LATENCY;
    channel: CombinerChannel, controls, a, b, alpha => value in CombinerChannel::LATENCY;
}
