//! One edge of a primitive: which side of it the walker is on, and which way leads inside.

use hal6_protocol::port::{Port, Value};

use super::plane::{Move, PlaneWords};
use crate::broadcast::AttributeWrite;
use crate::prelude::*;

record! {
    /// The signs of an edge's steps.
    struct Slope {
        rises_rightward: bool,
        falls_rightward: bool,
        rises_downward: bool,
        /// It is not a top or a left edge, so a pixel exactly on it is outside.
        strict: bool,
    }
}

/// An edge function. Its sign decides the next move in the same clock, so it adds for all three
/// moves at once and chooses afterwards.
#[derive(LogicBlock, Default)]
pub struct Edge {
    pub clock: Signal<In, Clock>,
    pub attribute: Signal<In, AttributeWrite>,
    /// The first of the edge's three ports; a constant.
    pub port: Signal<In, Port>,
    pub moving: Signal<In, Move>,
    /// The walker is in the first column of its bounds, or in the last.
    pub at_left: Signal<In, bool>,
    pub at_right: Signal<In, bool>,
    /// This pixel is outside, and so are all to its left.
    pub bars_left: Signal<Out, bool>,
    /// This pixel is outside, and so are all to its right.
    pub bars_right: Signal<Out, bool>,
    /// This row of the bounds is outside, and so are all below it.
    pub bars_rest: Signal<Out, bool>,
    /// The function at this pixel.
    pub value: Signal<Out, Value>,
    coming: PlaneWords,
    coming_slope: DFF<Slope>,
    slope: DFF<Slope>,
    step_x: DFF<Value>,
    step_y: DFF<Value>,
    /// The function, less one if the edge is strict: negative exactly where a pixel is outside.
    room: DFF<Value>,
    outside: Signal<Local, bool>,
    rises_rightward: Signal<Local, bool>,
    rises_downward: Signal<Local, bool>,
}

impl Logic for Edge {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, coming_slope, slope, step_x, step_y, room);
        clock!(self, clock, coming);
        self.coming.attribute.next = self.attribute.val();
        self.coming.port.next = self.port.val();

        // The top-left rule.
        self.rises_rightward.next = self.coming.step_x.val().any() && !self.coming.step_x.val().get_bit(35);
        self.rises_downward.next = self.coming.step_y.val().any() && !self.coming.step_y.val().get_bit(35);
        self.coming_slope.d.next.rises_rightward = self.rises_rightward.val();
        self.coming_slope.d.next.falls_rightward = self.coming.step_x.val().get_bit(35);
        self.coming_slope.d.next.rises_downward = self.rises_downward.val();
        self.coming_slope.d.next.strict =
            self.coming.step_x.val().get_bit(35) || (!self.rises_rightward.val() && !self.rises_downward.val());

        match self.moving.val() {
            Move::Begin => {
                self.slope.d.next = self.coming_slope.q.val();
                self.step_x.d.next = self.coming.step_x.val();
                self.step_y.d.next = self.coming.step_y.val();
                self.room.d.next = (self.coming.first.val() - bits::<1>(self.coming_slope.q.val().strict)).into();
            }
            Move::Right => self.room.d.next = (self.room.q.val() + self.step_x.q.val()).into(),
            Move::Left => self.room.d.next = (self.room.q.val() - self.step_x.q.val()).into(),
            Move::Down => self.room.d.next = (self.room.q.val() + self.step_y.q.val()).into(),
            _ => {}
        }

        self.value.next = (self.room.q.val() + bits::<1>(self.slope.q.val().strict)).into();
        self.outside.next = self.room.q.val().get_bit(35);
        self.bars_left.next = self.outside.val() && !self.slope.q.val().falls_rightward;
        self.bars_right.next = self.outside.val() && !self.slope.q.val().rises_rightward;
        self.bars_rest.next = self.outside.val()
            && (self.at_left.val() || !self.slope.q.val().falls_rightward)
            && (self.at_right.val() || !self.slope.q.val().rises_rightward)
            && !self.slope.q.val().rises_downward;
    }
}
