//! The SDRAM, shared between the core and the screen. The screen goes first.

use hal6_rtl::broadcast::RegisterWrite;
use hal6_rtl::memory::MemoryServer;
use hal6_rtl::prelude::*;

use crate::sdram::{Controller, Pins};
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
    /// The SDRAM has been initialised.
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
    controller: Controller,
    scan_out: ScanOut,
}

impl MemorySystem {
    /// The system for this clock, power-up wait and video mode.
    pub fn new(clock_mhz: u32, power_up_microseconds: u32, mode: Mode) -> Self {
        Self {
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
        clock!(self, clock, controller, scan_out);
        MemoryServer::link(&mut self.memory, &mut self.controller.memory);
        ReadClient::join(&mut self.scan_out.memory, &mut self.controller.urgent);
        self.pins.next = self.controller.pins.val();
        self.controller.half_word.next = self.half_word.val();
        self.ready.next = self.controller.ready.val();

        self.scan_out.register.next = self.register.val();
        self.scan_out.flip.next = self.flip.val();
        self.flipped.next = self.scan_out.flipped.val();
        self.underrun.next = self.scan_out.underrun.val();
        self.pixel.next = self.scan_out.pixel.val();
        self.scan_out.advance.next = self.advance.val();
    }
}

#[cfg(test)]
mod tests;
