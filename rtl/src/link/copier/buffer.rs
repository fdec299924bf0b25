//! Assembles one 4×4 block of a texture, from its old words and sixteen colours. It takes one of those
//! each clock, and the block is complete 3 clocks after the last.

use hal6_blocks::prelude::*;
use hal6_protocol::extended::{CopyFormat, CopyMode};

/// The clocks in which a colour becomes a texel and is written.
const WRITE_LATENCY: usize = 2;

record! {
    /// Some bytes of a word of the block.
    struct BlockWrite {
        index: U<4>,
        word: Word,
        /// A bit for each byte that is written.
        lanes: U<4>,
    }
}

/// A colour as a texel, repeated to fill a word. No latency.
#[derive(LogicBlock, Default)]
struct Pack {
    format: Signal<In, CopyFormat>,
    color: Signal<In, Word>,
    word: Signal<Out, Word>,
    half: Signal<Local, U<16>>,
    octet: Signal<Local, U<8>>,
}

impl Logic for Pack {
    #[hdl_gen]
    fn update(&mut self) {
        self.octet.next = ((self.color.val().get_bits::<3>(21) << 5)
            | (self.color.val().get_bits::<3>(13) << 2)
            | self.color.val().get_bits::<2>(6))
        .into();
        self.half.next = ((bits::<1>(self.color.val().get_bit(31) && self.format.val() == CopyFormat::A1R5G5B5) << 15)
            | (self.color.val().get_bits::<5>(19) << 10)
            | (self.color.val().get_bits::<5>(11) << 5)
            | self.color.val().get_bits::<5>(3))
        .into();
        match self.format.val() {
            CopyFormat::R5G6B5 => {
                self.half.next = ((self.color.val().get_bits::<5>(19) << 11)
                    | (self.color.val().get_bits::<6>(10) << 5)
                    | self.color.val().get_bits::<5>(3))
                .into()
            }
            CopyFormat::A4R4G4B4 => {
                self.half.next = ((self.color.val().get_bits::<4>(28) << 12)
                    | (self.color.val().get_bits::<4>(20) << 8)
                    | (self.color.val().get_bits::<4>(12) << 4)
                    | self.color.val().get_bits::<4>(4))
                .into()
            }
            CopyFormat::R3G3B2 => self.half.next = ((self.octet.val() << 8) | self.octet.val()).into(),
            _ => {}
        }
        self.word.next = ((self.half.val() << 16) | self.half.val()).into();
        if self.format.val() == CopyFormat::A8R8G8B8 {
            self.word.next = self.color.val();
        } else if self.format.val() == CopyFormat::X8R8G8B8 {
            self.word.next = self.color.val().get_bits::<24>(0).to_bits().into();
        }
    }
}

#[derive(LogicBlock, Default)]
pub struct BlockBuffer {
    pub clock: Signal<In, Clock>,
    pub mode: Signal<In, CopyMode>,
    /// The block's words less one, a clock after `mode`.
    pub last: Signal<Out, U<4>>,
    /// The next word is a block's first: of its old words if `merging`, and else of its colours.
    pub start: Signal<In, bool>,
    pub merging: Signal<In, bool>,
    pub word: Signal<In, Word>,
    pub arrived: Signal<In, bool>,
    /// For one clock: the block is complete.
    pub complete: Signal<Out, bool>,
    /// A word of the block, with no latency.
    pub index: Signal<In, U<4>>,
    pub finished: Signal<Out, Word>,
    format: Signal<Local, CopyFormat>,
    last_word: DFF<U<4>>,
    /// The number of the next word or colour to arrive, and whether it is an old word.
    count: DFF<U<4>>,
    old: DFF<bool>,
    /// The same of the one that arrived in the last clock.
    held: DFF<Word>,
    held_count: DFF<U<4>>,
    held_old: DFF<bool>,
    holding: DFF<bool>,
    pack: Pack,
    columns: Signal<Local, U<4>>,
    rows: Signal<Local, U<4>>,
    write: DFF<BlockWrite>,
    write_word: Signal<Local, Word>,
    write_lanes: Signal<Local, U<4>>,
    bytes: [SmallRam<U<8>, 4>; 4],
    ending: Delay<bool, WRITE_LATENCY>,
}

