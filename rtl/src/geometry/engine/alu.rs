//! The engine's arithmetic. An instruction each clock.

use hal6_blocks::geometry::alu::{AddTerm, Branch};
use hal6_blocks::math::{BitLength, WideProduct};
use hal6_blocks::prelude::*;
use hal6_protocol::engine::Operation;
use hal6_protocol::port::Value;

record! {
    /// How an instruction shifts, rounds and adds its term.
    pub struct Modifiers {
        /// The whole shift.
        shift: U<6>,
        /// The whole shift is 64 or more.
        vanishes: bool,
        negate: bool,
        round: bool,
    }
}

/// Shifts a product right, and keeps one bit below the result for rounding. No latency.
#[derive(LogicBlock, Default)]
struct Shifter {
    product: Signal<In, U<72>>,
    distance: Signal<In, U<6>>,
    shifted: Signal<Out, U<37>>,
    extended: Signal<Local, U<100>>,
    by_sixteens: Signal<Local, U<52>>,
    by_fours: Signal<Local, U<40>>,
}

impl Logic for Shifter {
    #[hdl_gen]
    fn update(&mut self) {
        // The largest steps go first, which leaves the fewest bits for the others.
        self.extended.next = (signed_cast(self.product.val()) << 1).into();
        self.by_sixteens.next = (self.extended.val() >> bits::<6>(self.distance.val() & 48)).into();
        self.by_fours.next = (self.by_sixteens.val() >> bits::<4>(self.distance.val() & 12)).into();
        self.shifted.next = (self.by_fours.val() >> self.distance.val().get_bits::<2>(0)).into();
    }
}

/// Every operation ends as c ± a term. The product takes longest, so the other terms wait for it.
#[derive(LogicBlock, Default)]
pub struct Alu {
    pub clock: Signal<In, Clock>,
    pub operation: Signal<In, Operation>,
    pub modifiers: Signal<In, Modifiers>,
    pub a: Signal<In, Value>,
    pub b: Signal<In, Value>,
    pub c: Signal<In, Value>,
    /// A clock later: the instruction is a branch, and is taken.
    pub taken: Signal<Out, bool>,
    /// A clock later: `b`, as the target of a jump.
    pub address: Signal<Out, U<11>>,
    /// [`Self::LATENCY`] clocks later.
    pub result: Signal<Out, Value>,

    // After one clock.
    kind: DFF<Operation>,
    inverted: DFF<bool>,
    operand_a: DFF<Value>,
    operand_b: DFF<Value>,
    operand_c: DFF<Value>,
    below: DFF<bool>,
    above: DFF<bool>,
    equal: DFF<bool>,
    overlap: DFF<bool>,
    magnitudes: DFF<Value>,
    magnitude_a: Signal<Local, Value>,
    magnitude_b: Signal<Local, Value>,
    measure: BitLength,
    branch: Branch,

    // With the product.
    multiplier: WideProduct,
    late_modifiers: Delay<Modifiers, { WideProduct::LATENCY }>,
    multiplies: Delay<bool, { WideProduct::LATENCY }>,
    shifter: Shifter,

    // A clock after the product.
    base: Delay<Value, { WideProduct::LATENCY }>,
    other_term: Delay<Value, { WideProduct::LATENCY }>,
    product_term: DFF<U<37>>,
    subtracts: DFF<bool>,
    rounds: DFF<bool>,
    adder: AddTerm,
    sum: DFF<Value>,
}

impl Alu {
    /// The clocks from the inputs to `result`.
    pub const LATENCY: usize = WideProduct::LATENCY + 2;
}

