//! Perspective correction: each vertex's weight over its w, divided by the sum of all three.

use hal6_blocks::math::Log2;
use hal6_blocks::prelude::*;
use hal6_blocks::raster::interpolate::ClampWeight;
use hal6_protocol::port::Value;

use super::divider::Divider;

/// The clocks in which the three weights are added.
const SUM_LATENCY: usize = 2;

/// The barycentrics of a pixel.
#[derive(LogicBlock, Default)]
pub struct Perspective {
    pub clock: Signal<In, Clock>,
    /// The weight planes at the pixel, signed.
    pub weights: [Signal<In, Value>; 3],
    /// The second and third vertices' weights.
    pub b1: Signal<Out, BarycentricWeight>,
    pub b2: Signal<Out, BarycentricWeight>,
    /// The log of the weights' sum, for the level of detail.
    pub log_sum: Signal<Out, Logarithm>,
    clamps: [ClampWeight; 3],
    raised: [DFF<U<35>>; 3],
    partial_sum: DFF<Value>,
    third: DFF<U<35>>,
    sum: DFF<Value>,
    dividends: [Delay<U<35>, SUM_LATENCY>; 2],
    dividers: [Divider; 2],
    log: Log2,
    log_delay: Delay<Logarithm, { Divider::LATENCY - Log2::LATENCY }>,
}

impl Perspective {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 1 + SUM_LATENCY + Divider::LATENCY;
}

impl Logic for Perspective {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, partial_sum, third, sum);
        clock!(self, clock, log, log_delay);

        for corner in 0..3 {
            self.raised[corner].clock.next = self.clock.val();
            self.clamps[corner].i.next = self.weights[corner].val();
            self.raised[corner].d.next = self.clamps[corner].o.val();
        }

        // With one added the sum is never 0, and the quotients add to less than 1.
        self.partial_sum.d.next = (self.raised[0].q.val() + self.raised[1].q.val() + 1).into();
        self.third.d.next = self.raised[2].q.val();
        self.sum.d.next = (self.partial_sum.q.val() + self.third.q.val()).into();

        self.dividends[0].i.next = self.raised[1].q.val();
        self.dividends[1].i.next = self.raised[2].q.val();
        for vertex in 0..2 {
            self.dividends[vertex].clock.next = self.clock.val();
            self.dividers[vertex].clock.next = self.clock.val();
            self.dividers[vertex].dividend.next = self.dividends[vertex].o.val();
            self.dividers[vertex].divisor.next = self.sum.q.val();
        }
        self.b1.next = self.dividers[0].quotient.val();
        self.b2.next = self.dividers[1].quotient.val();
        self.log.value.next = self.sum.q.val();
        self.log_delay.i.next = self.log.log.val();
        self.log_sum.next = self.log_delay.o.val();
    }
}

latency_tests! {
    perspective: Perspective, weights[0], weights[1], weights[2] => b1 in Perspective::LATENCY;
}
