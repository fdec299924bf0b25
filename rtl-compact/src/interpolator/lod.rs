//! The level of detail, from the sizes of four derivatives that come one at a time.
//!
//! The logarithm is monotonic, so the largest derivative can be chosen by comparing logarithms.

use hal6_blocks::math::Log2;
use hal6_blocks::prelude::*;
use hal6_blocks::texture::sampler::{LevelChoice, Levels, MagnifyIfConstant};
use hal6_protocol::port::Value;
use hal6_protocol::state::{SamplerState, TextureShape};

codes! {
    /// What a number is the size of.
    pub enum Size {
        None,
        /// The weights' sum.
        Sum,
        /// A derivative of u, or of v.
        OfU,
        OfV,
    }
}

#[derive(LogicBlock, Default)]
pub struct LevelOfDetail {
    pub clock: Signal<In, Clock>,
    pub size: Signal<In, Size>,
    pub value: Signal<In, Value>,
    /// A pulse: another sample begins.
    pub clear: Signal<In, bool>,
    pub shape: Signal<In, TextureShape>,
    pub sampler: Signal<In, SamplerState>,
    /// The primitive's `LodOffset`.
    pub offset: Signal<In, U<8>>,
    /// The levels depend on the level of detail. If not, they are right 2 clocks after `sampler`.
    pub needed: Signal<Out, bool>,
    pub levels: Signal<Out, Levels>,
    log: Log2,
    logged: Delay<Size, { Log2::LATENCY }>,
    log_sum: DFF<Logarithm>,
    side: Signal<Local, U<4>>,
    /// A derivative's log in texels, and the largest so far; 0 while no coordinate changes.
    texels: Signal<Local, Logarithm>,
    steepest: DFF<Logarithm>,
    bias: DFF<Lod>,
    lod: DFF<Lod>,
    magnify: MagnifyIfConstant,
    choice: LevelChoice,
}

impl LevelOfDetail {
    /// The clocks from the last `value` to `levels`.
    pub const LATENCY: usize = Log2::LATENCY + 2 + LevelChoice::LATENCY;
}

impl Logic for LevelOfDetail {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, log_sum, steepest, bias, lod);
        clock!(self, clock, log, logged, choice);
        self.needed.next = self.sampler.val().mag_linear != self.sampler.val().min_linear
            || self.sampler.val().first_level != self.sampler.val().last_level;
        self.log.value.next = self.value.val();
        self.logged.i.next = self.size.val();

        self.side.next = self.shape.val().log_width;
        if self.logged.o.val() == Size::OfV {
            self.side.next = self.shape.val().log_height;
        }
        self.texels.next = (self.log.log.val() + (self.side.val() << 8)).into();
        if self.logged.o.val() == Size::Sum {
            self.log_sum.d.next = self.log.log.val();
        } else if self.logged.o.val() != Size::None
            && self.log.log.val().any()
            && self.texels.val() > self.steepest.q.val()
        {
            self.steepest.d.next = self.texels.val();
        }
        if self.clear.val() {
            self.steepest.d.next = 0.into();
        }

        self.bias.d.next = ((signed_cast(self.offset.val()) << 8) + signed_cast(self.sampler.val().lod_bias)).into();
        self.lod.d.next = (self.bias.q.val() + self.steepest.q.val() - self.log_sum.q.val()).into();
        self.magnify.i.next = self.lod.q.val();
        self.magnify.log.next = self.steepest.q.val();
        self.choice.lod.next = self.magnify.o.val();
        self.choice.sampler.next = self.sampler.val();
        self.levels.next = self.choice.levels.val();
    }
}
