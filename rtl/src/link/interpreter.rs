//! Carries out commands, one at a time. It takes a word in each clock that one is offered: from the link, or
//! during a `Call` from memory.

use hal6_blocks::prelude::*;
use hal6_protocol::command::{Header, Opcode, Task};
use hal6_protocol::diagnostics::MEMORY_REPORT;
use hal6_protocol::extended::{Column, Extended, ExtendedHeader, Work};
use hal6_protocol::packet::{Envelope, Kind};

use super::copier::Copier;
use super::counters::{LastCounter, Reading};
use super::dma::Dma;
use super::list::ListFetcher;
use super::words::PacketWord;
use crate::broadcast::{ConstantWrite, RegisterWrite};

codes! {
    /// Where the interpreter is in a command.
    enum Step {
        /// Waiting for a header.
        Fetch,
        /// Choosing by its opcode, once any work in the background allows.
        Decode,
        /// Passing words to registers or constants.
        Load,
        /// Waiting for the address of a read or a write.
        Locate,
        /// Letting the DMA write.
        Store,
        /// Starting a reply.
        Announce,
        /// Filling it, from the DMA or the counters.
        Answer,
        /// Waiting for a task.
        Work,
        /// Waiting for the counters to clear.
        Clear,
        /// Passing the words of `WriteColumn` to constants.
        LoadColumn,
        /// Waiting for the address of a `Call`.
        Call,
        /// Passing the words of a `Copy` to the copier.
        Describe,
        /// Waiting for the copier.
        Copy,
    }
}

#[derive(LogicBlock, Default)]
pub struct Interpreter {
    pub clock: Signal<In, Clock>,
    /// The stream of commands.
    pub i: Rx<Word>,
    /// `Reply` packets.
    pub o: Tx<PacketWord>,
    /// The position after the last command that has ended.
    pub position: Signal<Out, U<16>>,
    /// This clock is one of `Counter::Cycles`.
    pub cycle: Signal<Out, bool>,
    /// As on [`FrontEnd`](super::FrontEnd).
    pub register: Signal<Out, RegisterWrite>,
    pub constant: Signal<Out, ConstantWrite>,
    pub run: Signal<Out, bool>,
    pub to_run: Signal<Out, Task>,
    pub done: Signal<In, bool>,
    pub background: Signal<Out, Work>,
    pub in_background: Signal<In, bool>,
    pub may_overlap: Signal<Out, bool>,
    pub reads: ReadClient,
    pub writes: WriteClient,
    pub list_reads: ReadClient,
    pub copy_writes: WriteClient,
    pub copying: Signal<Out, bool>,
    /// As on [`Counters`](super::counters::Counters).
    pub clear: Signal<Out, bool>,
    pub cleared: Signal<In, bool>,
    pub reading: Signal<In, Reading>,
    /// The two counters from [`MEMORY_REPORT`] up.
    pub memory_report: Signal<In, U<64>>,
    step: DFF<Step>,
    /// The command. Its `first` and `count` follow the words as they move.
    header: DFF<Header>,
    /// The same word as an extended command, and whether it is one.
    extension: DFF<ExtendedHeader>,
    extended: DFF<bool>,
    /// Words come from `list`, not from the link.
    calling: DFF<bool>,
    list: ListFetcher,
    copier: Copier,
    /// The copier has the port that it shares with the DMA.
    copier_reads: DFF<bool>,
    work: DFF<Work>,
    /// That work was started with `overlap`, and no command has waited for it.
    allows_overlap: DFF<bool>,
    /// An `Overlap` has come since.
    overlapping: DFF<bool>,
    /// The command ends an overlap.
    fences: Signal<Local, bool>,
    /// It waits if there is work in the background.
    waits: Signal<Local, bool>,
    /// The high bits of the constants that a `WriteColumn` has yet to write.
    high: DFF<U<16>>,
    /// The position after the last word taken, and after the last command.
    taken: DFF<U<16>>,
    ended: DFF<U<16>>,
    last_counter: LastCounter<U<9>>,
    dma: Dma,
    words_read: Skid<Word>,
    register_write: DFF<RegisterWrite>,
    constant_write: DFF<ConstantWrite>,
    starting: DFF<bool>,
    reply: Skid<PacketWord>,
    /// The stream of words, from whichever source.
    word: Signal<Local, Word>,
    offered: Signal<Local, bool>,
    wanted: Signal<Local, bool>,
    opcode: Signal<Local, Opcode>,
    command: Signal<Local, Extended>,
    column: Signal<Local, Column>,
    kind: Signal<Local, Kind>,
    envelope: Signal<Local, Envelope>,
    /// One of the command's `count` words moves.
    moving: Signal<Local, bool>,
}

