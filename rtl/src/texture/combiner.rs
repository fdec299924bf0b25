//! The combiner: what a stage makes of its arguments. A pass each clock.
//!
//! A pass's result waits in a queue for the same fragment's next pass. Passes of a group come in the
//! same order at every stage, so the head of the queue is always the right one.

use hal6_blocks::math::Modulate;
use hal6_blocks::prelude::*;
use hal6_blocks::texture::combiner::{Arguments, CombinerChannel, DotProduct, Inputs, Operation, Operations};
use hal6_protocol::state::GlobalWord;

use super::tables::{Combiners, Shapes};
use super::{FragmentId, Stage, StageNumber, Texel};
use crate::activity::Activity;
use crate::broadcast::{Global, StateWrite, TABLE_LATENCY};
use crate::fragment::{StageInputs, StageResult};

// The clocks of a pass, from its start: its fragment's colours are fetched, its inputs are gathered, and it ends.
const FETCH: usize = 1;
const GATHER: usize = FETCH + Modulate::LATENCY;
const END: usize = GATHER + 1 + Arguments::LATENCY + CombinerChannel::LATENCY;
const _: () = assert!(GATHER == FETCH + RAM_LATENCY + 1, "the fragment's colours come in another clock");

record! {
    /// What a fragment carries from one stage to the next.
    struct Carried {
        /// The stage's result.
        current: Word,
        /// The result of the one before.
        current2: Word,
        /// A colour key has matched.
        keyed: bool,
    }

    /// What travels beside the arithmetic.
    struct Sideband {
        /// There is a pass.
        valid: bool,
        /// It is the fragment's last.
        last: bool,
        /// As in [`Carried`].
        keyed: bool,
    }
}

/// Combines each pass's texel with its fragment's colours.
#[derive(LogicBlock, Default)]
pub(super) struct Combiner {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    pub last_stage: Signal<In, StageNumber>,
    /// A fragment enters the texture stages, with this number and these colours.
    pub arriving: Signal<In, bool>,
    pub id: Signal<In, FragmentId>,
    pub inputs: Signal<In, StageInputs>,
    pub texels: Rx<Texel>,
    pub o: Tx<StageResult>,
    pub activity: Signal<Out, Activity>,
    colors: Ram<StageInputs, { FragmentId::WIDTH }>,
    /// A whole group fits.
    carried: DeepFifo<Carried, 7, NO_BACKPRESSURE>,
    /// The stage of the last pass, and its fragment.
    last_started: DFF<StageNumber>,
    fragment: DFF<FragmentId>,
    /// The fragment after that one, and the oldest that has not started its last stage.
    following: DFF<FragmentId>,
    group_first: DFF<FragmentId>,
    stage: Signal<Local, Stage>,
    first: Signal<Local, bool>,
    go: Signal<Local, bool>,
    doing: DFF<Activity>,
    premodulators: [Modulate; 4],
    gathered: Signal<Local, Word>,
    combiners: Combiners,
    shapes: Shapes,
    texture_factor: Global<Word, { GlobalWord::TextureFactor as usize }>,
    fog_color: Global<Word, { GlobalWord::FogColor as usize }>,
    own_colors: DFF<StageInputs>,
    previous: Signal<Local, Word>,
    operations: Operations,
    /// The stage's operations for colour and for alpha, and what they can name.
    color_operation: DFF<Operation>,
    alpha_operation: DFF<Operation>,
    named: DFF<Inputs>,
    all_inputs: Signal<Local, Inputs>,
    color_arguments: Arguments,
    alpha_arguments: Arguments,
    dot: DotProduct,
    channels: [CombinerChannel; 4],
    texel_at_fetch: Delay<Texel, FETCH>,
    texel_at_lookup: Delay<Texel, { GATHER - TABLE_LATENCY - FETCH }>,
    texel_at_gather: Delay<Texel, TABLE_LATENCY>,
    carried_at_fetch: Delay<Carried, FETCH>,
    carried_at_gather: Delay<Carried, { GATHER - FETCH }>,
    sideband_at_fetch: Delay<Sideband, FETCH>,
    sideband_at_end: Delay<Sideband, { END - FETCH }>,
    previous_at_end: Delay<Word, { END - GATHER }>,
    specular_at_end: Delay<Argb, { END - GATHER }>,
    fbuffer_at_end: Delay<Argb, { END - GATHER }>,
    results: Fifo<StageResult, 4, { margin(END) }>,
}

