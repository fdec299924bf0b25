//! A vertex on its way through the geometry stages.

use glam::{DVec2, DVec4};
use hal6_api::MAX_UV_SETS;

use crate::stages::color::{Rgba, mix};

/// What a vertex carries beside its position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Attributes {
    /// The diffuse colour.
    pub diffuse: Rgba,
    /// The specular colour, with the fog factor in its alpha.
    pub specular: Rgba,
    /// The texture coordinate sets.
    pub uv: [DVec2; MAX_UV_SETS],
}

impl Attributes {
    /// Linear interpolation: `self` at `t` = 0 and `other` at `t` = 1.
    pub fn towards(&self, other: &Self, t: f64) -> Self {
        Self {
            diffuse: mix(self.diffuse, other.diffuse, t),
            specular: mix(self.specular, other.specular, t),
            uv: std::array::from_fn(|set| self.uv[set] + (other.uv[set] - self.uv[set]) * t),
        }
    }
}

/// A vertex that is ready for clipping.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClipVertex {
    /// (x, y, z, w) in clip space; for a TL vertex, (sx, sy, sz, rhw).
    pub position: DVec4,
    /// Colours and coordinates.
    pub attributes: Attributes,
    /// Whether the clipper made it.
    pub clipped: bool,
}

/// A vertex on the screen, before it is snapped to the sub-pixel grid.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScreenVertex {
    /// In pixels, whose centres are at whole numbers.
    pub position: DVec2,
    /// The depth.
    pub z: f64,
    /// 1/w, above 0.
    pub rhw: f64,
    /// Colours and coordinates.
    pub attributes: Attributes,
    /// Whether the clipper made it.
    pub clipped: bool,
}
