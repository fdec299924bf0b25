//! The matrices of a draw, multiplied together once for all its vertices.

use glam::{DMat3, DMat4, DVec3};
use hal6_api::{State, Vertex, Viewport};

/// The matrices of a draw.
#[derive(Clone, Copy, Debug)]
pub struct Matrices {
    /// From world space to camera space.
    pub view: DMat4,
    /// From model space to camera space.
    pub world_view: DMat4,
    /// Takes normals to camera space: the inverse transpose, which keeps them perpendicular to the surface.
    pub normal: DMat3,
    /// From model space to clip space, where the volume is −w..w in x and y, and 0..w in z.
    pub to_clip: DMat4,
}

impl Matrices {
    /// Multiplies the state's matrices together.
    pub fn new(state: &State) -> Self {
        let view = state.view.as_dmat4();
        let world_view = view * state.world.as_dmat4();
        let linear = DMat3::from_mat4(world_view);
        // A singular matrix has no inverse, so the matrix itself is used instead.
        let inverse = if linear.determinant() == 0.0 { linear } else { linear.inverse() };
        Self {
            view,
            world_view,
            normal: inverse.transpose(),
            to_clip: clip_volume(&state.viewport) * state.projection.as_dmat4() * world_view,
        }
    }

    /// A vertex's position in camera space.
    pub fn camera_position(&self, vertex: &Vertex) -> DVec3 {
        (self.world_view * vertex.position.as_dvec3().extend(1.0)).truncate()
    }

    /// A vertex's unit normal in camera space, or zero if it has no length.
    pub fn camera_normal(&self, vertex: &Vertex) -> DVec3 {
        (self.normal * vertex.normal.as_dvec3()).normalize_or_zero()
    }
}

/// A Direct3D 6 viewport has a clip volume of its own. This matrix maps it to the standard one: −1 to 1 in x/w and y/w,
/// and 0 to 1 in z/w.
pub fn clip_volume(viewport: &Viewport) -> DMat4 {
    let depth = f64::from(viewport.max_z) - f64::from(viewport.min_z);
    let scale = DVec3::new(2.0 / f64::from(viewport.clip_width), 2.0 / f64::from(viewport.clip_height), 1.0 / depth);
    let corner = DVec3::new(viewport.clip_x.into(), viewport.clip_y.into(), viewport.min_z.into());
    DMat4::from_translation(DVec3::new(-1.0, 1.0, 0.0) - corner * scale) * DMat4::from_scale(scale)
}
