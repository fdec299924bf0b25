//! The front end: everything between the link's bytes and the pipeline.
//!
//! ```text
//! rx ─ deframer ─ receive buffer ─ joiner ─ interpreter ─ registers, constants, tasks, memory
//!                       │ polls                  │ replies, counters
//! tx ─ transmitter ─ splitter ─────────────── reporter
//! ```
//!
//! It takes and gives a byte each clock. Loading a register takes 4 clocks, and a constant 8.

mod counters;
mod interpreter;
mod monitor;
mod mover;
pub mod packet;
mod reporter;
mod uart;
mod words;

pub use uart::Uart;

use hal6_protocol::command::Task;
use hal6_protocol::packet::{BoardInfo, WIDE_BUFFER_LOG};

use self::counters::{Counters, Events, UNITS};
use self::interpreter::Interpreter;
use self::monitor::Monitor;
use self::packet::{Deframer, PacketByte, ReceiveBuffer, Transmitter};
use self::reporter::Reporter;
use self::words::{Joiner, PacketWord, Splitter};
use crate::activity::Activity;
use crate::broadcast::{ConstantWrite, RegisterWrite};
use crate::prelude::*;

/// Receives packets, carries out their commands and answers.
#[derive(LogicBlock, Default)]
pub struct FrontEnd {
    pub clock: Signal<In, Clock>,
    /// Bytes from the host. None is ever refused.
    pub rx: Rx<U<8>>,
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
    /// The memory, for `ReadMemory`.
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
    doing: [DFF<Activity>; UNITS],
    working: DFF<bool>,
}

impl FrontEnd {
    /// A front end that introduces its board as `info`, which [`BoardInfo::wide`] makes.
    pub fn new(info: BoardInfo) -> Self {
        assert_eq!(info.buffer_bytes.value(), 1 << WIDE_BUFFER_LOG, "the receive buffer has another size");
        Self { reporter: Reporter::new(info), ..Self::default() }
    }
}

impl Logic for FrontEnd {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, events, working);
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
        ReadClient::link(&mut self.reads, &mut self.interpreter.reads);
        WriteClient::link(&mut self.writes, &mut self.interpreter.writes);

        // What the pipeline is doing comes from all over the chip, so it goes to registers first.
        self.events.d.next.overflow = self.overflow.val();
        self.events.d.next.cycle = self.interpreter.cycle.val();
        self.events.d.next.vertex = self.vertex.val();
        self.events.d.next.primitive = self.assembled.val();
        self.events.d.next.fragment = self.fragment.val();
        self.events.d.next.texture_missed = self.texture_missed.val();
        self.events.d.next.vertex_missed = self.vertex_missed.val();
        self.events.d.next.memory_moved = self.memory_moved.val() && self.interpreter.cycle.val();
        self.events.d.next.underrun = self.underrun.val();
        self.counters.events.next = self.events.q.val();
        self.monitor.events.next = self.events.q.val();
        for unit in 0..UNITS {
            self.doing[unit].clock.next = self.clock.val();
            self.doing[unit].d.next = self.activity[unit].val();
            self.counters.activity[unit].next = self.doing[unit].q.val();
            self.monitor.activity[unit].next = self.doing[unit].q.val();
        }
        self.counters.clear.next = self.interpreter.clear.val();
        self.interpreter.cleared.next = self.counters.cleared.val();
        self.interpreter.reading.next = self.counters.reading.val();
        self.monitor.reading.next = self.counters.reading.val();
        self.monitor.done.next = self.interpreter.position.val();
        self.monitor.received.next = self.buffer.received.val();
        self.monitor.reported.next = self.reporter.reported.val();

        // Back to the host.
        self.reporter.hello.next = self.buffer.hello.val();
        self.reporter.poll.next = self.buffer.poll.val();
        self.reporter.mark.next = self.buffer.mark.val();
        self.reporter.status.next = self.monitor.status.val();
        Tx::<PacketWord>::join(&mut self.interpreter.o, &mut self.reporter.i);
        Tx::<PacketWord>::join(&mut self.reporter.o, &mut self.splitter.i);
        Tx::<PacketByte>::join(&mut self.splitter.o, &mut self.transmitter.i);
        self.tx.data.next = self.transmitter.o.data.val();
        self.tx.valid.next = self.transmitter.o.valid.val();
        self.transmitter.o.ready.next = self.tx.ready.val();

        self.busy.next = self.working.q.val();
        self.working.d.next = self.interpreter.position.val() != self.buffer.received.val()
            || self.reporter.busy.val()
            || self.transmitter.o.valid.val();
    }
}

#[cfg(test)]
mod tests;
