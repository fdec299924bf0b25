//! The interpolator: w, table fog, and each texture sample's coordinates and level of detail, all on one serial
//! multiplier.
//!
//! A fragment takes 1 clock, 19 more for w and 14 for table fog. A sample takes 42, 20 more with a bump, 15 more
//! with the bump's luminance, and 59 to 71 more with a level of detail. A fragment with no texture takes 3 in place of
//! the 42, and then also waits 18 for table fog's curve, which otherwise runs beside the first sample.

mod fog;
mod lod;
mod schedule;
mod sum;

use hal6_blocks::math::SerialProduct;
use hal6_blocks::pixel::depth::ClampW;
use hal6_blocks::prelude::*;
use hal6_blocks::texture::sampler::{BumpTexel, ClampLuminance, Fold};
use hal6_protocol::compact::{Attribute, Group, Member, ShaderOutput};
use hal6_protocol::port::Value;
use hal6_protocol::state::{PixelState, SamplerState, TextureShape};

use crate::raster::Covered;
use crate::sampler::Request;
use crate::shader::Shaded;
use fog::FogCurve;
use lod::{LevelOfDetail, Size};
use schedule::{Schedule, Step};
use sum::{Action, Sum};

record! {
    /// What the shader and the tile need to know of a fragment.
    pub struct Fragment {
        position: TilePixel,
        /// Its depth code, before `ZBIAS`.
        depth: DepthCode,
        /// The top 12 bits of its weights.
        b1: U<12>,
        b2: U<12>,
        /// Table fog's factor.
        fog: Unorm8,
    }
}

#[derive(LogicBlock, Default)]
pub struct Interpolator {
    pub clock: Signal<In, Clock>,
    pub pixel: Signal<In, PixelState>,
    pub i: Rx<Covered>,
    /// The word comes a clock after its address.
    pub address: Signal<Out, Attribute>,
    pub word: Signal<In, Value>,
    /// Brings a bump's texel.
    pub shaded: Signal<In, Shaded>,
    /// The last luminance.
    pub luminance: Signal<Out, Unorm8>,
    /// One for each sample.
    pub requests: Tx<Request>,
    pub o: Tx<Fragment>,
    pub busy: Signal<Out, bool>,
    schedule: Schedule,
    step: Signal<Local, Step>,
    group: Signal<Local, Group>,
    member: Signal<Local, Member>,
    slope: Signal<Local, Member>,
    action: Signal<Local, Action>,
    size: Signal<Local, Size>,
    position: DFF<TilePixel>,
    clamp_w: ClampW,
    depth: DFF<DepthCode>,
    b1: DFF<BarycentricWeight>,
    b2: DFF<BarycentricWeight>,
    arriving_shape: Signal<Local, TextureShape>,
    shape: DFF<TextureShape>,
    sampler: DFF<SamplerState>,
    product: SerialProduct<2>,
    sum: Sum,
    /// An interpolated value less its base, or a distance less the fog's start.
    offset: DFF<U<34>>,
    fold: Fold<15>,
    u: DFF<U<21>>,
    v: DFF<U<21>>,
    destination: Signal<Local, ShaderOutput>,
    /// The last bump stage's texel.
    bump: DFF<U<24>>,
    bump_parts: BumpTexel,
    bump_ready: DFF<bool>,
    bump_value: Signal<Local, U<8>>,
    bump_bits: Signal<Local, U<10>>,
    clamp_luminance: ClampLuminance,
    brightness: DFF<Unorm8>,
    by_bump: Signal<Local, Member>,
    fog: FogCurve,
    lod: LevelOfDetail,
    fragment: DFF<Fragment>,
    offering: DFF<bool>,
    can_output: Signal<Local, bool>,
}

