//! The edge-walker. It visits the same pixels as the wide profile's, at 25 clocks for a move and 28 more for a
//! covered pixel. A pixel in a gap of the line pattern or the stipple pattern goes no further.

mod edges;
mod perspective;
mod planes;

use hal6_blocks::math::Code;
use hal6_blocks::pixel::stipple::PatternTest;
use hal6_blocks::prelude::*;
use hal6_blocks::raster::interpolate::ClampZ;
use hal6_blocks::raster::traversal::{Move, Traversal};
use hal6_protocol::compact::{LINE_PATTERN, Part, STIPPLE};
use hal6_protocol::port::Value;
use hal6_protocol::state::PixelState;

use crate::load::Load;
use edges::Edges;
use perspective::Perspective;
use planes::{Pass, Plane, Planes};

record! {
    /// A pixel that is to be drawn.
    pub struct Covered {
        /// Its position in the bin.
        position: TilePixel,
        z: DepthCode,
        /// The second and third vertices' weights.
        b1: BarycentricWeight,
        b2: BarycentricWeight,
        /// The weights' sum.
        sum: Value,
    }
}

codes! {
    enum Step {
        Idle,
        /// A pass over the planes begins,
        Start,
        /// and goes on.
        Stepping,
        /// The traversal says whether the pixel is covered, and where to go next.
        Choose,
        /// The patterns are read.
        Patterns,
        Line,
        Stipple,
        Divide,
        Offer,
    }
}

#[derive(LogicBlock, Default)]
pub struct Walker {
    pub clock: Signal<In, Clock>,
    pub load: Signal<In, Load>,
    pub pixel: Signal<In, PixelState>,
    /// A pulse: the word on `load` is a [`Part`] to draw.
    pub draw: Signal<In, bool>,
    pub busy: Signal<Out, bool>,
    pub o: Tx<Covered>,
    /// A pulse for each covered pixel, stippled out or not.
    pub fragment: Signal<Out, bool>,
    part: Signal<Local, Part>,
    step: DFF<Step>,
    pass: DFF<Pass>,
    skip_x: DFF<U<6>>,
    skip_y: DFF<U<6>>,
    position: DFF<TilePixel>,
    /// The bits of the barycentrics that are yet to be divided out, less one.
    bits_left: DFF<U<5>>,
    last_bit: Code<U<5>, { BarycentricWeight::WIDTH - 1 }>,
    plane: Signal<Local, Plane>,
    moving: Signal<Local, Move>,
    column: Signal<Local, U<4>>,
    in_pattern: Signal<Local, bool>,
    planes: Planes,
    edges: Edges,
    traversal: Traversal,
    perspective: Perspective,
    clamp: ClampZ,
    stipple: PatternTest,
}

const _: () = assert!(LINE_PATTERN == 128 && STIPPLE == 64);

