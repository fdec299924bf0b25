//! Where a turn samples, and at which levels. Latency 24, a turn each clock.
//!
//! Clocks here count from the arrival of the turn's place.

use hal6_protocol::port::Port;

use super::coordinates::{Coordinate, Folded};
use super::lod::{CoordinateLod, LevelChoice, Lod};
use crate::broadcast::{AttributeWrite, SlotTable, StateWrite};
use crate::fragment::Barycentrics;
use crate::prelude::*;
use crate::texture::Stage;
use crate::texture::sequencer::Turn;
use crate::texture::tables::{Pair, Samplers, Shapes};

record! {
    /// What a turn asks of its texture.
    pub struct Request {
        /// Where, before any bump offset.
        u: Folded,
        /// See `u`.
        v: Folded,
        /// The finer level.
        level: U<4>,
        /// The share of the next level, Q0.8.
        fraction: U<8>,
        /// The next level is read too.
        trilinear: bool,
        /// Each level is filtered bilinearly.
        bilinear: bool,
        /// Texels are needed: the stage has a texture.
        fetch: bool,
        /// The previous stage's texel moves this sample.
        bumped: bool,
        /// The turn's stage.
        stage: Stage,
    }

    /// What travels beside the arithmetic.
    struct Beside {
        /// There is a turn.
        valid: bool,
        /// Its stage.
        stage: Stage,
        /// As in [`Request`].
        fetch: bool,
        /// As in [`Request`].
        bumped: bool,
    }
}

/// Makes a request of each turn, and queues it.
#[derive(LogicBlock, Default)]
pub struct Requests {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    pub attribute: Signal<In, AttributeWrite>,
    pub roomy: Signal<Out, bool>,
    pub turn: Signal<In, Turn>,
    /// The place of the last clock's `turn`.
    pub place: Signal<In, Barycentrics>,
    pub o: Tx<Request>,
    shapes: Shapes,
    placed: DFF<Turn>,
    pair: Signal<Local, Pair>,
    u: Coordinate<{ Port::UBase as usize }>,
    v: Coordinate<{ Port::VBase as usize }>,
    sum_slope_x: SlotTable<36, { Port::SlopeX as usize }>,
    sum_slope_y: SlotTable<36, { Port::SlopeY as usize }>,
    u_lod: CoordinateLod<{ Port::USlopeX as usize }>,
    v_lod: CoordinateLod<{ Port::VSlopeX as usize }>,
    lod_offset: SlotTable<8, { Port::LodOffset as usize }>,
    biases: Samplers,
    sizes: Shapes,
    gain: DFF<Lod>,
    lod: DFF<Lod>,
    samplers: Samplers,
    choice: LevelChoice,
    // Each delay is named for the clock at which it ends.
    pair_5: Delay<Pair, 5>,
    pair_7: Delay<Pair, 2>,
    pair_13: Delay<Pair, 6>,
    log_sum_14: Delay<U<14>, 14>,
    beside_13: Delay<Beside, 13>,
    beside_14: Delay<Beside, 1>,
    beside_17: Delay<Beside, 3>,
    beside_20: Delay<Beside, 3>,
    u_20: Delay<Folded, 12>,
    v_20: Delay<Folded, 12>,
    queue: DeepFifo<Request, 6, 24>,
}

