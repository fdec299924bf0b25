//! What the real board and the simulated one have in common: the core, its links and its memory system.

use hal6_blocks::memory::MemoryClient;
use hal6_blocks::prelude::*;
use hal6_protocol::diagnostics::MemoryReport;
use hal6_protocol::packet::BoardInfo;
use hal6_rtl::Core;

use super::links::Links;
use super::memory_system::MemorySystem;
use crate::Rates;
use crate::ft232h::{Driven, Sensed};
use crate::sdram::Pins;
use crate::video::{Mode, Pixel};

/// The core alone, with this board's rates, for a design that has a display controller of its own.
pub fn core(rates: Rates) -> Core {
    Core::new(BoardInfo::wide(rates.clock_hz, rates.baud))
}

/// The core, its links and its memory system. Its ports are theirs.
#[derive(LogicBlock)]
pub struct Gpu {
    pub clock: Signal<In, Clock>,
    pub rx: Rx<U<8>>,
    pub tx: Tx<U<8>>,
    pub chip_clock: Signal<In, Clock>,
    pub sensed: Signal<In, Sensed>,
    pub driven: Signal<Out, Driven>,
    pub received: Signal<Out, bool>,
    pub sent: Signal<Out, bool>,
    pub busy: Signal<Out, bool>,
    pub pins: Signal<Out, Pins>,
    pub half_word: Signal<In, U<16>>,
    pub ready: Signal<Out, bool>,
    pub pixel: Signal<Out, Pixel>,
    pub advance: Signal<In, bool>,
    pub flipped: Signal<Out, bool>,
    pub underrun: Signal<Out, bool>,
    pub calibrate: Signal<In, bool>,
    pub phase_step: Signal<Out, bool>,
    pub initialised: Signal<Out, bool>,
    pub memory_passed: Signal<Out, bool>,
    /// A pipeline register for the long route from the SDRAM's pins to the link.
    report: Delay<MemoryReport, 1>,
    links: Links,
    core: Core,
    memory: MemorySystem,
}

impl Gpu {
    pub fn new(rates: Rates, power_up_microseconds: u32) -> Self {
        Self {
            clock: Signal::default(),
            rx: Rx::default(),
            tx: Tx::default(),
            chip_clock: Signal::default(),
            sensed: Signal::default(),
            driven: Signal::default(),
            received: Signal::default(),
            sent: Signal::default(),
            busy: Signal::default(),
            pins: Signal::default(),
            half_word: Signal::default(),
            ready: Signal::default(),
            pixel: Signal::default(),
            advance: Signal::default(),
            flipped: Signal::default(),
            underrun: Signal::default(),
            calibrate: Signal::default(),
            phase_step: Signal::default(),
            initialised: Signal::default(),
            memory_passed: Signal::default(),
            report: Delay::default(),
            links: Links::default(),
            core: Core::with_rgb565_display(BoardInfo::wide(rates.clock_hz, rates.baud)),
            memory: MemorySystem::new(rates.clock_hz / 1_000_000, power_up_microseconds, Mode::VGA),
        }
    }
}

impl Logic for Gpu {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, report, links, core, memory);
        Rx::<U<8>>::link(&mut self.rx, &mut self.links.uart_rx);
        Tx::<U<8>>::link(&mut self.tx, &mut self.links.uart_tx);
        self.links.chip_clock.next = self.chip_clock.val();
        self.links.sensed.next = self.sensed.val();
        self.driven.next = self.links.driven.val();
        self.received.next = self.links.received.val();
        self.sent.next = self.links.sent.val();
        Tx::<U<8>>::join(&mut self.links.o, &mut self.core.rx);
        Tx::<U<8>>::join(&mut self.core.tx, &mut self.links.i);
        self.links.room.next = self.core.rx_room.val();
        self.busy.next = self.core.busy.val();

        MemoryClient::join(&mut self.core.memory, &mut self.memory.memory);
        self.memory.register.next = self.core.register_write.val();
        self.memory.flip.next = self.core.flip.val();
        self.core.flipped.next = self.memory.flipped.val();
        self.core.underrun.next = self.memory.underrun.val();

        self.memory.calibrate.next = self.calibrate.val();
        self.phase_step.next = self.memory.phase_step.val();
        self.initialised.next = self.memory.initialised.val();
        self.report.i.next = self.memory.report.val();
        self.core.memory_report.next = self.report.o.val();
        self.memory_passed.next = self.report.o.val().passed;

        self.pins.next = self.memory.pins.val();
        self.memory.half_word.next = self.half_word.val();
        self.ready.next = self.memory.ready.val();
        self.pixel.next = self.memory.pixel.val();
        self.memory.advance.next = self.advance.val();
        self.flipped.next = self.memory.flipped.val();
        self.underrun.next = self.memory.underrun.val();
    }
}
