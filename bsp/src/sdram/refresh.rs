//! The refresh timer: counts the refreshes that are due and have not been issued yet.

use hal6_blocks::prelude::*;

use super::FIRST_REFRESHES;

/// The time between refreshes: a little under 64 ms over 8,192 rows.
const INTERVAL_NANOSECONDS: u32 = 7750;

/// Says when to refresh: several times once the chip has powered up, then at a steady rate.
#[derive(LogicBlock)]
pub struct RefreshTimer {
    pub clock: Signal<In, Clock>,
    /// At least one refresh is pending.
    pub due: Signal<Out, bool>,
    /// A `Refresh` command is issued in this clock.
    pub issued: Signal<In, bool>,
    /// The chip is initialised again.
    pub restart: Signal<In, bool>,
    clocks: DFF<U<15>>,
    powered: DFF<bool>,
    expired: DFF<bool>,
    pending: DFF<U<4>>,
    power_up: Constant<U<15>>,
    /// Less the two clocks that `clocks` takes to start again.
    interval: Constant<U<15>>,
    first_refreshes: Constant<U<4>>,
}

impl RefreshTimer {
    pub fn new(clock_mhz: u32, power_up_microseconds: u32) -> Self {
        let power_up = clock_mhz * power_up_microseconds;
        assert!((1..1 << 15).contains(&power_up), "the power-up wait must be 1 to 32,767 clocks");
        Self {
            clock: Signal::default(),
            due: Signal::default(),
            issued: Signal::default(),
            restart: Signal::default(),
            clocks: DFF::default(),
            powered: DFF::default(),
            expired: DFF::default(),
            pending: DFF::default(),
            power_up: Constant::new(power_up.into()),
            interval: Constant::new((clock_mhz * INTERVAL_NANOSECONDS / 1000 - 2).into()),
            first_refreshes: Constant::new(FIRST_REFRESHES.into()),
        }
    }
}

impl Logic for RefreshTimer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, clocks, powered, expired, pending);
        self.due.next = self.pending.q.val().any();
        self.clocks.d.next = (self.clocks.q.val() + 1).into();
        if self.expired.q.val() {
            self.clocks.d.next = 0.into();
            self.powered.d.next = true;
        }
        if self.powered.q.val() {
            self.expired.d.next = self.clocks.q.val() == self.interval.val();
            if self.expired.q.val() && !self.issued.val() {
                self.pending.d.next = (self.pending.q.val() + 1).into();
            } else if self.issued.val() && !self.expired.q.val() {
                self.pending.d.next = (self.pending.q.val() - 1).into();
            }
        } else {
            self.expired.d.next = self.clocks.q.val() == self.power_up.val();
            if self.expired.q.val() {
                self.pending.d.next = self.first_refreshes.val();
            }
        }
        if self.restart.val() {
            self.pending.d.next = self.first_refreshes.val();
        }
    }
}
