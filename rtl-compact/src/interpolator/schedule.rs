//! The order of the interpolator's work for a fragment: w and table fog if the draw needs them, then
//! for each sample u and v, each with its two derivatives and its bump, and last the bump's luminance.

use hal6_blocks::math::Code;
use hal6_blocks::prelude::*;
use hal6_protocol::compact::Group;
use hal6_protocol::state::{FogMode, PixelState};

use super::lod::LevelOfDetail;

codes! {
    /// A clock of work, or several.
    pub enum Step {
        Idle,
        /// A weighted mean: b1 is loaded,
        Weight1,
        /// and multiplied by its delta, in 7 clocks;
        Times1,
        /// the same for b2;
        Weight2,
        Times2,
        /// the second product is added, then the base, and the interpolated value is put away.
        Offset,
        Base,
        Mean,
        /// In a bumped sample, these three come between `Base` and `Mean`: du or L is loaded,
        /// once the shader has given it,
        Bump,
        /// and multiplied, in 3 clocks; the product is added, and dv takes the same way.
        BumpTimes,
        BumpAdd,
        /// The sum is cleared for the bump's luminance.
        Luminance,
        /// Table fog: the distance is taken, its start is subtracted,
        Distance,
        Beyond,
        /// and what is left is loaded and multiplied by the scale, in 9 clocks.
        Left,
        Load,
        Scale,
        Fog,
        /// A derivative: the interpolated value's offset is loaded, and multiplied by the sum's slope, in 9 clocks.
        Derive,
        Times,
        /// The product is subtracted from the coordinate's slope; if that is negative, the reverse.
        Product,
        Slope,
        Size,
        /// A sample's state is read.
        Sample,
        Shape,
        /// Waiting for the levels to follow from the last derivative.
        Settle,
        /// The sampler is asked.
        Request,
        /// After sample 0, the fragment is handed on.
        Next,
    }
}

#[derive(LogicBlock, Default)]
pub struct Schedule {
    pub clock: Signal<In, Clock>,
    pub pixel: Signal<In, PixelState>,
    /// What `Idle`, `Request` and `Next` wait for.
    pub covered: Signal<In, bool>,
    pub requested: Signal<In, bool>,
    pub output_taken: Signal<In, bool>,
    /// In `Shape`: there is a texture. Later: it needs a level of detail.
    pub textured: Signal<In, bool>,
    pub needs_lod: Signal<In, bool>,
    /// The sample is bumped, and has a luminance; the bump has come.
    pub bumped: Signal<In, bool>,
    pub luminance: Signal<In, bool>,
    pub bump_ready: Signal<In, bool>,
    /// In `Size`: the sum is below 0.
    pub negative: Signal<In, bool>,
    pub step: Signal<Out, Step>,
    pub sample: Signal<Out, U<3>>,
    /// Which value is being interpolated.
    pub group: Signal<Out, Group>,
    /// The derivative is along y, or the bump is by dv; and the derivative is made the other way round.
    pub along_y: Signal<Out, bool>,
    pub reversed: Signal<Out, bool>,
    now: DFF<Step>,
    number: DFF<U<3>>,
    mean: DFF<Group>,
    down: DFF<bool>,
    again: DFF<bool>,
    /// The clocks that a long step has had.
    clocks: DFF<U<4>>,
    /// The value of `clocks` at which `Settle` ends. `Size` and `Request` make up the other two clocks of the latency.
    settled: Code<U<4>, { LevelOfDetail::LATENCY - 2 }>,
    fog: Signal<Local, FogMode>,
    fog_by_z: Signal<Local, bool>,
    fog_by_w: Signal<Local, bool>,
    /// A coordinate is finished.
    finished: Signal<Local, bool>,
}

