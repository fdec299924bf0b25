//! Edge functions. Each is positive inside its primitive, and the signs of its steps tell which way leads inside.

use hal6_protocol::port::Value;

use crate::prelude::*;

record! {
    /// The signs of an edge function's steps.
    pub struct Slope {
        rises_rightward: bool,
        falls_rightward: bool,
        rises_downward: bool,
    }
}

/// The sign of an edge function, or of one of its steps.
#[derive(LogicBlock, Default)]
pub struct Sign {
    pub value: Signal<In, Value>,
    pub positive: Signal<Out, bool>,
    pub negative: Signal<Out, bool>,
}

impl Logic for Sign {
    #[hdl_gen]
    fn update(&mut self) {
        self.negative.next = self.value.val().get_bit(35);
        self.positive.next = self.value.val().any() && !self.value.val().get_bit(35);
    }
}

/// The top-left fill rule: a pixel exactly on an edge is inside only if that is a left edge or a top edge.
#[derive(LogicBlock, Default)]
pub struct FillRule {
    pub slope: Signal<In, Slope>,
    pub is_top_left: Signal<Out, bool>,
}

impl Logic for FillRule {
    #[hdl_gen]
    fn update(&mut self) {
        self.is_top_left.next =
            !self.slope.val().falls_rightward && (self.slope.val().rises_rightward || self.slope.val().rises_downward);
    }
}

/// Which other pixels must be outside an edge, given that this one is. The traversal skips them.
#[derive(LogicBlock, Default)]
pub struct EdgeTest {
    pub slope: Signal<In, Slope>,
    /// This pixel is outside the edge.
    pub outside: Signal<In, bool>,
    /// It is in the first column of the bounding box, or in the last.
    pub at_left: Signal<In, bool>,
    pub at_right: Signal<In, bool>,
    /// This pixel is outside, and so are all to its left.
    pub outside_left: Signal<Out, bool>,
    /// This pixel is outside, and so are all to its right.
    pub outside_right: Signal<Out, bool>,
    /// This row of the bounding box is outside, and so are all below it.
    pub outside_below: Signal<Out, bool>,
}

impl Logic for EdgeTest {
    #[hdl_gen]
    fn update(&mut self) {
        self.outside_left.next = self.outside.val() && !self.slope.val().falls_rightward;
        self.outside_right.next = self.outside.val() && !self.slope.val().rises_rightward;
        self.outside_below.next = self.outside.val()
            && (self.at_left.val() || !self.slope.val().falls_rightward)
            && (self.at_right.val() || !self.slope.val().rises_rightward)
            && !self.slope.val().rises_downward;
    }
}
