//! Rasterization: the pixels that a point, a line or a triangle covers.
//!
//! Vertices snap to sixteenths of a pixel, so every decision here is made exactly, in integers.

pub mod interpolate;

use std::ops::Range;

use glam::{DVec2, DVec3, I64Vec2};
use hal6_api::{LinePattern, State, Target, Viewport};

/// The sub-pixel steps in a pixel: positions have 4 fraction bits.
pub const SUBPIXELS: i64 = 16;

/// A position in sixteenths of a pixel.
pub type Snapped = I64Vec2;

/// Snaps a position to the nearest sixteenth of a pixel; a tie rounds up.
pub fn snap(position: DVec2) -> Snapped {
    // Clipped positions are far inside this limit, unless the input overflowed the precision of f64.
    let limit = Snapped::splat(1 << 20);
    (position * SUBPIXELS as f64 + 0.5).floor().as_i64vec2().clamp(-limit, limit)
}

/// Twice a polygon's area, in square sixteenths of a pixel. Positive is clockwise, as y points down.
pub fn double_area(polygon: &[Snapped]) -> i64 {
    let next = polygon.iter().cycle().skip(1);
    polygon.iter().zip(next).map(|(a, b)| a.perp_dot(*b)).sum()
}

/// The rectangle of pixels that may be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scissor {
    /// The first column and row.
    pub start: I64Vec2,
    /// One past the last column and row.
    pub end: I64Vec2,
}

impl Scissor {
    /// A viewport's rectangle.
    pub fn of_viewport(viewport: &Viewport) -> Self {
        let start = I64Vec2::new(viewport.x.into(), viewport.y.into());
        Self { start, end: start + I64Vec2::new(viewport.width.into(), viewport.height.into()) }
    }

    /// A whole target.
    pub fn of_target(target: Target) -> Self {
        Self::of_viewport(&Viewport::new(0, 0, target.width, target.height))
    }

    /// Each pixel, row by row.
    pub fn pixels(self) -> impl Iterator<Item = (u32, u32)> {
        let (start, end) = (self.start.as_uvec2(), self.end.as_uvec2());
        (start.y..end.y).flat_map(move |y| (start.x..end.x).map(move |x| (x, y)))
    }

    fn holds(self, pixel: I64Vec2) -> bool {
        pixel.cmpge(self.start).all() && pixel.cmplt(self.end).all()
    }
}

/// The barycentric weights of a shape's vertices at a pixel, and their derivatives. For a line the third is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    /// The weights, whose sum is 1.
    pub at: DVec3,
    /// Their derivative along x; for a line, along its major axis.
    pub ddx: DVec3,
    /// Their derivative along y.
    pub ddy: DVec3,
}

/// A pixel that a shape covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coverage {
    /// The pixel's column and row.
    pub pixel: I64Vec2,
    /// Its barycentric coordinates on the screen.
    pub weights: Weights,
}

/// Rasterizes a point, a line or a triangle, and calls `emit` with each pixel that passes the scissor test.
pub fn cover(state: &State, scissor: Scissor, shape: &[Snapped], emit: &mut impl FnMut(Coverage)) {
    let mut scissored = |coverage: Coverage| {
        if scissor.holds(coverage.pixel) {
            emit(coverage);
        }
    };
    match *shape {
        [at] => scissored(point(at)),
        [start, end] => line(start, end, state.last_pixel, state.line_pattern, &mut scissored),
        [a, b, c] => triangle([a, b, c], scissor, &mut scissored),
        _ => {}
    }
}

/// The pixel nearest to a position of `numerator / denominator` sixteenths; a tie rounds down.
fn nearest(numerator: i64, denominator: i64) -> i64 {
    let (numerator, denominator) = (numerator * denominator.signum(), denominator.abs());
    -(SUBPIXELS / 2 * denominator - numerator).div_euclid(SUBPIXELS * denominator)
}

/// A point covers the nearest pixel.
pub fn point(at: Snapped) -> Coverage {
    Coverage {
        pixel: at.map(|coordinate| nearest(coordinate, 1)),
        weights: Weights { at: DVec3::X, ddx: DVec3::ZERO, ddy: DVec3::ZERO },
    }
}

