//! The level of detail, and the mip levels and filter that follow from it. One each clock.

use hal6_protocol::state::{MipFilter, SamplerState};

use crate::math::WideProduct;
use crate::prelude::*;

/// The magnitude of a coordinate's derivative along x or y, times the weights' sum. A coordinate is a quotient of two
/// planes, and this is the numerator of the quotient rule.
#[derive(LogicBlock, Default)]
pub struct Derivative {
    pub clock: Signal<In, Clock>,
    /// The coordinate less its base.
    pub offset: Signal<In, U<33>>,
    /// The slope of the weights' sum.
    pub sum_slope: Signal<In, U<36>>,
    /// The slope of the weighted coordinate, [`WideProduct::LATENCY`] clocks later.
    pub slope: Signal<In, U<36>>,
    pub size: Signal<Out, U<36>>,
    product: WideProduct,
    difference: DFF<U<37>>,
    flipped: Signal<Local, U<36>>,
    absolute: DFF<U<36>>,
}

impl Derivative {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = WideProduct::LATENCY + 2;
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

/// A coordinate that does not change has no logarithm. It asks for the finest level, as any negative [`Lod`] does.
#[derive(LogicBlock, Default)]
pub struct MagnifyIfConstant {
    pub i: Signal<In, Lod>,
    /// The log of the coordinate's derivative.
    pub log: Signal<In, Logarithm>,
    pub o: Signal<Out, Lod>,
}

impl Logic for MagnifyIfConstant {
    #[hdl_gen]
    fn update(&mut self) {
        self.o.next = self.i.val();
        if !self.log.val().any() {
            self.o.next = (self.i.val() | (1 << 17)).into();
        }
    }
}

record! {
    /// The levels that a sample reads, and how.
    pub struct Levels {
        /// The weight of the next level, Q0.8; 0 if it is not read.
        fraction: U<8>,
        /// The finer level.
        level: U<4>,
        /// Each level is filtered bilinearly.
        bilinear: bool,
    }
}

/// What to read at a level of detail.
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

impl LevelChoice {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 2;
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

latency_tests! {
    derivative: Derivative, offset, sum_slope => size in Derivative::LATENCY;
    level_choice: LevelChoice, lod, sampler => levels in LevelChoice::LATENCY;
}
