//! What the three edges say of the walker's pixel. Only the sign of each edge function is kept.

use hal6_blocks::prelude::*;
use hal6_blocks::raster::edge::{EdgeTest, FillRule, Sign, Slope};
use hal6_protocol::port::Value;

use super::planes::Pass;

#[derive(LogicBlock, Default)]
pub struct Edges {
    pub clock: Signal<In, Clock>,
    /// `value` is the next edge's, in this pass.
    pub valid: Signal<In, bool>,
    pub pass: Signal<In, Pass>,
    pub value: Signal<In, Value>,
    /// As on [`EdgeTest`], for the three edges together.
    pub at_left: Signal<In, bool>,
    pub at_right: Signal<In, bool>,
    pub outside_left: Signal<Out, bool>,
    pub outside_right: Signal<Out, bool>,
    pub outside_below: Signal<Out, bool>,
    /// The bit of the line pattern that the pixel has.
    pub pattern_bit: Signal<Out, U<4>>,
    /// A bit for each edge.
    rises_rightward: DFF<U<3>>,
    falls_rightward: DFF<U<3>>,
    rises_downward: DFF<U<3>>,
    positive: DFF<U<3>>,
    negative: DFF<U<3>>,
    sign: Sign,
    slope: Signal<Local, Slope>,
    fill_rules: [FillRule; 3],
    tests: [EdgeTest; 3],
    along_line: DFF<U<4>>,
}

impl Logic for Edges {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, rises_rightward, falls_rightward, rises_downward, positive, negative, along_line);
        self.sign.value.next = self.value.val();
        if self.valid.val() {
            self.positive.d.next = ((self.positive.q.val() << 1) | bits::<1>(self.sign.positive.val())).into();
            self.negative.d.next = ((self.negative.q.val() << 1) | bits::<1>(self.sign.negative.val())).into();
            self.along_line.d.next = self.value.val().get_bits::<4>(23);
        }
        if self.pass.val() == Pass::StepsX {
            self.rises_rightward.d.next = self.positive.q.val();
            self.falls_rightward.d.next = self.negative.q.val();
        } else if self.pass.val() == Pass::StepsY {
            self.rises_downward.d.next = self.positive.q.val();
        }
        self.pattern_bit.next = self.along_line.q.val();

        for side in 0..3 {
            self.slope.next.rises_rightward = self.rises_rightward.q.val().get_bit(side);
            self.slope.next.falls_rightward = self.falls_rightward.q.val().get_bit(side);
            self.slope.next.rises_downward = self.rises_downward.q.val().get_bit(side);
            self.fill_rules[side].slope.next = self.slope.val();
            self.tests[side].slope.next = self.slope.val();
            self.tests[side].outside.next = self.negative.q.val().get_bit(side)
                || (!self.positive.q.val().get_bit(side) && !self.fill_rules[side].is_top_left.val());
            self.tests[side].at_left.next = self.at_left.val();
            self.tests[side].at_right.next = self.at_right.val();
        }
        self.outside_left.next =
            self.tests[0].outside_left.val() || self.tests[1].outside_left.val() || self.tests[2].outside_left.val();
        self.outside_right.next =
            self.tests[0].outside_right.val() || self.tests[1].outside_right.val() || self.tests[2].outside_right.val();
        self.outside_below.next =
            self.tests[0].outside_below.val() || self.tests[1].outside_below.val() || self.tests[2].outside_below.val();
    }
}
