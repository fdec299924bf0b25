//! The SDRAM, shared between the core and scan-out. Scan-out has priority, and the core's requests wait until
//! calibration is done.

use hal6_blocks::memory::MemoryServer;
use hal6_blocks::prelude::*;
use hal6_protocol::diagnostics::MemoryReport;
use hal6_rtl::broadcast::RegisterWrite;

use super::pll::phase_steps;
use crate::sdram::{Calibrator, Controller, Pins};
use crate::video::{Mode, Pixel, ScanOut};

/// A [`Controller`], with [`ScanOut`] on its urgent port.
#[derive(LogicBlock)]
pub struct MemorySystem {
    /// The core's clock.
    pub clock: Signal<In, Clock>,
    /// The core's port.
    pub memory: MemoryServer,
    /// To the SDRAM's pads.
    pub pins: Signal<Out, Pins>,
    /// From the pads of its data pins.
    pub half_word: Signal<In, U<16>>,
    /// The SDRAM has been initialised and calibrated.
    pub ready: Signal<Out, bool>,
    /// The host's register writes.
    pub register: Signal<In, RegisterWrite>,
    /// A pulse: flip at the next vertical sync.
    pub flip: Signal<In, bool>,
    /// A pulse: that is done.
    pub flipped: Signal<Out, bool>,
    /// A pulse for each pixel that was not fetched in time.
    pub underrun: Signal<Out, bool>,
    /// The present pixel of the video signal.
    pub pixel: Signal<Out, Pixel>,
    /// Go on to the next.
    pub advance: Signal<In, bool>,
    /// Find the phase of the SDRAM's clock at power-up. Left open, it is low.
    pub calibrate: Signal<In, bool>,
    /// Each time that this falls, the SDRAM's clock must be delayed by a step of the PLL.
    pub phase_step: Signal<Out, bool>,
    /// What calibration found.
    pub report: Signal<Out, MemoryReport>,
    /// The chip has been initialised, as it is again and again during calibration.
    pub initialised: Signal<Out, bool>,
    calibrator: Calibrator,
    controller: Controller,
    scan_out: ScanOut,
}

impl MemorySystem {
    /// The system for this clock, power-up wait and video mode.
    pub fn new(clock_mhz: u32, power_up_microseconds: u32, mode: Mode) -> Self {
        let mut calibrate = Signal::default();
        calibrate.connect();
        Self {
            calibrate,
            phase_step: Signal::default(),
            report: Signal::default(),
            initialised: Signal::default(),
            calibrator: Calibrator::new(phase_steps(clock_mhz)),
            clock: Signal::default(),
            memory: MemoryServer::default(),
            pins: Signal::default(),
            half_word: Signal::default(),
            ready: Signal::default(),
            register: Signal::default(),
            flip: Signal::default(),
            flipped: Signal::default(),
            underrun: Signal::default(),
            pixel: Signal::default(),
            advance: Signal::default(),
            controller: Controller::new(clock_mhz, power_up_microseconds),
            scan_out: ScanOut::new(mode),
        }
    }
}

impl Logic for MemorySystem {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, calibrator, controller, scan_out);
        ReadClient::join(&mut self.scan_out.memory, &mut self.controller.urgent);
        self.pins.next = self.controller.pins.val();
        self.controller.half_word.next = self.half_word.val();
        self.initialised.next = self.controller.ready.val();

        self.calibrator.enable.next = self.calibrate.val();
        self.calibrator.initialised.next = self.controller.ready.val();
        self.controller.restart.next = self.calibrator.restart.val();
        self.phase_step.next = self.calibrator.phase_step.val();
        self.report.next = self.calibrator.report.val();
        self.ready.next = self.calibrator.done.val();

        // The controller's port is the calibrator's, and then the core's.
        if self.calibrator.done.val() {
            self.controller.memory.burst.next = self.memory.burst.val();
            self.controller.memory.write.next = self.memory.write.val();
            self.controller.memory.request.next = self.memory.request.val();
            self.controller.memory.write_data.next = self.memory.write_data.val();
            self.controller.memory.write_valid.next = self.memory.write_valid.val();
        } else {
            self.controller.memory.burst.next = self.calibrator.memory.burst.val();
            self.controller.memory.write.next = self.calibrator.memory.write.val();
            self.controller.memory.request.next = self.calibrator.memory.request.val();
            self.controller.memory.write_data.next = self.calibrator.memory.write_data.val();
            self.controller.memory.write_valid.next = self.calibrator.memory.write_valid.val();
        }
        self.calibrator.memory.accept.next = self.controller.memory.accept.val();
        self.calibrator.memory.write_ready.next = self.controller.memory.write_ready.val();
        self.calibrator.memory.read_data.next = self.controller.memory.read_data.val();
        self.calibrator.memory.read_valid.next = self.controller.memory.read_valid.val();
        self.memory.accept.next = self.controller.memory.accept.val() && self.calibrator.done.val();
        self.memory.write_ready.next = self.controller.memory.write_ready.val() && self.calibrator.done.val();
        self.memory.read_data.next = self.controller.memory.read_data.val();
        self.memory.read_valid.next = self.controller.memory.read_valid.val() && self.calibrator.done.val();

        self.scan_out.register.next = self.register.val();
        self.scan_out.memory_passed.next = self.calibrator.report.val().passed;
        self.scan_out.flip.next = self.flip.val();
        self.flipped.next = self.scan_out.flipped.val();
        self.underrun.next = self.scan_out.underrun.val();
        self.pixel.next = self.scan_out.pixel.val();
        self.scan_out.advance.next = self.advance.val();
    }
}

#[cfg(test)]
mod tests;
