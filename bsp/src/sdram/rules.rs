//! The chip model's protocol checker: it checks each command against the datasheet's rules. Each time limit is the
//! longest among the chips that ULX3S boards carry: the MT48LC16M16A2, the IS42S16160G-7, the AS4C32M16SB-7 and the
//! M12L2561616A-6.

use hal6_blocks::prelude::*;

use super::fault::Fault;
use super::{Command, FIRST_REFRESHES, MODE, Pins};

/// The banks that got some command lately: four bits for each clock, the last clock's lowest.
type History = U<32>;

/// How many refreshes may be late. The interval is shortened to match, so that every row is
/// refreshed in any 64 ms. This also keeps a row from staying open for tRAS's limit of 100 µs.
const LATE_REFRESHES: u32 = 8;

/// Watches the commands, and names a rule that this clock breaks.
#[derive(LogicBlock)]
pub struct Rules {
    pub clock: Signal<In, Clock>,
    pub pins: Signal<In, Pins>,
    pub broken: Signal<Out, Fault>,
    /// The clocks since power-up, until the wait is over.
    age: DFF<U<16>>,
    /// The steps of initialisation so far.
    precharged: DFF<bool>,
    refresh_count: DFF<U<4>>,
    mode_loaded: DFF<bool>,
    /// How far refresh is behind, in clocks: it grows by one each clock, and falls by an interval at each refresh.
    refresh_backlog: DFF<U<16>>,
    open_banks: DFF<U<4>>,
    activates: DFF<History>,
    precharges: DFF<History>,
    refreshes: DFF<History>,
    reads: DFF<History>,
    /// Half words written.
    writes: DFF<History>,
    previous: DFF<Command>,
    command: Signal<Local, Command>,
    address: Signal<Local, U<13>>,
    /// The banks that this command concerns, and the same for each clock of a history.
    banks: Signal<Local, U<4>>,
    these: Signal<Local, History>,
    accessing: Signal<Local, bool>,
    /// The clocks of a history that are too recent for each rule.
    t_rcd: Constant<History>,
    t_ras: Constant<History>,
    t_rc: Constant<History>,
    t_rrd: Constant<History>,
    t_rp: Constant<History>,
    t_wr: Constant<History>,
    t_rfc: Constant<History>,
    power_up: Constant<U<16>>,
    interval: Constant<U<16>>,
    longest_backlog: Constant<U<16>>,
    first_refreshes: Constant<U<4>>,
    mode: Constant<U<13>>,
}

impl Rules {
    pub fn new(clock_mhz: u32, power_up_microseconds: u32) -> Self {
        let within = |nanoseconds: u32| {
            let clocks = (nanoseconds * clock_mhz).div_ceil(1000);
            Constant::new(((1u64 << (4 * (clocks - 1))) - 1).into())
        };
        let interval = 64_000 * clock_mhz / (8192 + LATE_REFRESHES);
        Self {
            clock: Signal::default(),
            pins: Signal::default(),
            broken: Signal::default(),
            age: DFF::default(),
            precharged: DFF::default(),
            refresh_count: DFF::default(),
            mode_loaded: DFF::default(),
            refresh_backlog: DFF::default(),
            open_banks: DFF::default(),
            activates: DFF::default(),
            precharges: DFF::default(),
            refreshes: DFF::default(),
            reads: DFF::default(),
            writes: DFF::default(),
            previous: DFF::default(),
            command: Signal::default(),
            address: Signal::default(),
            banks: Signal::default(),
            these: Signal::default(),
            accessing: Signal::default(),
            t_rcd: within(21),
            t_ras: within(44),
            t_rc: within(66),
            t_rrd: within(15),
            t_rp: within(21),
            t_wr: within(15),
            t_rfc: within(70),
            power_up: Constant::new((clock_mhz * power_up_microseconds).into()),
            interval: Constant::new(interval.into()),
            longest_backlog: Constant::new((LATE_REFRESHES * interval).into()),
            first_refreshes: Constant::new(FIRST_REFRESHES.into()),
            mode: Constant::new(MODE.into()),
        }
    }
}