impl Logic for Requests {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, placed, gain, lod);
        clock!(self, clock, shapes, u, v, sum_slope_x, sum_slope_y, u_lod, v_lod, lod_offset, biases, sizes);
        clock!(self, clock, samplers, choice, pair_5, pair_7, pair_13, log_sum_14, u_20, v_20, queue);
        clock!(self, clock, beside_13, beside_14, beside_17, beside_20);
        self.shapes.state.next = self.state.val();
        self.biases.state.next = self.state.val();
        self.sizes.state.next = self.state.val();
        self.samplers.state.next = self.state.val();
        self.u.attribute.next = self.attribute.val();
        self.v.attribute.next = self.attribute.val();
        self.sum_slope_x.attribute.next = self.attribute.val();
        self.sum_slope_y.attribute.next = self.attribute.val();
        self.u_lod.attribute.next = self.attribute.val();
        self.v_lod.attribute.next = self.attribute.val();
        self.lod_offset.attribute.next = self.attribute.val();
        self.shapes.stage.next = self.turn.val().stage;
        self.placed.d.next = self.turn.val();

        // Clocks 0 to 7: the coordinates.
        self.pair.next.pair = self.shapes.value.val().pair;
        self.pair.next.slot = self.place.val().slot;
        self.u.pair.next = self.pair.val();
        self.u.b1.next = self.place.val().b1;
        self.u.b2.next = self.place.val().b2;
        self.v.pair.next = self.pair.val();
        self.v.b1.next = self.place.val().b1;
        self.v.b2.next = self.place.val().b2;
        self.u_20.i.next = self.u.value.val();
        self.v_20.i.next = self.v.value.val();

        self.pair_5.i.next = self.pair.val();
        self.pair_7.i.next = self.pair_5.o.val();
        self.pair_13.i.next = self.pair_7.o.val();
        self.log_sum_14.i.next = self.place.val().log_sum;
        self.beside_13.i.next.valid = self.placed.q.val().valid;
        self.beside_13.i.next.stage = self.placed.q.val().stage;
        self.beside_13.i.next.fetch = self.shapes.value.val().textured;
        self.beside_13.i.next.bumped = self.shapes.value.val().bumped;
        self.beside_14.i.next = self.beside_13.o.val();
        self.beside_17.i.next = self.beside_14.o.val();
        self.beside_20.i.next = self.beside_17.o.val();

        // Clocks 6 to 16: the level of detail that each coordinate asks for.
        self.sum_slope_x.slot.next = self.pair_5.o.val().slot;
        self.sum_slope_y.slot.next = self.pair_5.o.val().slot;
        self.lod_offset.slot.next = self.pair_13.o.val().slot;
        self.biases.stage.next = self.beside_13.o.val().stage;
        self.sizes.stage.next = self.beside_14.o.val().stage;
        self.gain.d.next = ((signed_cast(self.lod_offset.value.val()) << 8)
            + signed_cast(self.biases.value.val().lod_bias)
            - signed_cast(bits::<15>(self.log_sum_14.o.val())))
        .into();
        self.u_lod.offset.next = self.u.offset.val();
        self.u_lod.sum_slopes[0].next = self.sum_slope_x.value.val();
        self.u_lod.sum_slopes[1].next = self.sum_slope_y.value.val();
        self.u_lod.pair.next = self.pair_7.o.val();
        self.u_lod.log_size.next = self.sizes.value.val().log_width;
        self.u_lod.gain.next = self.gain.q.val();
        self.v_lod.offset.next = self.v.offset.val();
        self.v_lod.sum_slopes[0].next = self.sum_slope_x.value.val();
        self.v_lod.sum_slopes[1].next = self.sum_slope_y.value.val();
        self.v_lod.pair.next = self.pair_7.o.val();
        self.v_lod.log_size.next = self.sizes.value.val().log_height;
        self.v_lod.gain.next = self.gain.q.val();

        // Clocks 17 to 19: the higher of the two picks the levels.
        self.lod.d.next = self.u_lod.lod.val();
        if signed_cast(self.v_lod.lod.val()) > signed_cast(self.u_lod.lod.val()) {
            self.lod.d.next = self.v_lod.lod.val();
        }
        self.samplers.stage.next = self.beside_17.o.val().stage;
        self.choice.lod.next = self.lod.q.val();
        self.choice.sampler.next = self.samplers.value.val();

        self.queue.i.valid.next = self.beside_20.o.val().valid;
        self.queue.i.data.next.u = self.u_20.o.val();
        self.queue.i.data.next.v = self.v_20.o.val();
        self.queue.i.data.next.level = self.choice.levels.val().level;
        self.queue.i.data.next.fraction = self.choice.levels.val().fraction;
        self.queue.i.data.next.trilinear = self.beside_20.o.val().fetch && self.choice.levels.val().fraction != 0;
        self.queue.i.data.next.bilinear = self.choice.levels.val().bilinear;
        self.queue.i.data.next.fetch = self.beside_20.o.val().fetch;
        self.queue.i.data.next.bumped = self.beside_20.o.val().bumped;
        self.queue.i.data.next.stage = self.beside_20.o.val().stage;
        self.roomy.next = self.queue.roomy.val();
        Tx::<Request>::link(&mut self.o, &mut self.queue.o);
    }
}
