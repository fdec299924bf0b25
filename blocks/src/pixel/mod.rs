//! The per-pixel tests, and the arithmetic that follows the texture stages.

pub mod blend;
pub mod depth;
pub mod fog;
pub mod output;
pub mod stencil;
pub mod stipple;
