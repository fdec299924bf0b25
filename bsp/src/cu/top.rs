//! The top level for synthesis: the core with its PLL, UART and LEDs.

use hal6_blocks::link::Uart;
use hal6_blocks::prelude::*;
use hal6_rtl_compact::Core;

use super::gpu::core;
use super::pll::Pll;
use crate::Rates;
use crate::leds::{Heartbeat, Leds};

/// The GPU, and all that lies between it and the pins.
#[derive(LogicBlock)]
pub struct Top {
    /// 100 MHz.
    pub oscillator: Signal<In, Clock>,
    /// Low while the reset button is held. That only shuts out the host: no register is reset.
    pub reset_n: Signal<In, bool>,
    /// Serial bits from the host.
    pub uart_rx: Signal<In, bool>,
    /// Serial bits to the host.
    pub uart_tx: Signal<Out, bool>,
    /// The LEDs.
    pub led: Signal<Out, U<8>>,
    pll: Pll,
    heartbeat: Heartbeat<26>,
    core: Core,
    uart: Uart,
    leds: Leds,
    /// The PLL has locked, and the button is up.
    running: Delay<bool, SYNCHRONIZER_STAGES>,
    clock: Signal<Local, Clock>,
}

impl Default for Top {
    fn default() -> Self {
        Self::new(super::RATES)
    }
}

impl Top {
    /// The design for these rates.
    pub fn new(rates: Rates) -> Self {
        Self {
            oscillator: Signal::default(),
            reset_n: Signal::default(),
            uart_rx: Signal::default(),
            uart_tx: Signal::default(),
            led: Signal::default(),
            pll: Pll::new(rates.clock_hz),
            heartbeat: Heartbeat::default(),
            core: core(rates),
            uart: Uart::new(rates.clock_hz, rates.baud),
            leds: Leds::default(),
            running: Delay::default(),
            clock: Signal::default(),
        }
    }
}

impl Logic for Top {
    #[hdl_gen]
    fn update(&mut self) {
        self.pll.oscillator.next = self.oscillator.val();
        self.clock.next = self.pll.clock.val();
        clock!(self, clock, core, uart, leds, heartbeat, running);

        // Registers start from the bitstream's values, and the core does nothing until it receives a
        // byte. So it is enough to hold the line idle while the clock settles.
        self.running.i.next = self.pll.locked.val() && self.reset_n.val();
        self.uart.rx_pin.next = self.uart_rx.val() || !self.running.o.val();
        self.uart_tx.next = self.uart.tx_pin.val();
        Tx::<U<8>>::join(&mut self.uart.o, &mut self.core.rx);
        Tx::<U<8>>::join(&mut self.core.tx, &mut self.uart.i);

        self.leds.events.next.ready = self.running.o.val();
        self.leds.events.next.busy = self.core.busy.val();
        self.leds.events.next.received = self.uart.o.valid.val() && self.core.rx.ready.val();
        self.leds.events.next.sent = self.core.tx.valid.val() && self.uart.i.ready.val();
        self.leds.events.next.locked = self.pll.locked.val();
        self.leds.events.next.memory_passed = false;
        self.leds.events.next.heartbeat = self.heartbeat.lit.val();
        self.leds.events.next.underrun = false;
        self.led.next = self.leds.lit.val();
    }
}