const _: () = assert!(MEMORY_REPORT == 1 << 8);

impl Logic for Interpreter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, header, taken, ended, register_write, constant_write, starting);
        dff_setup!(self, clock, extension, extended, calling, copier_reads, work, high);
        dff_setup!(self, clock, allows_overlap, overlapping);
        clock!(self, clock, dma, words_read, reply, list, copier);
        ReadClient::link(&mut self.list_reads, &mut self.list.memory);
        WriteClient::link(&mut self.copy_writes, &mut self.copier.writes);
        WriteClient::link(&mut self.writes, &mut self.dma.writes);
        self.o.data.next = self.reply.o.data.val();
        self.o.valid.next = self.reply.o.valid.val();
        self.reply.o.ready.next = self.o.ready.val();
        self.position.next = self.ended.q.val();
        self.cycle.next = self.calling.q.val();
        self.register.next = self.register_write.q.val();
        self.constant.next = self.constant_write.q.val();
        self.run.next = self.starting.q.val();
        self.to_run.next = unsigned_cast(self.header.q.val().first);
        self.clear.next = self.step.q.val() == Step::Clear;
        self.opcode.next = self.header.q.val().opcode;
        self.command.next = self.extension.q.val().command;
        self.column.next = unsigned_cast(self.extension.q.val().operand);
        self.background.next = self.work.q.val();
        self.may_overlap.next = self.allows_overlap.q.val();
        self.copying.next = self.copier_reads.q.val();

        self.word.next = self.i.data.val();
        self.offered.next = self.i.valid.val();
        if self.calling.q.val() {
            self.word.next = self.list.o.data.val();
            self.offered.next = self.list.o.valid.val();
        }
        self.calling.d.next = self.calling.q.val() && !self.list.idle.val();
        self.list.start.next = self.step.q.val() == Step::Call && self.offered.val() && !self.calling.q.val();
        self.list.first_entry.next = self.word.val().get_bits::<23>(0);
        self.list.segments.next = self.extension.q.val().operand.to_bits().into();

        // The DMA and the copier never work together, so one port reads for both.
        self.copier_reads.d.next = self.step.q.val() == Step::Copy;
        self.reads.burst.next = self.dma.reads.burst.val();
        if self.copier_reads.q.val() {
            self.reads.burst.next = self.copier.reads.burst.val();
        }
        self.reads.request.next = self.dma.reads.request.val() || self.copier.reads.request.val();
        self.dma.reads.accept.next = self.reads.accept.val();
        self.dma.reads.data.next = self.reads.data.val();
        self.dma.reads.arrived.next = self.reads.arrived.val() && !self.copier_reads.q.val();
        self.copier.reads.accept.next = self.reads.accept.val();
        self.copier.reads.data.next = self.reads.data.val();
        self.copier.reads.arrived.next = self.reads.arrived.val() && self.copier_reads.q.val();
        self.copier.mode.next = unsigned_cast(self.extension.q.val().operand);
        self.copier.word.next = self.word.val();
        self.copier.load.next = self.step.q.val() == Step::Describe && self.offered.val();

        self.register_write.d.next.valid = false;
        self.register_write.d.next.register = unsigned_cast(self.header.q.val().first);
        self.register_write.d.next.value = self.word.val();
        self.constant_write.d.next.valid = false;
        self.constant_write.d.next.index = self.header.q.val().first;
        self.starting.d.next = false;
        self.work.d.next.render = false;
        self.work.d.next.flip = false;

        if self.extended.q.val() {
            self.fences.next = self.command.val() == Extended::Background;
            self.waits.next = self.command.val() != Extended::Overlap;
        } else {
            self.fences.next = self.opcode.val() == Opcode::Run
                && self.to_run.val() != Task::Begin
                && self.to_run.val() != Task::Transform
                && self.to_run.val() != Task::Assemble;
            self.waits.next = self.opcode.val() != Opcode::WriteMemory && self.opcode.val() != Opcode::Nop;
        }
        if self.overlapping.q.val() {
            self.waits.next = self.fences.val();
        }

        self.dma.start.next = false;
        self.dma.address.next = self.word.val().get_bits::<23>(0);
        self.dma.count.next = self.header.q.val().count;
        self.dma.write.next = self.opcode.val() == Opcode::WriteMemory;
        self.dma.i.data.next = self.word.val();
        self.dma.i.valid.next = self.offered.val();
        Tx::<Word>::join(&mut self.dma.o, &mut self.words_read.i);
        self.words_read.o.ready.next = false;

        self.kind.next = Kind::Reply;
        self.envelope.next.kind = self.kind.val();
        self.envelope.next.number = self.taken.q.val();
        self.reply.i.data.next.data = unsigned_cast(self.envelope.val());
        self.reply.i.data.next.last = false;
        self.reply.i.valid.next = false;

        self.wanted.next = false;
        self.moving.next = false;
        match self.step.q.val() {
            // A read has ended only once its reply has left, so no status that says so overtakes it.
            Step::Fetch => {
                self.header.d.next = unsigned_cast(self.word.val());
                self.extension.d.next = unsigned_cast(self.word.val());
                self.extended.d.next = self.word.val().get_bits::<3>(0).all();
                if !self.reply.o.valid.val() {
                    if !self.calling.q.val() {
                        self.ended.d.next = self.taken.q.val();
                    }
                    self.wanted.next = true;
                    if self.offered.val() {
                        self.step.d.next = Step::Decode;
                    }
                }
            }
            Step::Decode => {
                self.step.d.next = Step::Fetch;
                self.high.d.next = self.column.val().high;
                if self.fences.val() {
                    self.allows_overlap.d.next = false;
                    self.overlapping.d.next = false;
                }
                if self.in_background.val() && self.waits.val() {
                    self.allows_overlap.d.next = false;
                    self.step.d.next = Step::Decode;
                } else if self.extended.q.val() {
                    self.header.d.next.first = self.column.val().column.to_bits().into();
                    self.header.d.next.count = 4.into();
                    match self.command.val() {
                        Extended::Background => {
                            self.work.d.next = unsigned_cast(self.extension.q.val().operand);
                            self.allows_overlap.d.next = self.work.d.val().overlap;
                        }
                        Extended::Overlap => self.overlapping.d.next = self.allows_overlap.q.val(),
                        Extended::Call => self.step.d.next = Step::Call,
                        Extended::WriteColumn => self.step.d.next = Step::LoadColumn,
                        Extended::Copy => {
                            self.header.d.next.count = 3.into();
                            self.step.d.next = Step::Describe;
                        }
                        _ => {}
                    }
                } else if self.opcode.val() == Opcode::Run {
                    self.step.d.next = Step::Clear;
                    if self.to_run.val() != Task::ResetCounters {
                        self.starting.d.next = true;
                        self.step.d.next = Step::Work;
                    }
                } else if self.opcode.val() == Opcode::WriteMemory || self.opcode.val() == Opcode::ReadMemory {
                    self.step.d.next = Step::Locate;
                } else if self.opcode.val() == Opcode::ReadCounters {
                    self.step.d.next = Step::Announce;
                } else if self.opcode.val() != Opcode::Nop && self.header.q.val().count.any() {
                    self.step.d.next = Step::Load;
                }
            }
            // The whole command is in the buffer already, so these clocks do not depend on the link.
            Step::Load => {
                self.cycle.next = true;
                self.wanted.next = true;
                self.moving.next = self.offered.val();
                if self.offered.val() {
                    if self.opcode.val() == Opcode::WriteRegisters {
                        self.register_write.d.next.valid = true;
                        self.header.d.next.first = (self.header.q.val().first + 1).into();
                    } else if bits::<1>(self.header.q.val().count) == 0 {
                        self.constant_write.d.next.value = self.word.val().to_bits().into();
                    } else {
                        self.constant_write.d.next.valid = true;
                        self.constant_write.d.next.value =
                            ((bits::<36>(self.word.val()) << 32) | self.constant_write.q.val().value).into();
                        self.header.d.next.first = (self.header.q.val().first + 1).into();
                    }
                }
            }
            Step::Locate => {
                self.wanted.next = true;
                self.dma.start.next = self.offered.val();
                if self.offered.val() {
                    self.step.d.next = Step::Announce;
                    if self.opcode.val() == Opcode::WriteMemory {
                        self.step.d.next = Step::Store;
                    }
                }
            }
            Step::Store => {
                self.wanted.next = self.dma.i.ready.val();
                if self.dma.idle.val() {
                    self.step.d.next = Step::Fetch;
                }
            }
            Step::Announce => {
                self.reply.i.valid.next = self.header.q.val().count.any();
                if !self.header.q.val().count.any() {
                    self.step.d.next = Step::Fetch;
                } else if self.reply.i.ready.val() {
                    self.step.d.next = Step::Answer;
                }
            }
            Step::Answer => {
                self.reply.i.data.next.last = self.header.q.val().count == 1;
                if self.opcode.val() == Opcode::ReadMemory {
                    self.reply.i.data.next.data = self.words_read.o.data.val();
                    self.reply.i.valid.next = self.words_read.o.valid.val();
                    self.words_read.o.ready.next = self.reply.i.ready.val();
                } else if (self.header.q.val().first >> 8).any() {
                    self.reply.i.data.next.data = self.memory_report.val().get_bits::<32>(0);
                    if bits::<1>(self.header.q.val().first) == 1 {
                        self.reply.i.data.next.data = self.memory_report.val().get_bits::<32>(32);
                    }
                    self.reply.i.valid.next = true;
                } else {
                    // A counter is taken as the sweep passes it; past the last, any will do.
                    self.reply.i.data.next.data = self.reading.val().value;
                    self.reply.i.valid.next = self.reading.val().index == self.header.q.val().first
                        || self.header.q.val().first > self.last_counter.code.val();
                }
                self.moving.next = self.reply.i.valid.val() && self.reply.i.ready.val();
                if self.moving.val() {
                    self.header.d.next.first = (self.header.q.val().first + 1).into();
                }
            }
            Step::Work => {
                self.cycle.next = self.to_run.val() != Task::Flip;
                if self.done.val() {
                    self.step.d.next = Step::Fetch;
                }
            }
            Step::Clear => {
                if self.cleared.val() {
                    self.step.d.next = Step::Fetch;
                }
            }
            Step::LoadColumn => {
                self.cycle.next = true;
                self.wanted.next = true;
                self.moving.next = self.offered.val();
                self.constant_write.d.next.valid = self.offered.val();
                self.constant_write.d.next.value = ((bits::<36>(self.high.q.val()) << 32) | self.word.val()).into();
                if self.offered.val() {
                    self.high.d.next = (self.high.q.val() >> 4).into();
                    self.header.d.next.first = (self.header.q.val().first + 4).into();
                }
            }
            Step::Call => {
                self.wanted.next = true;
                if self.offered.val() {
                    self.calling.d.next = true;
                    self.step.d.next = Step::Fetch;
                }
            }
            Step::Describe => {
                self.wanted.next = true;
                self.moving.next = self.offered.val();
            }
            Step::Copy => {
                self.cycle.next = true;
                if self.copier.idle.val() {
                    self.step.d.next = Step::Fetch;
                }
            }
            _ => self.step.d.next = Step::Fetch,
        }
        if self.moving.val() {
            self.header.d.next.count = (self.header.q.val().count - 1).into();
            if self.header.q.val().count == 1 {
                self.step.d.next = Step::Fetch;
                if self.step.q.val() == Step::Describe {
                    self.step.d.next = Step::Copy;
                }
            }
        }
        self.i.ready.next = self.wanted.val() && !self.calling.q.val();
        self.list.o.ready.next = self.wanted.val();
        if self.i.valid.val() && self.i.ready.val() {
            self.taken.d.next = (self.taken.q.val() + 4).into();
        }
    }
}
