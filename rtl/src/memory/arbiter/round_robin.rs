//! A round-robin arbiter. It makes a grant in every other clock at most.

use hal6_blocks::prelude::*;

/// A bit for each unit: readers from bit 0, and writers from bit 8.
pub type Units = U<16>;

/// Grants one request for a clock: the first after the one that it last granted.
#[derive(LogicBlock, Default)]
pub struct RoundRobin {
    pub clock: Signal<In, Clock>,
    pub requests: Signal<In, Units>,
    pub enable: Signal<In, bool>,
    pub grant: Signal<Out, Units>,
    chosen: DFF<Units>,
    granting: DFF<bool>,
    /// The units above the last one granted.
    above: DFF<Units>,
    later: Signal<Local, Units>,
}

impl RoundRobin {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 1;
}

impl Logic for RoundRobin {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, chosen, granting, above);
        self.grant.next = self.chosen.q.val();
        self.later.next = (self.requests.val() & self.above.q.val()).into();
        self.chosen.d.next = 0.into();
        self.granting.d.next = false;
        if self.granting.q.val() {
            self.above.d.next = (!(self.chosen.q.val() | (self.chosen.q.val() - 1))).into();
        } else if self.enable.val() {
            // Subtracting one clears the lowest bit that is set, and no other.
            self.granting.d.next = self.requests.val().any();
            self.chosen.d.next = (self.requests.val() & !(self.requests.val() - 1)).into();
            if self.later.val().any() {
                self.chosen.d.next = (self.later.val() & !(self.later.val() - 1)).into();
            }
        }
    }
}

#[test]
fn the_latency_is_as_declared() {
    let mut bench = hal6_blocks::bench::Bench::new(RoundRobin::default(), |unit| &mut unit.clock);
    (bench.requests.next, bench.enable.next) = (4.into(), true);
    assert_eq!(bench.clocks_until(|unit| unit.grant.val() == 4), RoundRobin::LATENCY);
}
