//! The front end: everything between the link's bytes and the pipeline.
//!
//! ```text
//!                      memory ─ list fetcher ─┐
//! rx ─ deframer ─ receive buffer ─ joiner ─ interpreter ─ registers, constants, tasks, DMA, copier
//!                       │ polls                  │ replies, counters
//! tx ─ transmitter ─ splitter ─────────────── reporter
//! ```
//!
//! It takes and gives a byte each clock. A word of a command takes 5 clocks from the link, and 1 from a list.

mod copier;
mod counters;
mod dma;
mod interpreter;
mod list;
mod monitor;

mod reporter;

mod words;

// Paths of the first release.
pub use hal6_blocks::link::{Uart, packet};

use hal6_blocks::link::packet::{Deframer, PacketByte, ReceiveBuffer, Transmitter};
use hal6_blocks::math::Code;
use hal6_blocks::prelude::*;
use hal6_protocol::command::Task;
use hal6_protocol::diagnostics::MemoryReport;
use hal6_protocol::extended::{FIFO_BACKLOG, Frames, Work};
use hal6_protocol::packet::{BoardInfo, WIDE_BUFFER_LOG};

use self::counters::{Counters, Events, Phases, UNITS, WordsMoved};
use self::interpreter::Interpreter;
use self::monitor::Monitor;
use self::reporter::Reporter;
use self::words::{Joiner, PacketWord, Splitter};
use crate::activity::Activity;
use crate::broadcast::{ConstantWrite, RegisterWrite};

/// Receives packets, carries out their commands and answers.
#[derive(LogicBlock, Default)]
pub struct FrontEnd {
    pub clock: Signal<In, Clock>,
    /// Bytes from the host. None is ever refused.
    pub rx: Rx<U<8>>,
    /// A link that can hold bytes back should do so while this is low.
    pub rx_room: Signal<Out, bool>,
    /// Bytes to the host.
    pub tx: Tx<U<8>>,
    /// A write to a register.
    pub register: Signal<Out, RegisterWrite>,
    /// A write to a constant.
    pub constant: Signal<Out, ConstantWrite>,
    /// For one clock: start the task `to_run`.
    pub run: Signal<Out, bool>,
    /// The task, steady from `run` to `done`. Never `ResetCounters`.
    pub to_run: Signal<Out, Task>,
    /// For one clock, with `run` or later: the task has ended.
    pub done: Signal<In, bool>,
    /// For one clock: start this work in the background.
    pub background: Signal<Out, Work>,
    /// From the clock after that, until the work is done.
    pub in_background: Signal<In, bool>,
    /// `Begin`, `Transform` and `Assemble` may be started before that work is done.
    pub may_overlap: Signal<Out, bool>,
    /// That work is drawing, so this clock counts.
    pub rendering: Signal<In, bool>,
    /// How far its flips have come.
    pub frames: Signal<In, Frames>,
    /// The memory, for `Call`.
    pub list_reads: ReadClient,
    /// The memory, for `Copy`.
    pub copy_writes: WriteClient,
    /// The memory, for `ReadMemory` and `Copy`.
    pub reads: ReadClient,
    /// The memory, for `WriteMemory`.
    pub writes: WriteClient,
    /// What each `Unit` is doing.
    pub activity: [Signal<In, Activity>; UNITS],
    /// The arena has run out.
    pub overflow: Signal<In, bool>,
    /// A vertex is transformed in this clock.
    pub vertex: Signal<In, bool>,
    /// A primitive is assembled.
    pub assembled: Signal<In, bool>,
    /// A covered pixel is found.
    pub fragment: Signal<In, bool>,
    /// The texture cache misses.
    pub texture_missed: Signal<In, bool>,
    /// The vertex cache misses.
    pub vertex_missed: Signal<In, bool>,
    /// The memory's bus is in use.
    pub memory_moved: Signal<In, bool>,
    /// A screen pixel is late.
    pub underrun: Signal<In, bool>,
    /// The phase that this clock belongs to, if any.
    pub phases: Signal<In, Phases>,
    /// The clients of memory that move a word.
    pub words_moved: Signal<In, WordsMoved>,
    /// For the host to read as two counters.
    pub memory_report: Signal<In, MemoryReport>,
    /// There is a command to work on, or a byte to send. It lags a byte on `rx` by under 8 clocks.
    pub busy: Signal<Out, bool>,
    deframer: Deframer,
    buffer: ReceiveBuffer<WIDE_BUFFER_LOG>,
    joiner: Joiner,
    interpreter: Interpreter,
    counters: Counters,
    monitor: Monitor,
    reporter: Reporter,
    splitter: Splitter,
    transmitter: Transmitter,
    events: DFF<Events>,
    moved: DFF<WordsMoved>,
    doing: [DFF<Activity>; UNITS],
    working: DFF<bool>,
    /// The bytes of commands that have arrived and not ended.
    backlog: DFF<U<16>>,
    backlog_limit: Code<U<16>, { FIFO_BACKLOG as usize }>,
    has_room: DFF<bool>,
    counting: Signal<Local, bool>,
}

impl FrontEnd {
    /// A front end that introduces its board as `info`, which [`BoardInfo::wide`] makes.
    pub fn new(info: BoardInfo) -> Self {
        Self::for_display(info, false)
    }

