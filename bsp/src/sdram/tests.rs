use std::collections::{HashMap, VecDeque};

use hal6_blocks::bench::{Bench, rng};
use hal6_blocks::memory::MemoryServer;
use hal6_blocks::prelude::*;
use rand::Rng;
use rand::rngs::StdRng;

use super::fault::Fault;
use super::{Chip, Command, Controller, MODE, POWER_UP_MICROSECONDS, Pins, describe_fault};

/// Stands in for the core: moves bursts, and checks each word read against what was written.
pub struct Traffic {
    /// The bursts not yet taken, and whether each is a write.
    pub bursts: VecDeque<(Burst, bool)>,
    /// What memory holds once the bursts taken have moved.
    pub contents: HashMap<u64, u32>,
    pub words_moved: u64,
    to_write: VecDeque<u32>,
    to_read: VecDeque<u32>,
    /// The chance of offering a burst or a word in a clock.
    chance: f64,
    rng: StdRng,
}

impl Traffic {
    pub fn new(chance: f64) -> Self {
        let (bursts, to_write, to_read) = Default::default();
        Self { bursts, contents: HashMap::new(), words_moved: 0, to_write, to_read, chance, rng: rng() }
    }

    pub fn push(&mut self, address: u64, words: u64, write: bool) {
        self.bursts.push_back((Burst { address: address.into(), last: (words - 1).into() }, write));
    }

    pub fn done(&self) -> bool {
        self.bursts.is_empty() && self.to_write.is_empty() && self.to_read.is_empty()
    }

    pub fn drive(&mut self, port: &mut MemoryServer) {
        (port.burst.next, port.write.next) = self.bursts.front().copied().unwrap_or_default();
        port.request.next = !self.bursts.is_empty() && self.rng.random_bool(self.chance);
        port.write_valid.next = !self.to_write.is_empty() && self.rng.random_bool(self.chance);
        port.write_data.next = if port.write_valid.next { self.to_write[0] } else { self.rng.random() }.into();
    }

    pub fn observe(&mut self, port: &MemoryServer) {
        if port.read_valid.val() {
            assert_eq!(Some(port.read_data.val().word()), self.to_read.pop_front());
            self.words_moved += 1;
        }
        if port.write_valid.val() && port.write_ready.val() {
            self.to_write.pop_front();
            self.words_moved += 1;
        }
        if port.request.val() && port.accept.val() {
            let (burst, write) = self.bursts.pop_front().unwrap();
            for word in 0..=burst.last.value() {
                let held = self.contents.entry(Address::from(burst.address + word).value()).or_default();
                if write {
                    *held = self.rng.random();
                    self.to_write.push_back(*held);
                } else {
                    self.to_read.push_back(*held);
                }
            }
        }
    }
}

/// The controller, wired to the chip.
struct Rig {
    controller: Bench<Controller>,
    chip: Bench<Chip>,
}

impl Rig {
    fn new(clock_mhz: u32, power_up_microseconds: u32) -> Self {
        let controller = Bench::new(Controller::new(clock_mhz, power_up_microseconds), |block| &mut block.clock);
        let chip = Bench::new(Chip::new(clock_mhz, power_up_microseconds), |block| &mut block.clock);
        let mut rig = Self { controller, chip };
        while !rig.controller.ready.val() {
            rig.tick();
        }
        rig
    }

    fn tick(&mut self) {
        self.chip.pins.next = self.controller.pins.val();
        self.controller.half_word.next = self.chip.half_word.val();
        self.controller.tick();
        self.chip.tick();
        assert_eq!(describe_fault(self.chip.fault.val().word() as u8), "no fault");
        assert!(self.chip.clocks() < 40_000, "the controller has stalled");
    }

    /// Gives the clocks that the traffic takes.
    fn carry(&mut self, traffic: &mut Traffic) -> u64 {
        let start = self.chip.clocks();
        while !traffic.done() {
            traffic.drive(&mut self.controller.memory);
            self.controller.settle();
            traffic.observe(&self.controller.memory);
            self.tick();
        }
        traffic.drive(&mut self.controller.memory);
        self.chip.clocks() - start
    }
}

