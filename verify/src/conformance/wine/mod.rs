//! Inputs and expected values from the tests of Wine 10.0, which record what Direct3D does on Windows.
//!
//! `ddraw4.c` measures Direct3D 6, `ddraw7.c` and `ddraw/visual.c` Direct3D 7, and `d3d9/visual.c`
//! Direct3D 9. Positions and tolerances are Wine's, unless a case says otherwise.

mod fog;
mod geometry;
mod lighting;
mod pixel;
mod texture;

pub const GROUPS: &[&[super::Case]] = &[lighting::CASES, geometry::CASES, fog::CASES, texture::CASES, pixel::CASES];
