//! Restoring division, for a quotient below 1.

use crate::prelude::*;

/// One bit of the quotient.
#[derive(LogicBlock, Default)]
pub struct DivideStep {
    /// What is left to divide; less than the divisor.
    pub remainder: Signal<In, U<35>>,
    /// At most 2^35.
    pub divisor: Signal<In, U<36>>,
    pub digit: Signal<Out, bool>,
    pub rest: Signal<Out, U<35>>,
    difference: Signal<Local, U<36>>,
}

impl Logic for DivideStep {
    #[hdl_gen]
    fn update(&mut self) {
        self.difference.next = ((self.remainder.val() << 1) - self.divisor.val()).into();
        self.digit.next = !self.difference.val().get_bit(35);
        self.rest.next = self.difference.val().get_bits::<35>(0);
        if self.difference.val().get_bit(35) {
            self.rest.next = (self.remainder.val() << 1).into();
        }
    }
}
