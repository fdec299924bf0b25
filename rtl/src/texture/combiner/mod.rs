//! The combiner: what a stage makes of its arguments. Latency 12, a turn each clock.
//!
//! A turn's result waits in a queue for the same fragment's next turn. Turns of a group come in the
//! same order at every stage, so the head of the queue is always the right one.

mod arguments;
mod operation;

use arguments::{Arguments, Inputs, Operation};
use hal6_protocol::state::{Argument, GlobalWord, Source, TextureOp};
use operation::{Channel, DotProduct};

use super::arithmetic::Modulate;
use super::tables::{Combiners, Shapes};
use super::{Stage, Texel, Ticket};
use crate::activity::Activity;
use crate::broadcast::{Global, StateWrite};
use crate::fragment::{StageInputs, StageResult};
use crate::prelude::*;

record! {
    /// What a fragment carries from one stage to the next.
    struct Carried {
        /// The stage's result.
        current: Word,
        /// The result of the one before.
        current2: Word,
        /// A colour key has matched.
        keyed: bool,
        /// The fragment.
        ticket: Ticket,
    }

    /// What travels beside the arithmetic.
    struct Beside {
        /// There is a turn.
        valid: bool,
        /// It is the fragment's last.
        last: bool,
        /// As in [`Carried`].
        keyed: bool,
        /// As in [`Carried`].
        ticket: Ticket,
    }
}

/// Combines each turn's texel with its fragment's colours.
#[derive(LogicBlock, Default)]
pub(super) struct Combiner {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    pub last_stage: Signal<In, Stage>,
    /// A fragment enters the texture stages, with this ticket and these colours.
    pub arriving: Signal<In, bool>,
    pub ticket: Signal<In, Ticket>,
    pub inputs: Signal<In, StageInputs>,
    pub texels: Rx<Texel>,
    pub o: Tx<StageResult>,
    pub activity: Signal<Out, Activity>,
    colors: Ram<StageInputs, 7>,
    /// A whole group fits.
    carried: DeepFifo<Carried, 7>,
    /// The next fragment to start stage 0.
    fresh: DFF<Ticket>,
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
    op: Signal<Local, TextureOp>,
    source: Signal<Local, Source>,
    plain_current: Signal<Local, Argument>,
    color_half: Signal<Local, Operation>,
    /// The stage's operations for colour and for alpha, and what they can name.
    color_operation: DFF<Operation>,
    alpha_operation: DFF<Operation>,
    named: DFF<Inputs>,
    all_inputs: Signal<Local, Inputs>,
    color_arguments: Arguments,
    alpha_arguments: Arguments,
    dot: DotProduct,
    channels: [Channel; 4],
    // Each delay is named for the clock at which it ends.
    texel_1: Delay<Texel, 1>,
    texel_2: Delay<Texel, 1>,
    texel_3: Delay<Texel, 1>,
    carried_1: Delay<Carried, 1>,
    carried_3: Delay<Carried, 2>,
    beside_1: Delay<Beside, 1>,
    beside_10: Delay<Beside, 9>,
    previous_10: Delay<Word, 7>,
    specular_10: Delay<Argb, 7>,
    fbuffer_10: Delay<Argb, 7>,
    results: Fifo<StageResult, 4, 11>,
}

