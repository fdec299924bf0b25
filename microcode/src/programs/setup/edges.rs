//! The edge functions of a triangle, a line or a point. They are exact.

use hal6_protocol::memory::TILE_SIZE;
use hal6_protocol::state::{GlobalWord, SetupState};

use super::state;
use crate::programs::bin::{by_major_axis, nearest};
use crate::programs::prelude::*;

const PORTS: [[Port; 3]; 3] = [
    [Port::Edge0StepX, Port::Edge0StepY, Port::Edge0],
    [Port::Edge1StepX, Port::Edge1StepY, Port::Edge1],
    [Port::Edge2StepX, Port::Edge2StepY, Port::Edge2],
];

/// The first pixel of the bounds.
pub fn first_pixel() -> [Value; 2] {
    [given(inbox::PIXEL_X), given(inbox::PIXEL_Y)]
}

/// A function that is linear on screen.
#[derive(Clone, Copy)]
pub struct Edge {
    /// What it gains in a sixteenth of a pixel, in x and in y.
    pub slope: [Value; 2],
    /// Its value at the first pixel of the bounds.
    pub value: Value,
}

/// Three edges. Once they are sent, each over `area` is the barycentric weight of the corner that it faces.
#[derive(Clone, Copy)]
pub struct Edges {
    pub each: [Edge; 3],
    pub area: Value,
}

impl Edges {
    pub fn new(p: &mut Builder) -> Self {
        let each = [(); 3].map(|()| Edge { slope: p.registers(), value: p.registers::<1>()[0] });
        Self { each, area: p.registers::<1>()[0] }
    }

    pub fn of_triangle(self, p: &mut Builder, corners: [[Value; 2]; 3]) {
        for (n, edge) in self.each.into_iter().enumerate() {
            let (from, to) = (corners[(n + 1) % 3], corners[(n + 2) % 3]);
            p.set(edge.slope[0], from[1] - to[1]);
            p.set(edge.slope[1], to[0] - from[0]);
        }
        let [first, second, third] = self.each;
        p.set(self.area, times(second.slope[0], third.slope[1]));
        p.set(self.area, self.area - times(third.slope[0], second.slope[1]));

        // The second and third edges pass through the first corner, and the three add up to the area.
        p.scope(|p| {
            let back = [0, 1].map(|axis| p.define(corners[0][axis] - times(first_pixel()[axis], 16)));
            for edge in [second, third] {
                p.set(edge.value, 0 - times(edge.slope[0], back[0]));
                p.set(edge.value, edge.value - times(edge.slope[1], back[1]));
            }
        });
        p.set(first.value, self.area - second.value);
        p.set(first.value, first.value - third.value);
    }

    /// A line is a strip one pixel thick between two edges, cut to length by its bounds. The two are
    /// odd everywhere, so no pixel lies on one. The third function counts sixteenths of its steps.
    pub fn of_line(self, p: &mut Builder, ends @ [start, end]: [[Value; 2]; 2]) {
        let [near, far, steps] = self.each;
        by_major_axis(p, ends, |p, major, span| {
            let (minor, direction) = (1 - major, steps.slope[major]);
            p.set(direction, clamp(span[major], -1, 1));
            p.set(steps.slope[minor], 0);
            let (first, stride) = (p.define(nearest(start[major])), p.define(times(direction, 16)));
            p.set(self.area, nearest(end[major]));
            p.set(self.area, self.area - first);
            p.set(self.area, times(self.area, stride));
            p.set(steps.value, first - first_pixel()[major]);
            p.set(steps.value, 0 - times(steps.value, stride));

            p.set(near.slope[major], 0 - mul(span[minor], stride, 3));
            p.set(near.slope[minor], mul(span[major], stride, 3));
            p.set(near.value, 1 + times(near.slope[minor], 8));
            for (axis, pixel) in first_pixel().into_iter().enumerate() {
                p.set(first, start[axis] - times(pixel, 16));
                p.set(near.value, near.value - times(near.slope[axis], first));
                p.set(far.slope[axis], -near.slope[axis]);
            }
            p.set(far.value, times(near.slope[minor], 16));
            p.set(far.value, far.value - near.value);
        });
    }

    /// A point is its bounds, and stays at the start of a line.
    pub fn of_point(self, p: &mut Builder) {
        for (edge, value) in self.each.into_iter().zip([1, 1, 0]) {
            p.copy([edge.slope[0], edge.slope[1], edge.value], [0, 0, value].map(Value::from));
        }
        p.set(self.area, 1);
    }

    /// Goes to `unseen` if a tile's worth of pixels lies outside one edge.
    pub fn reject_if_outside(self, p: &mut Builder, unseen: Label) {
        let [gain, best] = p.registers();
        for edge in self.each {
            for (slope, so_far) in edge.slope.into_iter().zip([edge.value, best]) {
                p.set(gain, max(slope, 0));
                p.set(best, so_far + times(gain, 16 * (i64::from(TILE_SIZE) - 1)));
            }
            p.branch(less(best, 0), unseen);
        }
    }

    /// Starts the primitive, and sends its first two edges.
    pub fn open(self, p: &mut Builder) {
        p.set(Port::State, and(given(inbox::STATE), (1 << inbox::SHAPE_PLACE) - 1));
        p.set(Port::Bounds, given(inbox::BOUNDS));
        (0..2).for_each(|n| self.send(p, n));
    }

    pub fn send(self, p: &mut Builder, n: usize) {
        (0..2).for_each(|axis| p.set(PORTS[n][axis], times(self.each[n].slope[axis], 16)));
        p.set(PORTS[n][2], self.each[n].value);
    }

    /// Sends a line's position in its pattern as the third edge, and makes the edges its ends' weights.
    pub fn send_pattern(self, p: &mut Builder) {
        let [start, end, steps] = self.each;
        let pattern_step = p.define(and(state(GlobalWord::Setup), mask!(SetupState: pattern_step)));
        for (axis, &port) in PORTS[2][..2].iter().enumerate() {
            p.set(port, times(steps.slope[axis], pattern_step));
            p.set(start.slope[axis], -steps.slope[axis]);
            p.copy([end.slope[axis], steps.slope[axis]], [steps.slope[axis], 0.into()]);
        }
        p.set(PORTS[2][2], 1 + mul(steps.value, pattern_step, 4));
        p.set(start.value, self.area - steps.value);
        p.copy([end.value, steps.value], [steps.value, 0.into()]);
    }
}