impl Logic for Walker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, pass, skip_x, skip_y, position, bits_left);
        clock!(self, clock, planes, edges, traversal, perspective);
        self.busy.next = self.step.q.val() != Step::Idle;
        self.fragment.next = self.step.q.val() == Step::Stipple;
        self.part.next = unsigned_cast(self.load.val().value);

        // The planes pass by the edges and the divider. Depth comes last, and stays.
        self.planes.load.next = self.load.val();
        self.planes.start.next = self.step.q.val() == Step::Start;
        self.planes.pass.next = self.pass.q.val();
        self.plane.next = self.planes.plane.val();
        self.edges.valid.next = self.planes.complete.val()
            && (self.plane.val() == Plane::Edge0
                || self.plane.val() == Plane::Edge1
                || self.plane.val() == Plane::Edge2);
        self.edges.pass.next = self.pass.q.val();
        self.edges.value.next = self.planes.value.val();
        self.perspective.valid.next = self.planes.complete.val();
        self.perspective.plane.next = self.plane.val();
        self.perspective.value.next = self.planes.value.val();
        self.perspective.divide.next = self.step.q.val() == Step::Divide;
        self.clamp.z.next = self.planes.value.val();
        self.clamp.coarse.next = self.pixel.val().coarse_z;
        self.o.valid.next = self.step.q.val() == Step::Offer;
        self.o.data.next.position = self.position.q.val();
        self.o.data.next.z = self.clamp.code.val();
        self.o.data.next.b1 = self.perspective.b1.val();
        self.o.data.next.b2 = self.perspective.b2.val();
        self.o.data.next.sum = self.perspective.sum.val();

        // The edges steer the traversal.
        self.traversal.begin_walk.next = self.draw.val();
        self.traversal.bounds.next = self.part.val().bounds;
        self.traversal.go.next = self.step.q.val() == Step::Choose;
        self.traversal.outside_left.next = self.edges.outside_left.val();
        self.traversal.outside_right.next = self.edges.outside_right.val();
        self.traversal.outside_below.next = self.edges.outside_below.val() && self.step.q.val() == Step::Choose;
        self.edges.at_left.next = self.traversal.at_left.val();
        self.edges.at_right.next = self.traversal.at_right.val();
        self.moving.next = self.traversal.moving.val();

        // The line pattern is read first, and then half a row of stipple.
        self.planes.pattern_address.next = 128.into();
        self.column.next = self.position.q.val().x.to_bits().into();
        if self.step.q.val() == Step::Line {
            self.column.next = self.edges.pattern_bit.val();
            self.planes.pattern_address.next =
                ((bits::<5>(self.position.q.val().y) << 1) | bits::<1>(self.position.q.val().x >> 4) | 64).into();
        }
        self.in_pattern.next = self.planes.pattern.val().get_bit(self.column.val().index());

        // The pattern is tested here, which saves shading the fragment. The tile tests stippled alpha.
        self.stipple.pixel.next = self.pixel.val();
        self.stipple.pattern_bit.next = self.in_pattern.val();

        self.bits_left.d.next = self.last_bit.code.val();
        match self.step.q.val() {
            Step::Idle => {
                self.skip_x.d.next = self.part.val().skip_x;
                self.skip_y.d.next = self.part.val().skip_y;
                self.pass.d.next = Pass::StepsX;
                if self.draw.val() {
                    self.step.d.next = Step::Start;
                }
            }
            Step::Start => self.step.d.next = Step::Stepping,
            Step::Stepping => {
                if self.planes.complete.val() && self.plane.val() == Plane::Depth {
                    self.step.d.next = Step::Start;
                    if self.pass.q.val() == Pass::StepsX {
                        self.pass.d.next = Pass::StepsY;
                    } else if self.pass.q.val() == Pass::StepsY {
                        self.pass.d.next = Pass::Stay;
                    } else if self.skip_x.q.val().any() {
                        self.skip_x.d.next = (self.skip_x.q.val() - 1).into();
                        self.pass.d.next = Pass::Right;
                    } else if self.skip_y.q.val().any() {
                        self.skip_y.d.next = (self.skip_y.q.val() - 1).into();
                        self.pass.d.next = Pass::Down;
                    } else {
                        self.step.d.next = Step::Choose;
                    }
                }
            }
            Step::Choose => {
                self.position.d.next = self.traversal.position.val();
                match self.moving.val() {
                    Move::Right => self.pass.d.next = Pass::Right,
                    Move::Left => self.pass.d.next = Pass::Left,
                    _ => self.pass.d.next = Pass::Down,
                }
                if !self.traversal.active.val() {
                    self.step.d.next = Step::Idle;
                } else if self.traversal.covered.val() {
                    self.step.d.next = Step::Patterns;
                } else {
                    self.step.d.next = Step::Start;
                }
            }
            Step::Patterns => self.step.d.next = Step::Line,
            Step::Line => {
                self.step.d.next = Step::Start;
                if self.in_pattern.val() {
                    self.step.d.next = Step::Stipple;
                }
            }
            Step::Stipple => {
                self.step.d.next = Step::Start;
                if self.stipple.passes.val() {
                    self.step.d.next = Step::Divide;
                }
            }
            Step::Divide => {
                self.bits_left.d.next = (self.bits_left.q.val() - 1).into();
                if !self.bits_left.q.val().any() {
                    self.step.d.next = Step::Offer;
                }
            }
            _ => {
                if self.o.ready.val() {
                    self.step.d.next = Step::Start;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