#[test]
fn reads_give_what_was_written_and_no_rule_is_broken() {
    for (clock_mhz, chance, longest) in [(100, 1.0, 32), (100, 1.0, 2), (100, 0.3, 8), (50, 0.7, 8), (85, 0.9, 4)] {
        let (mut rng, mut traffic) = (rng(), Traffic::new(chance));
        for _ in 0..4000 / (longest + 6) {
            // Around the ends of a few rows, some in one bank, and around the end of memory.
            let boundary = [1, 2, 5, 64, 65, 4097, 1 << 15][rng.random_range(0..7)] * 256;
            traffic.push(boundary - rng.random_range(0..=longest + 1), rng.random_range(1..=longest), rng.random());
        }
        Rig::new(clock_mhz, 1).carry(&mut traffic);
    }
}

#[test]
fn every_address_bit_tells_words_apart() {
    let mut traffic = Traffic::new(1.0);
    for write in [true, false] {
        (0..24).for_each(|bit| traffic.push(1 << bit >> 1, 1, write));
    }
    Rig::new(100, 1).carry(&mut traffic);
}

#[test]
fn the_full_power_up_wait_and_an_idle_chip_break_no_rule() {
    let mut rig = Rig::new(100, POWER_UP_MICROSECONDS);
    assert!((20_000..20_120).contains(&rig.chip.clocks()));
    (0..8000).for_each(|_| rig.tick());
}

/// The chip would take far longer than these tests run to notice a rate that is only a little low.
#[test]
fn refresh_covers_every_row_in_64_ms() {
    for clock_mhz in [50, 85, 100] {
        let (mut rig, mut times) = (Rig::new(clock_mhz, 1), Vec::new());
        while times.len() < 3 {
            rig.tick();
            times.extend((rig.controller.pins.val().command == Command::Refresh).then(|| rig.chip.clocks()));
        }
        let microseconds = (times[2] - times[0]) * 8192 / 2 / u64::from(clock_mhz);
        assert!((63_000..63_900).contains(&microseconds), "{microseconds} µs at {clock_mhz} MHz");
    }
}

#[test]
fn the_lines_of_a_tile_keep_the_bus_busy() {
    for (stride, words, write) in [(640, 32, false), (640, 32, true), (1024, 32, true), (1024, 8, false), (4, 4, true)]
    {
        let mut traffic = Traffic::new(1.0);
        (0..1280 / words).for_each(|line| traffic.push(line * stride, words, write));
        let clocks = Rig::new(100, 1).carry(&mut traffic);
        assert!(2560.0 / clocks as f64 > 0.96, "{clocks} clocks for bursts of {words}, {stride} apart");
    }
}

#[test]
fn a_read_takes_the_stated_latency() {
    let (mut rig, mut traffic) = (Rig::new(100, 1), Traffic::new(1.0));
    let mut latency = |address| {
        traffic.push(address, 1, false);
        rig.carry(&mut traffic) - 1
    };
    latency(0);
    assert!((11..=12).contains(&latency(1)));
    assert!((17..=18).contains(&latency(1 << 20)));
}

/// A command with its bank and address, given this many clocks after the one before it.
type Step = (usize, Command, u32, u32);

/// The first fault that the chip reports at 100 MHz, after a power-up wait of 100 clocks.
fn first_fault(steps: &[Step], drive: bool) -> Fault {
    let mut chip = Bench::new(Chip::new(100, 1), |chip| &mut chip.clock);
    for &(gap, command, bank, address) in steps {
        for _ in 1..gap {
            chip.tick();
            chip.pins.next = Pins::default();
        }
        let drive = drive && (command == Command::Write);
        chip.pins.next = Pins { command, bank: bank.into(), address: address.into(), drive, ..Pins::default() };
        chip.tick();
        chip.pins.next = Pins { drive, ..Pins::default() };
    }
    chip.tick();
    chip.pins.next = Pins::default();
    chip.run(3);
    Fault::unpack(chip.fault.val().pack())
}

