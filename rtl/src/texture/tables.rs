//! Where state and attributes wait. Passes of different stages and primitives follow each other
//! down the pipeline, so each step that needs a word has a table of its own to look it up in.

use hal6_blocks::math::Code;
use hal6_blocks::prelude::*;
use hal6_protocol::port::Port;
use hal6_protocol::state::{BumpRow, CombinerState, Luminance, SamplerState, StageWord, TexturePlace, TextureShape};

use super::Stage;
use crate::broadcast::{AttributeWrite, Slot, StatePart, StateWrite};

pub type Combiners = StageTable<CombinerState, { StageWord::Combiner as usize }>;
pub type Shapes = StageTable<TextureShape, { StageWord::Shape as usize }>;
pub type Locations = StageTable<TexturePlace, { StageWord::Place as usize }>;
pub type Samplers = StageTable<SamplerState, { StageWord::Sampler as usize }>;
pub type Borders = StageTable<Word, { StageWord::Border as usize }>;
pub type Keys = StageTable<Word, { StageWord::Key as usize }>;
pub type BumpRowsU = StageTable<BumpRow, { StageWord::BumpU as usize }>;
pub type BumpRowsV = StageTable<BumpRow, { StageWord::BumpV as usize }>;
pub type Luminances = StageTable<Luminance, { StageWord::Luminance as usize }>;

/// Keeps one [`StageWord`] of every stage, in both contexts. A look-up takes `TABLE_LATENCY`.
#[derive(LogicBlock, Default)]
pub struct StageTable<T: Synth + Packed, const WORD: usize> {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    pub stage: Signal<In, Stage>,
    pub value: Signal<Out, T>,
    word: Code<StageWord, WORD>,
    part: Signal<Local, StatePart>,
    words: SmallRam<T, { Stage::WIDTH }>,
    found: DFF<T>,
}

impl<T: Synth + Packed, const WORD: usize> Logic for StageTable<T, WORD> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, found);
        clock!(self, clock, words);
        self.part.next = self.state.val().part;
        self.words.write_enable.next =
            self.part.val() == StatePart::Stage && self.state.val().of_stage == self.word.code.val();
        self.words.write_address.next = self.state.val().index.to_bits().into();
        self.words.write_data.next = unsigned_cast(self.state.val().value);
        self.words.read_address.next = unsigned_cast(self.stage.val());
        self.found.d.next = self.words.read_data.val();
        self.value.next = self.found.q.val();
    }
}

record! {
    /// One coordinate pair of one primitive.
    pub struct Pair {
        /// The pair.
        pair: U<3>,
        /// The primitive.
        slot: Slot,
    }
}

/// The clocks of a look-up in a [`PairTable`].
pub const PAIR_TABLE_LATENCY: usize = RAM_LATENCY + 1;

/// Keeps the low `N` bits of the [`Port`] `OFFSET` after `PORT`, for every pair.
#[derive(LogicBlock, Default)]
pub struct PairTable<const N: usize, const PORT: usize, const OFFSET: usize = 0> {
    pub clock: Signal<In, Clock>,
    pub attribute: Signal<In, AttributeWrite>,
    pub pair: Signal<In, Pair>,
    pub value: Signal<Out, U<N>>,
    port: Code<Port, PORT, OFFSET>,
    values: Ram<U<N>, 7>,
    found: DFF<U<N>>,
}

impl<const N: usize, const PORT: usize, const OFFSET: usize> Logic for PairTable<N, PORT, OFFSET> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, found);
        clock!(self, clock, values);
        self.values.write_enable.next = self.attribute.val().port == self.port.code.val();
        self.values.write_address.next = ((self.attribute.val().slot << 3) | self.attribute.val().pair).into();
        self.values.write_data.next = self.attribute.val().value.to_bits().into();
        self.values.read_address.next = unsigned_cast(self.pair.val());
        self.found.d.next = self.values.read_data.val();
        self.value.next = self.found.q.val();
    }
}
