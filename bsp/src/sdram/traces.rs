//! A model of the circuit board between the FPGA and the SDRAM. It corrupts data while the chip's clock phase is
//! outside the read window, and it can have stuck or shorted pins. It has no latency.

use hal6_blocks::prelude::*;

use super::{ALL_BANKS, Command, MODE, Pins};

record! {
    /// What one simulated board is like.
    pub struct Wiring {
        /// The first phase of the read window, in steps of the PLL from the phase at power-up.
        window_first: U<8>,
        /// The phases in the window.
        window_width: U<8>,
        /// A bit for each data pin that is stuck low.
        stuck_low: U<16>,
        /// A bit for each data pin that is stuck high.
        stuck_high: U<16>,
        /// A bit for each address pin that is shorted to the others. If one of them is low, all are.
        joined: U<13>,
    }
}

/// Goes between a [`Controller`](super::Controller) and a [`Chip`](super::Chip).
#[derive(LogicBlock)]
pub struct Traces {
    pub clock: Signal<In, Clock>,
    pub wiring: Signal<In, Wiring>,
    /// As on the calibrator.
    pub phase_step: Signal<In, bool>,
    pub from_fpga: Signal<In, Pins>,
    pub to_chip: Signal<Out, Pins>,
    pub from_chip: Signal<In, U<16>>,
    pub to_fpga: Signal<Out, U<16>>,
    was_stepping: DFF<bool>,
    phase: DFF<U<8>>,
    /// The chip's mode register is wrong, so that every read is wrong. That is the worst that a command can do if
    /// it is given outside the window.
    mode_corrupt: DFF<bool>,
    noise: DFF<Word>,
    /// How far the phase is past the start of the window.
    offset: Signal<Local, U<8>>,
    outside: Signal<Local, bool>,
    joined: Signal<Local, U<13>>,
    half_word: Signal<Local, U<16>>,
    steps: Constant<U<8>>,
    /// The address pins that must be high while all others are low, for the chip to be initialised.
    vital_pins: Constant<U<13>>,
}

impl Traces {
    /// A board whose PLL divides the clock's period into so many steps.
    pub fn new(steps: u32) -> Self {
        Self {
            clock: Signal::default(),
            wiring: Signal::default(),
            phase_step: Signal::default(),
            from_fpga: Signal::default(),
            to_chip: Signal::default(),
            from_chip: Signal::default(),
            to_fpga: Signal::default(),
            was_stepping: DFF::default(),
            phase: DFF::default(),
            mode_corrupt: DFF::default(),
            noise: DFF::default(),
            offset: Signal::default(),
            outside: Signal::default(),
            joined: Signal::default(),
            half_word: Signal::default(),
            steps: Constant::new(steps.into()),
            vital_pins: Constant::new((MODE | ALL_BANKS).into()),
        }
    }
}

impl Logic for Traces {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, was_stepping, phase, mode_corrupt, noise);
        self.was_stepping.d.next = self.phase_step.val();
        if self.was_stepping.q.val() && !self.phase_step.val() {
            self.phase.d.next = (self.phase.q.val() + 1).into();
            if bits::<8>(self.steps.val() - 1) == self.phase.q.val() {
                self.phase.d.next = 0.into();
            }
        }
        self.offset.next = (self.phase.q.val() - self.wiring.val().window_first).into();
        if self.phase.q.val() < self.wiring.val().window_first {
            self.offset.next = (self.offset.val() + self.steps.val()).into();
        }
        self.outside.next = self.offset.val() >= self.wiring.val().window_width;

        // From the FPGA to the chip.
        self.joined.next = self.wiring.val().joined;
        self.to_chip.next = self.from_fpga.val();
        if self.from_fpga.val().command == Command::LoadMode {
            self.mode_corrupt.d.next = false;
        }
        if self.outside.val() || bits::<13>(self.joined.val() & self.vital_pins.val()) != 0 {
            self.mode_corrupt.d.next = true;
        } else if bits::<13>(self.from_fpga.val().address & self.joined.val()) != self.joined.val() {
            self.to_chip.next.address = (self.from_fpga.val().address & !self.joined.val()).into();
        }

        // From the chip to the FPGA.
        self.half_word.next = self.from_chip.val();
        if self.mode_corrupt.q.val() {
            self.noise.d.next = (self.noise.q.val() * 1664525 + 1013904223).into();
            self.half_word.next = self.noise.q.val().get_bits::<16>(16);
        }
        self.to_fpga.next =
            ((self.half_word.val() & !self.wiring.val().stuck_low) | self.wiring.val().stuck_high).into();
    }
}
