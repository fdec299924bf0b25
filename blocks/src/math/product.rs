//! A signed 36×36 multiplier from four 18×18 ones. A product each clock.

use crate::prelude::*;

/// Multiplies the operands as unsigned numbers, then corrects the top half for their signs.
#[derive(LogicBlock, Default)]
pub struct WideProduct {
    pub clock: Signal<In, Clock>,
    /// One factor, best straight from a register.
    pub a: Signal<In, U<36>>,
    /// The other.
    pub b: Signal<In, U<36>>,
    /// Their product.
    pub product: Signal<Out, U<72>>,
    low_low: DFF<U<36>>,
    low_high: DFF<U<36>>,
    high_low: DFF<U<36>>,
    high_high: DFF<U<36>>,
    correction: DFF<U<36>>,
    for_a: Signal<Local, U<36>>,
    for_b: Signal<Local, U<36>>,
    bottom: DFF<U<36>>,
    middle: DFF<U<37>>,
    top: DFF<U<36>>,
    sum: DFF<U<72>>,
}

impl WideProduct {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 3;
}

impl Logic for WideProduct {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, low_low, low_high, high_low, high_high, correction);
        dff_setup!(self, clock, bottom, middle, top, sum);

        self.low_low.d.next = (self.a.val().get_bits::<18>(0) * self.b.val().get_bits::<18>(0)).into();
        self.low_high.d.next = (self.a.val().get_bits::<18>(0) * self.b.val().get_bits::<18>(18)).into();
        self.high_low.d.next = (self.a.val().get_bits::<18>(18) * self.b.val().get_bits::<18>(0)).into();
        self.high_high.d.next = (self.a.val().get_bits::<18>(18) * self.b.val().get_bits::<18>(18)).into();
        self.for_a.next = 0.into();
        if self.a.val().get_bit(35) {
            self.for_a.next = self.b.val();
        }
        self.for_b.next = 0.into();
        if self.b.val().get_bit(35) {
            self.for_b.next = self.a.val();
        }
        self.correction.d.next = (self.for_a.val() + self.for_b.val()).into();

        self.bottom.d.next = self.low_low.q.val();
        self.middle.d.next = (self.low_high.q.val() + self.high_low.q.val()).into();
        self.top.d.next = (self.high_high.q.val() - self.correction.q.val()).into();

        self.sum.d.next = (((self.top.q.val() << 36) | self.bottom.q.val()) + (self.middle.q.val() << 18)).into();
        self.product.next = self.sum.q.val();
    }
}

latency_tests! {
    wide_product: WideProduct, a, b => product in WideProduct::LATENCY;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::{Bench, rng};
    use rand::Rng;

    #[test]
    fn products_are_exact() {
        let mut bench = Bench::new(WideProduct::default(), |unit| &mut unit.clock);
        let mut rng = rng();
        for _ in 0..2000 {
            let [a, b] = [(); 2].map(|()| rng.random::<i64>() >> rng.random_range(28..64));
            (bench.a.next, bench.b.next) = (U::new(a), U::new(b));
            bench.run(WideProduct::LATENCY);
            assert_eq!(bench.product.val(), U::<72>::unpack((i128::from(a) * i128::from(b)) as u128));
        }
    }
}
