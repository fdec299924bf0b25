//! Interpolation with error bounds.

use hal6_api::glam::DVec4;
use hal6_golden_model::stages::geometry::vertex::ScreenVertex;
use hal6_golden_model::stages::raster::Weights;
use hal6_golden_model::stages::raster::interpolate::{change, weigh};

use super::error_budget::{BARYCENTRIC, OVERSHOOT, PIXEL_SHIFT};
use super::interval::Interval;

/// The values that an attribute may have at a pixel.
pub fn interpolate(
    vertices: &[ScreenVertex; 3],
    weights: &Weights,
    attribute: impl Fn(&ScreenVertex) -> DVec4,
) -> Interval {
    let values = vertices.each_ref().map(attribute);
    let range = Interval::over(values);
    let extent = range.high - range.low;
    let slope = change(values, weights.ddx).abs() + change(values, weights.ddy).abs();
    Interval::over([weigh(values, weights.at)])
        .widened(slope * PIXEL_SHIFT + extent * BARYCENTRIC)
        .within(range.widened(extent * OVERSHOOT))
}
