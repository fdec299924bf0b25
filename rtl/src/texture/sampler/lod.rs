//! The level of detail, and the mip levels and filter that follow from it. One each clock.

use hal6_protocol::state::{MipFilter, SamplerState};

use crate::broadcast::AttributeWrite;
use crate::math::{Log2, WideProduct};
use crate::prelude::*;
use crate::texture::tables::{Pair, PairTable};

/// A level of detail, or a part of one: signed Q9.8.
pub type Lod = U<18>;

/// The size of the quotient rule's numerator, for one coordinate along x or y. Latency 5.
#[derive(LogicBlock, Default)]
struct Derivative {
    clock: Signal<In, Clock>,
    /// The coordinate less its base.
    offset: Signal<In, U<33>>,
    /// The slope of the weights' sum.
    sum_slope: Signal<In, U<36>>,
    /// The slope of the weighted coordinate, three clocks later.
    slope: Signal<In, U<36>>,
    size: Signal<Out, U<36>>,
    product: WideProduct,
    difference: DFF<U<37>>,
    flipped: Signal<Local, U<36>>,
    absolute: DFF<U<36>>,
}

impl Logic for Derivative {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, difference, absolute);
        clock!(self, clock, product);
        self.product.a.next = signed_cast(self.offset.val()).into();
        self.product.b.next = self.sum_slope.val();
        self.difference.d.next =
            (signed_cast(self.slope.val()) - signed_cast(self.product.product.val().get_bits::<37>(33))).into();

        self.flipped.next = self.difference.q.val().get_bits::<36>(0);
        if self.difference.q.val().get_bit(36) {
            self.flipped.next = (!self.difference.q.val().get_bits::<36>(0)).into();
        }
        self.absolute.d.next = (self.flipped.val() + self.difference.q.val().get_bits::<1>(36)).into();
        self.size.next = self.absolute.q.val();
    }
}

/// The level of detail that one coordinate asks for, with the ports from `SLOPE_X` on. Latency 11.
#[derive(LogicBlock, Default)]
pub struct CoordinateLod<const SLOPE_X: usize> {
    pub clock: Signal<In, Clock>,
    pub attribute: Signal<In, AttributeWrite>,
    /// The coordinate less its base.
    pub offset: Signal<In, U<33>>,
    /// The slopes of the weights' sum along x and y.
    pub sum_slopes: [Signal<In, U<36>>; 2],
    /// The pair, a clock after `offset`.
    pub pair: Signal<In, Pair>,
    /// The log of the texture's side, and all else that the level gains: nine clocks after `offset`.
    pub log_size: Signal<In, U<4>>,
    pub gain: Signal<In, Lod>,
    pub lod: Signal<Out, Lod>,
    slope_x: PairTable<36, SLOPE_X>,
    slope_y: PairTable<36, SLOPE_X, 1>,
    along: [Derivative; 2],
    steeper: DFF<U<36>>,
    log: Log2,
    addend: DFF<Lod>,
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

        // Clocks 5 to 9: the log of the steeper derivative.
        self.steeper.d.next = self.along[0].size.val();
        if self.along[1].size.val() > self.along[0].size.val() {
            self.steeper.d.next = self.along[1].size.val();
        }
        self.log.value.next = self.steeper.q.val();
        self.addend.d.next = (self.gain.val() + (self.log_size.val() << 8)).into();

        // Clock 10. A coordinate that does not change asks for the lowest level that there is.
        self.result.d.next = (self.addend.q.val() + self.log.log.val()).into();
        if self.log.log.val() == 0 {
            self.result.d.next = (1 << 17).into();
        }
        self.lod.next = self.result.q.val();
    }
}

record! {
    /// The levels that a sample reads, and how.
    pub struct Levels {
        /// The share of the next level, Q0.8; 0 if it is not read.
        fraction: U<8>,
        /// The finer level.
        level: U<4>,
        /// Each level is filtered bilinearly.
        bilinear: bool,
    }
}

/// What to read at a level of detail. Latency 2.
#[derive(LogicBlock, Default)]
pub struct LevelChoice {
    pub clock: Signal<In, Clock>,
    pub lod: Signal<In, Lod>,
    pub sampler: Signal<In, SamplerState>,
    pub levels: Signal<Out, Levels>,
    magnify: Signal<Local, bool>,
    /// The level of detail within the stage's limits, Q4.8.
    allowed: DFF<U<12>>,
    bilinear: DFF<bool>,
    mip: DFF<MipFilter>,
    chosen: DFF<Levels>,
}

impl Logic for LevelChoice {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, allowed, bilinear, mip, chosen);
        // Two equal logarithms may differ by 2/256. That counts as 0, so that a 1:1 copy is exact.
        self.magnify.next = self.lod.val().get_bit(17) || self.lod.val().get_bits::<17>(0) < 3;
        self.allowed.d.next = self.lod.val().get_bits::<12>(0);
        if self.magnify.val() || self.lod.val().get_bits::<9>(8) < self.sampler.val().first_level {
            self.allowed.d.next = (self.sampler.val().first_level << 8).into();
        } else if self.lod.val().get_bits::<9>(8) >= self.sampler.val().last_level {
            self.allowed.d.next = (self.sampler.val().last_level << 8).into();
        }
        self.bilinear.d.next = self.sampler.val().min_linear;
        if self.magnify.val() {
            self.bilinear.d.next = self.sampler.val().mag_linear;
        }
        self.mip.d.next = self.sampler.val().mip;

        self.chosen.d.next.bilinear = self.bilinear.q.val();
        self.chosen.d.next.level = self.allowed.q.val().get_bits::<4>(8);
        self.chosen.d.next.fraction = self.allowed.q.val().get_bits::<8>(0);
        if self.mip.q.val() == MipFilter::Point {
            self.chosen.d.next.level =
                (self.allowed.q.val().get_bits::<4>(8) + self.allowed.q.val().get_bits::<1>(7)).into();
            self.chosen.d.next.fraction = 0.into();
        }
        self.levels.next = self.chosen.q.val();
    }
}
