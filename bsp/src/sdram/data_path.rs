//! The SDRAM controller's data path: issues `Read` and `Write` for a run whose row is open. It transfers one word every
//! 2 clocks, with no gap between runs except 4 clocks when a write follows a read. A word arrives 7 clocks after its
//! `Read`.

use hal6_blocks::prelude::*;

use super::{Command, Run};

/// Issues the column commands, and converts between words and half words.
#[derive(LogicBlock, Default)]
pub struct DataPath {
    pub clock: Signal<In, Clock>,
    /// This clock is a row slot, in which the bank manager issues the command.
    pub row_slot: Signal<In, bool>,
    pub runs: Rx<Run>,
    pub words: Rx<Word>,
    /// The row in `bank` may not be closed yet.
    pub transferring: Signal<Out, bool>,
    /// The command for a column slot.
    pub command: Signal<Out, Command>,
    pub bank: Signal<Out, U<2>>,
    pub address: Signal<Out, U<13>>,
    /// The half word to write, and whether there is one.
    pub data: Signal<Out, U<16>>,
    pub drive: Signal<Out, bool>,
    /// The data pins, a clock late.
    pub half_word: Signal<In, U<16>>,
    /// A word that was read, and which port it is for.
    pub word: Signal<Out, Word>,
    pub arrived: Signal<Out, bool>,
    pub urgent_arrived: Signal<Out, bool>,
    /// What is left of the run.
    run: DFF<Run>,
    active: DFF<bool>,
    /// The last clock gave a `Write`.
    wrote: DFF<bool>,
    /// Bit n: a `Read` was given n + 1 clocks ago; and it was urgent.
    reads: DFF<U<6>>,
    urgent_reads: DFF<U<6>>,
    halves: DFF<Word>,
    complete: DFF<bool>,
    urgent_complete: DFF<bool>,
    reading: Signal<Local, bool>,
    writing: Signal<Local, bool>,
}

impl Logic for DataPath {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, run, active, wrote, reads, urgent_reads, halves, complete, urgent_complete);
        self.transferring.next = self.active.q.val() || self.wrote.q.val() || self.reads.q.val().get_bit(0);
        self.runs.ready.next = self.row_slot.val() && !self.active.q.val();
        if self.row_slot.val() && !self.active.q.val() && self.runs.valid.val() {
            self.run.d.next = self.runs.data.val();
            self.active.d.next = true;
        }

        // A write waits until the chip has released the data pins.
        self.reading.next = !self.row_slot.val() && self.active.q.val() && !self.run.q.val().write;
        self.writing.next = !self.row_slot.val()
            && self.active.q.val()
            && self.run.q.val().write
            && self.words.valid.val()
            && !self.reads.q.val().get_bit(1)
            && !self.reads.q.val().get_bit(3);
        self.command.next = Command::Nop;
        if self.reading.val() {
            self.command.next = Command::Read;
        } else if self.writing.val() {
            self.command.next = Command::Write;
        }
        self.bank.next = self.run.q.val().bank;
        self.address.next = (self.run.q.val().first << 1).into();
        if self.reading.val() || self.writing.val() {
            self.run.d.next.first = (self.run.q.val().first + 1).into();
            self.active.d.next = self.run.q.val().first != self.run.q.val().last;
        }

        // The low half goes with the command, and the high half after it.
        self.wrote.d.next = self.writing.val();
        self.words.ready.next = self.wrote.q.val();
        self.drive.next = self.writing.val() || self.wrote.q.val();
        self.data.next = self.words.data.val().get_bits::<16>(0);
        if self.row_slot.val() {
            self.data.next = self.words.data.val().get_bits::<16>(16);
        }

        // A word is whole 7 clocks after its command: 2 registers out, the CAS latency of 2, the
        // second half, and 2 registers in.
        self.reads.d.next = ((self.reads.q.val() << 1) | bits::<6>(self.reading.val())).into();
        self.urgent_reads.d.next = ((self.urgent_reads.q.val() << 1) | bits::<6>(self.run.q.val().urgent)).into();
        self.halves.d.next = ((self.half_word.val() << 16) | self.halves.q.val().get_bits::<16>(16)).into();
        self.complete.d.next = self.reads.q.val().get_bit(5) && !self.urgent_reads.q.val().get_bit(5);
        self.urgent_complete.d.next = self.reads.q.val().get_bit(5) && self.urgent_reads.q.val().get_bit(5);
        self.word.next = self.halves.q.val();
        self.arrived.next = self.complete.q.val();
        self.urgent_arrived.next = self.urgent_complete.q.val();
    }
}
