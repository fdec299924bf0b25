//! Notices a pipeline that has stalled, and names the unit. Its time comes from the cycle counter.

use hal6_blocks::prelude::*;
use hal6_protocol::command::Unit;

record! {
    /// Which units have work that they could get on with. If none of these has, the edge-walker has.
    pub struct Working {
        engine: bool,
        interpolator: bool,
        sampler: bool,
        shader: bool,
    }
}

#[derive(LogicBlock, Default)]
pub struct Watchdog {
    pub clock: Signal<In, Clock>,
    /// Bits 19 and 20 of the cycle counter.
    pub clocks: Signal<In, U<2>>,
    /// The pipeline is idle, or has just come up with something.
    pub progress: Signal<In, bool>,
    pub working: Signal<In, Working>,
    /// There was no progress for 2^20 clocks or more. It stays so, since a stall has no cure.
    pub stalled: Signal<Out, bool>,
    /// The unit that has work, and that the others are waiting for.
    pub unit: Signal<Out, Unit>,
    /// There has been no progress since `clocks` was 1.
    armed: DFF<bool>,
    expired: DFF<bool>,
    culprit: DFF<Unit>,
}

impl Logic for Watchdog {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, armed, expired, culprit);
        self.armed.d.next = !self.progress.val() && (self.armed.q.val() || self.clocks.val() == 1);
        self.expired.d.next = self.expired.q.val() || (self.armed.q.val() && self.clocks.val() == 0);
        self.stalled.next = self.expired.q.val();
        self.unit.next = self.culprit.q.val();
        if self.working.val().engine {
            self.culprit.d.next = Unit::Engines;
        } else if self.working.val().sampler {
            self.culprit.d.next = Unit::Sampler;
        } else if self.working.val().shader {
            self.culprit.d.next = Unit::Combiner;
        } else if self.working.val().interpolator {
            self.culprit.d.next = Unit::Interpolator;
        } else {
            self.culprit.d.next = Unit::Walker;
        }
    }
}

#[cfg(test)]
mod tests;
