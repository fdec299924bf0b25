//! The top level for synthesis: the GPU with its PLLs, UART, DVI transmitter, LEDs and I/O pads.

use hal6_blocks::link::Uart;
use hal6_blocks::prelude::*;

use super::gpu::Gpu;
use super::pads::{DataPads, DoubleRatePads, FifoPads, OutputPads};
use super::pll::Pll;
use crate::Rates;
use crate::leds::{Heartbeat, Leds};
use crate::sdram::POWER_UP_MICROSECONDS;
use crate::video::{Dvi, PIXEL_MHZ};

/// The GPU, and all that lies between it and the pins.
#[derive(LogicBlock)]
pub struct Top {
    /// 25 MHz.
    pub oscillator: Signal<In, Clock>,
    /// Serial bits from the host.
    pub uart_rx: Signal<In, bool>,
    /// Serial bits to the host.
    pub uart_tx: Signal<Out, bool>,
    /// The LEDs.
    pub led: Signal<Out, U<8>>,
    /// CLK.
    pub sdram_clock: Signal<Out, U<1>>,
    /// CKE.
    pub sdram_clock_enable: Signal<Out, bool>,
    /// CS#.
    pub sdram_select_n: Signal<Out, bool>,
    /// From bit 0 up: WE#, CAS# and RAS#.
    pub sdram_command_n: Signal<Out, U<3>>,
    /// BA.
    pub sdram_bank: Signal<Out, U<2>>,
    /// A.
    pub sdram_address: Signal<Out, U<13>>,
    /// DQM.
    pub sdram_mask: Signal<Out, U<2>>,
    /// DQ.
    pub sdram_data: Signal<InOut, U<16>>,
    /// From bit 0 up: the blue, green, red and clock pairs.
    pub video: Signal<Out, U<4>>,
    /// The FT232H's CLKOUT.
    pub ft232h_clock: Signal<In, Clock>,
    /// From bit 0 up: RXF# and TXE#.
    pub ft232h_flags_n: Signal<In, U<2>>,
    /// From bit 0 up: RD#, WR#, OE# and SIWU#.
    pub ft232h_strobes_n: Signal<Out, U<4>>,
    /// D0 to D7.
    pub ft232h_data: Signal<InOut, U<8>>,
    /// The ESP32's GPIO0, before v3.1. If that is low for 2 s, its firmware loads its own bitstream over this one.
    pub esp32_gpio0: Signal<Out, bool>,
    /// The ESP32's enable before v3.1, and its GPIO0 from then on. It is only pulled up.
    pub esp32_enable: Signal<In, bool>,
    heartbeat: Heartbeat<25>,
    core_pll: Pll,
    serial_pll: Pll,
    gpu: Gpu,
    uart: Uart,
    leds: Leds,
    dvi: Dvi,
    video_pads: DoubleRatePads<4>,
    clock_pad: DoubleRatePads<1>,
    command_pads: OutputPads<3>,
    bank_pads: OutputPads<2>,
    address_pads: OutputPads<13>,
    mask_pads: OutputPads<2>,
    data_pads: DataPads,
    fifo_pads: FifoPads,
    strobe_pads: OutputPads<4>,
    clock: Signal<Local, Clock>,
    command: Signal<Local, U<3>>,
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
            uart_rx: Signal::default(),
            uart_tx: Signal::default(),
            led: Signal::default(),
            sdram_clock: Signal::default(),
            sdram_clock_enable: Signal::default(),
            sdram_select_n: Signal::default(),
            sdram_command_n: Signal::default(),
            sdram_bank: Signal::default(),
            sdram_address: Signal::default(),
            sdram_mask: Signal::default(),
            sdram_data: Signal::default(),
            video: Signal::default(),
            ft232h_clock: Signal::default(),
            ft232h_flags_n: Signal::default(),
            ft232h_strobes_n: Signal::default(),
            ft232h_data: Signal::default(),
            esp32_gpio0: Signal::default(),
            esp32_enable: Signal::default(),
            heartbeat: Heartbeat::default(),
            core_pll: Pll::new(rates.clock_hz / 1_000_000),
            serial_pll: Pll::new(5 * PIXEL_MHZ),
            gpu: Gpu::new(rates, POWER_UP_MICROSECONDS),
            uart: Uart::new(rates.clock_hz, rates.baud),
            leds: Leds::default(),
            dvi: Dvi::default(),
            video_pads: DoubleRatePads::default(),
            clock_pad: DoubleRatePads::default(),
            command_pads: OutputPads::default(),
            bank_pads: OutputPads::default(),
            address_pads: OutputPads::default(),
            mask_pads: OutputPads::default(),
            data_pads: DataPads::default(),
            fifo_pads: FifoPads::default(),
            strobe_pads: OutputPads::default(),
            clock: Signal::default(),
            command: Signal::default(),
        }
    }
}

