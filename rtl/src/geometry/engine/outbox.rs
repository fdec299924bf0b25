//! Keeps what each thread sends until its job is the oldest, so that jobs leave in the order that they came.
//!
//! A thread stops when its job ends or its 128 entries are full. The oldest is then emptied, a word
//! each clock, and is either free or goes on.

use hal6_blocks::prelude::*;
use hal6_protocol::port::PortWord;

use super::Thread;

record! {
    /// Where in its outbox a thread puts a word.
    pub struct OutboxWrite {
        valid: bool,
        index: U<7>,
        /// The thread stops after this word.
        stops: bool,
        /// Its job ends too.
        ends: bool,
    }
}

#[derive(LogicBlock, Default)]
pub struct Outbox {
    pub clock: Signal<In, Clock>,
    pub thread: Signal<In, Thread>,
    pub outbox_write: Signal<In, OutboxWrite>,
    pub word: Signal<In, PortWord>,
    pub o: Tx<PortWord>,
    /// The thread with the oldest job.
    pub oldest: Signal<Out, Thread>,
    /// A pulse: its job is over.
    pub retired: Signal<Out, bool>,
    /// A pulse: it may go on.
    pub resume: Signal<Out, bool>,
    words: Ram<PortWord, 10>,
    /// Each thread's last write.
    stops: SmallRam<OutboxWrite, 3>,
    stopped: DFF<U<8>>,
    /// Those threads, and the one that stops in this clock.
    waiting: Signal<Local, U<8>>,
    head: DFF<Thread>,
    /// The last write of the thread being emptied; not valid if there is none.
    last: DFF<OutboxWrite>,
    index: DFF<U<7>>,
    reading: Delay<bool, { RAM_LATENCY + 1 }>,
    fetched: DFF<PortWord>,
    queue: Fifo<PortWord, 4, { margin(RAM_LATENCY + 1) }>,
}

impl Logic for Outbox {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, stopped, head, last, index, fetched);
        clock!(self, clock, words, stops, reading, queue);
        Tx::<PortWord>::link(&mut self.o, &mut self.queue.o);
        self.oldest.next = self.head.q.val();

        self.words.write_enable.next = self.outbox_write.val().valid;
        self.words.write_address.next = ((self.thread.val() << 7) | self.outbox_write.val().index).into();
        self.words.write_data.next = self.word.val();
        self.stops.write_enable.next = self.outbox_write.val().stops;
        self.stops.write_address.next = self.thread.val();
        self.stops.write_data.next = self.outbox_write.val();
        self.waiting.next = self.stopped.q.val();
        if self.outbox_write.val().stops {
            self.waiting.next = (self.stopped.q.val() | (bits::<8>(1) << self.thread.val())).into();
        }
        self.stopped.d.next = self.waiting.val();

        self.stops.read_address.next = self.head.q.val();
        self.words.read_address.next = ((self.head.q.val() << 7) | self.index.q.val()).into();
        self.reading.i.next = false;
        self.retired.next = false;
        self.resume.next = false;
        if !self.last.q.val().valid {
            self.index.d.next = 0.into();
            if self.stopped.q.val().get_bit(self.head.q.val().index()) {
                self.last.d.next = self.stops.read_data.val();
            }
        } else if !self.queue.almost_full.val() {
            self.reading.i.next = true;
            self.index.d.next = (self.index.q.val() + 1).into();
            if self.index.q.val() == self.last.q.val().index {
                self.last.d.next.valid = false;
                self.stopped.d.next = (self.waiting.val() & !(bits::<8>(1) << self.head.q.val())).into();
                self.retired.next = self.last.q.val().ends;
                self.resume.next = !self.last.q.val().ends;
                self.head.d.next = (self.head.q.val() + bits::<3>(self.last.q.val().ends)).into();
            }
        }

        self.fetched.d.next = self.words.read_data.val();
        self.queue.i.data.next = self.fetched.q.val();
        self.queue.i.valid.next = self.reading.o.val();
    }
}
