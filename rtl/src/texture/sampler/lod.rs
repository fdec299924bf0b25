//! The level of detail that one texture coordinate asks for. One each clock.

use hal6_blocks::math::{Log2, WideProduct};
use hal6_blocks::prelude::*;
use hal6_blocks::texture::sampler::{Derivative, MagnifyIfConstant};

use crate::broadcast::AttributeWrite;
use crate::texture::tables::{PAIR_TABLE_LATENCY, Pair, PairTable};

// The clocks from a `CoordinateLod`'s `offset` to its `pair`, to its `log_size` and `gain`, and to its `lod`.
pub const PAIR_DELAY: usize = WideProduct::LATENCY - PAIR_TABLE_LATENCY;
pub const GAIN_DELAY: usize = LOD_LATENCY - 2;
pub const LOD_LATENCY: usize = Derivative::LATENCY + 1 + Log2::LATENCY + 1;

/// The log of the coordinate's steeper derivative, whose slopes are the ports from `SLOPE_X` on.
#[derive(LogicBlock, Default)]
pub struct CoordinateLod<const SLOPE_X: usize> {
    pub clock: Signal<In, Clock>,
    pub attribute: Signal<In, AttributeWrite>,
    /// The coordinate less its base.
    pub offset: Signal<In, U<33>>,
    /// The slopes of the weights' sum along x and y.
    pub sum_slopes: [Signal<In, U<36>>; 2],
    /// The coordinate pair.
    pub pair: Signal<In, Pair>,
    /// The log of the texture's side, and all else that the level gains.
    pub log_size: Signal<In, U<4>>,
    pub gain: Signal<In, Lod>,
    pub lod: Signal<Out, Lod>,
    slope_x: PairTable<36, SLOPE_X>,
    slope_y: PairTable<36, SLOPE_X, 1>,
    along: [Derivative; 2],
    steeper: DFF<U<36>>,
    log: Log2,
    addend: DFF<Lod>,
    magnify: MagnifyIfConstant,
    result: DFF<Lod>,
}

impl<const SLOPE_X: usize> Logic for CoordinateLod<SLOPE_X> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, steeper, addend, result);
        clock!(self, clock, slope_x, slope_y, log);
        self.slope_x.attribute.next = self.attribute.val();
        self.slope_y.attribute.next = self.attribute.val();
        self.slope_x.pair.next = self.pair.val();
        self.slope_y.pair.next = self.pair.val();
        self.along[0].slope.next = self.slope_x.value.val();
        self.along[1].slope.next = self.slope_y.value.val();
        for axis in 0..2 {
            self.along[axis].clock.next = self.clock.val();
            self.along[axis].offset.next = self.offset.val();
            self.along[axis].sum_slope.next = self.sum_slopes[axis].val();
        }

        // Take the log of the steeper derivative.
        self.steeper.d.next = self.along[0].size.val();
        if self.along[1].size.val() > self.along[0].size.val() {
            self.steeper.d.next = self.along[1].size.val();
        }
        self.log.value.next = self.steeper.q.val();
        self.addend.d.next = (self.gain.val() + (self.log_size.val() << 8)).into();

        self.magnify.i.next = (self.addend.q.val() + self.log.log.val()).into();
        self.magnify.log.next = self.log.log.val();
        self.result.d.next = self.magnify.o.val();
        self.lod.next = self.result.q.val();
    }
}
