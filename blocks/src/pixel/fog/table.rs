//! Table fog's factor, from its argument x = (distance − start) × scale. `Linear` gives 1 − x, `Exp` 2^−x, and
//! `Exp2` 2^−x². Each profile makes the products of x in its own way.

use crate::math::{Clamp, Saturate};
use crate::prelude::*;

/// Limits x, in signed Q.12, to the range of unsigned Q4.12.
pub type ClampArgument = Clamp<45, 16>;

/// Limits x or x², in Q8.8, to the Q4.8 that [`Decay`] takes.
pub type ClampExponent = Saturate<16, 12>;

/// The linear factor, 1 − x, raised to 0.
#[derive(LogicBlock, Default)]
pub struct LinearFactor {
    /// 255x, rounded to a whole number.
    pub ramp: Signal<In, U<16>>,
    pub factor: Signal<Out, Unorm8>,
    limit: Saturate<16, 8>,
}

impl Logic for LinearFactor {
    #[hdl_gen]
    fn update(&mut self) {
        self.limit.i.next = self.ramp.val();
        self.factor.next = (!self.limit.o.val()).into();
    }
}

/// 255 × 2^−x: a table for the fraction of x, and a shift for its whole part.
#[derive(LogicBlock)]
pub struct Decay {
    pub clock: Signal<In, Clock>,
    /// Q4.8.
    pub exponent: Signal<In, U<12>>,
    pub factor: Signal<Out, Unorm8>,
    fractions: Ram<U<8>, 8>,
    fraction: DFF<U<8>>,
    whole: Delay<U<4>, { Decay::LATENCY - 1 }>,
    /// The factor in Q8.1.
    halves: Signal<Local, U<9>>,
    rounded: DFF<U<8>>,
}

impl Default for Decay {
    fn default() -> Self {
        let entry = |fraction: u32| U::new((255.0 * (-(f64::from(fraction) + 0.5) / 256.0).exp2()).round() as i64);
        Self {
            clock: Signal::default(),
            exponent: Signal::default(),
            factor: Signal::default(),
            fractions: Ram::holding((0..256).map(entry)),
            fraction: DFF::default(),
            whole: Delay::default(),
            halves: Signal::default(),
            rounded: DFF::default(),
        }
    }
}

impl Decay {
    /// The clocks from the input to the output.
    pub const LATENCY: usize = RAM_LATENCY + 2;

    /// A copy with its table in logic cells.
    pub fn in_logic() -> Self {
        let decay = Self::default();
        Self { fractions: decay.fractions.in_logic(), ..decay }
    }
}

impl Logic for Decay {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, fraction, rounded);
        clock!(self, clock, fractions, whole);
        self.fractions.read_address.next = self.exponent.val().get_bits::<8>(0);
        self.fractions.write_enable.next = false;
        self.fractions.write_address.next = 0.into();
        self.fractions.write_data.next = 0.into();
        self.fraction.d.next = self.fractions.read_data.val();
        self.whole.i.next = self.exponent.val().get_bits::<4>(8);

        self.halves.next = (bits::<9>(self.fraction.q.val() << 1) >> self.whole.o.val()).into();
        self.rounded.d.next = (self.halves.val().get_bits::<8>(1) + self.halves.val().get_bits::<1>(0)).into();
        self.factor.next = self.rounded.q.val();
    }
}

latency_tests! {
    decay: Decay, exponent => factor in Decay::LATENCY;
}
