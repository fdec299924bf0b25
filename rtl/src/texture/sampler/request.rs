//! Where a pass samples, and at which levels. A pass each clock.

use hal6_blocks::prelude::*;
use hal6_blocks::texture::sampler::LevelChoice;
use hal6_protocol::port::Port;

use super::coordinates::{COORDINATE_LATENCY, Coordinate, Folded, OFFSET_LATENCY};
use super::lod::{CoordinateLod, GAIN_DELAY, LOD_LATENCY, PAIR_DELAY};
use crate::broadcast::{AttributeWrite, SlotTable, StateWrite, TABLE_LATENCY};
use crate::fragment::Barycentrics;
use crate::texture::Stage;
use crate::texture::sequencer::{Pass, Sequencer};
use crate::texture::tables::{Pair, Samplers, Shapes};

// The clocks, from the arrival of a pass's barycentrics, in which it looks up the slopes of the weights' sum, those of
// its coordinates, its LOD bias and its texture's size.
const SUMS: usize = OFFSET_LATENCY - TABLE_LATENCY;
const SLOPES: usize = OFFSET_LATENCY + PAIR_DELAY;
const BIAS: usize = OFFSET_LATENCY + GAIN_DELAY - 1 - TABLE_LATENCY;
const SIZES: usize = OFFSET_LATENCY + GAIN_DELAY - TABLE_LATENCY;
// The clocks in which each coordinate's level of detail is known, and in which the request enters the FIFO.
const LODS: usize = OFFSET_LATENCY + LOD_LATENCY;
const END: usize = LODS + 1 + LevelChoice::LATENCY;

record! {
    /// What a pass asks of its texture.
    pub struct Request {
        /// Where, before any bump offset.
        u: Folded,
        /// See `u`.
        v: Folded,
        /// The finer level.
        level: U<4>,
        /// The weight of the next level, Q0.8.
        fraction: U<8>,
        /// The next level is read too.
        trilinear: bool,
        /// Each level is filtered bilinearly.
        bilinear: bool,
        /// Texels are needed: the stage has a texture.
        fetch: bool,
        /// The previous stage's texel moves this sample.
        bumped: bool,
        /// The pass's stage.
        stage: Stage,
    }

    /// What travels beside the arithmetic.
    struct Sideband {
        /// There is a pass.
        valid: bool,
        /// Its stage.
        stage: Stage,
        /// As in [`Request`].
        fetch: bool,
        /// As in [`Request`].
        bumped: bool,
    }
}

/// Makes a request of each pass, and queues it.
#[derive(LogicBlock, Default)]
pub struct Requests {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    pub attribute: Signal<In, AttributeWrite>,
    pub almost_full: Signal<Out, bool>,
    pub pass: Signal<In, Pass>,
    /// The barycentrics of the last clock's `pass`.
    pub barycentrics: Signal<In, Barycentrics>,
    pub o: Tx<Request>,
    shapes: Shapes,
    held: DFF<Pass>,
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
    pair_at_sums: Delay<Pair, SUMS>,
    pair_at_slopes: Delay<Pair, { SLOPES - SUMS }>,
    pair_at_bias: Delay<Pair, { BIAS - SLOPES }>,
    log_sum: Delay<Logarithm, { BIAS + TABLE_LATENCY }>,
    at_bias: Delay<Sideband, BIAS>,
    at_sizes: Delay<Sideband, { SIZES - BIAS }>,
    at_lods: Delay<Sideband, { LODS - SIZES }>,
    at_end: Delay<Sideband, { END - LODS }>,
    u_at_end: Delay<Folded, { END - COORDINATE_LATENCY }>,
    v_at_end: Delay<Folded, { END - COORDINATE_LATENCY }>,
    queue: DeepFifo<Request, 6, { margin(Sequencer::LATENCY + END) + 1 }>, // 1 of headroom
}

