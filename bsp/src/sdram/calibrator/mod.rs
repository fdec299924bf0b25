//! Finds the phase of the SDRAM's clock at power-up. That takes about a millisecond.
//!
//! Read data is stable at the FPGA's pads for only part of each clock, the read window, which depends on the chip and
//! the board. So the calibrator has the PLL delay the chip's clock a step at a time, and tests memory at each step. It
//! sweeps the clock's period three times. The first sweep finds the data pins that work at any phase, so that one
//! broken pin does not hide the window. The other two measure the window, which may wrap from the end of one sweep into
//! the next.

mod tester;
mod window;

use hal6_blocks::memory::MemoryClient;
use hal6_blocks::prelude::*;
use hal6_protocol::diagnostics::MemoryReport;

use self::tester::Tester;
use self::window::WindowFinder;

codes! {
    enum CalibratorStep {
        /// Waiting for the controller to initialise the chip.
        Initialise,
        /// Waiting for the tester.
        Test,
        /// Giving the PLL a pulse, and time to settle after it.
        Shift,
        /// After the last sweep, shifting goes on to the middle of the window.
        Choose,
        /// At a bad phase the chip may have misread a command, even as a new mode. So it is initialised again.
        Restart,
        Done,
    }
}

/// Owns the controller's port from power-up until it is `done`.
#[derive(LogicBlock)]
pub struct Calibrator {
    pub clock: Signal<In, Clock>,
    /// While this is low, it is done as soon as the chip has been initialised.
    pub enable: Signal<In, bool>,
    pub memory: MemoryClient,
    /// As on the [`Controller`](super::Controller), where the first is `ready`.
    pub initialised: Signal<In, bool>,
    pub restart: Signal<Out, bool>,
    /// Each time that this falls, the PLL delays the chip's clock by a step.
    pub phase_step: Signal<Out, bool>,
    pub done: Signal<Out, bool>,
    pub report: Signal<Out, MemoryReport>,
    tester: Tester,
    window: WindowFinder,
    step: DFF<CalibratorStep>,
    phase: DFF<U<8>>,
    /// The whole sweeps made so far.
    sweeps: DFF<U<2>>,
    /// The clocks of this `Shift` so far. The pulse takes the first half.
    clocks: DFF<U<6>>,
    pulse: DFF<bool>,
    working_pins: DFF<U<16>>,
    passed: DFF<bool>,
    finished: DFF<bool>,
    steps: Constant<U<8>>,
}

impl Calibrator {
    /// A calibrator for a PLL that divides the clock's period into so many steps.
    pub fn new(steps: u32) -> Self {
        Self {
            clock: Signal::default(),
            enable: Signal::default(),
            memory: MemoryClient::default(),
            initialised: Signal::default(),
            restart: Signal::default(),
            phase_step: Signal::default(),
            done: Signal::default(),
            report: Signal::default(),
            tester: Tester::default(),
            window: WindowFinder::new(steps),
            step: DFF::default(),
            phase: DFF::default(),
            sweeps: DFF::default(),
            clocks: DFF::default(),
            pulse: DFF::default(),
            working_pins: DFF::default(),
            passed: DFF::default(),
            finished: DFF::default(),
            steps: Constant::new(steps.into()),
        }
    }
}

// `hdl_gen` has no match guards.
#[allow(clippy::collapsible_match)]
impl Logic for Calibrator {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, phase, sweeps, clocks, pulse, working_pins, passed, finished);
        clock!(self, clock, tester, window);
        MemoryClient::link(&mut self.memory, &mut self.tester.memory);
        self.restart.next = self.step.q.val() == CalibratorStep::Restart;
        self.pulse.d.next = self.step.q.val() == CalibratorStep::Shift && !self.clocks.q.val().get_bit(5);
        self.phase_step.next = self.pulse.q.val();
        self.finished.d.next = self.step.q.val() == CalibratorStep::Done;
        self.done.next = self.finished.q.val();

        self.report.next.working_pins = self.working_pins.q.val();
        self.report.next.steps = 0.into();
        if self.enable.val() && self.finished.q.val() {
            self.report.next.steps = self.steps.val();
        }
        self.report.next.first = self.window.first.val();
        self.report.next.width = self.window.width.val();
        self.report.next.chosen = self.phase.q.val();
        self.report.next.passed = self.passed.q.val();

        // Only the last test, at the chosen phase, is of the address pins too.
        self.tester.start.next = false;
        self.tester.addresses.next = self.sweeps.q.val().all();
        self.window.phase.next = self.phase.q.val();
        self.window.works.next =
            self.working_pins.q.val().any() && bits::<16>(self.tester.failing.val() & self.working_pins.q.val()) == 0;
        self.window.sample.next = false;

        match self.step.q.val() {
            CalibratorStep::Initialise => {
                if self.initialised.val() && self.enable.val() {
                    self.tester.start.next = true;
                    self.step.d.next = CalibratorStep::Test;
                } else if self.initialised.val() {
                    self.step.d.next = CalibratorStep::Done;
                }
            }
            CalibratorStep::Test => {
                if self.tester.idle.val() {
                    self.step.d.next = CalibratorStep::Shift;
                    if self.sweeps.q.val().all() {
                        self.passed.d.next = !self.tester.failing.val().any();
                        self.step.d.next = CalibratorStep::Done;
                    } else if self.sweeps.q.val().any() {
                        self.window.sample.next = true;
                    } else {
                        self.working_pins.d.next = (self.working_pins.q.val() | !self.tester.failing.val()).into();
                    }
                }
            }
            CalibratorStep::Shift => {
                self.clocks.d.next = (self.clocks.q.val() + 1).into();
                if self.clocks.q.val().all() {
                    self.phase.d.next = (self.phase.q.val() + 1).into();
                    if bits::<8>(self.steps.val() - 1) == self.phase.q.val() {
                        self.phase.d.next = 0.into();
                        self.sweeps.d.next = (self.sweeps.q.val() + 1).into();
                    }
                    self.step.d.next = CalibratorStep::Choose;
                }
            }
            CalibratorStep::Choose => {
                self.step.d.next = CalibratorStep::Restart;
                if self.sweeps.q.val().all() && self.phase.q.val() != self.window.middle.val() {
                    self.step.d.next = CalibratorStep::Shift;
                }
            }
            CalibratorStep::Restart => self.step.d.next = CalibratorStep::Initialise,
            _ => {}
        }
    }
}