impl Logic for Combiner {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, last_started, fragment, following, group_first);
        dff_setup!(self, clock, doing, own_colors, color_operation, alpha_operation, named);
        clock!(self, clock, colors, carried, combiners, shapes, texture_factor, fog_color);
        clock!(self, clock, color_arguments, alpha_arguments, dot);
        clock!(self, clock, texel_at_fetch, texel_at_lookup, texel_at_gather, carried_at_fetch, carried_at_gather);
        clock!(self, clock, sideband_at_fetch, sideband_at_end, results);
        clock!(self, clock, previous_at_end, specular_at_end, fbuffer_at_end);
        self.combiners.state.next = self.state.val();
        self.shapes.state.next = self.state.val();
        self.texture_factor.state.next = self.state.val();
        self.fog_color.state.next = self.state.val();
        self.colors.write_enable.next = self.arriving.val();
        self.colors.write_address.next = self.id.val();
        self.colors.write_data.next = self.inputs.val();

        // Start a pass, if the fragment's last one has ended.
        self.stage.next = self.texels.data.val().stage;
        self.first.next = self.stage.val().number == 0;
        self.go.next = self.texels.valid.val()
            && !self.results.almost_full.val()
            && (self.first.val() || self.carried.o.valid.val());
        self.texels.ready.next = self.go.val();
        self.carried.o.ready.next = self.go.val() && !self.first.val();
        self.doing.d.next.busy = self.go.val();
        self.doing.d.next.blocked = self.texels.valid.val() && !self.go.val();
        self.activity.next = self.doing.q.val();
        self.sideband_at_fetch.i.next.valid = self.go.val();
        self.sideband_at_fetch.i.next.last = self.stage.val().number == self.last_stage.val();
        self.sideband_at_fetch.i.next.keyed = self.texels.data.val().keyed || self.carried.o.data.val().keyed;
        if self.first.val() {
            self.sideband_at_fetch.i.next.keyed = self.texels.data.val().keyed;
        }

        // Each stage takes the group's fragments in order, from the first.
        self.fragment.d.next = self.following.q.val();
        if self.stage.val().number != self.last_started.q.val() {
            self.fragment.d.next = self.group_first.q.val();
        }
        if self.go.val() {
            self.last_started.d.next = self.stage.val().number;
            self.following.d.next = (self.fragment.d.val() + 1).into();
            if self.stage.val().number == self.last_stage.val() {
                self.group_first.d.next = (self.group_first.q.val() + 1).into();
            }
        }
        self.texel_at_fetch.i.next = self.texels.data.val();
        self.texel_at_lookup.i.next = self.texel_at_fetch.o.val();
        self.texel_at_gather.i.next = self.texel_at_lookup.o.val();
        self.carried_at_fetch.i.next = self.carried.o.data.val();
        self.carried_at_gather.i.next = self.carried_at_fetch.o.val();
        self.sideband_at_end.i.next = self.sideband_at_fetch.o.val();

        // `FETCH`: read the fragment's colours and the stage's state, and premodulate.
        self.colors.read_address.next = self.fragment.q.val();
        self.own_colors.d.next = self.colors.read_data.val();
        self.combiners.stage.next = self.texel_at_lookup.o.val().stage;
        self.shapes.stage.next = self.texel_at_lookup.o.val().stage;
        for channel in 0..4 {
            self.premodulators[channel].clock.next = self.clock.val();
            self.premodulators[channel].a.next = (self.carried_at_fetch.o.val().current >> (8 * channel)).into();
            self.premodulators[channel].b.next = (self.texel_at_fetch.o.val().color >> (8 * channel)).into();
        }

        // `GATHER`: collect the inputs. Stage 0 starts from the diffuse colour.
        self.named.d.next.diffuse = unsigned_cast(self.own_colors.q.val().diffuse);
        self.named.d.next.specular = unsigned_cast(self.own_colors.q.val().specular);
        self.named.d.next.fbuffer = unsigned_cast(self.own_colors.q.val().fbuffer);
        self.previous.next = self.carried_at_gather.o.val().current;
        self.named.d.next.current2 = self.carried_at_gather.o.val().current2;
        self.stage.next = self.texel_at_gather.o.val().stage;
        if self.stage.val().number == 0 {
            self.previous.next = unsigned_cast(self.own_colors.q.val().diffuse);
            self.named.d.next.current2 = self.previous.val();
        }
        self.named.d.next.texture = self.previous.val();
        if self.shapes.value.val().textured {
            self.named.d.next.texture = self.texel_at_gather.o.val().color;
        }
        self.gathered.next = self.previous.val();
        if self.combiners.value.val().premodulate_color {
            self.gathered.next = (self.previous.val().get_bits::<8>(24) << 24).into();
            for channel in 0..3 {
                self.gathered.next =
                    (self.gathered.val() | (self.premodulators[channel].channel.val() << (8 * channel))).into();
            }
        }
        if self.combiners.value.val().premodulate_alpha {
            self.gathered.next =
                ((self.premodulators[3].channel.val() << 24) | self.gathered.val().get_bits::<24>(0)).into();
        }
        self.named.d.next.current = self.gathered.val();
        self.previous_at_end.i.next = self.previous.val();
        self.specular_at_end.i.next = self.own_colors.q.val().specular;
        self.fbuffer_at_end.i.next = self.own_colors.q.val().fbuffer;

        self.operations.stage.next = self.combiners.value.val();
        self.color_operation.d.next = self.operations.color.val();
        self.alpha_operation.d.next = self.operations.alpha.val();

        // Select the arguments.
        self.all_inputs.next = self.named.q.val();
        self.all_inputs.next.factor = self.texture_factor.value.val();
        self.all_inputs.next.fog_color = self.fog_color.value.val();
        self.color_arguments.inputs.next = self.all_inputs.val();
        self.color_arguments.operation.next = self.color_operation.q.val();
        self.alpha_arguments.inputs.next = self.all_inputs.val();
        self.alpha_arguments.operation.next = self.alpha_operation.q.val();

        // Operate.
        self.dot.a.next = self.alpha_arguments.a.val();
        self.dot.b.next = self.alpha_arguments.b.val();
        for channel in 0..3 {
            self.channels[channel].controls.next = self.color_arguments.controls.val();
            self.channels[channel].a.next = self.color_arguments.a.val().get_bits::<8>(8 * channel);
            self.channels[channel].b.next = self.color_arguments.b.val().get_bits::<8>(8 * channel);
            self.channels[channel].alpha.next = self.color_arguments.alpha.val();
        }
        self.channels[3].controls.next = self.alpha_arguments.controls.val();
        self.channels[3].a.next = self.alpha_arguments.a.val().get_bits::<8>(24);
        self.channels[3].b.next = self.alpha_arguments.b.val().get_bits::<8>(24);
        self.channels[3].alpha.next = self.alpha_arguments.alpha.val();
        self.gathered.next = 0.into();
        for channel in 0..4 {
            self.channels[channel].clock.next = self.clock.val();
            self.channels[channel].dot.next = self.dot.sum.val();
            self.gathered.next = (self.gathered.val() | (self.channels[channel].value.val() << (8 * channel))).into();
        }

        // `END`: loop back for the next stage, or leave.
        self.carried.i.valid.next = self.sideband_at_end.o.val().valid && !self.sideband_at_end.o.val().last;
        self.carried.i.data.next.current = self.gathered.val();
        self.carried.i.data.next.current2 = self.previous_at_end.o.val();
        self.carried.i.data.next.keyed = self.sideband_at_end.o.val().keyed;
        self.results.i.valid.next = self.sideband_at_end.o.val().valid && self.sideband_at_end.o.val().last;
        self.results.i.data.next.color = unsigned_cast(self.gathered.val());
        self.results.i.data.next.specular = self.specular_at_end.o.val();
        self.results.i.data.next.fbuffer = self.fbuffer_at_end.o.val();
        self.results.i.data.next.keyed_out = self.sideband_at_end.o.val().keyed;
        Tx::<StageResult>::link(&mut self.o, &mut self.results.o);
    }
}
