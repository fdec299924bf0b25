//! Perspective correction: each weight divided by the sum of all three, a bit of both quotients each clock.

use hal6_blocks::math::DivideStep;
use hal6_blocks::prelude::*;
use hal6_blocks::raster::interpolate::ClampWeight;
use hal6_protocol::port::Value;

use super::planes::Plane;

#[derive(LogicBlock, Default)]
pub struct Perspective {
    pub clock: Signal<In, Clock>,
    /// The planes, as a pass gives them.
    pub valid: Signal<In, bool>,
    pub plane: Signal<In, Plane>,
    pub value: Signal<In, Value>,
    /// High for 24 clocks after the pass.
    pub divide: Signal<In, bool>,
    pub b1: Signal<Out, BarycentricWeight>,
    pub b2: Signal<Out, BarycentricWeight>,
    /// The weights' sum, plus one.
    pub sum: Signal<Out, Value>,
    clamp: ClampWeight,
    total: DFF<Value>,
    /// Which divider's dividend `value` is.
    dividend: Signal<Local, U<2>>,
    steps: [DivideStep; 2],
    remainders: [DFF<U<35>>; 2],
    quotients: [DFF<U<24>>; 2],
}

impl Logic for Perspective {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, total);
        self.clamp.i.next = self.value.val();
        self.dividend.next = 0.into();
        if self.valid.val() {
            if self.plane.val() == Plane::Edge2 {
                self.total.d.next = 1.into();
            } else if self.plane.val() != Plane::Depth {
                self.total.d.next = (self.total.q.val() + self.clamp.o.val()).into();
            }
            match self.plane.val() {
                Plane::Weight1 => self.dividend.next = 1.into(),
                Plane::Weight2 => self.dividend.next = 2.into(),
                _ => {}
            }
        }

        for vertex in 0..2 {
            self.remainders[vertex].clock.next = self.clock.val();
            self.quotients[vertex].clock.next = self.clock.val();
            self.remainders[vertex].d.next = self.remainders[vertex].q.val();
            self.quotients[vertex].d.next = self.quotients[vertex].q.val();
            self.steps[vertex].remainder.next = self.remainders[vertex].q.val();
            self.steps[vertex].divisor.next = self.total.q.val();
            if self.divide.val() {
                self.remainders[vertex].d.next = self.steps[vertex].rest.val();
                self.quotients[vertex].d.next = (self.quotients[vertex].q.val() << 1).into();
                if self.steps[vertex].digit.val() {
                    self.quotients[vertex].d.next = ((self.quotients[vertex].q.val() << 1) | 1).into();
                }
            }
            if self.dividend.val().get_bit(vertex) {
                self.remainders[vertex].d.next = self.clamp.o.val();
            }
        }
        self.b1.next = self.quotients[0].q.val();
        self.b2.next = self.quotients[1].q.val();
        self.sum.next = self.total.q.val();
    }
}
