//! Rasterization: which pixels a primitive covers, the order in which they are visited, and the values there.

pub mod edge;
pub mod interpolate;
pub mod traversal;
