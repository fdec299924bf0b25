//! The SDRAM controller's bank manager: tracks each bank's open row, and opens a run's row while the previous run is
//! still being transferred. Between runs it initialises and refreshes the chip. A run takes 4 clocks to pass if its row
//! is open, and 10 if another row must be closed first.

use hal6_blocks::prelude::*;

use super::{ALL_BANKS, Command, MODE, Run};

codes! {
    enum BankState {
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

/// Issues the row commands, with an open-page policy: a row stays open until another in its bank is needed.
#[derive(LogicBlock)]
pub struct BankManager {
    pub clock: Signal<In, Clock>,
    /// This clock is a row slot, in which this block issues the command.
    pub row_slot: Signal<In, bool>,
    pub i: Rx<Run>,
    /// Runs whose rows are open.
    pub o: Tx<Run>,
    /// The data path still needs a row, and its bank.
    pub transferring: Signal<In, bool>,
    pub transfer_bank: Signal<In, U<2>>,
    pub refresh_due: Signal<In, bool>,
    pub restart: Signal<In, bool>,
    /// The command for a row slot.
    pub command: Signal<Out, Command>,
    pub bank: Signal<Out, U<2>>,
    pub address: Signal<Out, U<13>>,
    /// The chip has been initialised.
    pub ready: Signal<Out, bool>,
    state: DFF<BankState>,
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
    all_banks: Constant<U<13>>,
}

impl Default for BankManager {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            row_slot: Signal::default(),
            i: Rx::default(),
            o: Tx::default(),
            transferring: Signal::default(),
            transfer_bank: Signal::default(),
            refresh_due: Signal::default(),
            restart: Signal::default(),
            command: Signal::default(),
            bank: Signal::default(),
            address: Signal::default(),
            ready: Signal::default(),
            state: DFF::default(),
            run: DFF::default(),
            open_banks: DFF::default(),
            rows: SmallRam::default(),
            precharging: DFF::default(),
            refreshed: DFF::default(),
            initialised: DFF::default(),
            rested: DFF::default(),
            bank_bit: Signal::default(),
            mode: Constant::new(MODE.into()),
            all_banks: Constant::new(ALL_BANKS.into()),
        }
    }
}

impl Logic for BankManager {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state, run, open_banks, precharging, refreshed, initialised, rested);
        clock!(self, clock, rows);
        self.ready.next = self.initialised.q.val();
        self.o.data.next = self.run.q.val();
        self.o.valid.next = self.state.q.val() == BankState::Offer;
        self.i.ready.next = false;

        self.bank_bit.next = (bits::<4>(1) << self.run.q.val().bank).into();
        self.rows.read_address.next = self.run.q.val().bank;
        self.rows.write_address.next = self.run.q.val().bank;
        self.rows.write_data.next = self.run.q.val().row;
        self.rows.write_enable.next = self.state.q.val() == BankState::Open;

        self.command.next = Command::Nop;
        self.bank.next = self.run.q.val().bank;
        self.address.next = 0.into();
        match self.state.q.val() {
            BankState::Idle => {
                self.run.d.next = self.i.data.val();
                if self.refresh_due.val() {
                    self.state.d.next = BankState::CloseAll;
                } else if self.initialised.q.val() {
                    self.i.ready.next = true;
                    if self.i.valid.val() {
                        self.state.d.next = BankState::Look;
                    }
                } else if self.refreshed.q.val() {
                    self.state.d.next = BankState::LoadMode;
                }
            }
            BankState::Look => {
                if bits::<4>(self.open_banks.q.val() & self.bank_bit.val()) != 0 {
                    self.state.d.next = BankState::Close;
                    if self.rows.read_data.val() == self.run.q.val().row {
                        self.state.d.next = BankState::Offer;
                    }
                } else {
                    self.state.d.next = BankState::Open;
                }
            }
            BankState::Close => {
                if self.row_slot.val()
                    && !(self.transferring.val() && (self.transfer_bank.val() == self.run.q.val().bank))
                {
                    self.command.next = Command::Precharge;
                    self.state.d.next = BankState::Open;
                }
            }
            BankState::Open => {
                self.address.next = self.run.q.val().row;
                self.open_banks.d.next = (self.open_banks.q.val() | self.bank_bit.val()).into();
                if self.row_slot.val() && !self.precharging.q.val() {
                    self.command.next = Command::Activate;
                    self.state.d.next = BankState::Offer;
                }
            }
            BankState::Offer => {
                if self.o.ready.val() {
                    self.state.d.next = BankState::Idle;
                }
            }
            BankState::CloseAll => {
                self.address.next = self.all_banks.val();
                self.open_banks.d.next = 0.into();
                if self.row_slot.val() && !self.transferring.val() {
                    self.command.next = Command::Precharge;
                    self.state.d.next = BankState::Refresh;
                }
            }
            BankState::Refresh => {
                self.refreshed.d.next = true;
                self.rested.d.next = 0.into();
                if self.row_slot.val() && !self.precharging.q.val() {
                    self.command.next = Command::Refresh;
                    self.state.d.next = BankState::Rest;
                }
            }
            // The next command comes 8 clocks after the refresh, or later.
            BankState::Rest => {
                self.rested.d.next = (self.rested.q.val() + 1).into();
                if self.rested.q.val() == 4 {
                    self.state.d.next = BankState::Idle;
                }
            }
            BankState::LoadMode => {
                self.bank.next = 0.into();
                self.address.next = self.mode.val();
                if self.row_slot.val() {
                    self.command.next = Command::LoadMode;
                    self.initialised.d.next = true;
                    self.state.d.next = BankState::Idle;
                }
            }
            _ => self.state.d.next = BankState::Idle,
        }
        if self.row_slot.val() {
            self.precharging.d.next = self.command.val() == Command::Precharge;
        }
        if self.restart.val() {
            self.initialised.d.next = false;
        }
    }
}
