//! The ULX3S finds its SDRAM's read window at power-up, wherever that is.

use hal6_bsp::sdram::Wiring;
use hal6_driver::Link;
use hal6_protocol::diagnostics::MemoryReport;
use hal6_sim::{Backend, Board, Setup, Simulator};

const STEPS: u64 = 48;

/// What the board reports, and whether its memory then keeps some words.
fn power_up(wiring: Wiring) -> (MemoryReport, bool) {
    let mut setup = Setup::default();
    (setup.calibrate, setup.wiring) = (true, wiring);
    let mut link = Link::connect(Simulator::with(Board::Ulx3s, &Backend::Verilator, setup).unwrap()).unwrap();
    let words = Vec::from_iter((1..40u32).map(|number| number.wrapping_mul(0x9e37_79b1)));
    link.write_memory(250, &words).unwrap();
    (link.read_memory_report().unwrap(), link.read_memory(250, words.len()).unwrap() == words)
}

fn window(first: u64, width: u64) -> Wiring {
    Wiring { window_first: first.into(), window_width: width.into(), ..Wiring::default() }
}

fn assert_found(first: u64, width: u64) {
    let Wiring { window_first, window_width, .. } = window(first, width);
    let chosen = ((first + (width - 1) / 2) % STEPS).into();
    let (working_pins, steps) = (0xffff.into(), STEPS.into());
    let expected = MemoryReport { working_pins, steps, first: window_first, width: window_width, chosen, passed: true };
    assert_eq!(power_up(window(first, width)), (expected, true));
}

#[test]
fn the_board_takes_the_middle_of_the_window() {
    for (first, width) in [(0, 19), (13, 1), (29, 19), (40, 16), (47, 47)] {
        assert_found(first, width);
    }
}

#[test]
#[ignore = "takes half a minute"]
fn so_it_does_wherever_in_the_clock_the_window_is() {
    (0..STEPS).for_each(|first| assert_found(first, 19));
}

#[test]
fn it_stays_at_its_first_phase_if_all_work_or_none_does() {
    for (width, works) in [(STEPS, true), (0, false)] {
        let (report, keeps) = power_up(window(20, width));
        assert_eq!((report.width.value(), report.chosen.value(), report.passed, keeps), (width, 0, works, works));
    }
}

#[test]
fn a_bad_pin_fails_the_test_but_does_not_hide_the_window() {
    let stuck = Wiring { stuck_high: 0x0200.into(), ..window(10, 9) };
    let joined = Wiring { joined: 0x1800.into(), ..window(10, 9) };
    for (wiring, working_pins) in [(stuck, 0xfdff), (joined, 0xffff)] {
        let (report, _) = power_up(wiring);
        assert_eq!((report.working_pins.value(), report.chosen.value(), report.passed), (working_pins, 14, false));
    }
}
