//! The ECP5's PLL. It is a vendor primitive, and does nothing in simulation.

use hal6_blocks::prelude::*;
use rust_hdl_core::prelude::Wrapper;

/// The board's oscillator.
pub const OSCILLATOR_MHZ: u32 = 25;

/// How far `early_clock` starts ahead, in picoseconds. By the SDRAM chips' access and hold times and the pads' delays,
/// this is near the middle of every chip's read window.
const LEAD_PICOSECONDS: u32 = 4400;

/// The rate of the PLL's own oscillator, which runs at 400 to 800 MHz and is divided down to both the board's
/// oscillator's rate and this one.
fn vco_mhz(mhz: u32) -> u32 {
    let vcos = (400..=800u32).filter(|vco| vco % OSCILLATOR_MHZ == 0 && vco % mhz == 0);
    vcos.min_by_key(|vco| vco.abs_diff(600)).expect("the PLL cannot make this clock")
}

/// The steps in one period of a clock, by which the PLL can shift it. Each is an eighth of the VCO's period.
pub fn phase_steps(mhz: u32) -> u32 {
    8 * vco_mhz(mhz) / mhz
}

/// Makes a clock from the oscillator. Both outputs stay still until the PLL has locked, so no
/// register needs a reset: each starts from the value that the bitstream gave it.
#[derive(LogicBlock, Default)]
pub struct Pll {
    pub oscillator: Signal<In, Clock>,
    pub clock: Signal<Out, Clock>,
    /// The same clock at another phase.
    pub early_clock: Signal<Out, Clock>,
    /// Each time that this falls, `early_clock` is delayed by a step.
    pub phase_step: Signal<In, bool>,
    pub locked: Signal<Out, bool>,
    _vco_mhz: u32,
    _mhz: u32,
}

impl Pll {
    pub fn new(mhz: u32) -> Self {
        Self { _vco_mhz: vco_mhz(mhz), _mhz: mhz, ..Self::default() }
    }

    /// How far `early_clock` starts ahead, in steps.
    fn lead(&self) -> u32 {
        (LEAD_PICOSECONDS * 8 * self._vco_mhz + 500_000) / 1_000_000
    }
}

impl Logic for Pll {
    fn update(&mut self) {}

    fn connect(&mut self) {
        self.clock.connect();
        self.early_clock.connect();
        self.locked.connect();
    }

    fn hdl(&self) -> Verilog {
        let (feedback, divisor) = (self._vco_mhz / OSCILLATOR_MHZ, self._vco_mhz / self._mhz);
        // An output is in phase when its CPHASE is its divisor less one. To lead is to lag by
        // nearly a period. PHASESEL chooses CLKOS2 for the steps, and PHASEDIR makes them delays.
        let lag = 8 * divisor - self.lead();
        let (feedback_phase, phase, coarse, fine) = (feedback - 1, divisor - 1, divisor - 1 + lag / 8, lag % 8);
        let code = format!(
            r#"wire feedback, free_clock, free_early_clock;
(* ICP_CURRENT="12", LPF_RESISTOR="8", MFG_ENABLE_FILTEROPAMP="1", MFG_GMCREF_SEL="2" *)
EHXPLLL #(
    .CLKI_DIV(1), .CLKFB_DIV(1), .FEEDBK_PATH("CLKOP"), .DPHASE_SOURCE("ENABLED"),
    .CLKOP_ENABLE("ENABLED"), .CLKOP_DIV({feedback}), .CLKOP_CPHASE({feedback_phase}),
    .CLKOS_ENABLE("ENABLED"), .CLKOS_DIV({divisor}), .CLKOS_CPHASE({phase}),
    .CLKOS2_ENABLE("ENABLED"), .CLKOS2_DIV({divisor}), .CLKOS2_CPHASE({coarse}), .CLKOS2_FPHASE({fine})
) pll (
    .CLKI(oscillator), .CLKFB(feedback), .CLKOP(feedback), .CLKOS(free_clock), .CLKOS2(free_early_clock),
    .LOCK(locked), .RST(1'b0), .STDBY(1'b0), .PLLWAKESYNC(1'b0), .ENCLKOP(1'b0),
    .PHASESEL0(1'b1), .PHASESEL1(1'b0), .PHASEDIR(1'b0), .PHASESTEP(phase_step), .PHASELOADREG(1'b0)
);
DCCA gate (.CLKI(free_clock), .CE(locked), .CLKO(clock));
DCCA early_gate (.CLKI(free_early_clock), .CE(locked), .CLKO(early_clock));
"#
        );
        Verilog::Wrapper(Wrapper { code, cores: String::new() })
    }
}

#[cfg(test)]
mod tests {
    use super::Pll;

    #[test]
    fn every_clock_that_the_board_allows_can_be_made() {
        for pll in (50..=100).step_by(5).chain([125]).map(Pll::new) {
            let nanoseconds = f64::from(pll.lead()) * 1000.0 / f64::from(8 * pll._vco_mhz);
            assert!((nanoseconds - 4.4).abs() < 0.16, "{nanoseconds} ns at {} MHz", pll._mhz);
        }
    }
}
