//! Interpolation: depth, colours and texture coordinates at a pixel, as sums of the values at the vertices times their
//! barycentric weights.

use std::ops::{Add, Mul, Sub};

use glam::{DVec2, DVec3};
use hal6_api::State;

use super::{Coverage, Weights};
use crate::stages::color::{Rgba, saturate};
use crate::stages::geometry::assembly;
use crate::stages::geometry::vertex::ScreenVertex;

/// A texture coordinate set at a pixel, and how fast it changes there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coordinates {
    /// (u, v).
    pub uv: DVec2,
    /// Its derivative along x.
    pub ddx: DVec2,
    /// Its derivative along y.
    pub ddy: DVec2,
}

/// One primitive's values at one pixel.
#[derive(Clone, Copy, Debug)]
pub struct Fragment<'a> {
    /// The pixel's column.
    pub x: u32,
    /// The pixel's row.
    pub y: u32,
    /// The depth, not yet clamped.
    pub z: f64,
    /// 1/rhw.
    pub w: f64,
    /// The diffuse colour.
    pub diffuse: Rgba,
    /// The specular colour, with the fog factor in its alpha.
    pub specular: Rgba,
    /// The barycentric weights of everything but depth. They are perspective-correct if `TEXTUREPERSPECTIVE` is on.
    pub weights: Weights,
    /// The vertices that the weights belong to.
    pub vertices: &'a [ScreenVertex; 3],
}

impl Fragment<'_> {
    /// Interpolates texture coordinate set `set`, with its derivatives.
    pub fn coordinates(&self, set: usize) -> Coordinates {
        let values = self.vertices.each_ref().map(|vertex| vertex.attributes.uv[set]);
        Coordinates {
            uv: weigh(values, self.weights.at),
            ddx: change(values, self.weights.ddx),
            ddy: change(values, self.weights.ddy),
        }
    }
}

/// Makes the fragments of one point, line or triangle.
#[derive(Clone, Debug)]
pub struct Interpolator {
    /// The shape's vertices. A point or a line repeats its last one.
    pub vertices: [ScreenVertex; 3],
    /// `TEXTUREPERSPECTIVE`.
    pub perspective: bool,
}

impl Interpolator {
    /// An interpolator for the vertices of `polygon` that `shape` indexes.
    pub fn new(state: &State, polygon: &[ScreenVertex], shape: &[usize]) -> Self {
        let mut vertices = [0, 1, 2].map(|corner| polygon[shape[corner.min(shape.len() - 1)]]);
        // `WRAPn` brought each coordinate within 0.5 of the primitive's first vertex, but two of the others may still
        // be further apart than that. So a shape that starts at another vertex is wrapped again.
        let first = vertices[0].attributes;
        for vertex in &mut vertices[1..] {
            assembly::wrap(&state.wrap, &first, &mut vertex.attributes);
        }
        Self { vertices, perspective: state.texture_perspective }
    }

    /// The values at a covered pixel.
    pub fn fragment(&self, coverage: &Coverage) -> Fragment<'_> {
        let vertices = self.vertices.each_ref();
        let rhw = vertices.map(|vertex| vertex.rhw);
        let weights = if self.perspective { correct(coverage.weights, rhw.into()) } else { coverage.weights };
        Fragment {
            x: coverage.pixel.x as u32,
            y: coverage.pixel.y as u32,
            // Depth has been divided by w already, so it is linear on the screen.
            z: weigh(vertices.map(|vertex| vertex.z), coverage.weights.at),
            w: weigh(rhw.map(f64::recip), weights.at),
            diffuse: saturate(weigh(vertices.map(|vertex| vertex.attributes.diffuse), weights.at)),
            specular: saturate(weigh(vertices.map(|vertex| vertex.attributes.specular), weights.at)),
            weights,
            vertices: &self.vertices,
        }
    }
}

/// Perspective correction: multiplies each screen-space weight by its vertex's rhw, and normalizes them to a sum of 1.
pub fn correct(screen: Weights, rhw: DVec3) -> Weights {
    let total = screen.at.dot(rhw);
    let at = screen.at * rhw / total;
    let quotient_rule = |slope: DVec3| (slope * rhw - at * slope.dot(rhw)) / total;
    Weights { at, ddx: quotient_rule(screen.ddx), ddy: quotient_rule(screen.ddy) }
}

/// A number or a vector.
pub trait Value: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self> {}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>> Value for T {}

/// Interpolates three values a, b and c. It is written as a + (b − a)·w₁ + (c − a)·w₂, so that a constant stays exactly
/// constant.
pub fn weigh<T: Value>(values: [T; 3], weights: DVec3) -> T {
    values[0] + change(values, weights)
}

/// (b − a)·w₁ + (c − a)·w₂. Given the derivatives of the weights, this is the derivative of the interpolated value.
pub fn change<T: Value>([a, b, c]: [T; 3], weights: DVec3) -> T {
    (b - a) * weights.y + (c - a) * weights.z
}
