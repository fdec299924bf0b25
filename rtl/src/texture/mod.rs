//! The texture stages: from a fragment's barycentrics and colours to the last stage's result.
//!
//! ```text
//!              ┌──────────────────── sampler ─────────────────────┐
//! sequencer ─ coordinates, level of detail ─ footprint ─ cache ─ filter ─ combiner
//!                                                └──── bump ──────┘        └──┘ CURRENT
//! ```
//!
//! There is one sampler and one combiner, and a fragment loops back through them: it makes one *pass* for each
//! live stage. A pass costs a clock, or two if it mixes two mip levels.

mod cache;
mod combiner;
mod sampler;
mod sequencer;
mod tables;
#[cfg(test)]
mod tests;

use combiner::Combiner;

use sampler::Sampler;

use sequencer::Sequencer;

// Paths of the first release.
pub use hal6_blocks::{
    formats::Lod,
    math::Lerp,
    texture::{
        sampler::{Axis, Fold, LevelChoice, Levels, Taps},
        texel::{DxtDecoder, TexelDecoder},
    },
};

use crate::activity::Activity;
use crate::broadcast::{AttributeWrite, SlotContexts, StateWrite};
use crate::fragment::{StageResult, StageWork};
use hal6_blocks::prelude::*;

/// The number of a texture stage.
type StageNumber = U<3>;

/// Fragments are numbered as they come. The number is a fragment's address in the memories where it waits.
type FragmentId = U<8>;

record! {
    /// A texture stage of one draw. It is the address of that stage's words in the tables.
    struct Stage {
        /// Which of the draw's stages it is.
        number: StageNumber,
        /// Which of the two copies of the stages' state the draw uses.
        context: bool,
    }

    /// What the sampler gives the combiner for one pass.
    struct Texel {
        /// The filtered colour. It means nothing if the stage has no texture.
        color: Word,
        /// The nearest texel is the colour key.
        keyed: bool,
        /// The pass's stage.
        stage: Stage,
    }
}

/// Runs the live stages on each fragment. It holds at most 253 fragments.
#[derive(LogicBlock, Default)]
pub(crate) struct TextureStages {
    pub clock: Signal<In, Clock>,
    /// Pixel state. Global words change only while the unit is empty, and a stage's only in a context that no fragment in
    /// it uses.
    pub state: Signal<In, StateWrite>,
    /// The context of each slot.
    pub contexts: Signal<In, SlotContexts>,
    /// Attributes, written only to slots that have no fragment in the unit.
    pub attribute: Signal<In, AttributeWrite>,
    /// Forget cached texels and palettes; only while the unit is empty. Until the next pulse, the
    /// texels, size, format, palette and colour key of the texture at an address must not change.
    pub invalidate: Signal<In, bool>,
    /// Fragments.
    pub i: Rx<StageWork>,
    /// A result for each, in the same order.
    pub o: Tx<StageResult>,
    /// Reads textures and palettes.
    pub memory: ReadClient,
    /// What the sampler is doing.
    pub sampler_activity: Signal<Out, Activity>,
    /// What the combiner is doing.
    pub combiner_activity: Signal<Out, Activity>,
    /// A pulse for each block that the cache fetches.
    pub missed: Signal<Out, bool>,
    state_write: DFF<StateWrite>,
    attribute_write: DFF<AttributeWrite>,
    slot_contexts: DFF<SlotContexts>,
    sequencer: Sequencer,
    sampler: Sampler,
    combiner: Combiner,
}

impl Logic for TextureStages {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state_write, attribute_write, slot_contexts);
        clock!(self, clock, sequencer, sampler, combiner);
        self.state_write.d.next = self.state.val();
        self.attribute_write.d.next = self.attribute.val();
        self.slot_contexts.d.next = self.contexts.val();

        self.i.ready.next = self.sequencer.i.ready.val();
        self.sequencer.state.next = self.state_write.q.val();
        self.sequencer.slot_contexts.next = self.slot_contexts.q.val();
        self.sequencer.i.valid.next = self.i.valid.val();
        self.sequencer.i.data.next = self.i.data.val().barycentrics;
        self.sequencer.enable.next = !self.sampler.almost_full.val();
        self.sequencer.retire.next = self.combiner.o.valid.val() && self.o.ready.val();

        self.sampler.state.next = self.state_write.q.val();
        self.sampler.attribute.next = self.attribute_write.q.val();
        self.sampler.invalidate.next = self.invalidate.val();
        self.sampler.pass.next = self.sequencer.pass.val();
        self.sampler.barycentrics.next = self.sequencer.barycentrics.val();
        self.sampler_activity.next = self.sampler.activity.val();
        self.missed.next = self.sampler.missed.val();
        ReadClient::link(&mut self.memory, &mut self.sampler.memory);

        self.combiner.state.next = self.state_write.q.val();
        self.combiner.arriving.next = self.i.valid.val() && self.sequencer.i.ready.val();
        self.combiner.id.next = self.sequencer.id.val();
        self.combiner.inputs.next = self.i.data.val().inputs;
        self.combiner.last_stage.next = self.sequencer.last_stage.val();
        self.combiner_activity.next = self.combiner.activity.val();
        Tx::<Texel>::join(&mut self.sampler.o, &mut self.combiner.texels);
        self.o.data.next = self.combiner.o.data.val();
        self.o.valid.next = self.combiner.o.valid.val();
        self.combiner.o.ready.next = self.o.ready.val();
    }
}
