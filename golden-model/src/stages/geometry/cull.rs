//! Culling: removes triangles by the way that their snapped vertices wind on the screen.

use hal6_api::{Cull, Fill, Primitive, State};

use crate::stages::raster::Snapped;

/// Twice a polygon's area, in square sixteenths of a pixel. Positive is clockwise, as y points down.
pub fn double_area(polygon: &[Snapped]) -> i64 {
    let next = polygon.iter().cycle().skip(1);
    polygon.iter().zip(next).map(|(a, b)| a.perp_dot(*b)).sum()
}

/// Whether a polygon of this signed area is drawn.
pub fn keeps(mode: Cull, area: i64) -> bool {
    match mode {
        Cull::None => true,
        Cull::Cw => area < 0,
        Cull::Ccw => area > 0,
    }
}

/// A triangle that is drawn as points or lines is culled whole, by the area of its clipped polygon.
pub fn keeps_outline(state: &State, primitive: Primitive, polygon: &[Snapped]) -> bool {
    let outlined = primitive.corners() == 3 && state.fill_mode != Fill::Solid;
    !outlined || keeps(state.cull_mode, double_area(polygon))
}

/// Each solid triangle of a fan is culled on its own. Points and lines have no winding.
pub fn keeps_shape(mode: Cull, shape: &[Snapped]) -> bool {
    shape.len() < 3 || keeps(mode, double_area(shape))
}