impl Logic for Interpolator {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, position, depth, b1, b2, shape, sampler, offset, u, v, fragment, offering);
        dff_setup!(self, clock, bump, bump_ready, brightness);
        clock!(self, clock, schedule, product, sum, fog, lod);
        self.step.next = self.schedule.step.val();
        self.group.next = self.schedule.group.val();
        self.arriving_shape.next = unsigned_cast(self.word.val());
        self.can_output.next = !self.offering.q.val() && !self.fog.busy.val();
        self.schedule.pixel.next = self.pixel.val();
        self.schedule.covered.next = self.i.valid.val();
        self.schedule.requested.next = self.requests.ready.val();
        self.schedule.output_taken.next = self.can_output.val();
        self.schedule.textured.next = self.arriving_shape.val().textured;
        self.schedule.needs_lod.next = self.lod.needed.val();
        self.schedule.bumped.next = self.shape.q.val().bumped;
        self.schedule.luminance.next = self.shape.q.val().luminance;
        self.schedule.bump_ready.next = self.bump_ready.q.val();
        self.schedule.negative.next = self.sum.value.val().get_bit(36);
        self.busy.next = self.step.val() != Step::Idle || self.offering.q.val();
        self.i.ready.next = self.step.val() == Step::Idle;

        // Each step asks for the word that the next one needs.
        self.slope.next = Member::SlopeX;
        self.by_bump.next = Member::ByDu;
        if self.schedule.along_y.val() {
            self.slope.next = Member::SlopeY;
            self.by_bump.next = Member::ByDv;
        }
        match self.step.val() {
            Step::Weight1 => self.member.next = Member::Delta1,
            Step::Times1 => self.member.next = Member::Delta1,
            Step::Weight2 => self.member.next = Member::Delta2,
            Step::Times2 => self.member.next = Member::Delta2,
            Step::Distance => self.member.next = Member::FogStart,
            Step::Load => self.member.next = Member::FogScale,
            Step::Scale => self.member.next = Member::FogScale,
            Step::Derive => self.member.next = self.slope.val(),
            Step::Times => self.member.next = self.slope.val(),
            Step::Product => self.member.next = self.slope.val(),
            Step::Bump => self.member.next = self.by_bump.val(),
            Step::BumpTimes => self.member.next = self.by_bump.val(),
            Step::Sample => self.member.next = Member::Shape,
            Step::Shape => self.member.next = Member::Sampler,
            Step::Settle => self.member.next = Member::LodOffset,
            Step::Request => self.member.next = Member::LodOffset,
            _ => self.member.next = Member::Base,
        }
        self.address.next.member = self.member.val();
        self.address.next.group = self.group.val();
        self.address.next.number = self.shape.q.val().pair;
        if self.step.val() == Step::Sample || self.step.val() == Step::Shape {
            self.address.next.group = Group::U;
            self.address.next.number = self.schedule.sample.val();
        } else if self.step.val() == Step::Bump
            || self.step.val() == Step::BumpTimes
            || self.step.val() == Step::Luminance
        {
            self.address.next.number = self.schedule.sample.val();
        } else if self.group.val() == Group::W
            || self.step.val() == Step::Derive
            || self.step.val() == Step::Times
            || self.member.val() == Member::LodOffset
        {
            self.address.next.group = Group::W;
            self.address.next.number = 0.into();
        }

        // The bump comes a channel at a time, and lasts for one sample.
        self.destination.next = self.shaded.val().destination;
        if self.destination.val() == ShaderOutput::Bump {
            self.bump.d.next = ((self.shaded.val().value << 16) | (self.bump.q.val() >> 8)).into();
            self.bump_ready.d.next = self.shaded.val().channel == 2;
        } else if self.step.val() == Step::Request && self.shape.q.val().bumped {
            self.bump_ready.d.next = false;
        }
        self.bump_parts.texel.next = unsigned_cast(self.bump.q.val());
        self.bump_value.next = self.bump_parts.du.val();
        if self.schedule.along_y.val() {
            self.bump_value.next = self.bump_parts.dv.val();
        }
        self.bump_bits.next = signed_cast(self.bump_value.val()).into();
        if self.group.val() == Group::Luminance {
            self.bump_bits.next = self.bump_parts.luminance.val().to_bits().into();
        }
        self.luminance.next = self.brightness.q.val();

        // The multiplier. Each factor is moved up so that whole steps shift its product by 24, 8 or 33.
        self.product.multiplicand.next = self.word.val();
        self.product.spent.next = false;
        self.product.step.next = self.step.val() == Step::Times1
            || self.step.val() == Step::Times2
            || self.step.val() == Step::BumpTimes
            || self.step.val() == Step::Scale
            || self.step.val() == Step::Times;
        self.product.load.next = true;
        self.product.multiplier.next = (signed_cast(self.offset.q.val()) << 1).into();
        if self.step.val() == Step::Weight1 {
            self.product.multiplier.next = (self.b1.q.val() << 2).into();
        } else if self.step.val() == Step::Weight2 {
            self.product.multiplier.next = (self.b2.q.val() << 2).into();
        } else if self.step.val() == Step::Bump {
            // A bump's three steps read only the low 12 bits, so the upper bits need no multiplexer.
            self.product.multiplier.next =
                ((self.offset.q.val().get_bits::<23>(11) << 12) | (self.bump_bits.val() << 2)).into();
        } else {
            self.product.load.next = self.step.val() == Step::Load || self.step.val() == Step::Derive;
        }

        // The sum. A coordinate's products keep four fraction bits, w's two and a derivative's none.
        self.sum.whole.next = self.product.high.val().get_bits::<37>(0);
        self.sum.fraction.next = self.product.low.val().get_bits::<4>(35);
        self.sum.word.next = self.word.val();
        self.sum.z.next = self.depth.q.val();
        self.sum.precision.next = 15.into();
        if self.group.val() == Group::W {
            self.sum.precision.next = 12.into();
        }
        self.sum.subtract.next = false;
        self.action.next = Action::Keep;
        self.size.next = Size::None;
        self.lod.value.next = self.sum.value.val().get_bits::<36>(0);
        self.fold.top.next = self.sum.value.val().get_bits::<15>(19);
        self.clamp_w.i.next = self.sum.value.val().get_bits::<32>(0);
        self.clamp_luminance.i.next = self.sum.value.val().get_bits::<19>(8);
        if self.o.ready.val() {
            self.offering.d.next = false;
        }
        match self.step.val() {
            Step::Idle => {
                self.position.d.next = self.i.data.val().position;
                self.depth.d.next = self.i.data.val().z;
                self.b1.d.next = self.i.data.val().b1;
                self.b2.d.next = self.i.data.val().b2;
                self.lod.value.next = self.i.data.val().sum;
                self.size.next = Size::Sum;
            }
            Step::Weight1 => {
                self.action.next = Action::Half;
                if self.group.val() == Group::U {
                    self.sampler.d.next = unsigned_cast(self.word.val());
                }
            }
            Step::Weight2 => self.action.next = Action::Product,
            Step::Offset => self.action.next = Action::Product,
            Step::BumpAdd => self.action.next = Action::Product,
            Step::Luminance => self.action.next = Action::Clear,
            Step::Base => {
                self.offset.d.next = self.sum.value.val().get_bits::<34>(0);
                self.action.next = Action::Word;
            }
            Step::Mean => {
                if self.group.val() == Group::U {
                    self.u.d.next = ((self.fold.folded.val() << 19) | self.sum.value.val().get_bits::<19>(0)).into();
                } else if self.group.val() == Group::V {
                    self.v.d.next = ((self.fold.folded.val() << 19) | self.sum.value.val().get_bits::<19>(0)).into();
                } else if self.group.val() == Group::Luminance {
                    self.brightness.d.next = self.clamp_luminance.o.val();
                } else if self.pixel.val().depth_is_w {
                    self.depth.d.next = self.clamp_w.o.val();
                }
            }
            Step::Distance => {
                self.action.next = Action::TakeZ;
                if self.pixel.val().fog_by_w {
                    self.action.next = Action::TakeW;
                }
            }
            Step::Beyond => {
                self.action.next = Action::Word;
                self.sum.subtract.next = true;
            }
            Step::Left => self.offset.d.next = self.sum.value.val().get_bits::<34>(0),
            Step::Derive => self.action.next = Action::Clear,
            Step::Product => {
                self.action.next = Action::Product;
                self.sum.precision.next = 0.into();
                self.sum.subtract.next = !self.schedule.reversed.val();
            }
            Step::Slope => {
                self.action.next = Action::Word;
                self.sum.subtract.next = self.schedule.reversed.val();
            }
            Step::Size => {
                self.action.next = Action::Clear;
                if !self.sum.value.val().get_bit(36) {
                    self.size.next = Size::OfV;
                    if self.group.val() == Group::U {
                        self.size.next = Size::OfU;
                    }
                }
            }
            Step::Shape => self.shape.d.next = self.arriving_shape.val(),
            _ => {}
        }
        if self.step.val() == Step::Next && self.can_output.val() && !self.schedule.sample.val().any() {
            self.offering.d.next = true;
            self.fragment.d.next.position = self.position.q.val();
            self.fragment.d.next.depth = self.depth.q.val();
            self.fragment.d.next.b1 = self.b1.q.val().get_bits::<12>(12);
            self.fragment.d.next.b2 = self.b2.q.val().get_bits::<12>(12);
            self.fragment.d.next.fog = self.fog.factor.val();
        }
        self.sum.action.next = self.action.val();

        // Fog's argument is its product >> 20.
        self.fog.mode.next = self.pixel.val().fog_table;
        self.fog.start.next = self.step.val() == Step::Fog;
        self.fog.argument.next = ((self.product.high.val() << 13) | self.product.low.val().get_bits::<13>(26)).into();
        self.lod.size.next = self.size.val();
        self.lod.clear.next = self.step.val() == Step::Sample;
        self.lod.shape.next = self.shape.q.val();
        self.lod.sampler.next = self.sampler.q.val();
        self.lod.offset.next = self.word.val().get_bits::<8>(0);

        self.requests.valid.next = self.step.val() == Step::Request;
        self.requests.data.next.u = self.u.q.val();
        self.requests.data.next.v = self.v.q.val();
        self.requests.data.next.levels = self.lod.levels.val();
        self.requests.data.next.sample = self.schedule.sample.val();
        self.o.valid.next = self.offering.q.val();
        self.o.data.next = self.fragment.q.val();
    }
}

#[cfg(test)]
mod tests;
