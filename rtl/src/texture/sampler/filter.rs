//! Mixes four texels into one, two levels into one, and applies a bump map's luminance.
//! A sample each clock.

use hal6_blocks::prelude::*;
use hal6_blocks::texture::sampler::FilterChannel;

use crate::broadcast::StateWrite;
use crate::texture::tables::Borders;
use crate::texture::{Stage, Texel};

// The clocks, from the arrival of the texels, in which each weight is needed.
const ACROSS: usize = 1;
const DOWN: usize = ACROSS + FilterChannel::DOWN_DELAY;
const LEVEL: usize = ACROSS + FilterChannel::LEVEL_DELAY;
const LUMINANCE: usize = ACROSS + FilterChannel::LUMINANCE_DELAY;

record! {
    /// How to filter a sample. Masks have a bit for each bank.
    pub struct Weights {
        /// The odd column's weight.
        across: LerpWeight,
        /// The odd row's weight.
        down: LerpWeight,
        /// This sample's weight beside the one before it.
        level: LerpWeight,
        /// What multiplies the result.
        luminance: Unorm8,
        /// The taps that are the border.
        border: U<4>,
        /// The tap that is tested for the colour key, if any.
        key: U<4>,
        /// The sample is the first of two, and makes no texel of its own.
        finer: bool,
        /// The texel perturbs the next stage.
        bumps_next: bool,
        /// The sample's stage.
        stage: Stage,
    }
}

/// Turns the cache's texels into the combiner's.
#[derive(LogicBlock, Default)]
pub struct Filter {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    /// The weights of a sample that is on its way into the cache.
    pub weights_valid: Signal<In, bool>,
    pub weights: Signal<In, Weights>,
    /// The next clock brings a sample's texels, and for each whether it is the colour key.
    pub coming: Signal<In, bool>,
    pub taps: [Signal<In, Word>; 4],
    pub keys: Signal<In, U<4>>,
    pub valid: Signal<Out, bool>,
    pub texel: Signal<Out, Texel>,
    /// The texel perturbs the next stage.
    pub bumps_next: Signal<Out, bool>,
    /// Longer than everything that the cache can hold.
    waiting: DeepFifo<Weights, 9, NO_BACKPRESSURE>,
    borders: Borders,
    border: Signal<Local, U<4>>,
    colors: [DFF<Word>; 4],
    /// The pass is keyed out; and the same for a finer sample, kept for its coarser one.
    keyed: Signal<Local, bool>,
    finer_keyed: DFF<bool>,
    bytes: Signal<Local, Word>,
    channels: [FilterChannel; 4],
    color: Signal<Local, Word>,
    at_arrival: Delay<Weights, 1>,
    at_across: Delay<Weights, ACROSS>,
    at_down: Delay<Weights, { DOWN - ACROSS }>,
    at_level: Delay<Weights, { LEVEL - DOWN }>,
    at_luminance: Delay<Weights, { LUMINANCE - LEVEL }>,
    at_end: Delay<Weights, { Filter::LATENCY - LUMINANCE }>,
    valid_at_arrival: Delay<bool, 1>,
    valid_at_level: Delay<bool, LEVEL>,
    valid_at_end: Delay<bool, { Filter::LATENCY - LEVEL }>,
    keyed_at_end: Delay<bool, { Filter::LATENCY }>,
}

impl Filter {
    /// The clocks from `taps` to `texel`.
    pub const LATENCY: usize = ACROSS + FilterChannel::LATENCY;
}

impl Logic for Filter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, finer_keyed);
        clock!(self, clock, waiting, borders, at_arrival, at_across, at_down, at_level, at_luminance, at_end);
        clock!(self, clock, valid_at_arrival, valid_at_level, valid_at_end, keyed_at_end);
        self.waiting.i.valid.next = self.weights_valid.val();
        self.waiting.i.data.next = self.weights.val();
        self.waiting.o.ready.next = self.coming.val();
        self.borders.state.next = self.state.val();
        self.borders.stage.next = self.waiting.o.data.val().stage;
        self.at_arrival.i.next = self.waiting.o.data.val();
        self.at_across.i.next = self.at_arrival.o.val();
        self.at_down.i.next = self.at_across.o.val();
        self.at_level.i.next = self.at_down.o.val();
        self.at_luminance.i.next = self.at_level.o.val();
        self.at_end.i.next = self.at_luminance.o.val();
        self.valid_at_arrival.i.next = self.coming.val();
        self.valid_at_level.i.next = self.valid_at_arrival.o.val();
        self.valid_at_end.i.next = self.valid_at_level.o.val() && !self.at_level.o.val().finer;

        // Put the border in, and test the key.
        self.border.next = self.at_arrival.o.val().border;
        for tap in 0..4 {
            self.colors[tap].clock.next = self.clock.val();
            self.colors[tap].d.next = self.taps[tap].val();
            if self.border.val().get_bit(tap) {
                self.colors[tap].d.next = self.borders.value.val();
            }
        }
        self.keyed.next = self.finer_keyed.q.val() || bits::<4>(self.keys.val() & self.at_arrival.o.val().key) != 0;
        if self.valid_at_arrival.o.val() {
            self.finer_keyed.d.next = self.keyed.val() && self.at_arrival.o.val().finer;
        }
        self.keyed_at_end.i.next = self.keyed.val();

        // Filter each channel.
        self.color.next = 0.into();
        for channel in 0..4 {
            self.channels[channel].clock.next = self.clock.val();
            self.bytes.next = 0.into();
            for tap in 0..4 {
                self.bytes.next =
                    (self.bytes.val() | (self.colors[tap].q.val().get_bits::<8>(8 * channel) << (8 * tap))).into();
            }
            self.channels[channel].taps.next = self.bytes.val();
            self.channels[channel].across.next = self.at_across.o.val().across;
            self.channels[channel].down.next = self.at_down.o.val().down;
            self.channels[channel].level.next = self.at_level.o.val().level;
            self.channels[channel].keep.next = self.valid_at_level.o.val();
            self.channels[channel].luminance.next = self.at_luminance.o.val().luminance;
            self.color.next = (self.color.val() | (self.channels[channel].value.val() << (8 * channel))).into();
        }

        self.valid.next = self.valid_at_end.o.val();
        self.texel.next.color = self.color.val();
        self.texel.next.keyed = self.keyed_at_end.o.val();
        self.texel.next.stage = self.at_end.o.val().stage;
        self.bumps_next.next = self.at_end.o.val().bumps_next;
    }
}

#[test]
fn the_latency_is_as_declared() {
    let mut bench = hal6_blocks::bench::Bench::new(Filter::default(), |unit| &mut unit.clock);
    bench.weights.next = Weights { level: 256.into(), luminance: 255.into(), ..Weights::default() };
    bench.weights_valid.next = true;
    bench.run(50);
    bench.taps[0].next = 99.into();
    assert_eq!(bench.clocks_until(|filter| filter.texel.val().color == 99), Filter::LATENCY);
}
