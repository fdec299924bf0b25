//! Geometry. Transform, lighting, clipping and culling are programs, in `hal6-microcode`; the blocks here are the
//! fixed-function parts, and what the two profiles' engines have in common.

pub mod alu;
pub mod assembly;
