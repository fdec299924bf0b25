//! The per-pixel units on either side of the texture stages.
//!
//! `EarlyTests` reads the pixel and tests depth and stencil, so that a hidden fragment costs no
//! texel. `WriteBack` makes the tests that need the fragment's colour, and only then writes.

mod blend;
mod compare;
mod depth;
mod early;
mod finish;
mod fog;
mod output;
mod stencil;
mod stipple;
mod table_fog;
mod write_back;

pub use compare::Comparison;
pub(crate) use early::EarlyTests;
pub use stencil::StencilTest;
pub use stipple::Bayer;
pub use table_fog::Decay;
pub(crate) use write_back::WriteBack;

use crate::prelude::*;
use crate::raster::Ticket;

record! {
    /// What the depth and stencil tests made of a fragment. It waits while the fragment is textured.
    pub(crate) struct Verdict {
        /// The fragment.
        ticket: Ticket,
        /// What it leaves in the depth buffer, unless a later test discards it.
        depth_stencil: DepthStencil,
        /// It passed both tests, so it writes its colour too.
        drawn: bool,
        /// It can change no buffer, and has skipped the texture stages.
        hidden: bool,
    }
}

#[cfg(test)]
pub(crate) mod tests;
