//! The status LEDs.

use hal6_blocks::prelude::*;

record! {
    /// From LED 0 up.
    pub struct Lights {
        /// The board can take commands.
        ready: bool,
        /// The core has work.
        busy: bool,
        /// Changes with each byte from the host.
        received: bool,
        /// Changes with each byte to the host.
        sent: bool,
        /// The PLLs have locked.
        locked: bool,
        /// Scan-out has missed a pixel since power-up.
        underrun: bool,
        /// The SDRAM has passed its test at power-up.
        memory_passed: bool,
        /// Blinks while the bitstream is loaded.
        heartbeat: bool,
    }
}

/// Turns pulses into something that can be seen.
#[derive(LogicBlock, Default)]
pub struct Leds {
    pub clock: Signal<In, Clock>,
    /// What holds or happens in this clock. `locked` and `heartbeat` go straight through, since the clock may be still.
    pub events: Signal<In, Lights>,
    pub lit: Signal<Out, U<8>>,
    lights: DFF<Lights>,
    shown: Signal<Local, Lights>,
}

impl Logic for Leds {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, lights);
        self.lights.d.next = self.events.val();
        self.lights.d.next.received = self.lights.q.val().received ^ self.events.val().received;
        self.lights.d.next.sent = self.lights.q.val().sent ^ self.events.val().sent;
        self.lights.d.next.underrun = self.lights.q.val().underrun || self.events.val().underrun;
        self.shown.next = self.lights.q.val();
        self.shown.next.locked = self.events.val().locked;
        self.shown.next.heartbeat = self.events.val().heartbeat;
        self.lit.next = unsigned_cast(self.shown.val());
    }
}

/// Blinks once in 2^`N` clocks.
#[derive(LogicBlock)]
pub struct Heartbeat<const N: usize> {
    pub clock: Signal<In, Clock>,
    pub lit: Signal<Out, bool>,
    clocks: DFF<U<N>>,
    top_bit: Constant<U<N>>,
}

impl<const N: usize> Default for Heartbeat<N> {
    fn default() -> Self {
        let top_bit = Constant::new(U::new(1 << (N - 1)));
        Self { clock: Signal::default(), lit: Signal::default(), clocks: DFF::default(), top_bit }
    }
}

impl<const N: usize> Logic for Heartbeat<N> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, clocks);
        self.clocks.d.next = (self.clocks.q.val() + 1).into();
        self.lit.next = bits::<N>(self.clocks.q.val() & self.top_bit.val()) == 0;
    }
}

#[cfg(test)]
mod tests {
    use hal6_blocks::bench::Bench;

    use super::*;

    #[test]
    fn lock_and_heartbeat_show_while_the_core_has_no_clock() {
        let mut leds = Bench::new(Leds::default(), |leds| &mut leds.clock);
        leds.events.next = Lights { locked: true, heartbeat: true, memory_passed: true, ..Lights::default() };
        leds.settle();
        assert_eq!(leds.lit.val().value(), 0b1001_0000);
        leds.tick();
        assert_eq!(leds.lit.val().value(), 0b1101_0000);
    }

    #[test]
    fn the_heartbeat_is_lit_for_half_of_the_time() {
        let mut heartbeat = Bench::new(Heartbeat::<3>::default(), |heartbeat| &mut heartbeat.clock);
        for clock in 0..20 {
            assert_eq!(heartbeat.lit.val(), clock % 8 < 4);
            heartbeat.tick();
        }
    }
}
