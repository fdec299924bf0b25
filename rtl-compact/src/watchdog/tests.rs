//! The watchdog, with a counter whose top bits change every few clocks instead of every 2^19.

use hal6_blocks::bench::Bench;
use hal6_protocol::command::Unit;

use super::{Watchdog, Working};

/// The clocks that stand for 2^19.
const PERIOD: u64 = 8;

fn watchdog() -> Bench<Watchdog> {
    Bench::new(Watchdog::default(), |watchdog| &mut watchdog.clock)
}

/// One clock. Gives whether the watchdog then reports a stall.
fn step(bench: &mut Bench<Watchdog>, progress: bool) -> bool {
    let periods = bench.clocks() / PERIOD;
    (bench.clocks.next, bench.progress.next) = (periods.into(), progress);
    bench.tick();
    bench.stalled.val()
}

#[test]
fn a_stall_is_reported_after_two_to_six_periods_and_for_good() {
    for phase in 0..4 * PERIOD {
        let mut bench = watchdog();
        assert!((0..=phase).all(|_| !step(&mut bench, true)));
        let waited = (0..10 * PERIOD).find(|_| step(&mut bench, false)).expect("no stall is reported");
        assert!((2 * PERIOD..=6 * PERIOD).contains(&waited), "{waited} clocks from phase {phase}");
        assert!((0..5 * PERIOD).all(|_| step(&mut bench, true)), "the stall is forgotten");
    }
}

#[test]
fn slow_progress_is_no_stall() {
    // The gaps drift through every phase of the counter.
    let (mut bench, gap) = (watchdog(), 2 * PERIOD - 1);
    assert!((0..4 * PERIOD * gap).all(|clock| !step(&mut bench, clock.is_multiple_of(gap))));
}

#[test]
fn the_unit_that_the_others_wait_for_is_named() {
    let (mut bench, idle) = (watchdog(), Working::default());
    for (working, unit) in [
        (Working { engine: true, ..idle }, Unit::Engines),
        (idle, Unit::Walker),
        (Working { interpolator: true, ..idle }, Unit::Interpolator),
        (Working { interpolator: true, sampler: true, ..idle }, Unit::Sampler),
        (Working { interpolator: true, shader: true, ..idle }, Unit::Combiner),
        (Working { interpolator: true, sampler: true, shader: true, ..idle }, Unit::Sampler),
    ] {
        bench.working.next = working;
        bench.tick();
        assert_eq!(bench.unit.val(), unit, "{working:?}");
    }
}
