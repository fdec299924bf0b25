//! Opens each run's row while the run before it moves, and between runs starts and refreshes the
//! chip. A run passes in 4 clocks if its row is open, and in 10 if another must be closed first.

use hal6_rtl::prelude::*;

use super::{Command, MODE, Run};

codes! {
    enum OpenerStep {
        Idle,
        Look,
        Close,
        Open,
        Offer,
        CloseAll,
        Refresh,
        Rest,
        LoadMode,
    }
}

/// Gives the commands that concern rows. A row stays open until another in its bank is wanted.
#[derive(LogicBlock)]
pub struct Opener {
    pub clock: Signal<In, Clock>,
    /// This clock's command is the opener's to give.
    pub row_slot: Signal<In, bool>,
    pub i: Rx<Run>,
    /// Runs whose rows are open.
    pub o: Tx<Run>,
    /// The mover still needs a row, and its bank.
    pub moving: Signal<In, bool>,
    pub moving_bank: Signal<In, U<2>>,
    pub refresh_due: Signal<In, bool>,
    pub restart: Signal<In, bool>,
    /// The command for a row slot.
    pub command: Signal<Out, Command>,
    pub bank: Signal<Out, U<2>>,
    pub address: Signal<Out, U<13>>,
    /// The chip has been initialised.
    pub ready: Signal<Out, bool>,
    step: DFF<OpenerStep>,
    run: DFF<Run>,
    /// A bit for each bank that has a row open, and those rows.
    open_banks: DFF<U<4>>,
    rows: SmallRam<U<13>, 2>,
    /// The last row slot was a `Precharge`. The slowest chip needs 21 ns after that, so this slot stays empty.
    precharging: DFF<bool>,
    refreshed: DFF<bool>,
    initialised: DFF<bool>,
    rested: DFF<U<3>>,
    bank_bit: Signal<Local, U<4>>,
    mode: Constant<U<13>>,
}

impl Default for Opener {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            row_slot: Signal::default(),
            i: Rx::default(),
            o: Tx::default(),
            moving: Signal::default(),
            moving_bank: Signal::default(),
            refresh_due: Signal::default(),
            restart: Signal::default(),
            command: Signal::default(),
            bank: Signal::default(),
            address: Signal::default(),
            ready: Signal::default(),
            step: DFF::default(),
            run: DFF::default(),
            open_banks: DFF::default(),
            rows: SmallRam::default(),
            precharging: DFF::default(),
            refreshed: DFF::default(),
            initialised: DFF::default(),
            rested: DFF::default(),
            bank_bit: Signal::default(),
            mode: Constant::new(MODE.into()),
        }
    }
}

impl Logic for Opener {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, run, open_banks, precharging, refreshed, initialised, rested);
        clock!(self, clock, rows);
        self.ready.next = self.initialised.q.val();
        self.o.data.next = self.run.q.val();
        self.o.valid.next = self.step.q.val() == OpenerStep::Offer;
        self.i.ready.next = false;

        self.bank_bit.next = (bits::<4>(1) << self.run.q.val().bank).into();
        self.rows.read_address.next = self.run.q.val().bank;
        self.rows.write_address.next = self.run.q.val().bank;
        self.rows.write_data.next = self.run.q.val().row;
        self.rows.write_enable.next = self.step.q.val() == OpenerStep::Open;

        self.command.next = Command::Nop;
        self.bank.next = self.run.q.val().bank;
        self.address.next = 0.into();
        match self.step.q.val() {
            OpenerStep::Idle => {
                self.run.d.next = self.i.data.val();
                if self.refresh_due.val() {
                    self.step.d.next = OpenerStep::CloseAll;
                } else if self.initialised.q.val() {
                    self.i.ready.next = true;
                    if self.i.valid.val() {
                        self.step.d.next = OpenerStep::Look;
                    }
                } else if self.refreshed.q.val() {
                    self.step.d.next = OpenerStep::LoadMode;
                }
            }
            OpenerStep::Look => {
                if bits::<4>(self.open_banks.q.val() & self.bank_bit.val()) != 0 {
                    self.step.d.next = OpenerStep::Close;
                    if self.rows.read_data.val() == self.run.q.val().row {
                        self.step.d.next = OpenerStep::Offer;
                    }
                } else {
                    self.step.d.next = OpenerStep::Open;
                }
            }
            OpenerStep::Close => {
                if self.row_slot.val() && !(self.moving.val() && (self.moving_bank.val() == self.run.q.val().bank)) {
                    self.command.next = Command::Precharge;
                    self.step.d.next = OpenerStep::Open;
                }
            }
            OpenerStep::Open => {
                self.address.next = self.run.q.val().row;
                self.open_banks.d.next = (self.open_banks.q.val() | self.bank_bit.val()).into();
                if self.row_slot.val() && !self.precharging.q.val() {
                    self.command.next = Command::Activate;
                    self.step.d.next = OpenerStep::Offer;
                }
            }
            OpenerStep::Offer => {
                if self.o.ready.val() {
                    self.step.d.next = OpenerStep::Idle;
                }
            }
            OpenerStep::CloseAll => {
                self.address.next = 1024.into();
                self.open_banks.d.next = 0.into();
                if self.row_slot.val() && !self.moving.val() {
                    self.command.next = Command::Precharge;
                    self.step.d.next = OpenerStep::Refresh;
                }
            }
            OpenerStep::Refresh => {
                self.refreshed.d.next = true;
                self.rested.d.next = 0.into();
                if self.row_slot.val() && !self.precharging.q.val() {
                    self.command.next = Command::Refresh;
                    self.step.d.next = OpenerStep::Rest;
                }
            }
            // The next command comes 8 clocks after the refresh, or later.
            OpenerStep::Rest => {
                self.rested.d.next = (self.rested.q.val() + 1).into();
                if self.rested.q.val() == 4 {
                    self.step.d.next = OpenerStep::Idle;
                }
            }
            OpenerStep::LoadMode => {
                self.bank.next = 0.into();
                self.address.next = self.mode.val();
                if self.row_slot.val() {
                    self.command.next = Command::LoadMode;
                    self.initialised.d.next = true;
                    self.step.d.next = OpenerStep::Idle;
                }
            }
            _ => self.step.d.next = OpenerStep::Idle,
        }
        if self.row_slot.val() {
            self.precharging.d.next = self.command.val() == Command::Precharge;
        }
        if self.restart.val() {
            self.initialised.d.next = false;
        }
    }
}
