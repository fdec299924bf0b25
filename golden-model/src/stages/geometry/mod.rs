//! Geometry: from a draw's vertices to polygons on the screen.

pub mod assembly;
pub mod clip;
pub mod cull;
pub mod light;
pub mod lighting;
pub mod matrices;
pub mod process_vertices;
pub mod transform;
pub mod vertex;