impl Logic for Alu {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, kind, inverted, operand_a, operand_b, operand_c, below, above, equal, overlap);
        dff_setup!(self, clock, magnitudes, product_term, subtracts, rounds, sum);
        clock!(self, clock, multiplier, late_modifiers, multiplies, base, other_term);

        // Start the product, and make every comparison.
        self.multiplier.a.next = self.a.val();
        self.multiplier.b.next = self.b.val();
        self.late_modifiers.i.next = self.modifiers.val();
        self.multiplies.i.next = (self.operation.val() == Operation::Product) && !self.modifiers.val().vanishes;
        self.kind.d.next = self.operation.val();
        self.inverted.d.next = self.modifiers.val().negate;
        self.operand_a.d.next = self.a.val();
        self.operand_b.d.next = self.b.val();
        self.operand_c.d.next = self.c.val();
        self.below.d.next = signed_cast(self.a.val()) < signed_cast(self.b.val());
        self.above.d.next = signed_cast(self.a.val()) > signed_cast(self.c.val());
        self.equal.d.next = self.a.val() == self.b.val();
        self.overlap.d.next = bits::<36>(self.a.val() & self.b.val()) != 0;
        self.magnitude_a.next = self.a.val();
        if self.a.val().get_bit(35) {
            self.magnitude_a.next = (!self.a.val()).into();
        }
        self.magnitude_b.next = self.b.val();
        if self.b.val().get_bit(35) {
            self.magnitude_b.next = (!self.b.val()).into();
        }
        self.magnitudes.d.next = (self.magnitude_a.val() | self.magnitude_b.val()).into();

        // Everything but the product is now a choice.
        self.measure.value.next = self.magnitudes.q.val();
        self.address.next = self.operand_b.q.val().get_bits::<11>(0);
        self.base.i.next = self.operand_c.q.val();
        self.other_term.i.next = 0.into();
        self.branch.operation.next = self.kind.q.val();
        self.branch.negate.next = self.inverted.q.val();
        self.branch.less.next = self.below.q.val();
        self.branch.equal.next = self.equal.q.val();
        self.branch.overlap.next = self.overlap.q.val();
        self.taken.next = self.branch.taken.val();
        match self.kind.q.val() {
            Operation::Clamp => {
                if self.below.q.val() {
                    self.base.i.next = self.operand_b.q.val();
                } else if !self.above.q.val() {
                    self.base.i.next = self.operand_a.q.val();
                }
            }
            Operation::Mask => self.other_term.i.next = (self.operand_a.q.val() & self.operand_b.q.val()).into(),
            Operation::Length => self.other_term.i.next = self.measure.length.val().to_bits().into(),
            _ => {}
        }

        self.shifter.product.next = self.multiplier.product.val();
        self.shifter.distance.next = self.late_modifiers.o.val().shift;
        self.product_term.d.next = 0.into();
        if self.multiplies.o.val() {
            self.product_term.d.next = self.shifter.shifted.val();
        }
        self.subtracts.d.next = self.late_modifiers.o.val().negate;
        self.rounds.d.next = self.late_modifiers.o.val().round;

        self.adder.c.next = self.base.o.val();
        self.adder.term.next = (self.product_term.q.val() | (self.other_term.o.val() << 1)).into();
        self.adder.round.next = self.rounds.q.val();
        self.adder.subtract.next = self.subtracts.q.val();
        self.sum.d.next = self.adder.result.val();
        self.result.next = self.sum.q.val();
    }
}

latency_tests! {
    alu: Alu, a, b, c => result in Alu::LATENCY;
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use hal6_blocks::bench::{Bench, rng};

    #[test]
    fn every_operation_is_exact() {
        let mut bench = Bench::new(Alu::default(), |unit| &mut unit.clock);
        let mut rng = rng();
        for _ in 0..4000 {
            let [a, b, c] = [(); 3].map(|()| rng.random::<i64>() >> rng.random_range(28..64));
            let operation = Operation::unpack(rng.random());
            let negate = operation != Operation::Clamp && rng.random();
            let modifiers = Modifiers { negate, vanishes: rng.random_bool(0.1), ..Modifiers::unpack(rng.random()) };
            let (shift, sign) = (modifiers.shift.value(), if negate { -1 } else { 1 });
            let half = if modifiers.round { (1 << shift) / 2 } else { 0 };
            let length = |value: i64| i64::from(64 - (value ^ (value >> 63)).leading_zeros());
            let (term, taken) = match operation {
                Operation::Product if !modifiers.vanishes => {
                    (((i128::from(a) * i128::from(b) + half) >> shift) as i64, false)
                }
                Operation::Clamp => (if a < b { b } else { a.min(c) } - c, false),
                Operation::Mask => (a & b, false),
                Operation::Length => (length(a).max(length(b)), false),
                Operation::IfLess => (0, (a < b) != negate),
                Operation::IfEqual => (0, (a == b) != negate),
                Operation::IfAny => (0, (a & b != 0) != negate),
                _ => (0, false),
            };

            (bench.operation.next, bench.modifiers.next) = (operation, modifiers);
            (bench.a.next, bench.b.next, bench.c.next) = (U::new(a), U::new(b), U::new(c));
            bench.run(1);
            assert_eq!(bench.taken.val(), taken);
            bench.run(Alu::LATENCY - 1);
            let expected = Value::new(c.wrapping_add(term.wrapping_mul(sign)));
            assert_eq!(bench.result.val(), expected, "{operation:?} {modifiers:?} of {a}, {b}, {c}");
        }
    }
}
