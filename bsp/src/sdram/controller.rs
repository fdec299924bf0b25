//! The SDRAM controller: serves bursts of 32-bit words from one 16-bit chip, at one word every 2 clocks. A read's first
//! word arrives 11 or 12 clocks after its burst is accepted if its row is open, and 6 clocks later if another row must
//! be closed first.
//!
//! Clocks alternate between a *column slot*, for `Read` and `Write`, and a *row slot*, for every other command. So the
//! next row opens while data is transferred, and at 100 MHz or less the slots alone meet most of the chip's timing
//! rules:
//!
//! | Clock | 0 | 4 | 7 | 10 | 14 |
//! |---|---|---|---|---|---|
//! | A bank's quickest cycle | `Precharge` | `Activate` | `Read` or `Write` | `Precharge` | `Activate` |

use hal6_blocks::memory::MemoryServer;
use hal6_blocks::prelude::*;

use super::bank_manager::BankManager;
use super::data_path::DataPath;
use super::refresh::RefreshTimer;
use super::splitter::Splitter;
use super::{Command, Pins, Run};

/// Serves two ports from one chip. It expects one more register on every pin, in the pad.
#[derive(LogicBlock)]
pub struct Controller {
    /// The clock, which the chip shares.
    pub clock: Signal<In, Clock>,
    /// The ordinary port. Refresh waits for a write burst's words, so they must follow promptly.
    pub memory: MemoryServer,
    /// A port whose bursts go before any that waits at the ordinary one.
    pub urgent: ReadServer,
    /// To the pads.
    pub pins: Signal<Out, Pins>,
    /// From the pads of the data pins.
    pub half_word: Signal<In, U<16>>,
    /// The chip has been initialised. Until then, bursts wait.
    pub ready: Signal<Out, bool>,
    /// A pulse, while it is ready and no burst is under way: initialise the chip again.
    pub restart: Signal<In, bool>,
    splitter: Splitter,
    bank_manager: BankManager,
    data_path: DataPath,
    timer: RefreshTimer,
    words: Skid<Word>,
    row_slot: DFF<bool>,
    launched: DFF<Pins>,
}

impl Controller {
    /// The most bursts that are accepted and still have commands to issue: one each in the splitter, the bank manager
    /// and the data path.
    pub(crate) const OUTSTANDING_BURSTS: usize = 3;

    /// A controller for a clock of at most 100 MHz, which first waits for the chip to power up.
    pub fn new(clock_mhz: u32, power_up_microseconds: u32) -> Self {
        assert!(clock_mhz <= 100, "the SDRAM's slots are too short above 100 MHz");
        // A design that never restarts the chip may leave this open.
        let mut restart = Signal::default();
        restart.connect();
        Self {
            restart,
            clock: Signal::default(),
            memory: MemoryServer::default(),
            urgent: ReadServer::default(),
            pins: Signal::default(),
            half_word: Signal::default(),
            ready: Signal::default(),
            splitter: Splitter::default(),
            bank_manager: BankManager::default(),
            data_path: DataPath::default(),
            timer: RefreshTimer::new(clock_mhz, power_up_microseconds),
            words: Skid::default(),
            row_slot: DFF::default(),
            launched: DFF::default(),
        }
    }
}

impl Logic for Controller {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, row_slot, launched);
        clock!(self, clock, splitter, bank_manager, data_path, timer, words);
        self.row_slot.d.next = !self.row_slot.q.val();
        self.bank_manager.row_slot.next = self.row_slot.q.val();
        self.data_path.row_slot.next = self.row_slot.q.val();

        // The splitter makes runs of bursts, the bank manager opens their rows, and the data path moves the words.
        self.splitter.burst.next = self.memory.burst.val();
        self.splitter.write.next = self.memory.write.val();
        self.splitter.request.next = self.memory.request.val();
        self.memory.accept.next = self.splitter.accept.val();
        self.splitter.urgent_burst.next = self.urgent.burst.val();
        self.splitter.urgent_request.next = self.urgent.request.val();
        self.urgent.accept.next = self.splitter.urgent_accept.val();
        Tx::<Run>::join(&mut self.splitter.runs, &mut self.bank_manager.i);
        Tx::<Run>::join(&mut self.bank_manager.o, &mut self.data_path.runs);
        self.bank_manager.transferring.next = self.data_path.transferring.val();
        self.bank_manager.transfer_bank.next = self.data_path.bank.val();
        self.bank_manager.refresh_due.next = self.timer.due.val();
        self.timer.issued.next = self.launched.q.val().command == Command::Refresh;
        self.timer.restart.next = self.restart.val();
        self.bank_manager.restart.next = self.restart.val();
        self.ready.next = self.bank_manager.ready.val();

        // Data.
        self.words.i.data.next = self.memory.write_data.val();
        self.words.i.valid.next = self.memory.write_valid.val();
        self.memory.write_ready.next = self.words.i.ready.val();
        Tx::<Word>::join(&mut self.words.o, &mut self.data_path.words);
        self.data_path.half_word.next = self.half_word.val();
        self.memory.read_data.next = self.data_path.word.val();
        self.memory.read_valid.next = self.data_path.arrived.val();
        self.urgent.data.next = self.data_path.word.val();
        self.urgent.arrived.next = self.data_path.urgent_arrived.val();

        // Pins.
        if self.row_slot.q.val() {
            self.launched.d.next.command = self.bank_manager.command.val();
            self.launched.d.next.bank = self.bank_manager.bank.val();
            self.launched.d.next.address = self.bank_manager.address.val();
        } else {
            self.launched.d.next.command = self.data_path.command.val();
            self.launched.d.next.bank = self.data_path.bank.val();
            self.launched.d.next.address = self.data_path.address.val();
        }
        self.launched.d.next.data = self.data_path.data.val();
        self.launched.d.next.drive = self.data_path.drive.val();
        self.pins.next = self.launched.q.val();
    }
}
