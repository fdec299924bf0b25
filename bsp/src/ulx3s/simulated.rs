//! The top level for simulation: the GPU with models of the chips around it. It has one clock, and byte streams in
//! place of the UART or the FT232H's USB side.

use hal6_blocks::prelude::*;

use super::breakout::Breakout;
use super::gpu::Gpu;
use super::pll::phase_steps;
use super::{CLOCK_MHZ, RATES};
use crate::ft232h;
use crate::sdram::{self, Chip, Traces};
use crate::simulation::{self, Pins, StrapPins, Straps};
use crate::video::PIXEL_MHZ;

/// The GPU, models of the SDRAM and the FT232H, and a monitor's demand for pixels.
#[derive(LogicBlock)]
pub struct Simulated {
    /// The core's clock.
    pub clock: Signal<In, Clock>,
    /// Bytes from the host. They wait until the SDRAM is ready, so its power-up counts in no frame.
    pub rx: Rx<U<8>>,
    /// Bytes to the host.
    pub tx: Tx<U<8>>,
    /// The core has work, or the SDRAM is not ready yet.
    pub busy: Signal<Out, bool>,
    /// 0, or the first SDRAM rule that was broken, for [`describe_fault`](crate::sdram::describe_fault); or
    /// 128 more than the first of the FT232H's, for [its own](crate::ft232h::describe_fault).
    pub fault: Signal<Out, U<8>>,
    strap_pins: StrapPins,
    plugged: Signal<Local, bool>,
    gpu: Gpu,
    traces: Traces,
    chip: Chip,
    breakout: Breakout,
    ft232h: ft232h::Chip,
    /// The clocks for which a byte may still be between the FT232H and the core.
    in_transit: DFF<U<7>>,
    /// A phase accumulator: it adds the pixel rate each clock, and a pixel is due when it passes the clock rate.
    phase: DFF<U<8>>,
    pixel_due: DFF<bool>,
    /// Until the first flip scan-out reads no memory, so it runs at a pixel each clock to reach the sync sooner.
    showing: DFF<bool>,
    pixel_rate: Constant<U<8>>,
    rate_gap: Constant<U<8>>,
}

impl Simulated {
    /// A board whose SDRAM takes from 1 to 300 microseconds to power up. The real chip takes
    /// [`POWER_UP_MICROSECONDS`](crate::sdram::POWER_UP_MICROSECONDS); less saves a slow simulator's time.
    pub fn new(power_up_microseconds: u32) -> Self {
        Self::strapped(power_up_microseconds, Straps::usual())
    }

    /// The same, but not the usual board. Its Verilog is the same whatever the straps: a plusarg sets them there.
    #[doc(hidden)]
    pub fn strapped(power_up_microseconds: u32, straps: Straps) -> Self {
        Self {
            clock: Signal::default(),
            rx: Rx::default(),
            tx: Tx::default(),
            busy: Signal::default(),
            fault: Signal::default(),
            strap_pins: StrapPins::new(straps),
            plugged: Signal::default(),
            gpu: Gpu::new(RATES, power_up_microseconds),
            traces: Traces::new(phase_steps(CLOCK_MHZ)),
            chip: Chip::new(CLOCK_MHZ, power_up_microseconds),
            breakout: Breakout::default(),
            ft232h: ft232h::Chip::default(),
            in_transit: DFF::default(),
            phase: DFF::default(),
            pixel_due: DFF::default(),
            showing: DFF::default(),
            pixel_rate: Constant::new(PIXEL_MHZ.into()),
            rate_gap: Constant::new((CLOCK_MHZ - PIXEL_MHZ).into()),
        }
    }
}

impl simulation::Top for Simulated {
    fn pins(&mut self) -> Pins<'_> {
        Pins { clock: &mut self.clock, rx: &mut self.rx, tx: &mut self.tx, busy: &self.busy, fault: &self.fault }
    }

    fn explain(fault: u8) -> String {
        match fault.checked_sub(128) {
            Some(fault) => format!("FT232H protocol violation: {}", ft232h::describe_fault(fault)),
            None => format!("SDRAM protocol violation: {}", sdram::describe_fault(fault)),
        }
    }
}

impl Logic for Simulated {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, in_transit, phase, pixel_due, showing);
        clock!(self, clock, gpu, traces, chip, breakout);
        self.plugged.next = self.strap_pins.straps.val().ft232h;
        self.breakout.plugged.next = self.plugged.val();
        self.gpu.chip_clock.next = self.breakout.chip_clock.val();
        self.ft232h.clock.next = self.breakout.chip_clock.val();
        self.ft232h.usb_clock.next = self.clock.val();
        self.ft232h.driven.next = self.gpu.driven.val();
        self.gpu.sensed.next = self.ft232h.sensed.val();

        self.gpu.rx.data.next = self.rx.data.val();
        self.gpu.rx.valid.next = self.rx.valid.val() && self.gpu.ready.val() && !self.plugged.val();
        self.gpu.tx.ready.next = self.tx.ready.val();
        self.ft232h.from_host.data.next = self.rx.data.val();
        self.ft232h.from_host.valid.next = self.rx.valid.val() && self.gpu.ready.val() && self.plugged.val();
        self.ft232h.to_host.ready.next = self.tx.ready.val();
        self.rx.ready.next = self.gpu.rx.ready.val() && self.gpu.ready.val();
        self.tx.data.next = self.gpu.tx.data.val();
        self.tx.valid.next = self.gpu.tx.valid.val();
        if self.plugged.val() {
            self.rx.ready.next = self.ft232h.from_host.ready.val() && self.gpu.ready.val();
            self.tx.data.next = self.ft232h.to_host.data.val();
            self.tx.valid.next = self.ft232h.to_host.valid.val();
        }
        self.in_transit.d.next = (self.in_transit.q.val() - bits::<1>(self.in_transit.q.val().any())).into();
        if self.plugged.val() && (self.ft232h.busy.val() || self.gpu.received.val() || self.gpu.sent.val()) {
            self.in_transit.d.next = 127.into();
        }
        self.busy.next = self.gpu.busy.val() || !self.gpu.ready.val() || self.in_transit.q.val().any();

        self.gpu.calibrate.next = self.strap_pins.straps.val().calibrate;
        self.traces.wiring.next = self.strap_pins.straps.val().wiring;
        self.traces.phase_step.next = self.gpu.phase_step.val();
        self.traces.from_fpga.next = self.gpu.pins.val();
        self.chip.pins.next = self.traces.to_chip.val();
        self.traces.from_chip.next = self.chip.half_word.val();
        self.gpu.half_word.next = self.traces.to_fpga.val();
        self.fault.next = self.chip.fault.val();
        if self.ft232h.fault.val().any() {
            self.fault.next = (self.ft232h.fault.val() | 128).into();
        }

        self.pixel_due.d.next = self.phase.q.val() >= self.rate_gap.val();
        self.phase.d.next = (self.phase.q.val() + self.pixel_rate.val()).into();
        if self.phase.q.val() >= self.rate_gap.val() {
            self.phase.d.next = (self.phase.q.val() - self.rate_gap.val()).into();
        }
        self.showing.d.next = self.showing.q.val() || self.gpu.flipped.val();
        self.gpu.advance.next = self.pixel_due.q.val() || !self.showing.q.val();
    }
}
