//! One channel of colour arithmetic. Fog and blending are both a·b + c·d, over 255.

use crate::prelude::*;

/// Divides by 255, rounding to nearest, and saturates.
#[derive(LogicBlock, Default)]
pub struct Scale255 {
    /// A product of two channels, or a sum of such, signed.
    pub sum: Signal<In, U<21>>,
    /// The channel that it stands for.
    pub channel: Signal<Out, Unorm8>,
    halfway: Signal<Local, U<17>>,
    quotient: Signal<Local, U<17>>,
}

impl Logic for Scale255 {
    #[hdl_gen]
    fn update(&mut self) {
        // 1/255 is 1/256 + 1/256² + ..., and two terms are exact for a quotient below 256.
        self.halfway.next = (self.sum.val().get_bits::<16>(0) + 128).into();
        self.quotient.next = (self.halfway.val() + self.halfway.val().get_bits::<9>(8)).into();
        self.channel.next = self.quotient.val().get_bits::<8>(8);
        if self.sum.val().get_bits::<4>(16).any() || self.quotient.val().get_bit(16) {
            self.channel.next = 255.into();
        }
        if self.sum.val().get_bit(20) {
            self.channel.next = 0.into();
        }
    }
}

/// a·b + c·d, before [`Scale255`].
#[derive(LogicBlock, Default)]
pub struct Mix {
    pub clock: Signal<In, Clock>,
    /// The first product's factors, best straight from registers.
    pub a: Signal<In, Unorm8>,
    /// See `a`.
    pub b: Signal<In, Unorm8>,
    /// The second product's factors.
    pub c: Signal<In, Unorm8>,
    /// See `c`.
    pub d: Signal<In, Unorm8>,
    /// The sum, in which 255² stands for 1.
    pub sum: Signal<Out, U<17>>,
    first: DFF<U<16>>,
    second: DFF<U<16>>,
    total: DFF<U<17>>,
}

impl Mix {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 2;
}

impl Logic for Mix {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, first, second, total);
        self.first.d.next = (self.a.val() * self.b.val()).into();
        self.second.d.next = (self.c.val() * self.d.val()).into();
        self.total.d.next = (self.first.q.val() + self.second.q.val()).into();
        self.sum.next = self.total.q.val();
    }
}

latency_tests! {
    mix: Mix, a, b, c, d => sum in Mix::LATENCY;
}

#[cfg(test)]
mod tests {
    use super::*;
    use rust_hdl_core::prelude::simulate;

    #[test]
    fn scaling_rounds_to_nearest_and_saturates() {
        let mut unit = Scale255::default();
        for sum in (-300..70_000).chain([-400_000, 131_072, 520_200]) {
            unit.sum.next = U::new(sum);
            assert!(simulate(&mut unit, 10));
            let expected = (sum as f64 / 255.0).round().clamp(0.0, 255.0);
            assert_eq!(unit.channel.val().value(), expected as u64, "{sum}");
        }
    }
}