impl Logic for Top {
    #[hdl_gen]
    fn update(&mut self) {
        self.core_pll.oscillator.next = self.oscillator.val();
        self.serial_pll.oscillator.next = self.oscillator.val();
        self.serial_pll.phase_step.next = false;
        self.esp32_gpio0.next = true;
        self.clock.next = self.core_pll.clock.val();
        clock!(self, clock, gpu, uart, leds, command_pads, bank_pads, address_pads, mask_pads, data_pads);

        // The serial link.
        self.uart.rx_pin.next = self.uart_rx.val();
        self.uart_tx.next = self.uart.tx_pin.val();
        Tx::<U<8>>::join(&mut self.uart.o, &mut self.gpu.rx);
        Tx::<U<8>>::join(&mut self.gpu.tx, &mut self.uart.i);

        // The fast link.
        self.gpu.chip_clock.next = self.ft232h_clock.val();
        self.fifo_pads.clock.next = self.ft232h_clock.val();
        self.fifo_pads.value.next = self.gpu.driven.val().data;
        self.fifo_pads.drive.next = self.gpu.driven.val().drive;
        self.fifo_pads.flag_pins.next = self.ft232h_flags_n.val();
        Signal::<InOut, U<8>>::link(&mut self.ft232h_data, &mut self.fifo_pads.pins);
        self.gpu.sensed.next.data = self.fifo_pads.seen.val().get_bits::<8>(0);
        self.gpu.sensed.next.readable = !self.fifo_pads.seen.val().get_bit(8);
        self.gpu.sensed.next.writable = !self.fifo_pads.seen.val().get_bit(9);
        self.strobe_pads.clock.next = self.ft232h_clock.val();
        self.strobe_pads.value.next = (!(bits::<4>(self.gpu.driven.val().read)
            | (bits::<4>(self.gpu.driven.val().write) << 1)
            | (bits::<4>(self.gpu.driven.val().output_enable) << 2)
            | (bits::<4>(self.gpu.driven.val().send_now) << 3)))
            .into();
        self.ft232h_strobes_n.next = self.strobe_pads.pins.val();

        // The SDRAM's clock is early, which makes up for the delay to the chip and back. Calibration moves it until a
        // half word is steady at the pads around the core's edge.
        self.gpu.calibrate.next = true;
        self.core_pll.phase_step.next = self.gpu.phase_step.val();
        self.clock_pad.clock.next = self.core_pll.early_clock.val();
        self.clock_pad.early.next = 1.into();
        self.clock_pad.late.next = 0.into();
        self.sdram_clock.next = self.clock_pad.pins.val();
        self.sdram_clock_enable.next = true;
        self.sdram_select_n.next = false;

        self.command.next = unsigned_cast(self.gpu.pins.val().command);
        self.command_pads.value.next = (!self.command.val()).into();
        self.sdram_command_n.next = self.command_pads.pins.val();
        self.bank_pads.value.next = self.gpu.pins.val().bank;
        self.sdram_bank.next = self.bank_pads.pins.val();
        self.address_pads.value.next = self.gpu.pins.val().address;
        self.sdram_address.next = self.address_pads.pins.val();
        // The masks keep the chip off the data pins until it has been initialised.
        self.mask_pads.value.next = 3.into();
        if self.gpu.initialised.val() {
            self.mask_pads.value.next = 0.into();
        }
        self.sdram_mask.next = self.mask_pads.pins.val();
        self.data_pads.value.next = self.gpu.pins.val().data;
        self.data_pads.drive.next = self.gpu.pins.val().drive;
        self.gpu.half_word.next = self.data_pads.seen.val();
        Signal::<InOut, U<16>>::link(&mut self.sdram_data, &mut self.data_pads.pins);

        // Video.
        self.dvi.core_clock.next = self.clock.val();
        self.dvi.serial_clock.next = self.serial_pll.clock.val();
        self.dvi.pixel.next = self.gpu.pixel.val();
        self.gpu.advance.next = self.dvi.advance.val();
        self.video_pads.clock.next = self.serial_pll.clock.val();
        self.video_pads.early.next = self.dvi.early.val();
        self.video_pads.late.next = self.dvi.late.val();
        self.video.next = self.video_pads.pins.val();

        self.heartbeat.clock.next = self.oscillator.val();
        self.leds.events.next.ready = self.gpu.ready.val();
        self.leds.events.next.busy = self.gpu.busy.val();
        self.leds.events.next.received = self.gpu.received.val();
        self.leds.events.next.sent = self.gpu.sent.val();
        self.leds.events.next.locked = self.core_pll.locked.val() && self.serial_pll.locked.val();
        self.leds.events.next.memory_passed = self.gpu.memory_passed.val();
        self.leds.events.next.heartbeat = self.heartbeat.lit.val();
        self.leds.events.next.underrun = self.gpu.underrun.val();
        self.led.next = self.leds.lit.val();
    }
}