impl Logic for Requests {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held, gain, lod);
        clock!(self, clock, shapes, u, v, sum_slope_x, sum_slope_y, u_lod, v_lod, lod_offset, biases, sizes);
        clock!(self, clock, samplers, choice, queue);
        clock!(self, clock, pair_at_sums, pair_at_slopes, pair_at_bias, log_sum, u_at_end, v_at_end);
        clock!(self, clock, at_bias, at_sizes, at_lods, at_end);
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
        self.shapes.stage.next = self.pass.val().stage;
        self.held.d.next = self.pass.val();

        // The coordinates.
        self.pair.next.pair = self.shapes.value.val().pair;
        self.pair.next.slot = self.barycentrics.val().slot;
        self.u.pair.next = self.pair.val();
        self.u.b1.next = self.barycentrics.val().b1;
        self.u.b2.next = self.barycentrics.val().b2;
        self.v.pair.next = self.pair.val();
        self.v.b1.next = self.barycentrics.val().b1;
        self.v.b2.next = self.barycentrics.val().b2;
        self.u_at_end.i.next = self.u.value.val();
        self.v_at_end.i.next = self.v.value.val();

        self.pair_at_sums.i.next = self.pair.val();
        self.pair_at_slopes.i.next = self.pair_at_sums.o.val();
        self.pair_at_bias.i.next = self.pair_at_slopes.o.val();
        self.log_sum.i.next = self.barycentrics.val().log_sum;
        self.at_bias.i.next.valid = self.held.q.val().valid;
        self.at_bias.i.next.stage = self.held.q.val().stage;
        self.at_bias.i.next.fetch = self.shapes.value.val().textured;
        self.at_bias.i.next.bumped = self.shapes.value.val().bumped;
        self.at_sizes.i.next = self.at_bias.o.val();
        self.at_lods.i.next = self.at_sizes.o.val();
        self.at_end.i.next = self.at_lods.o.val();

        // The level of detail that each coordinate asks for.
        self.sum_slope_x.slot.next = self.pair_at_sums.o.val().slot;
        self.sum_slope_y.slot.next = self.pair_at_sums.o.val().slot;
        self.lod_offset.slot.next = self.pair_at_bias.o.val().slot;
        self.biases.stage.next = self.at_bias.o.val().stage;
        self.sizes.stage.next = self.at_sizes.o.val().stage;
        self.gain.d.next = ((signed_cast(self.lod_offset.value.val()) << 8)
            + signed_cast(self.biases.value.val().lod_bias)
            - signed_cast(bits::<15>(self.log_sum.o.val())))
        .into();
        self.u_lod.offset.next = self.u.offset.val();
        self.u_lod.sum_slopes[0].next = self.sum_slope_x.value.val();
        self.u_lod.sum_slopes[1].next = self.sum_slope_y.value.val();
        self.u_lod.pair.next = self.pair_at_slopes.o.val();
        self.u_lod.log_size.next = self.sizes.value.val().log_width;
        self.u_lod.gain.next = self.gain.q.val();
        self.v_lod.offset.next = self.v.offset.val();
        self.v_lod.sum_slopes[0].next = self.sum_slope_x.value.val();
        self.v_lod.sum_slopes[1].next = self.sum_slope_y.value.val();
        self.v_lod.pair.next = self.pair_at_slopes.o.val();
        self.v_lod.log_size.next = self.sizes.value.val().log_height;
        self.v_lod.gain.next = self.gain.q.val();

        // The higher of the two picks the levels.
        self.lod.d.next = self.u_lod.lod.val();
        if signed_cast(self.v_lod.lod.val()) > signed_cast(self.u_lod.lod.val()) {
            self.lod.d.next = self.v_lod.lod.val();
        }
        self.samplers.stage.next = self.at_lods.o.val().stage;
        self.choice.lod.next = self.lod.q.val();
        self.choice.sampler.next = self.samplers.value.val();

        self.queue.i.valid.next = self.at_end.o.val().valid;
        self.queue.i.data.next.u = self.u_at_end.o.val();
        self.queue.i.data.next.v = self.v_at_end.o.val();
        self.queue.i.data.next.level = self.choice.levels.val().level;
        self.queue.i.data.next.fraction = self.choice.levels.val().fraction;
        self.queue.i.data.next.trilinear = self.at_end.o.val().fetch && self.choice.levels.val().fraction != 0;
        self.queue.i.data.next.bilinear = self.choice.levels.val().bilinear;
        self.queue.i.data.next.fetch = self.at_end.o.val().fetch;
        self.queue.i.data.next.bumped = self.at_end.o.val().bumped;
        self.queue.i.data.next.stage = self.at_end.o.val().stage;
        self.almost_full.next = self.queue.almost_full.val();
        Tx::<Request>::link(&mut self.o, &mut self.queue.o);
    }
}