/// A line covers one pixel for each step along its major axis, except where `LINEPATTERN` has a 0 bit.
pub fn line(start: Snapped, end: Snapped, last_pixel: bool, pattern: LinePattern, emit: &mut impl FnMut(Coverage)) {
    let span = end - start;
    let (major, minor) = if span.x.abs() >= span.y.abs() { (0, 1) } else { (1, 0) };
    let (first, last) = (nearest(start[major], 1), nearest(end[major], 1));
    let steps = (last - first).abs();
    let in_pattern =
        |step: &i64| pattern.repeat == 0 || pattern.pattern >> (step / i64::from(pattern.repeat) % 16) & 1 == 1;
    for step in (0..steps + i64::from(last_pixel)).filter(in_pattern) {
        if steps == 0 {
            return emit(point(start));
        }
        let mut pixel = I64Vec2::ZERO;
        pixel[major] = first + step * span[major].signum();
        let along = pixel[major] * SUBPIXELS - start[major];
        pixel[minor] = nearest(start[minor] * span[major] + along * span[minor], span[major]);
        let t = step as f64 / steps as f64;
        let weights = Weights {
            at: DVec3::new(1.0 - t, t, 0.0),
            ddx: DVec3::new(-1.0, 1.0, 0.0) / (last - first) as f64,
            ddy: DVec3::ZERO,
        };
        emit(Coverage { pixel, weights });
    }
}

/// An edge function, `a·x + b·y + c` at pixel (x, y): 0 on the edge and positive inside the triangle.
#[derive(Clone, Copy)]
struct Edge {
    a: i64,
    b: i64,
    c: i64,
}

impl Edge {
    /// The edge of a triangle that winds clockwise (`winding` 1) or counter-clockwise (−1).
    fn new(from: Snapped, to: Snapped, winding: i64) -> Self {
        let inward = (to - from).perp() * winding;
        Self { a: inward.x * SUBPIXELS, b: inward.y * SUBPIXELS, c: -inward.dot(from) }
    }

    fn at(self, x: i64, y: i64) -> i64 {
        self.a * x + self.b * y + self.c
    }

    /// The top-left fill rule: a pixel whose centre is exactly on an edge is drawn only if that is a left edge or a
    /// horizontal top edge. So two triangles that share an edge never both draw a pixel.
    fn is_top_left(self) -> bool {
        self.a > 0 || (self.a == 0 && self.b > 0)
    }

    /// Narrows a span of columns in row `y` to those on the inner side of the edge.
    fn clip_span(self, columns: Range<i64>, y: i64) -> Range<i64> {
        // Column x is drawn if a·x + offset ≥ 0.
        let offset = self.at(0, y) - i64::from(!self.is_top_left());
        match self.a {
            1.. => columns.start.max(-offset.div_euclid(self.a))..columns.end,
            ..0 => columns.start..columns.end.min(offset.div_euclid(-self.a) + 1),
            0 if offset >= 0 => columns,
            0 => columns.start..columns.start,
        }
    }
}

/// A triangle covers the pixels whose centres are inside its three edges.
pub fn triangle(corners: [Snapped; 3], scissor: Scissor, emit: &mut impl FnMut(Coverage)) {
    let area = double_area(&corners);
    if area == 0 {
        return;
    }
    // A vertex's barycentric weight is the function of the opposite edge, divided by twice the triangle's area.
    let [a, b, c] = corners;
    let edges = [(b, c), (c, a), (a, b)].map(|(from, to)| Edge::new(from, to, area.signum()));
    let normalize = |values: [i64; 3]| DVec3::from_array(values.map(|value| value as f64)) / area.abs() as f64;
    let (ddx, ddy) = (normalize(edges.map(|edge| edge.a)), normalize(edges.map(|edge| edge.b)));

    let top = a.y.min(b.y).min(c.y).div_euclid(SUBPIXELS).max(scissor.start.y);
    let bottom = a.y.max(b.y).max(c.y).div_euclid(SUBPIXELS).min(scissor.end.y - 1);
    for y in top..=bottom {
        let row = scissor.start.x..scissor.end.x;
        for x in edges.iter().fold(row, |columns, edge| edge.clip_span(columns, y)) {
            let at = normalize(edges.map(|edge| edge.at(x, y)));
            emit(Coverage { pixel: I64Vec2::new(x, y), weights: Weights { at, ddx, ddy } });
        }
    }
}
