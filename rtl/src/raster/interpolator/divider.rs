//! A pipelined divider: a step of restoring division in each clock.

use hal6_blocks::math::DivideStep;
use hal6_blocks::prelude::*;

/// A quotient in Q0.24, rounded down. A division each clock.
#[derive(LogicBlock, Default)]
pub struct Divider {
    pub clock: Signal<In, Clock>,
    /// Less than the divisor.
    pub dividend: Signal<In, U<35>>,
    /// At most 2^35.
    pub divisor: Signal<In, U<36>>,
    pub quotient: Signal<Out, BarycentricWeight>,
    steps: [DivideStep; Divider::LATENCY],
    remainders: [DFF<U<35>>; Divider::LATENCY],
    divisors: [DFF<U<36>>; Divider::LATENCY],
    quotients: [DFF<U<24>>; Divider::LATENCY],
    /// What one step hands to the next.
    remainder: Signal<Local, U<35>>,
    by: Signal<Local, U<36>>,
    digits: Signal<Local, U<24>>,
}

impl Divider {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = BarycentricWeight::WIDTH;
}

impl Logic for Divider {
    #[hdl_gen]
    fn update(&mut self) {
        self.remainder.next = self.dividend.val();
        self.by.next = self.divisor.val();
        self.digits.next = 0.into();
        for step in 0..Divider::LATENCY {
            self.remainders[step].clock.next = self.clock.val();
            self.divisors[step].clock.next = self.clock.val();
            self.quotients[step].clock.next = self.clock.val();
            self.steps[step].remainder.next = self.remainder.val();
            self.steps[step].divisor.next = self.by.val();
            self.remainders[step].d.next = self.steps[step].rest.val();
            self.divisors[step].d.next = self.by.val();
            self.quotients[step].d.next = (self.digits.val() << 1).into();
            if self.steps[step].digit.val() {
                self.quotients[step].d.next = ((self.digits.val() << 1) | 1).into();
            }
            self.remainder.next = self.remainders[step].q.val();
            self.by.next = self.divisors[step].q.val();
            self.digits.next = self.quotients[step].q.val();
        }
        self.quotient.next = self.digits.val();
    }
}

latency_tests! {
    divider: Divider, dividend, divisor => quotient in Divider::LATENCY;
}
