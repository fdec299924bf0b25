//! A signed multiplier that takes one factor in digits of two bits, a few in each clock.

use hal6_protocol::port::Value;

use crate::prelude::*;

/// A step takes `DIGITS` digits. After `n` digits, `high` is the product >> 2(n − 1), and the bits
/// below that are at the top of `low`. Both bits of the last digit must be the multiplier's sign.
///
/// A digit of 3 is done as −1 with a carry into the next, so one look-up table picks each bit of
/// what is added.
#[derive(LogicBlock, Default)]
pub struct SerialProduct<const DIGITS: usize> {
    pub clock: Signal<In, Clock>,
    /// Start again with `multiplier`.
    pub load: Signal<In, bool>,
    pub multiplier: Signal<In, Value>,
    /// Steady during the steps.
    pub multiplicand: Signal<In, Value>,
    /// Take a step.
    pub step: Signal<In, bool>,
    /// The multiplier is used up, so a step only shifts.
    pub spent: Signal<In, bool>,
    pub high: Signal<Out, U<38>>,
    /// After `load`, twice the multiplier.
    pub low: Signal<Out, U<39>>,
    upper: DFF<U<38>>,
    lower: DFF<U<39>>,
    carry: DFF<U<1>>,
    /// The three registers as each digit leaves them.
    new_upper: Signal<Local, U<38>>,
    new_lower: Signal<Local, U<39>>,
    new_carry: Signal<Local, U<1>>,
    digit: Signal<Local, U<3>>,
    negative: Signal<Local, U<1>>,
    addend: Signal<Local, U<38>>,
    shifted: Signal<Local, U<38>>,
    /// With a bit below, by which `negative` is carried in.
    sum: Signal<Local, U<39>>,
}

impl<const DIGITS: usize> Logic for SerialProduct<DIGITS> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, upper, lower, carry);
        self.high.next = self.upper.q.val();
        self.low.next = self.lower.q.val();

        self.new_upper.next = self.upper.q.val();
        self.new_lower.next = self.lower.q.val();
        self.new_carry.next = self.carry.q.val();
        for _digit in 0..DIGITS {
            self.digit.next = (self.new_lower.val().get_bits::<2>(1) + self.new_carry.val()).into();
            if self.spent.val() {
                self.digit.next = 0.into();
            }
            self.negative.next = bits::<1>(self.digit.val() == 3).into();
            self.addend.next = 0.into();
            if self.digit.val().get_bit(0) {
                self.addend.next = signed_cast(self.multiplicand.val()).into();
                if self.digit.val().get_bit(1) {
                    self.addend.next = (!self.addend.val()).into();
                }
            } else if self.digit.val().get_bit(1) {
                self.addend.next = (signed_cast(self.multiplicand.val()) << 1).into();
            }
            self.shifted.next = signed_cast(self.new_upper.val().get_bits::<36>(2)).into();
            self.sum.next = (((self.shifted.val() << 1) | 1) + ((self.addend.val() << 1) | self.negative.val())).into();
            self.new_lower.next = ((self.new_upper.val().get_bits::<2>(0) << 37) | (self.new_lower.val() >> 2)).into();
            self.new_upper.next = self.sum.val().get_bits::<38>(1);
            self.new_carry.next = (self.negative.val() | self.digit.val().get_bits::<1>(2)).into();
        }

        if self.load.val() {
            self.upper.d.next = 0.into();
            self.lower.d.next = (signed_cast(self.multiplier.val()) << 1).into();
            self.carry.d.next = 0.into();
        } else if self.step.val() {
            self.upper.d.next = self.new_upper.val();
            self.lower.d.next = self.new_lower.val();
            self.carry.d.next = self.new_carry.val();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::{Bench, rng};
    use rand::Rng;

    /// Multiplies by numbers of every length, and then shifts with the multiplier spent.
    fn products_are_exact<const DIGITS: usize>() {
        let mut bench = Bench::new(SerialProduct::<DIGITS>::default(), |unit| &mut unit.clock);
        let mut rng = rng();
        for _ in 0..300 {
            let (steps, shifts) = (rng.random_range(1..=19 / DIGITS), rng.random_range(0..3));
            // The last digit is all sign.
            let width = (2 * DIGITS * steps - 1).min(36);
            let [multiplier, multiplicand] = [width, 36].map(|width| {
                [i64::MIN, i64::MAX, -1].get(rng.random_range(0..10)).unwrap_or(&rng.random()) >> (64 - width)
            });
            (bench.multiplier.next, bench.multiplicand.next) = (U::new(multiplier), U::new(multiplicand));
            for (load, step, spent, clocks) in [
                (true, true, false, 1),
                (false, true, false, steps),
                (false, false, false, 1),
                (false, true, true, shifts),
            ] {
                (bench.load.next, bench.step.next, bench.spent.next) = (load, step, spent);
                bench.run(clocks);
            }

            // `low` has 39 bits, of which the top `shift` are the product's.
            let (product, shift) =
                (i128::from(multiplier) * i128::from(multiplicand), 2 * (DIGITS * (steps + shifts) - 1));
            let kept = shift.min(39);
            let found = i128::from(bench.high.val().signed_value()) << kept
                | i128::from(bench.low.val().value() >> (39 - kept));
            assert_eq!(found, product >> (shift - kept), "{multiplier} × {multiplicand} in {steps} + {shifts} steps");
        }
    }

    #[test]
    fn products_are_exact_with_one_digit_in_each_step() {
        products_are_exact::<1>();
    }

    #[test]
    fn products_are_exact_with_two_digits_in_each_step() {
        products_are_exact::<2>();
    }
}
