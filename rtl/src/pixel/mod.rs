//! The per-pixel units on either side of the texture stages.
//!
//! `EarlyTests` reads the pixel and tests depth and stencil, so that a hidden fragment costs no
//! texel. `WriteBack` makes the tests that need the fragment's colour, and only then writes.

mod blend;

mod depth;
mod early;
mod finish;
mod fog;
mod output;

mod stipple;
mod table_fog;
mod write_back;

pub(crate) use early::EarlyTests;

pub(crate) use write_back::WriteBack;

// Paths of the first release.
pub use {
    crate::released::Bayer,
    hal6_blocks::pixel::{depth::Comparison, fog::Decay, stencil::StencilTest},
};

use hal6_blocks::prelude::*;

use crate::raster::PixelLock;

record! {
    /// What the depth and stencil tests made of a fragment. It waits while the fragment is textured.
    pub(crate) struct TestResult {
        /// The fragment.
        lock: PixelLock,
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
