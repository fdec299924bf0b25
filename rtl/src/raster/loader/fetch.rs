//! Reads a state block from memory, and labels each word with its name and with what it must wait for.

use hal6_blocks::prelude::*;
use hal6_protocol::command::StateBlock;
use hal6_protocol::state::{GlobalWord, PixelState, StageWord};

use crate::broadcast::{StatePart, StateWrite};

/// The clocks from a word's arrival to the FIFO.
const LABEL_LATENCY: usize = 2;

record! {
    /// A word of a state block, before it is broadcast.
    pub struct FetchedWord {
        /// The word and its name.
        write: StateWrite,
        /// It changes state that has only one copy, so no fragment may be in flight.
        needs_drain: bool,
        /// It is the block's last.
        last: bool,
    }
}

/// Gives a block's words, up to one each clock.
#[derive(LogicBlock, Default)]
pub struct StateFetch {
    pub clock: Signal<In, Clock>,
    /// A pulse: fetch `block`.
    pub start: Signal<In, bool>,
    pub block: Signal<In, StateBlock>,
    /// The context that its stages' words go to.
    pub next_context: Signal<In, bool>,
    pub memory: ReadClient,
    pub o: Tx<FetchedWord>,
    /// The words not yet asked for: where they start, their number less one, and whether there are any.
    address: DFF<Address>,
    unrequested: DFF<U<7>>,
    more: DFF<bool>,
    asking: DFF<bool>,
    arrived: DFF<bool>,
    data: DFF<Word>,
    /// The words still to arrive: of the last burst, and of the whole block.
    in_burst: DFF<U<6>>,
    outstanding: DFF<U<7>>,
    /// Which word arrives next: its part, its stage or row, and its number among that part's words.
    part: DFF<StatePart>,
    index: DFF<U<5>>,
    number: DFF<U<4>>,
    switches: DFF<PixelState>,
    /// The global words of the block before.
    globals: SmallRam<Word, 4>,
    named: DFF<StateWrite>,
    needs_drain: DFF<bool>,
    last: DFF<bool>,
    words: Fifo<FetchedWord, 6, { BURST_WORDS + margin(LABEL_LATENCY) }>,
    burst: Signal<Local, Burst>,
    global_word: Signal<Local, GlobalWord>,
    stage_word: Signal<Local, StageWord>,
}

impl Logic for StateFetch {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, address, unrequested, more, asking, arrived, data, in_burst, outstanding);
        dff_setup!(self, clock, part, index, number, switches, named, needs_drain, last);
        clock!(self, clock, globals, words);
        Tx::<FetchedWord>::link(&mut self.o, &mut self.words.o);

        // Ask for one burst at a time: of 32 words, or a last one for the rest.
        self.burst.next.address = self.address.q.val();
        self.burst.next.last = self.unrequested.q.val().get_bits::<5>(0);
        if self.unrequested.q.val().get_bits::<2>(5).any() {
            self.burst.next.last = 31.into();
        }
        self.memory.burst.next = self.burst.val();
        self.memory.request.next = self.asking.q.val();
        self.arrived.d.next = self.memory.arrived.val();
        self.data.d.next = self.memory.data.val();
        self.in_burst.d.next = (self.in_burst.q.val() - bits::<1>(self.arrived.q.val())).into();
        if !self.asking.q.val() {
            self.asking.d.next = self.more.q.val() && !self.in_burst.q.val().any() && !self.words.almost_full.val();
        } else if self.memory.accept.val() {
            self.asking.d.next = false;
            self.in_burst.d.next = (self.burst.val().last + 1).into();
            self.address.d.next = (self.address.q.val() + 32).into();
            self.unrequested.d.next = (self.unrequested.q.val() - 32).into();
            self.more.d.next = self.unrequested.q.val().get_bits::<2>(5).any();
        }

        // A global word that keeps its value disturbs no fragment. Nor does a stage's word, in the other context.
        self.globals.read_address.next = self.number.q.val();
        self.globals.write_address.next = self.number.q.val();
        self.globals.write_data.next = self.data.q.val();
        self.globals.write_enable.next = self.arrived.q.val() && self.part.q.val() == StatePart::Global;
        self.needs_drain.d.next = self.part.q.val() == StatePart::Stipple
            || (self.part.q.val() == StatePart::Global && self.globals.read_data.val() != self.data.q.val());
        self.words.i.valid.next = self.named.q.val().part != StatePart::None;
        self.words.i.data.next.write = self.named.q.val();
        self.words.i.data.next.needs_drain = self.needs_drain.q.val();
        self.words.i.data.next.last = self.last.q.val();

        self.global_word.next = unsigned_cast(self.number.q.val());
        self.stage_word.next = unsigned_cast(self.number.q.val());
        self.named.d.next.part = StatePart::None;
        self.named.d.next.global = self.global_word.val();
        self.named.d.next.of_stage = self.stage_word.val();
        self.named.d.next.index = self.index.q.val();
        if self.part.q.val() == StatePart::Stage {
            self.named.d.next.index = (self.index.q.val() | (bits::<1>(self.next_context.val()) << 3)).into();
        }
        self.named.d.next.value = self.data.q.val();
        self.last.d.next = self.outstanding.q.val() == 1;
        if self.arrived.q.val() {
            self.named.d.next.part = self.part.q.val();
            self.outstanding.d.next = (self.outstanding.q.val() - 1).into();
            self.number.d.next = (self.number.q.val() + 1).into();
            match self.part.q.val() {
                StatePart::Global => {
                    if self.global_word.val() == GlobalWord::Pixel {
                        self.switches.d.next = unsigned_cast(self.data.q.val());
                    }
                    if self.global_word.val() == GlobalWord::LinePattern {
                        self.part.d.next = StatePart::Stage;
                        self.number.d.next = 0.into();
                    }
                }
                StatePart::Stage => {
                    if self.stage_word.val() == StageWord::Luminance {
                        self.number.d.next = 0.into();
                        self.index.d.next = (self.index.q.val() + 1).into();
                        if self.index.q.val() == self.switches.q.val().last_stage {
                            self.part.d.next = StatePart::Stipple;
                            self.index.d.next = 0.into();
                        }
                    }
                }
                _ => self.index.d.next = (self.index.q.val() + 1).into(),
            }
        }

        if self.start.val() {
            self.address.d.next = self.block.val().address;
            self.unrequested.d.next = (self.block.val().words - 1).into();
            self.more.d.next = true;
            self.outstanding.d.next = self.block.val().words;
            self.part.d.next = StatePart::Global;
            self.index.d.next = 0.into();
            self.number.d.next = 0.into();
        }
    }
}
