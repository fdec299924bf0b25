//! The clock of a simulated FT232H, which runs only if one is plugged in.

use hal6_blocks::prelude::*;

use super::CLOCK_MHZ;
use crate::ft232h;

/// A clock that rises as another falls, in those clocks in which it is enabled.
#[derive(LogicBlock, Default)]
struct ClockGate {
    clock: Signal<In, Clock>,
    enable: Signal<In, bool>,
    gated: Signal<Out, Clock>,
}

impl Logic for ClockGate {
    fn update(&mut self) {
        self.gated.next = (self.enable.val() && !self.clock.val().clk).into();
    }

    fn connect(&mut self) {
        self.gated.connect();
    }

    fn hdl(&self) -> Verilog {
        Verilog::Custom("always @(*) gated = enable & ~clock;\n".into())
    }
}

/// Makes the chip's clock from the core's: its edges are uneven, but as many in a second as the real one has.
#[derive(LogicBlock)]
pub struct Breakout {
    pub clock: Signal<In, Clock>,
    pub plugged: Signal<In, bool>,
    pub chip_clock: Signal<Out, Clock>,
    gate: ClockGate,
    /// A phase accumulator: it adds the chip's rate each clock, and an edge is due when it passes the core's.
    phase: DFF<U<8>>,
    due: DFF<bool>,
    chip_rate: Constant<U<8>>,
    rate_gap: Constant<U<8>>,
}

impl Default for Breakout {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            plugged: Signal::default(),
            chip_clock: Signal::default(),
            gate: ClockGate::default(),
            phase: DFF::default(),
            due: DFF::default(),
            chip_rate: Constant::new(ft232h::CLOCK_MHZ.min(CLOCK_MHZ).into()),
            rate_gap: Constant::new(CLOCK_MHZ.saturating_sub(ft232h::CLOCK_MHZ).into()),
        }
    }
}

impl Logic for Breakout {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, due);
        clock!(self, clock, gate);
        self.due.d.next = self.plugged.val() && self.phase.q.val() >= self.rate_gap.val();
        self.phase.d.next = (self.phase.q.val() + self.chip_rate.val()).into();
        if self.phase.q.val() >= self.rate_gap.val() {
            self.phase.d.next = (self.phase.q.val() - self.rate_gap.val()).into();
        }
        self.gate.enable.next = self.due.q.val();
        self.chip_clock.next = self.gate.gated.val();
    }
}
