//! Table fog's factor from its argument x.
//!
//! Every mode starts with a product of x, made a bit each clock: x², x itself, or 255x.

use hal6_blocks::math::Code;
use hal6_blocks::pixel::fog::{ClampArgument, ClampExponent, Decay, LinearFactor};
use hal6_blocks::prelude::*;
use hal6_protocol::state::FogMode;

/// The last clock of the work: one for each bit of the multiplier, and then those of the table.
const LAST_CLOCK: usize = 16 + Decay::LATENCY;

#[derive(LogicBlock)]
pub struct FogCurve {
    pub clock: Signal<In, Clock>,
    pub mode: Signal<In, FogMode>,
    /// A pulse, with the argument: signed, in Q.12, and not yet clamped.
    pub start: Signal<In, bool>,
    pub argument: Signal<In, U<45>>,
    pub busy: Signal<Out, bool>,
    /// Steady until the next start.
    pub factor: Signal<Out, Unorm8>,
    clamp_argument: ClampArgument,
    clamped: DFF<U<16>>,
    multiplier: Signal<Local, U<16>>,
    /// The product >> 16.
    product: DFF<U<16>>,
    sum: Signal<Local, U<17>>,
    clocks: DFF<U<5>>,
    running: DFF<bool>,
    last_clock: Code<U<5>, LAST_CLOCK>,
    clamp_exponent: ClampExponent,
    decay: Decay,
    linear: LinearFactor,
}

impl Default for FogCurve {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            mode: Signal::default(),
            start: Signal::default(),
            argument: Signal::default(),
            busy: Signal::default(),
            factor: Signal::default(),
            multiplier: Signal::default(),
            sum: Signal::default(),
            clamped: DFF::default(),
            product: DFF::default(),
            clocks: DFF::default(),
            running: DFF::default(),
            clamp_argument: ClampArgument::default(),
            last_clock: Code::default(),
            clamp_exponent: ClampExponent::default(),
            decay: Decay::in_logic(),
            linear: LinearFactor::default(),
        }
    }
}

impl Logic for FogCurve {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, clamped, product, clocks, running);
        clock!(self, clock, decay);
        self.busy.next = self.running.q.val();
        // 255 and 256, times 16, which leaves 255x as a whole number and x in Q8.8.
        match self.mode.val() {
            FogMode::Linear => self.multiplier.next = 4080.into(),
            FogMode::Exp => self.multiplier.next = 4096.into(),
            _ => self.multiplier.next = self.clamped.q.val(),
        }
        self.sum.next = self.product.q.val().to_bits().into();
        if self.multiplier.val().get_bit(self.clocks.q.val().get_bits::<4>(0).index()) {
            self.sum.next = (self.product.q.val() + self.clamped.q.val()).into();
        }

        self.clamp_argument.i.next = self.argument.val();
        if self.start.val() {
            self.clamped.d.next = self.clamp_argument.o.val();
            // The linear ramp is rounded.
            self.product.d.next = (bits::<1>(self.mode.val() == FogMode::Linear) << 15).into();
            self.clocks.d.next = 0.into();
            self.running.d.next = true;
        } else if self.running.q.val() {
            self.clocks.d.next = (self.clocks.q.val() + 1).into();
            self.running.d.next = self.clocks.q.val() != self.last_clock.code.val();
            if !self.clocks.q.val().get_bit(4) {
                self.product.d.next = self.sum.val().get_bits::<16>(1);
            }
        }

        self.clamp_exponent.i.next = self.product.q.val();
        self.decay.exponent.next = self.clamp_exponent.o.val();
        self.linear.ramp.next = self.product.q.val();
        self.factor.next = self.decay.factor.val();
        if self.mode.val() == FogMode::Linear {
            self.factor.next = self.linear.factor.val();
        }
    }
}