fn initialisation() -> Vec<Step> {
    let mut steps = vec![(100, Command::Precharge, 0, 1024)];
    steps.extend([(7, Command::Refresh, 0, 0); 8]);
    steps.push((7, Command::LoadMode, 0, MODE));
    steps
}

fn after_initialisation(steps: &[Step]) -> Fault {
    first_fault(&[&initialisation(), steps].concat(), true)
}

#[test]
fn each_time_may_be_met_exactly_but_not_cut_by_a_clock() {
    use Command::*;
    let open = (2, Activate, 1, 7);
    let cases: [(Fault, &[Step]); 11] = [
        (Fault::ModeToCommand, &[open]),
        (Fault::ActivateToAccess, &[open, (3, Read, 1, 0)]),
        (Fault::ActivateToPrecharge, &[open, (5, Precharge, 1, 0)]),
        (Fault::ActivateToPrecharge, &[open, (5, Precharge, 0, 1024)]),
        (Fault::ActivateToOtherBank, &[open, (2, Activate, 2, 0)]),
        (Fault::PrechargeToCommand, &[open, (9, Precharge, 1, 0), (3, Activate, 1, 0)]),
        (Fault::PrechargeToCommand, &[open, (9, Precharge, 1, 0), (3, Refresh, 0, 0)]),
        (Fault::WriteToPrecharge, &[open, (9, Write, 1, 0), (3, Precharge, 1, 0)]),
        (Fault::RefreshToCommand, &[(2, Refresh, 0, 0), (7, Activate, 0, 0)]),
        (Fault::Contention, &[open, (3, Read, 1, 0), (5, Write, 1, 0)]),
        (Fault::Unmodelled, &[open, (9, Read, 1, 0), (2, Precharge, 1, 0)]),
    ];
    for (fault, steps) in cases {
        assert_eq!(after_initialisation(steps), Fault::None, "{steps:?}");
        let mut hasty = steps.to_vec();
        hasty.last_mut().unwrap().0 -= 1;
        assert_eq!(after_initialisation(&hasty), fault);
    }
}

#[test]
fn commands_out_of_place_are_faults_and_the_first_is_kept() {
    use Command::*;
    let open = (2, Activate, 1, 7);
    let cases: [(Fault, &[Step]); 8] = [
        (Fault::BankOpen, &[open, (9, Activate, 1, 8)]),
        (Fault::BankOpen, &[open, (9, Refresh, 0, 0)]),
        (Fault::BankClosed, &[open, (9, Read, 2, 0), (1, BurstTerminate, 0, 0)]),
        (Fault::Unmodelled, &[open, (9, Read, 1, 1024)]),
        (Fault::Unmodelled, &[(2, LoadMode, 0, MODE + 16)]),
        (Fault::ActivateToActivate, &[open, (5, Precharge, 1, 0), (1, Activate, 1, 0)]),
        (Fault::None, &[(6200, Refresh, 0, 0), (780, Refresh, 0, 0)]),
        (Fault::RefreshLate, &[(6200, Refresh, 0, 0), (830, Refresh, 0, 0)]),
    ];
    for (fault, steps) in cases {
        assert_eq!(after_initialisation(steps), fault, "{steps:?}");
    }
    assert_eq!(first_fault(&[&initialisation()[..], &[open, (3, Write, 1, 0)]].concat(), false), Fault::Undriven);
}

#[test]
fn no_step_of_initialisation_may_be_left_out() {
    assert_eq!(first_fault(&[(99, Command::Precharge, 0, 1024)], true), Fault::PowerUp);
    for left_out in [0, 1, 9] {
        let mut steps = initialisation();
        steps[left_out].1 = Command::Nop;
        steps.push((2, Command::Activate, 0, 0));
        assert_eq!(first_fault(&steps, true), Fault::Initialisation);
    }
}
