//! The iCE40's PLL. It is a vendor primitive, and does nothing in simulation.

use hal6_blocks::prelude::*;
use rust_hdl_core::prelude::Wrapper;

/// The PLL compares phases at this rate, a tenth of the board's oscillator's.
const REFERENCE_HZ: u32 = 10_000_000;

/// Each multiplier that keeps the PLL's own oscillator within 533 to 1,066 MHz, with each log of a divisor.
fn settings() -> impl Iterator<Item = (u32, u32)> {
    (54..=106).flat_map(|multiplier| [(multiplier, 4), (multiplier, 5)])
}

fn clock_hz((multiplier, shift): (u32, u32)) -> u32 {
    (REFERENCE_HZ * multiplier) >> shift
}

/// The nearest clock that the PLL can make.
pub fn nearest_clock_hz(mhz: f64) -> u32 {
    settings().map(clock_hz).min_by_key(|hz| hz.abs_diff((mhz * 1e6) as u32)).expect("there are settings")
}

/// Makes a clock from the oscillator.
#[derive(LogicBlock, Default)]
pub struct Pll {
    pub oscillator: Signal<In, Clock>,
    pub clock: Signal<Out, Clock>,
    pub locked: Signal<Out, bool>,
    _setting: (u32, u32),
}

impl Pll {
    pub fn new(hz: u32) -> Self {
        let setting = settings().find(|&setting| clock_hz(setting) == hz).expect("the PLL cannot make this clock");
        Self { _setting: setting, ..Self::default() }
    }
}

impl Logic for Pll {
    fn update(&mut self) {}

    fn connect(&mut self) {
        self.clock.connect();
        self.locked.connect();
    }

    fn hdl(&self) -> Verilog {
        let (multiplier, shift) = self._setting;
        let code = format!(
            r#"SB_PLL40_CORE #(.FEEDBACK_PATH("SIMPLE"), .DIVR(4'd9), .DIVF(7'd{}), .DIVQ(3'd{shift}), .FILTER_RANGE(3'd1)) pll (
    .REFERENCECLK(oscillator), .PLLOUTCORE(clock), .LOCK(locked), .RESETB(1'b1), .BYPASS(1'b0)
);
"#,
            multiplier - 1
        );
        Verilog::Wrapper(Wrapper { code, cores: String::new() })
    }
}
