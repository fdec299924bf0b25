//! What a simulation needs in order to have an FT232H on the header: whether one is plugged in, and its clock.

use hal6_rtl::prelude::*;

use super::CLOCK_MHZ;
use crate::ft232h;

/// The plusarg that plugs the FT232H in under a Verilog simulator, so that one build serves both links.
pub const FT232H_PLUSARG: &str = "ft232h";

/// A choice that is made when a simulation starts.
#[derive(LogicBlock, Default)]
struct Strap {
    plugged: Signal<Out, bool>,
    _plugged: bool,
}

impl Logic for Strap {
    fn update(&mut self) {
        self.plugged.next = self._plugged;
    }

    fn connect(&mut self) {
        self.plugged.connect();
    }

    fn hdl(&self) -> Verilog {
        Verilog::Custom(format!("initial plugged = $test$plusargs(\"{FT232H_PLUSARG}\") != 0;\n"))
    }
}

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
    pub plugged: Signal<Out, bool>,
    pub chip_clock: Signal<Out, Clock>,
    strap: Strap,
    gate: ClockGate,
    /// Gains the chip's rate each clock; an edge is due each time that it passes the core's.
    phase: DFF<U<8>>,
    due: DFF<bool>,
    chip_rate: Constant<U<8>>,
    rate_gap: Constant<U<8>>,
}

impl Breakout {
    pub fn new(plugged: bool) -> Self {
        Self {
            clock: Signal::default(),
            plugged: Signal::default(),
            chip_clock: Signal::default(),
            strap: Strap { _plugged: plugged, ..Strap::default() },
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
        self.plugged.next = self.strap.plugged.val();
        self.due.d.next = self.strap.plugged.val() && self.phase.q.val() >= self.rate_gap.val();
        self.phase.d.next = (self.phase.q.val() + self.chip_rate.val()).into();
        if self.phase.q.val() >= self.rate_gap.val() {
            self.phase.d.next = (self.phase.q.val() - self.rate_gap.val()).into();
        }
        self.gate.enable.next = self.due.q.val();
        self.chip_clock.next = self.gate.gated.val();
    }
}
