//! The third layer: the board has found a phase of the SDRAM's clock at which reads work.

use hal6_protocol::diagnostics::MemoryReport;

use super::diagnosis::{Diagnosis, Outcome};

/// A narrower window leaves no margin for the board to warm up.
const NARROWEST_NANOSECONDS: f64 = 0.6;

const SLOWER: &str = "build for a lower clock, with `hal6 synth --clock 75`";

pub fn check(report: MemoryReport, clock_hz: u64) -> Outcome {
    let [steps, first, width, chosen] = [report.steps, report.first, report.width, report.chosen].map(|n| n.value());
    if steps == 0 {
        return Ok("this design does not calibrate, and stays at its first phase".into());
    }
    if width == 0 {
        return Err(Diagnosis::new(
            format!(
                "no working phase: the SDRAM reads wrongly at all {steps} phases of its clock. Either the clock is too \
                 fast for it, or it cannot be initialised because address or control pins are joined, stuck or open"
            ),
            format!(
                "look at the SDRAM's pins, at CLK, CKE, CS#, RAS#, CAS#, WE#, DQM, BA and A0 to A10. If they are good, \
                 {SLOWER}"
            ),
        ));
    }
    if width == steps {
        return Ok(format!(
            "reads work at all {steps} phases, so the PLL does not seem to move; it stays at the first"
        ));
    }
    let (nanoseconds, last) = (1e9 * width as f64 / (steps * clock_hz) as f64, (first + width - 1) % steps);
    let window = format!("reads work from phase {first} to {last} of {steps}, which is {nanoseconds:.1} ns");
    if nanoseconds < NARROWEST_NANOSECONDS {
        return Err(Diagnosis::new(format!("the read window is too narrow: {window}"), SLOWER));
    }
    Ok(format!("{window}; the board uses phase {chosen}"))
}