impl Logic for Combiner {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, fresh, doing, own_colors, color_operation, alpha_operation, named);
        clock!(self, clock, colors, carried, combiners, shapes, texture_factor, fog_color);
        clock!(self, clock, color_arguments, alpha_arguments, dot, texel_1, texel_2, texel_3, carried_1, carried_3);
        clock!(self, clock, beside_1, beside_10, previous_10, specular_10, fbuffer_10, results);
        self.combiners.state.next = self.state.val();
        self.shapes.state.next = self.state.val();
        self.texture_factor.state.next = self.state.val();
        self.fog_color.state.next = self.state.val();
        self.colors.write_enable.next = self.arriving.val();
        self.colors.write_address.next = self.ticket.val();
        self.colors.write_data.next = self.inputs.val();

        // Clock 0: start a turn, if the fragment's last one has ended.
        self.first.next = self.texels.data.val().stage == 0;
        self.go.next =
            self.texels.valid.val() && self.results.roomy.val() && (self.first.val() || self.carried.o.valid.val());
        self.texels.ready.next = self.go.val();
        self.carried.o.ready.next = self.go.val() && !self.first.val();
        self.doing.d.next.busy = self.go.val();
        self.doing.d.next.blocked = self.texels.valid.val() && !self.go.val();
        self.activity.next = self.doing.q.val();
        self.beside_1.i.next.valid = self.go.val();
        self.beside_1.i.next.last = self.texels.data.val().stage == self.last_stage.val();
        self.beside_1.i.next.keyed = self.texels.data.val().keyed || self.carried.o.data.val().keyed;
        self.beside_1.i.next.ticket = self.carried.o.data.val().ticket;
        if self.first.val() {
            self.beside_1.i.next.keyed = self.texels.data.val().keyed;
            self.beside_1.i.next.ticket = self.fresh.q.val();
            if self.go.val() {
                self.fresh.d.next = (self.fresh.q.val() + 1).into();
            }
        }
        self.texel_1.i.next = self.texels.data.val();
        self.texel_2.i.next = self.texel_1.o.val();
        self.texel_3.i.next = self.texel_2.o.val();
        self.carried_1.i.next = self.carried.o.data.val();
        self.carried_3.i.next = self.carried_1.o.val();
        self.beside_10.i.next = self.beside_1.o.val();

        // Clocks 1 and 2: fetch the fragment's colours and the stage's state, and premodulate.
        self.colors.read_address.next = self.beside_1.o.val().ticket;
        self.own_colors.d.next = self.colors.read_data.val();
        self.combiners.stage.next = self.texel_2.o.val().stage;
        self.shapes.stage.next = self.texel_2.o.val().stage;
        for channel in 0..4 {
            self.premodulators[channel].clock.next = self.clock.val();
            self.premodulators[channel].a.next = (self.carried_1.o.val().current >> (8 * channel)).into();
            self.premodulators[channel].b.next = (self.texel_1.o.val().color >> (8 * channel)).into();
        }

        // Clock 3: gather the inputs. Stage 0 starts from the diffuse colour.
        self.named.d.next.diffuse = unsigned_cast(self.own_colors.q.val().diffuse);
        self.named.d.next.specular = unsigned_cast(self.own_colors.q.val().specular);
        self.named.d.next.fbuffer = unsigned_cast(self.own_colors.q.val().fbuffer);
        self.previous.next = self.carried_3.o.val().current;
        self.named.d.next.current2 = self.carried_3.o.val().current2;
        if self.texel_3.o.val().stage == 0 {
            self.previous.next = unsigned_cast(self.own_colors.q.val().diffuse);
            self.named.d.next.current2 = self.previous.val();
        }
        self.named.d.next.texture = self.previous.val();
        if self.shapes.value.val().textured {
            self.named.d.next.texture = self.texel_3.o.val().color;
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
        self.previous_10.i.next = self.previous.val();
        self.specular_10.i.next = self.own_colors.q.val().specular;
        self.fbuffer_10.i.next = self.own_colors.q.val().fbuffer;

        // A bump stage passes CURRENT on, and a colour dot product is the alpha too.
        self.op.next = self.combiners.value.val().color_op;
        self.source.next = Source::Current;
        self.plain_current.next = unsigned_cast(self.source.val());
        self.color_half.next.op = self.op.val();
        self.color_half.next.arg1 = self.combiners.value.val().color_arg1;
        self.color_half.next.arg2 = self.combiners.value.val().color_arg2;
        self.color_operation.d.next = self.color_half.val();
        self.alpha_operation.d.next.op = self.combiners.value.val().alpha_op;
        self.alpha_operation.d.next.arg1 = self.combiners.value.val().alpha_arg1;
        self.alpha_operation.d.next.arg2 = self.combiners.value.val().alpha_arg2;
        if self.op.val() == TextureOp::BumpEnvMap || self.op.val() == TextureOp::BumpEnvMapLuminance {
            self.color_operation.d.next.arg1 = self.plain_current.val();
        } else if self.op.val() == TextureOp::DotProduct3 {
            self.alpha_operation.d.next = self.color_half.val();
        }

        // Clock 4: pick the arguments.
        self.all_inputs.next = self.named.q.val();
        self.all_inputs.next.factor = self.texture_factor.value.val();
        self.all_inputs.next.fog_color = self.fog_color.value.val();
        self.color_arguments.inputs.next = self.all_inputs.val();
        self.color_arguments.operation.next = self.color_operation.q.val();
        self.alpha_arguments.inputs.next = self.all_inputs.val();
        self.alpha_arguments.operation.next = self.alpha_operation.q.val();

        // Clocks 5 to 9: operate.
        self.dot.a.next = self.alpha_arguments.a.val();
        self.dot.b.next = self.alpha_arguments.b.val();
        for channel in 0..3 {
            self.channels[channel].formula.next = self.color_arguments.formula.val();
            self.channels[channel].a.next = self.color_arguments.a.val().get_bits::<8>(8 * channel);
            self.channels[channel].b.next = self.color_arguments.b.val().get_bits::<8>(8 * channel);
            self.channels[channel].alpha.next = self.color_arguments.alpha.val();
        }
        self.channels[3].formula.next = self.alpha_arguments.formula.val();
        self.channels[3].a.next = self.alpha_arguments.a.val().get_bits::<8>(24);
        self.channels[3].b.next = self.alpha_arguments.b.val().get_bits::<8>(24);
        self.channels[3].alpha.next = self.alpha_arguments.alpha.val();
        self.gathered.next = 0.into();
        for channel in 0..4 {
            self.channels[channel].clock.next = self.clock.val();
            self.channels[channel].dot.next = self.dot.sum.val();
            self.gathered.next = (self.gathered.val() | (self.channels[channel].value.val() << (8 * channel))).into();
        }

        // Clock 10: go round again, or leave.
        self.carried.i.valid.next = self.beside_10.o.val().valid && !self.beside_10.o.val().last;
        self.carried.i.data.next.current = self.gathered.val();
        self.carried.i.data.next.current2 = self.previous_10.o.val();
        self.carried.i.data.next.keyed = self.beside_10.o.val().keyed;
        self.carried.i.data.next.ticket = self.beside_10.o.val().ticket;
        self.results.i.valid.next = self.beside_10.o.val().valid && self.beside_10.o.val().last;
        self.results.i.data.next.color = unsigned_cast(self.gathered.val());
        self.results.i.data.next.specular = self.specular_10.o.val();
        self.results.i.data.next.fbuffer = self.fbuffer_10.o.val();
        self.results.i.data.next.keyed_out = self.beside_10.o.val().keyed;
        Tx::<StageResult>::link(&mut self.o, &mut self.results.o);
    }
}
