//! Carries out commands, one at a time. It takes a word in each clock that one is offered.

use hal6_protocol::command::{Header, Opcode, Task};
use hal6_protocol::packet::{Envelope, Kind};

use super::counters::Reading;
use super::mover::Mover;
use super::words::PacketWord;
use crate::broadcast::{ConstantWrite, RegisterWrite};
use crate::prelude::*;

codes! {
    /// Where the interpreter is in a command.
    enum Step {
        /// Waiting for a header.
        Fetch,
        /// Choosing by its opcode.
        Decode,
        /// Passing words to registers or constants.
        Load,
        /// Waiting for the address of a read or a write.
        Locate,
        /// Letting the mover write.
        Store,
        /// Starting a reply.
        Announce,
        /// Filling it, from the mover or the counters.
        Answer,
        /// Waiting for a task.
        Work,
        /// Waiting for the counters to clear.
        Clear,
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
    pub reads: ReadClient,
    pub writes: WriteClient,
    /// As on [`Counters`](super::counters::Counters).
    pub clear: Signal<Out, bool>,
    pub cleared: Signal<In, bool>,
    pub reading: Signal<In, Reading>,
    step: DFF<Step>,
    /// The command. Its `first` and `count` follow the words as they move.
    header: DFF<Header>,
    /// The position after the last word taken, and after the last command.
    taken: DFF<U<16>>,
    ended: DFF<U<16>>,
    mover: Mover,
    words_read: Skid<Word>,
    register_write: DFF<RegisterWrite>,
    constant_write: DFF<ConstantWrite>,
    starting: DFF<bool>,
    reply: Skid<PacketWord>,
    opcode: Signal<Local, Opcode>,
    kind: Signal<Local, Kind>,
    envelope: Signal<Local, Envelope>,
    /// One of the command's `count` words moves.
    moving: Signal<Local, bool>,
}

impl Logic for Interpreter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, header, taken, ended, register_write, constant_write, starting);
        clock!(self, clock, mover, words_read, reply);
        ReadClient::link(&mut self.reads, &mut self.mover.reads);
        WriteClient::link(&mut self.writes, &mut self.mover.writes);
        self.o.data.next = self.reply.o.data.val();
        self.o.valid.next = self.reply.o.valid.val();
        self.reply.o.ready.next = self.o.ready.val();
        self.position.next = self.ended.q.val();
        self.cycle.next = false;
        self.register.next = self.register_write.q.val();
        self.constant.next = self.constant_write.q.val();
        self.run.next = self.starting.q.val();
        self.to_run.next = unsigned_cast(self.header.q.val().first);
        self.clear.next = self.step.q.val() == Step::Clear;
        self.opcode.next = self.header.q.val().opcode;

        self.register_write.d.next.valid = false;
        self.register_write.d.next.register = unsigned_cast(self.header.q.val().first);
        self.register_write.d.next.value = self.i.data.val();
        self.constant_write.d.next.valid = false;
        self.constant_write.d.next.index = self.header.q.val().first;
        self.starting.d.next = false;

        self.mover.start.next = false;
        self.mover.address.next = self.i.data.val().get_bits::<23>(0);
        self.mover.count.next = self.header.q.val().count;
        self.mover.write.next = self.opcode.val() == Opcode::WriteMemory;
        self.mover.i.data.next = self.i.data.val();
        self.mover.i.valid.next = self.i.valid.val();
        Tx::<Word>::join(&mut self.mover.o, &mut self.words_read.i);
        self.words_read.o.ready.next = false;

        self.kind.next = Kind::Reply;
        self.envelope.next.kind = self.kind.val();
        self.envelope.next.number = self.taken.q.val();
        self.reply.i.data.next.data = unsigned_cast(self.envelope.val());
        self.reply.i.data.next.last = false;
        self.reply.i.valid.next = false;

        self.i.ready.next = false;
        self.moving.next = false;
        match self.step.q.val() {
            // A read has ended only once its reply has left, so no status that says so overtakes it.
            Step::Fetch => {
                self.header.d.next = unsigned_cast(self.i.data.val());
                if !self.reply.o.valid.val() {
                    self.ended.d.next = self.taken.q.val();
                    self.i.ready.next = true;
                    if self.i.valid.val() {
                        self.step.d.next = Step::Decode;
                    }
                }
            }
            Step::Decode => {
                self.step.d.next = Step::Fetch;
                if self.opcode.val() == Opcode::Run {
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
                self.i.ready.next = true;
                self.moving.next = self.i.valid.val();
                if self.i.valid.val() {
                    if self.opcode.val() == Opcode::WriteRegisters {
                        self.register_write.d.next.valid = true;
                        self.header.d.next.first = (self.header.q.val().first + 1).into();
                    } else if bits::<1>(self.header.q.val().count) == 0 {
                        self.constant_write.d.next.value = self.i.data.val().to_bits().into();
                    } else {
                        self.constant_write.d.next.valid = true;
                        self.constant_write.d.next.value =
                            ((bits::<36>(self.i.data.val()) << 32) | self.constant_write.q.val().value).into();
                        self.header.d.next.first = (self.header.q.val().first + 1).into();
                    }
                }
            }
            Step::Locate => {
                self.i.ready.next = true;
                self.mover.start.next = self.i.valid.val();
                if self.i.valid.val() {
                    self.step.d.next = Step::Announce;
                    if self.opcode.val() == Opcode::WriteMemory {
                        self.step.d.next = Step::Store;
                    }
                }
            }
            Step::Store => {
                self.i.ready.next = self.mover.i.ready.val();
                if self.mover.idle.val() {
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
                } else {
                    // A counter is taken as the sweep passes it; past the last, any will do.
                    self.reply.i.data.next.data = self.reading.val().value;
                    self.reply.i.valid.next =
                        self.reading.val().index == self.header.q.val().first || self.header.q.val().first > 35;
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
        }
        if self.moving.val() {
            self.header.d.next.count = (self.header.q.val().count - 1).into();
            if self.header.q.val().count == 1 {
                self.step.d.next = Step::Fetch;
            }
        }
        if self.i.valid.val() && self.i.ready.val() {
            self.taken.d.next = (self.taken.q.val() + 4).into();
        }
    }
}
