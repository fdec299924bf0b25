//! The choices that are made when a simulation starts. In the Verilog they come from a plusarg, so that one build of
//! the simulator serves for all.

use hal6_blocks::prelude::*;

use crate::sdram::Wiring;

const PLUSARG: &str = "straps";

record! {
    /// What a simulated board is like.
    pub struct Straps {
        /// The host's bytes go through an FT232H.
        ft232h: bool,
        /// The board calibrates its SDRAM, as a real one does. Else it stays at its first phase, which saves time.
        calibrate: bool,
        /// The traces between the FPGA and the SDRAM.
        wiring: Wiring,
    }
}

impl Straps {
    /// A board without faults. Its read window is an estimate of the narrowest that the real chips have: the SDRAM's
    /// clock leads the core's by 6.9 down to 3.1 ns.
    pub fn usual() -> Self {
        let wiring = Wiring { window_first: 36.into(), window_width: 19.into(), ..Wiring::default() };
        Self { wiring, ..Self::default() }
    }

    /// The plusarg that makes these choices, without its plus.
    pub fn plusarg(self) -> String {
        format!("{PLUSARG}={:x}", self.pack())
    }
}

/// Gives the choices to the rest of the simulation.
#[derive(LogicBlock)]
pub struct StrapPins {
    pub straps: Signal<Out, Straps>,
    _straps: Straps,
}

impl StrapPins {
    pub fn new(straps: Straps) -> Self {
        Self { straps: Signal::default(), _straps: straps }
    }
}

impl Logic for StrapPins {
    fn update(&mut self) {
        self.straps.next = self._straps;
    }

    fn connect(&mut self) {
        self.straps.connect();
    }

    fn hdl(&self) -> Verilog {
        let (width, usual) = (Straps::WIDTH, Straps::usual().pack());
        Verilog::Custom(format!(
            "initial if (!$value$plusargs(\"{PLUSARG}=%h\", straps)) straps = {width}'h{usual:x};\n"
        ))
    }
}
