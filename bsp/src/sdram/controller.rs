//! The SDRAM controller. It moves a word every 2 clocks. A word is read 11 or 12 clocks after its
//! burst is taken if its row is open, and 6 later if another row must be closed first.
//!
//! Clocks are in turn a *column slot*, for `Read` and `Write`, and a *row slot*, for every other
//! command. So the next row opens while data moves, and at 100 MHz or less the slots alone keep
//! most of the chip's timing rules:
//!
//! | Clock | 0 | 4 | 7 | 10 | 14 |
//! |---|---|---|---|---|---|
//! | A bank's quickest cycle | `Precharge` | `Activate` | `Read` or `Write` | `Precharge` | `Activate` |

use hal6_rtl::memory::MemoryServer;
use hal6_rtl::prelude::*;

use super::mover::Mover;
use super::opener::Opener;
use super::refresh::RefreshTimer;
use super::splitter::Splitter;
use super::{Command, Pins, Run};

/// Serves two ports from one chip. It expects one more register on every pin, in the pad.
#[derive(LogicBlock)]
pub struct Controller {
    /// The clock, which the chip shares.
    pub clock: Signal<In, Clock>,
    /// The ordinary port. Refresh waits for a write burst's words, so they must not be long coming.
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
    opener: Opener,
    mover: Mover,
    timer: RefreshTimer,
    words: Skid<Word>,
    row_slot: DFF<bool>,
    launched: DFF<Pins>,
}

impl Controller {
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
            opener: Opener::default(),
            mover: Mover::default(),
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
        clock!(self, clock, splitter, opener, mover, timer, words);
        self.row_slot.d.next = !self.row_slot.q.val();
        self.opener.row_slot.next = self.row_slot.q.val();
        self.mover.row_slot.next = self.row_slot.q.val();

        // Bursts become runs, whose rows are opened, and whose words then move.
        self.splitter.burst.next = self.memory.burst.val();
        self.splitter.write.next = self.memory.write.val();
        self.splitter.request.next = self.memory.request.val();
        self.memory.accept.next = self.splitter.accept.val();
        self.splitter.urgent_burst.next = self.urgent.burst.val();
        self.splitter.urgent_request.next = self.urgent.request.val();
        self.urgent.accept.next = self.splitter.urgent_accept.val();
        Tx::<Run>::join(&mut self.splitter.runs, &mut self.opener.i);
        Tx::<Run>::join(&mut self.opener.o, &mut self.mover.runs);
        self.opener.moving.next = self.mover.moving.val();
        self.opener.moving_bank.next = self.mover.bank.val();
        self.opener.refresh_due.next = self.timer.due.val();
        self.timer.paid.next = self.launched.q.val().command == Command::Refresh;
        self.timer.restart.next = self.restart.val();
        self.opener.restart.next = self.restart.val();
        self.ready.next = self.opener.ready.val();

        // Data.
        self.words.i.data.next = self.memory.write_data.val();
        self.words.i.valid.next = self.memory.write_valid.val();
        self.memory.write_ready.next = self.words.i.ready.val();
        Tx::<Word>::join(&mut self.words.o, &mut self.mover.words);
        self.mover.half_word.next = self.half_word.val();
        self.memory.read_data.next = self.mover.word.val();
        self.memory.read_valid.next = self.mover.arrived.val();
        self.urgent.data.next = self.mover.word.val();
        self.urgent.arrived.next = self.mover.urgent_arrived.val();

        // Pins.
        if self.row_slot.q.val() {
            self.launched.d.next.command = self.opener.command.val();
            self.launched.d.next.bank = self.opener.bank.val();
            self.launched.d.next.address = self.opener.address.val();
        } else {
            self.launched.d.next.command = self.mover.command.val();
            self.launched.d.next.bank = self.mover.bank.val();
            self.launched.d.next.address = self.mover.address.val();
        }
        self.launched.d.next.data = self.mover.data.val();
        self.launched.d.next.drive = self.mover.drive.val();
        self.pins.next = self.launched.q.val();
    }
}
