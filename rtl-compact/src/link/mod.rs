//! Everything between the link's bytes and the pipeline.
//!
//! ```text
//! rx ─ deframer ─ receive buffer ─ interpreter ─ loads
//!                       │ polls         │ replies
//! tx ─ transmitter ─ reporter ──────────┘
//! ```

mod interpreter;
mod reporter;

use hal6_blocks::link::packet::{Deframer, PacketByte, ReceiveBuffer, Transmitter};
use hal6_blocks::prelude::*;
use hal6_protocol::compact::{BUFFER_LOG, Miss, Sent, Store};
use hal6_protocol::packet::BoardInfo;

use crate::load::Load;
use crate::watchdog::{Watchdog, Working};
use interpreter::Interpreter;
use reporter::Reporter;

#[derive(LogicBlock, Default)]
pub struct Link {
    pub clock: Signal<In, Clock>,
    pub rx: Rx<U<8>>,
    pub tx: Tx<U<8>>,
    pub busy: Signal<Out, bool>,
    pub load: Signal<Out, Load>,
    /// The pipeline has work.
    pub working: Signal<In, bool>,
    pub units: Signal<In, Working>,
    /// A pulse for each covered pixel.
    pub fragment: Signal<In, bool>,
    /// The tile's word at the last clock's `load.address`.
    pub word: Signal<In, Word>,
    /// The engine has `sent` a word, or the sampler has a `miss`, and waits until that is `taken`.
    pub found: Signal<In, bool>,
    pub sent: Signal<In, Sent>,
    pub miss: Signal<In, Miss>,
    pub taken: Signal<Out, bool>,
    deframer: Deframer,
    buffer: ReceiveBuffer<BUFFER_LOG>,
    interpreter: Interpreter,
    reporter: Reporter,
    transmitter: Transmitter,
    watchdog: Watchdog,
    /// The `Counters`.
    cycles: DFF<Word>,
    fragments: DFF<U<16>>,
    counts: DFF<bool>,
    /// The word from which a reply's next bytes are taken.
    item: Signal<Local, U<64>>,
}

impl Link {
    pub fn new(info: BoardInfo) -> Self {
        Self { reporter: Reporter::new(info), ..Self::default() }
    }
}

impl Logic for Link {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, cycles, fragments, counts);
        clock!(self, clock, deframer, buffer, interpreter, reporter, transmitter, watchdog);
        Rx::<U<8>>::link(&mut self.rx, &mut self.deframer.i);
        self.buffer.i.next = self.deframer.o.val();
        Tx::<U<8>>::join(&mut self.buffer.o, &mut self.interpreter.i);
        Tx::<PacketByte>::join(&mut self.reporter.o, &mut self.transmitter.i);
        Tx::<U<8>>::link(&mut self.tx, &mut self.transmitter.o);
        self.busy.next = self.working.val()
            || self.buffer.o.valid.val()
            || !self.interpreter.resting.val()
            || self.reporter.busy.val();

        self.load.next = self.interpreter.load.val();
        self.taken.next = self.interpreter.taken.val();
        self.interpreter.working.next = self.working.val();
        self.interpreter.found.next = self.found.val();
        self.interpreter.reporting.next = self.reporter.busy.val();
        self.interpreter.accepted.next = self.reporter.body.ready.val();

        self.reporter.hello.next = self.buffer.hello.val();
        self.reporter.poll.next = self.buffer.poll.val();
        self.reporter.mark.next = self.buffer.mark.val();
        self.reporter.received.next = self.buffer.received.val();
        self.reporter.waiting.next = self.buffer.o.valid.val();
        self.reporter.consumed.next = self.buffer.o.valid.val() && self.interpreter.i.ready.val();
        self.reporter.resting.next = self.interpreter.resting.val();
        self.reporter.replying.next = self.interpreter.replying.val() && !self.watchdog.stalled.val();
        self.reporter.stalled.next = self.watchdog.stalled.val();
        self.reporter.unit.next = unsigned_cast(self.watchdog.unit.val());
        self.watchdog.clocks.next = self.cycles.q.val().get_bits::<2>(19);
        self.watchdog.progress.next = !self.working.val() || self.found.val() || self.fragment.val();
        self.watchdog.working.next = self.units.val();

        match self.interpreter.store.val() {
            Store::Job => self.item.next = unsigned_cast(self.sent.val()),
            Store::Part => self.item.next = unsigned_cast(self.miss.val()),
            Store::Tile => self.item.next = self.word.val().to_bits().into(),
            _ => self.item.next = ((self.fragments.q.val() << 32) | self.cycles.q.val()).into(),
        }
        self.reporter.body.valid.next = self.interpreter.offering.val();
        self.reporter.body.data.next = self.item.val().get_bits::<8>(self.interpreter.byte_index.val().index() * 8);

        self.counts.d.next =
            self.reporter.consumed.val() || self.interpreter.moving.val() || (self.working.val() && !self.found.val());
        if self.counts.q.val() {
            self.cycles.d.next = (self.cycles.q.val() + 1).into();
        }
        if self.fragment.val() {
            self.fragments.d.next = (self.fragments.q.val() + 1).into();
        }
        if self.interpreter.counters_read.val() {
            self.cycles.d.next = 0.into();
            self.fragments.d.next = 0.into();
        }
    }
}

#[cfg(test)]
mod tests;
