//! Tells a long task from one that will never end. It goes by the board's own clock, so a slow
//! simulation is not taken for a stalled one.

use hal6_api::{Error, Result};
use hal6_protocol::command::Unit;
use hal6_protocol::packet::{BoardInfo, Status, TIME_STEP_LOG};

/// The milliseconds that a task may go with no unit busy. `Flip` does so for one frame of video.
const LONGEST_REST: u64 = 40;

/// The milliseconds that units may stay busy while no counter advances. Copying the largest target does so for about
/// half a second.
const LONGEST_TOIL: u64 = 4000;

#[derive(Default)]
pub struct Watchdog {
    last: Status,
    was_flipping: bool,
    /// The clocks since a unit was busy, and since anything was counted.
    resting: u64,
    toiling: u64,
}

impl Watchdog {
    /// Takes the next status, with whether a flip is waiting, and fails if the pipeline has stalled.
    pub fn observe(&mut self, status: Status, flipping: bool, info: BoardInfo) -> Result<()> {
        let last = std::mem::replace(&mut self.last, status);
        // The task may have started just now, unless it was under way at the last status too.
        let was_idle = !std::mem::replace(&mut self.was_flipping, flipping) && last.done == last.received;
        let moved = status.done != last.done || was_idle || status.advanced;
        // Nothing is stalled if nothing is left to do.
        let moved = moved || (!flipping && status.done == status.received);
        let clocks = (status.time.value().wrapping_sub(last.time.value()) & 0xfff) << TIME_STEP_LOG;
        self.resting = if moved || status.worked { 0 } else { self.resting + clocks };
        self.toiling = if moved { 0 } else { self.toiling + clocks };

        // The board's time is right to within a step.
        let limit = |milliseconds| milliseconds * info.clock_hz.value() / 1000 + (1 << TIME_STEP_LOG);
        if self.resting > limit(LONGEST_REST) || self.toiling > limit(LONGEST_TOIL) {
            let clocks = self.toiling;
            return Err(Error::device(format!("the pipeline made no progress for {clocks} clocks: {}", blame(status))));
        }
        Ok(())
    }
}

/// Names the unit that has stalled. Work backs up behind it, so it is the last that holds any.
fn blame(status: Status) -> String {
    let holding = |unit: &&Unit| status.busy.get_bit(**unit as usize) || status.blocked.get_bit(**unit as usize);
    let Some(&unit) = Unit::ALL.iter().rfind(holding) else {
        return "no unit has work, but the command has not ended".into();
    };
    match Unit::ALL.get(unit as usize + 1) {
        _ if status.busy.get_bit(unit as usize) => format!("the {unit:?} unit is busy, but gives nothing"),
        Some(next) => format!("the {unit:?} unit is blocked, and the {next:?} unit after it is starved"),
        None => format!("the {unit:?} unit is blocked"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The milliseconds, at 100 MHz, after which a task that always gives `status` is given up.
    fn given_up(status: Status) -> Option<(u64, String)> {
        let mut watchdog = Watchdog::default();
        (0..20_000u64).step_by(3).find_map(|time| {
            let status = Status { received: 4.into(), time: time.into(), ..status };
            let error = watchdog.observe(status, false, BoardInfo::wide(100_000_000, 0)).err()?;
            Some(((time << TIME_STEP_LOG) / 100_000, error.to_string()))
        })
    }

    #[test]
    fn work_is_given_up_only_if_nothing_comes_of_it() {
        assert_eq!(given_up(Status::default()).unwrap().0, 41);
        let busy = Status { worked: true, busy: 4.into(), blocked: 3.into(), ..Status::default() };
        let (milliseconds, message) = given_up(busy).unwrap();
        assert!(milliseconds == 4000 && message.ends_with("the Engines unit is busy, but gives nothing"), "{message}");
        assert_eq!(given_up(Status { advanced: true, ..busy }), None);
    }
}