impl Logic for BlockBuffer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, last_word, count, old, held, held_count, held_old, holding, write);
        clock!(self, clock, ending);
        self.format.next = self.mode.val().format;
        self.last.next = self.last_word.q.val();
        match self.format.val() {
            CopyFormat::A8R8G8B8 => self.last_word.d.next = 15.into(),
            CopyFormat::X8R8G8B8 => self.last_word.d.next = 15.into(),
            CopyFormat::R3G3B2 => self.last_word.d.next = 3.into(),
            _ => self.last_word.d.next = 7.into(),
        }

        // Clock 0: count it.
        self.holding.d.next = self.arrived.val();
        self.held_count.d.next = self.count.q.val();
        self.held_old.d.next = self.old.q.val();
        if self.old.q.val() || !self.mode.val().repeat || !self.count.q.val().get_bits::<2>(0).any() {
            self.held.d.next = self.word.val();
        }
        if self.start.val() {
            self.count.d.next = 0.into();
            self.old.d.next = self.merging.val();
        } else if self.arrived.val() {
            self.count.d.next = (self.count.q.val() + 1).into();
            if self.old.q.val() && self.count.q.val() == self.last_word.q.val() {
                self.count.d.next = 0.into();
                self.old.d.next = false;
            }
        }

        // Clock 1: make it a texel, and find its bytes.
        self.pack.format.next = self.format.val();
        self.pack.color.next = self.held.q.val();
        self.columns.next = self.mode.val().columns;
        self.rows.next = self.mode.val().rows;
        self.write.d.next.word = self.pack.word.val();
        self.write.d.next.index = self.held_count.q.val();
        self.write.d.next.lanes = 15.into();
        if self.held_old.q.val() {
            self.write.d.next.word = self.held.q.val();
        } else if !self.columns.val().get_bit(self.held_count.q.val().get_bits::<2>(0).index())
            || !self.rows.val().get_bit(self.held_count.q.val().get_bits::<2>(2).index())
        {
            self.write.d.next.lanes = 0.into();
        } else if !self.last_word.q.val().get_bit(2) {
            self.write.d.next.index = (self.held_count.q.val() >> 2).into();
            self.write.d.next.lanes = (bits::<4>(1) << self.held_count.q.val().get_bits::<2>(0)).into();
        } else if !self.last_word.q.val().get_bit(3) {
            self.write.d.next.index = (self.held_count.q.val() >> 1).into();
            self.write.d.next.lanes = 3.into();
            if self.held_count.q.val().get_bit(0) {
                self.write.d.next.lanes = 12.into();
            }
        }
        if !self.holding.q.val() {
            self.write.d.next.lanes = 0.into();
        }
        self.ending.i.next = self.holding.q.val() && !self.held_old.q.val() && self.held_count.q.val().all();
        self.complete.next = self.ending.o.val();

        // Clock 2: write them.
        self.write_word.next = self.write.q.val().word;
        self.write_lanes.next = self.write.q.val().lanes;
        for lane in 0..4 {
            self.bytes[lane].clock.next = self.clock.val();
            self.bytes[lane].write_enable.next = self.write_lanes.val().get_bit(lane);
            self.bytes[lane].write_address.next = self.write.q.val().index;
            self.bytes[lane].write_data.next = self.write_word.val().get_bits::<8>(8 * lane);
            self.bytes[lane].read_address.next = self.index.val();
        }
        self.finished.next = ((self.bytes[3].read_data.val() << 24)
            | (self.bytes[2].read_data.val() << 16)
            | (self.bytes[1].read_data.val() << 8)
            | self.bytes[0].read_data.val())
        .into();
    }
}
