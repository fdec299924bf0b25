//! Mixes four texels into one, two levels into one, and applies a bump map's luminance.
//! Latency 12, a sample each clock. Clocks here count from the arrival of the texels.

use crate::broadcast::StateWrite;
use crate::prelude::*;
use crate::texture::arithmetic::{Lerp, Modulate};
use crate::texture::tables::Borders;
use crate::texture::{Stage, Texel};

record! {
    /// How to filter a sample. Shares run from 0 to 256, and masks have a bit for each bank.
    pub struct Weights {
        /// The odd column's share.
        across: U<9>,
        /// The odd row's share.
        down: U<9>,
        /// This sample's share beside the one before it.
        level: U<9>,
        /// What multiplies the result; 255 stands for 1.
        luminance: U<8>,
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

/// One channel of the filter. Each weight comes in the clock that its step starts.
#[derive(LogicBlock, Default)]
struct Channel {
    clock: Signal<In, Clock>,
    /// A byte from each bank.
    taps: Signal<In, Word>,
    across: Signal<In, U<9>>,
    down: Signal<In, U<9>>,
    level: Signal<In, U<9>>,
    /// With `level`: there is a sample, which the next may be mixed with.
    keep: Signal<In, bool>,
    luminance: Signal<In, U<8>>,
    value: Signal<Out, U<8>>,
    rows: [Lerp; 2],
    bilinear: Lerp,
    kept: DFF<U<8>>,
    trilinear: Lerp,
    lit: Modulate,
}

impl Logic for Channel {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, kept);
        clock!(self, clock, bilinear, trilinear, lit);
        for row in 0..2 {
            self.rows[row].clock.next = self.clock.val();
            self.rows[row].from.next = self.taps.val().get_bits::<8>(16 * row);
            self.rows[row].to.next = self.taps.val().get_bits::<8>(16 * row + 8);
            self.rows[row].weight.next = self.across.val();
        }
        self.bilinear.from.next = self.rows[0].mixed.val();
        self.bilinear.to.next = self.rows[1].mixed.val();
        self.bilinear.weight.next = self.down.val();
        if self.keep.val() {
            self.kept.d.next = self.bilinear.mixed.val();
        }
        self.trilinear.from.next = self.kept.q.val();
        self.trilinear.to.next = self.bilinear.mixed.val();
        self.trilinear.weight.next = self.level.val();
        self.lit.a.next = self.trilinear.mixed.val();
        self.lit.b.next = self.luminance.val();
        self.value.next = self.lit.channel.val();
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
    waiting: DeepFifo<Weights, 8>,
    borders: Borders,
    border: Signal<Local, U<4>>,
    colors: [DFF<Word>; 4],
    /// The turn is keyed out; and the same for a finer sample, kept for its coarser one.
    keyed: Signal<Local, bool>,
    finer_keyed: DFF<bool>,
    bytes: Signal<Local, Word>,
    channels: [Channel; 4],
    color: Signal<Local, Word>,
    // Each delay is named for the clock at which it ends.
    weights_0: Delay<Weights, 1>,
    weights_1: Delay<Weights, 1>,
    weights_4: Delay<Weights, 3>,
    weights_7: Delay<Weights, 3>,
    weights_10: Delay<Weights, 3>,
    weights_12: Delay<Weights, 2>,
    valid_0: Delay<bool, 1>,
    valid_7: Delay<bool, 7>,
    valid_12: Delay<bool, 5>,
    keyed_12: Delay<bool, 12>,
}

impl Logic for Filter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, finer_keyed);
        clock!(self, clock, waiting, borders, weights_0, weights_1, weights_4, weights_7, weights_10, weights_12);
        clock!(self, clock, valid_0, valid_7, valid_12, keyed_12);
        self.waiting.i.valid.next = self.weights_valid.val();
        self.waiting.i.data.next = self.weights.val();
        self.waiting.o.ready.next = self.coming.val();
        self.borders.state.next = self.state.val();
        self.borders.stage.next = self.waiting.o.data.val().stage;
        self.weights_0.i.next = self.waiting.o.data.val();
        self.weights_1.i.next = self.weights_0.o.val();
        self.weights_4.i.next = self.weights_1.o.val();
        self.weights_7.i.next = self.weights_4.o.val();
        self.weights_10.i.next = self.weights_7.o.val();
        self.weights_12.i.next = self.weights_10.o.val();
        self.valid_0.i.next = self.coming.val();
        self.valid_7.i.next = self.valid_0.o.val();
        self.valid_12.i.next = self.valid_7.o.val() && !self.weights_7.o.val().finer;

        // Clock 0: put the border in, and test the key.
        self.border.next = self.weights_0.o.val().border;
        for tap in 0..4 {
            self.colors[tap].clock.next = self.clock.val();
            self.colors[tap].d.next = self.taps[tap].val();
            if self.border.val().get_bit(tap) {
                self.colors[tap].d.next = self.borders.value.val();
            }
        }
        self.keyed.next = self.finer_keyed.q.val() || bits::<4>(self.keys.val() & self.weights_0.o.val().key) != 0;
        if self.valid_0.o.val() {
            self.finer_keyed.d.next = self.keyed.val() && self.weights_0.o.val().finer;
        }
        self.keyed_12.i.next = self.keyed.val();

        // Clocks 1 to 11.
        self.color.next = 0.into();
        for channel in 0..4 {
            self.channels[channel].clock.next = self.clock.val();
            self.bytes.next = 0.into();
            for tap in 0..4 {
                self.bytes.next =
                    (self.bytes.val() | (self.colors[tap].q.val().get_bits::<8>(8 * channel) << (8 * tap))).into();
            }
            self.channels[channel].taps.next = self.bytes.val();
            self.channels[channel].across.next = self.weights_1.o.val().across;
            self.channels[channel].down.next = self.weights_4.o.val().down;
            self.channels[channel].level.next = self.weights_7.o.val().level;
            self.channels[channel].keep.next = self.valid_7.o.val();
            self.channels[channel].luminance.next = self.weights_10.o.val().luminance;
            self.color.next = (self.color.val() | (self.channels[channel].value.val() << (8 * channel))).into();
        }

        self.valid.next = self.valid_12.o.val();
        self.texel.next.color = self.color.val();
        self.texel.next.keyed = self.keyed_12.o.val();
        self.texel.next.stage = self.weights_12.o.val().stage;
        self.bumps_next.next = self.weights_12.o.val().bumps_next;
    }
}
