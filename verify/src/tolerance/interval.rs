//! Interval arithmetic, and the result of a test on an interval.

use hal6_api::glam::{BVec4, DVec4};
use hal6_golden_model::stages::color::saturate;

use super::error_budget::ROUNDING_TIE;

/// The least and greatest value of each of four numbers, most often a colour's channels.
#[derive(Clone, Copy, Debug)]
pub struct Interval {
    pub low: DVec4,
    pub high: DVec4,
}

impl Interval {
    /// Any colour at all.
    pub const ANY_COLOR: Self = Self { low: DVec4::ZERO, high: DVec4::ONE };
    /// No value yet.
    pub const EMPTY: Self = Self { low: DVec4::INFINITY, high: DVec4::NEG_INFINITY };

    /// The smallest interval that holds all the values.
    pub fn over(values: impl IntoIterator<Item = DVec4>) -> Self {
        values.into_iter().fold(Self::EMPTY, |interval, value| interval.join(Self { low: value, high: value }))
    }

    /// The smallest interval that holds both.
    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The part that lies within `limits`.
    pub fn within(self, limits: Self) -> Self {
        self.map(|end| end.max(limits.low).min(limits.high))
    }

    pub fn ends(self) -> [DVec4; 2] {
        [self.low, self.high]
    }

    /// Four corners of the box: the `chosen` components all at their low or all at their high end, and likewise the
    /// others.
    pub fn corners(self, chosen: BVec4) -> [DVec4; 4] {
        let Self { low, high } = self;
        [low, high, DVec4::select(chosen, low, high), DVec4::select(chosen, high, low)]
    }

    /// The image under a function that is monotonic in each component.
    pub fn map(self, function: impl Fn(DVec4) -> DVec4) -> Self {
        Self::over(self.ends().map(function))
    }

    /// The image under a function that is monotonic in each of its two arguments.
    pub fn map2(self, other: Self, function: impl Fn(DVec4, DVec4) -> DVec4) -> Self {
        self.map(|a| function(a, other.low)).join(self.map(|a| function(a, other.high)))
    }

    /// With the alpha of another interval.
    pub fn with_alpha(self, other: Self) -> Self {
        Self { low: self.low.with_w(other.low.w), high: self.high.with_w(other.high.w) }
    }

    /// Wider by a margin at each end.
    pub fn widened(self, margin: DVec4) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    /// A colour that may be off by some 8-bit codes.
    pub fn off_by(self, codes: f64) -> Self {
        self.widened(DVec4::splat(codes / 255.0)).map(saturate)
    }

    /// A colour that a device may keep as it is, or round to the nearest 8-bit code.
    pub fn rounded(self) -> Self {
        self.join(self.off_by(ROUNDING_TIE).map(|end| (end * 255.0 + 0.5).floor() / 255.0))
    }
}

/// The result of a test whose inputs are intervals, so that it may both pass and fail.
#[derive(Clone, Copy, Debug, Default)]
pub struct TestResult {
    pub may_pass: bool,
    pub may_fail: bool,
}

impl TestResult {
    /// Adds a possible result.
    pub fn allow(&mut self, passed: bool) {
        self.may_pass |= passed;
        self.may_fail |= !passed;
    }

    /// The union of some results.
    pub fn over(results: impl IntoIterator<Item = bool>) -> Self {
        let mut result = Self::default();
        results.into_iter().for_each(|passed| result.allow(passed));
        result
    }

    /// The result of two tests that must both pass.
    pub fn and(self, other: Self) -> Self {
        Self { may_pass: self.may_pass && other.may_pass, may_fail: self.may_fail || other.may_fail }
    }
}
