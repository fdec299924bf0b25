//! Back-face culling: removes triangles by their winding on the screen, after their vertices are snapped.

use hal6_api::{Cull, Fill, Primitive, State};

use crate::stages::raster::Snapped;
pub use crate::stages::raster::double_area;

/// Whether a polygon of this signed area is drawn.
pub fn keeps(mode: Cull, area: i64) -> bool {
    match mode {
        Cull::None => true,
        Cull::Cw => area < 0,
        Cull::Ccw => area > 0,
    }
}

/// Whether a triangle in point or wireframe mode survives. It is culled as a whole, by the area of its clipped polygon.
/// Any other primitive passes.
pub fn keeps_outline(state: &State, primitive: Primitive, polygon: &[Snapped]) -> bool {
    let outlined = primitive.corners() == 3 && state.fill_mode != Fill::Solid;
    !outlined || keeps(state.cull_mode, double_area(polygon))
}

/// Whether a shape survives. Each solid triangle of a clipped polygon is culled on its own. Points and lines have no
/// winding, and always pass.
pub fn keeps_shape(mode: Cull, shape: &[Snapped]) -> bool {
    shape.len() < 3 || keeps(mode, double_area(shape))
}