    /// The same, for a display that may be able to show 16-bit buffers.
    pub(crate) fn for_display(info: BoardInfo, rgb565_display: bool) -> Self {
        assert_eq!(info.buffer_bytes.value(), 1 << WIDE_BUFFER_LOG, "the receive buffer has another size");
        let mut front_end = Self { reporter: Reporter::new(info, rgb565_display), ..Self::default() };
        // A design that is never sent extended commands may leave their inputs open.
        let Self { in_background, rendering, frames, list_reads, copy_writes, .. } = &mut front_end;
        let handshakes =
            [&mut list_reads.accept, &mut list_reads.arrived, &mut copy_writes.accept, &mut copy_writes.take];
        [in_background, rendering].into_iter().chain(handshakes).for_each(Signal::connect);
        frames.connect();
        list_reads.data.connect();
        front_end.memory_report.connect();
        front_end.phases.connect();
        front_end.words_moved.connect();
        front_end
    }
}

impl Logic for FrontEnd {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, events, moved, working, backlog, has_room);
        clock!(self, clock, deframer, buffer, joiner, interpreter, counters, monitor, reporter, splitter, transmitter);

        // From the host to the pipeline.
        Rx::<U<8>>::link(&mut self.rx, &mut self.deframer.i);
        self.buffer.i.next = self.deframer.o.val();
        Tx::<U<8>>::join(&mut self.buffer.o, &mut self.joiner.i);
        Tx::<Word>::join(&mut self.joiner.o, &mut self.interpreter.i);
        self.register.next = self.interpreter.register.val();
        self.constant.next = self.interpreter.constant.val();
        self.run.next = self.interpreter.run.val();
        self.to_run.next = self.interpreter.to_run.val();
        self.interpreter.done.next = self.done.val();
        self.background.next = self.interpreter.background.val();
        self.interpreter.in_background.next = self.in_background.val();
        self.may_overlap.next = self.interpreter.may_overlap.val();
        self.backlog.d.next = (self.buffer.received.val() - self.interpreter.position.val()).into();
        self.has_room.d.next = self.backlog.q.val() < self.backlog_limit.code.val();
        self.rx_room.next = self.has_room.q.val();
        ReadClient::link(&mut self.list_reads, &mut self.interpreter.list_reads);
        WriteClient::link(&mut self.copy_writes, &mut self.interpreter.copy_writes);
        ReadClient::link(&mut self.reads, &mut self.interpreter.reads);
        WriteClient::link(&mut self.writes, &mut self.interpreter.writes);

        // What the pipeline is doing comes from all over the chip, so it goes to registers first.
        self.counting.next = self.interpreter.cycle.val() || self.rendering.val();
        self.events.d.next.overflow = self.overflow.val();
        self.events.d.next.cycle = self.counting.val();
        self.events.d.next.vertex = self.vertex.val();
        self.events.d.next.primitive = self.assembled.val();
        self.events.d.next.fragment = self.fragment.val();
        self.events.d.next.texture_missed = self.texture_missed.val();
        self.events.d.next.vertex_missed = self.vertex_missed.val();
        self.events.d.next.memory_moved = self.memory_moved.val() && self.counting.val();
        self.events.d.next.underrun = self.underrun.val();
        self.counters.events.next = self.events.q.val();
        self.counters.phases.next = self.phases.val();
        self.moved.d.next = self.words_moved.val();
        self.counters.words_moved.next = self.moved.q.val();
        self.monitor.events.next = self.events.q.val();
        for unit in 0..UNITS {
            self.doing[unit].clock.next = self.clock.val();
            self.doing[unit].d.next = self.activity[unit].val();
            self.counters.activity[unit].next = self.doing[unit].q.val();
            self.monitor.activity[unit].next = self.doing[unit].q.val();
        }
        // A copy counts as work of the last unit, which moves pixels to and from memory.
        if self.interpreter.copying.val() {
            self.doing[8].d.next.busy = true;
        }
        self.counters.clear.next = self.interpreter.clear.val();
        self.interpreter.cleared.next = self.counters.cleared.val();
        self.interpreter.reading.next = self.counters.reading.val();
        self.interpreter.memory_report.next = unsigned_cast(self.memory_report.val());
        self.monitor.reading.next = self.counters.reading.val();
        self.monitor.done.next = self.interpreter.position.val();
        self.monitor.received.next = self.buffer.received.val();
        self.monitor.reported.next = self.reporter.reported.val();

        // Back to the host.
        self.reporter.hello.next = self.buffer.hello.val();
        self.reporter.poll.next = self.buffer.poll.val();
        self.reporter.mark.next = self.buffer.mark.val();
        self.reporter.status.next = self.monitor.status.val();
        self.reporter.frames.next = self.frames.val();
        Tx::<PacketWord>::join(&mut self.interpreter.o, &mut self.reporter.i);
        Tx::<PacketWord>::join(&mut self.reporter.o, &mut self.splitter.i);
        Tx::<PacketByte>::join(&mut self.splitter.o, &mut self.transmitter.i);
        self.tx.data.next = self.transmitter.o.data.val();
        self.tx.valid.next = self.transmitter.o.valid.val();
        self.transmitter.o.ready.next = self.tx.ready.val();

        self.busy.next = self.working.q.val();
        self.working.d.next = self.interpreter.position.val() != self.buffer.received.val()
            || self.in_background.val()
            || self.frames.val().waiting.any()
            || self.reporter.busy.val()
            || self.transmitter.o.valid.val();
    }
}

#[cfg(test)]
mod tests;
