//! Reads a state block from memory, and broadcasts each word with its name.

use hal6_blocks::prelude::*;
use hal6_protocol::command::StateBlock;
use hal6_protocol::state::{GlobalWord, PixelState, StageWord};

use crate::broadcast::{StatePart, StateWrite};

/// Broadcasts a word 2 clocks after it arrives.
#[derive(LogicBlock, Default)]
pub struct StateFetch {
    pub clock: Signal<In, Clock>,
    /// A pulse: fetch `block`.
    pub start: Signal<In, bool>,
    pub block: Signal<In, StateBlock>,
    /// A pulse with the block's last word.
    pub done: Signal<Out, bool>,
    pub memory: ReadClient,
    pub state: Signal<Out, StateWrite>,
    /// The words not yet asked for: where they start, and their number less one.
    address: DFF<Address>,
    unrequested: DFF<U<7>>,
    asking: DFF<bool>,
    arrived: DFF<bool>,
    data: DFF<Word>,
    /// The words still to arrive.
    outstanding: DFF<U<7>>,
    /// Which word arrives next: its part, its stage or row, and its number among that part's words.
    part: DFF<StatePart>,
    index: DFF<U<5>>,
    number: DFF<U<4>>,
    switches: DFF<PixelState>,
    shown: DFF<StateWrite>,
    finished: DFF<bool>,
    global_word: Signal<Local, GlobalWord>,
    stage_word: Signal<Local, StageWord>,
}

impl Logic for StateFetch {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, address, unrequested, asking, arrived, data, outstanding);
        dff_setup!(self, clock, part, index, number, switches, shown, finished);
        self.state.next = self.shown.q.val();
        self.done.next = self.finished.q.val();

        // Ask in bursts of 32 words, and a last one for the rest.
        self.memory.request.next = self.asking.q.val();
        self.memory.burst.next.address = self.address.q.val();
        self.memory.burst.next.last = self.unrequested.q.val().get_bits::<5>(0);
        if self.unrequested.q.val().get_bits::<2>(5).any() {
            self.memory.burst.next.last = 31.into();
        }
        if self.asking.q.val() && self.memory.accept.val() {
            self.address.d.next = (self.address.q.val() + 32).into();
            self.unrequested.d.next = (self.unrequested.q.val() - 32).into();
            self.asking.d.next = self.unrequested.q.val().get_bits::<2>(5).any();
        }
        self.arrived.d.next = self.memory.arrived.val();
        self.data.d.next = self.memory.data.val();

        self.global_word.next = unsigned_cast(self.number.q.val());
        self.stage_word.next = unsigned_cast(self.number.q.val());
        self.shown.d.next.part = StatePart::None;
        self.shown.d.next.global = self.global_word.val();
        self.shown.d.next.of_stage = self.stage_word.val();
        self.shown.d.next.index = self.index.q.val();
        self.shown.d.next.value = self.data.q.val();
        self.finished.d.next = self.arrived.q.val() && self.outstanding.q.val() == 1;
        if self.arrived.q.val() {
            self.shown.d.next.part = self.part.q.val();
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
            self.asking.d.next = true;
            self.outstanding.d.next = self.block.val().words;
            self.part.d.next = StatePart::Global;
            self.index.d.next = 0.into();
            self.number.d.next = 0.into();
        }
    }
}
