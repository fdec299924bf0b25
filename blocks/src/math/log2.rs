//! The size of a number: its length in bits, and its logarithm.

use crate::prelude::*;

/// The position of the highest set bit, counting from 1; 0 for 0.
#[derive(LogicBlock, Default)]
pub struct BitLength {
    /// The number.
    pub value: Signal<In, U<36>>,
    /// Its length.
    pub length: Signal<Out, U<6>>,
    /// The highest byte that is not zero, then its higher half that is not zero.
    octet: Signal<Local, U<8>>,
    nibble: Signal<Local, U<4>>,
    position: Signal<Local, U<6>>,
    /// The number shifted up, so that its length is the position of its highest bit.
    doubled: Signal<Local, U<40>>,
}

impl Logic for BitLength {
    #[hdl_gen]
    fn update(&mut self) {
        self.doubled.next = (self.value.val() << 1).into();
        self.octet.next = self.doubled.val().get_bits::<8>(0);
        self.position.next = 0.into();
        for index in 1..5 {
            if self.doubled.val().get_bits::<8>(8 * index).any() {
                self.octet.next = self.doubled.val().get_bits::<8>(8 * index);
                self.position.next = (8 * index).into();
            }
        }
        self.nibble.next = self.octet.val().get_bits::<4>(0);
        if self.octet.val().get_bits::<4>(4).any() {
            self.nibble.next = self.octet.val().get_bits::<4>(4);
            self.position.next = (self.position.val() | 4).into();
        }
        self.length.next = self.position.val();
        for index in 1..4 {
            if self.nibble.val().get_bit(index) {
                self.length.next = (self.position.val() | index).into();
            }
        }
    }
}

/// One more than the base-2 logarithm, in Q6.8, to within 0.006; 0 for 0.
#[derive(LogicBlock)]
pub struct Log2 {
    pub clock: Signal<In, Clock>,
    /// The number, best straight from a register.
    pub value: Signal<In, U<36>>,
    /// Its logarithm plus one.
    pub log: Signal<Out, Logarithm>,
    measure: BitLength,
    measured: DFF<U<36>>,
    length: DFF<U<6>>,
    /// The eight bits below the highest.
    mantissa: DFF<U<8>>,
    fractions: Ram<U<8>, 8>,
    whole: Delay<U<6>, { 1 + RAM_LATENCY }>,
    result: DFF<Logarithm>,
}

impl Default for Log2 {
    fn default() -> Self {
        let fraction = |mantissa: u32| (1.0 + (f64::from(mantissa) + 0.4) / 256.0).log2();
        let entry = |mantissa| U::new((fraction(mantissa) * 256.0 + 0.4) as i64);
        Self {
            clock: Signal::default(),
            value: Signal::default(),
            log: Signal::default(),
            measure: BitLength::default(),
            measured: DFF::default(),
            length: DFF::default(),
            mantissa: DFF::default(),
            fractions: Ram::holding((0..256).map(entry)),
            whole: Delay::default(),
            result: DFF::default(),
        }
    }
}

impl Log2 {
    /// A clock to measure, one to normalize, the table, and a register.
    pub const LATENCY: usize = 2 + RAM_LATENCY + 1;
}

impl Logic for Log2 {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, measured, length, mantissa, result);
        clock!(self, clock, fractions, whole);
        self.measure.value.next = self.value.val();
        self.measured.d.next = self.value.val();
        self.length.d.next = self.measure.length.val();

        self.mantissa.d.next = (bits::<45>(self.measured.q.val() << 9) >> self.length.q.val()).into();
        self.whole.i.next = self.length.q.val();

        self.fractions.read_address.next = self.mantissa.q.val();
        self.fractions.write_enable.next = false;
        self.fractions.write_address.next = 0.into();
        self.fractions.write_data.next = 0.into();

        self.result.d.next = ((self.whole.o.val() << 8) | self.fractions.read_data.val()).into();
        self.log.next = self.result.q.val();
    }
}

latency_tests! {
    log2: Log2, value => log in Log2::LATENCY;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::{Bench, rng};
    use rand::Rng;

    #[test]
    fn logarithms_are_within_their_bound() {
        let mut bench = Bench::new(Log2::default(), |unit| &mut unit.clock);
        let mut rng = rng();
        for _ in 0..3000 {
            let value = (rng.random::<u64>() >> rng.random_range(28..64)).max(1);
            bench.value.next = value.into();
            bench.run(Log2::LATENCY);
            let found = bench.log.val().value() as f64 / 256.0 - 1.0;
            assert!((found - (value as f64).log2()).abs() < 0.006, "{value}: {found}");
        }
    }
}