impl Logic for Schedule {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, now, number, mean, down, again, clocks);
        self.step.next = self.now.q.val();
        self.sample.next = self.number.q.val();
        self.group.next = self.mean.q.val();
        self.along_y.next = self.down.q.val();
        self.reversed.next = self.again.q.val();
        self.fog.next = self.pixel.val().fog_table;
        self.fog_by_z.next = self.fog.val() != FogMode::None && !self.pixel.val().fog_by_w;
        self.fog_by_w.next = self.fog.val() != FogMode::None && self.pixel.val().fog_by_w;

        self.finished.next = false;
        self.clocks.d.next = 0.into();
        match self.now.q.val() {
            Step::Idle => {
                self.number.d.next = 0.into();
                self.mean.d.next = Group::W;
                // Fog by z goes first, since w may replace z.
                if self.covered.val() {
                    if self.fog_by_z.val() {
                        self.now.d.next = Step::Distance;
                    } else if self.fog_by_w.val() || self.pixel.val().depth_is_w {
                        self.now.d.next = Step::Weight1;
                    } else {
                        self.now.d.next = Step::Sample;
                    }
                }
            }
            Step::Weight1 => self.now.d.next = Step::Times1,
            Step::Times1 => {
                self.clocks.d.next = (self.clocks.q.val() + 1).into();
                if self.clocks.q.val() == 6 {
                    self.now.d.next = Step::Weight2;
                }
            }
            Step::Weight2 => self.now.d.next = Step::Times2,
            Step::Times2 => {
                self.clocks.d.next = (self.clocks.q.val() + 1).into();
                if self.clocks.q.val() == 6 {
                    self.now.d.next = Step::Offset;
                }
            }
            Step::Offset => self.now.d.next = Step::Base,
            Step::Base => {
                self.now.d.next = Step::Mean;
                if self.bumped.val() && self.mean.q.val() != Group::W {
                    self.now.d.next = Step::Bump;
                }
            }
            Step::Luminance => self.now.d.next = Step::Base,
            Step::Bump => {
                if self.bump_ready.val() {
                    self.now.d.next = Step::BumpTimes;
                }
            }
            Step::BumpTimes => {
                self.clocks.d.next = (self.clocks.q.val() + 1).into();
                if self.clocks.q.val() == 2 {
                    self.now.d.next = Step::BumpAdd;
                }
            }
            Step::BumpAdd => {
                self.down.d.next = false;
                self.now.d.next = Step::Mean;
                if !self.down.q.val() && self.mean.q.val() != Group::Luminance {
                    self.down.d.next = true;
                    self.now.d.next = Step::Bump;
                }
            }
            Step::Mean => {
                self.now.d.next = Step::Derive;
                if self.mean.q.val() == Group::Luminance {
                    self.now.d.next = Step::Settle;
                } else if self.mean.q.val() != Group::W {
                    self.finished.next = !self.needs_lod.val();
                } else if self.fog_by_w.val() {
                    self.now.d.next = Step::Distance;
                } else {
                    self.now.d.next = Step::Sample;
                }
            }
            Step::Distance => self.now.d.next = Step::Beyond,
            Step::Beyond => self.now.d.next = Step::Left,
            Step::Left => self.now.d.next = Step::Load,
            Step::Load => self.now.d.next = Step::Scale,
            Step::Scale => {
                self.clocks.d.next = (self.clocks.q.val() + 1).into();
                if self.clocks.q.val() == 8 {
                    self.now.d.next = Step::Fog;
                }
            }
            Step::Fog => {
                self.now.d.next = Step::Sample;
                if self.fog_by_z.val() && self.pixel.val().depth_is_w {
                    self.now.d.next = Step::Weight1;
                }
            }
            Step::Derive => self.now.d.next = Step::Times,
            Step::Times => {
                self.clocks.d.next = (self.clocks.q.val() + 1).into();
                if self.clocks.q.val() == 8 {
                    self.now.d.next = Step::Product;
                }
            }
            Step::Product => self.now.d.next = Step::Slope,
            Step::Slope => self.now.d.next = Step::Size,
            Step::Size => {
                self.again.d.next = self.negative.val();
                self.now.d.next = Step::Product;
                if !self.negative.val() {
                    self.down.d.next = !self.down.q.val();
                    self.finished.next = self.down.q.val();
                    self.now.d.next = Step::Derive;
                }
            }
            Step::Sample => self.now.d.next = Step::Shape,
            Step::Shape => {
                self.mean.d.next = Group::U;
                self.now.d.next = Step::Next;
                if self.textured.val() {
                    self.now.d.next = Step::Weight1;
                }
            }
            Step::Settle => {
                self.clocks.d.next = (self.clocks.q.val() + 1).into();
                if self.clocks.q.val() == self.settled.code.val() {
                    self.now.d.next = Step::Request;
                }
            }
            Step::Request => {
                if self.requested.val() {
                    self.now.d.next = Step::Next;
                }
            }
            _ => {
                if self.number.q.val().any() || self.output_taken.val() {
                    self.number.d.next = (self.number.q.val() + 1).into();
                    self.now.d.next = Step::Sample;
                    if self.number.q.val() == self.pixel.val().last_stage {
                        self.now.d.next = Step::Idle;
                    }
                }
            }
        }

        if self.finished.val() {
            self.mean.d.next = Group::V;
            if self.mean.q.val() == Group::U {
                self.now.d.next = Step::Weight1;
            } else if self.luminance.val() {
                self.mean.d.next = Group::Luminance;
                self.now.d.next = Step::Luminance;
            } else if self.needs_lod.val() {
                self.now.d.next = Step::Settle;
            } else {
                self.now.d.next = Step::Request;
            }
        }
    }
}
