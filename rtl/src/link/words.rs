//! Between the bytes of packets and the words of commands, lowest byte first. A byte each clock.

use hal6_blocks::link::packet::PacketByte;
use hal6_blocks::prelude::*;

record! {
    /// A word of a packet's envelope or body.
    pub struct PacketWord {
        /// The word.
        data: Word,
        /// It is the packet's last.
        last: bool,
    }
}

/// Joins bytes into words. It rests for a clock after each, so that its `ready` comes from a register.
#[derive(LogicBlock, Default)]
pub struct Joiner {
    pub clock: Signal<In, Clock>,
    pub i: Rx<U<8>>,
    pub o: Tx<Word>,
    word: DFF<Word>,
    bytes: DFF<U<2>>,
    full: DFF<bool>,
}

impl Logic for Joiner {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, word, bytes, full);
        self.o.data.next = self.word.q.val();
        self.o.valid.next = self.full.q.val();
        self.i.ready.next = !self.full.q.val();
        if self.full.q.val() {
            self.full.d.next = !self.o.ready.val();
        } else if self.i.valid.val() {
            self.full.d.next = self.bytes.q.val().all();
            self.word.d.next = ((bits::<32>(self.i.data.val()) << 24) | (self.word.q.val() >> 8)).into();
            self.bytes.d.next = (self.bytes.q.val() + 1).into();
        }
    }
}

/// Splits words into bytes.
#[derive(LogicBlock, Default)]
pub struct Splitter {
    pub clock: Signal<In, Clock>,
    pub i: Rx<PacketWord>,
    pub o: Tx<PacketByte>,
    word: DFF<PacketWord>,
    /// A one for each byte of `word` that has yet to go.
    left: DFF<U<4>>,
    front: Skid<PacketByte>,
}

impl Logic for Splitter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, word, left);
        clock!(self, clock, front);
        Tx::<PacketByte>::link(&mut self.o, &mut self.front.o);
        self.front.i.valid.next = self.left.q.val().get_bit(0);
        self.front.i.data.next.data = bits::<8>(self.word.q.val().data).into();
        self.front.i.data.next.last = self.word.q.val().last && !self.left.q.val().get_bit(1);
        self.i.ready.next = self.front.i.ready.val() && !self.left.q.val().get_bit(1);
        if self.front.i.ready.val() {
            self.left.d.next = (self.left.q.val() >> 1).into();
            self.word.d.next.data = (self.word.q.val().data >> 8).into();
            if !self.left.q.val().get_bit(1) {
                self.word.d.next = self.i.data.val();
                if self.i.valid.val() {
                    self.left.d.next = 15.into();
                }
            }
        }
    }
}