impl Logic for Rules {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, age, precharged, refresh_count, mode_loaded, refresh_backlog, open_banks);
        dff_setup!(self, clock, activates, precharges, refreshes, reads, writes, previous);
        self.command.next = self.pins.val().command;
        self.address.next = self.pins.val().address;
        self.accessing.next = (self.command.val() == Command::Read) || (self.command.val() == Command::Write);
        self.banks.next = (bits::<4>(1) << self.pins.val().bank).into();
        if (self.command.val() == Command::Refresh)
            || (self.command.val() == Command::LoadMode)
            || ((self.command.val() == Command::Precharge) && self.address.val().get_bit(10))
        {
            self.banks.next = 15.into();
        }
        self.these.next = (self.banks.val() * 0x1111_1111).into();

        // Time passes.
        self.previous.d.next = self.command.val();
        self.activates.d.next = (self.activates.q.val() << 4).into();
        self.precharges.d.next = (self.precharges.q.val() << 4).into();
        self.refreshes.d.next = (self.refreshes.q.val() << 4).into();
        self.reads.d.next = (self.reads.q.val() << 4).into();
        self.writes.d.next = (self.writes.q.val() << 4).into();
        if self.previous.q.val() == Command::Write {
            self.writes.d.next = ((self.writes.q.val() << 4) | self.writes.q.val().get_bits::<4>(0)).into();
        }
        if self.age.q.val() < self.power_up.val() {
            self.age.d.next = (self.age.q.val() + 1).into();
        }
        if self.mode_loaded.q.val() {
            self.refresh_backlog.d.next = (self.refresh_backlog.q.val() + 1).into();
        }

        // The command takes effect. Of several broken rules, the last below is named.
        self.broken.next = Fault::None;
        match self.command.val() {
            Command::Activate => {
                self.open_banks.d.next = (self.open_banks.q.val() | self.banks.val()).into();
                self.activates.d.next = ((self.activates.q.val() << 4) | self.banks.val()).into();
                if bits::<32>(self.activates.q.val() & self.t_rrd.val()) != 0 {
                    self.broken.next = Fault::ActivateToOtherBank;
                }
                if !self.mode_loaded.q.val() || (self.refresh_count.q.val() < self.first_refreshes.val()) {
                    self.broken.next = Fault::Initialisation;
                }
            }
            Command::Precharge => {
                self.open_banks.d.next = (self.open_banks.q.val() & !self.banks.val()).into();
                self.precharges.d.next = ((self.precharges.q.val() << 4) | self.banks.val()).into();
                self.precharged.d.next = self.precharged.q.val() || self.banks.val().all();
                if bits::<32>(self.activates.q.val() & self.t_ras.val() & self.these.val()) != 0 {
                    self.broken.next = Fault::ActivateToPrecharge;
                }
                if bits::<32>(self.writes.q.val() & self.t_wr.val() & self.these.val()) != 0 {
                    self.broken.next = Fault::WriteToPrecharge;
                }
            }
            Command::Read => self.reads.d.next = ((self.reads.q.val() << 4) | self.banks.val()).into(),
            Command::Write => self.writes.d.next = ((self.writes.q.val() << 4) | self.banks.val()).into(),
            Command::Refresh => {
                self.refreshes.d.next = ((self.refreshes.q.val() << 4) | self.banks.val()).into();
                if self.refresh_count.q.val() < self.first_refreshes.val() {
                    self.refresh_count.d.next = (self.refresh_count.q.val() + 1).into();
                }
                self.refresh_backlog.d.next = 0.into();
                if self.refresh_backlog.q.val() >= self.interval.val() {
                    self.refresh_backlog.d.next = (self.refresh_backlog.q.val() + 1 - self.interval.val()).into();
                }
            }
            Command::LoadMode => {
                self.mode_loaded.d.next = true;
                if (self.address.val() != self.mode.val()) || (self.pins.val().bank != 0) {
                    self.broken.next = Fault::Unmodelled;
                }
            }
            Command::BurstTerminate => self.broken.next = Fault::Unmodelled,
            _ => {}
        }

        if self.accessing.val() {
            if bits::<32>(self.activates.q.val() & self.t_rcd.val() & self.these.val()) != 0 {
                self.broken.next = Fault::ActivateToAccess;
            }
            if bits::<4>(self.open_banks.q.val() & self.banks.val()) == 0 {
                self.broken.next = Fault::BankClosed;
            }
            if self.address.val().get_bit(10) {
                self.broken.next = Fault::Unmodelled;
            }
        } else if (self.command.val() != Command::Nop) && (self.command.val() != Command::Precharge) {
            if bits::<32>(self.precharges.q.val() & self.t_rp.val() & self.these.val()) != 0 {
                self.broken.next = Fault::PrechargeToCommand;
            }
            if bits::<32>(self.activates.q.val() & self.t_rc.val() & self.these.val()) != 0 {
                self.broken.next = Fault::ActivateToActivate;
            }
            if bits::<4>(self.open_banks.q.val() & self.banks.val()) != 0 {
                self.broken.next = Fault::BankOpen;
            }
            if !self.precharged.q.val() {
                self.broken.next = Fault::Initialisation;
            }
        }

        // A burst's second clock.
        if ((self.previous.q.val() == Command::Read) || (self.previous.q.val() == Command::Write))
            && (self.accessing.val()
                || ((self.command.val() == Command::Precharge)
                    && (bits::<4>((self.reads.q.val() | self.writes.q.val()) & self.banks.val()) != 0)))
        {
            self.broken.next = Fault::Unmodelled;
        }

        // The chip drives the data pins 2 and 3 clocks after a `Read`, and takes a clock to release them.
        if self.pins.val().drive {
            if self.reads.q.val().get_bits::<12>(4).any() {
                self.broken.next = Fault::Contention;
            }
        } else if (self.command.val() == Command::Write) || (self.previous.q.val() == Command::Write) {
            self.broken.next = Fault::Undriven;
        }

        if self.command.val() != Command::Nop {
            if bits::<32>(self.refreshes.q.val() & self.t_rfc.val()) != 0 {
                self.broken.next = Fault::RefreshToCommand;
            }
            if self.previous.q.val() == Command::LoadMode {
                self.broken.next = Fault::ModeToCommand;
            }
            if self.age.q.val() < self.power_up.val() {
                self.broken.next = Fault::PowerUp;
            }
        }
        if self.refresh_backlog.q.val() > self.longest_backlog.val() {
            self.broken.next = Fault::RefreshLate;
        }
    }
}
