//! Cases whose values were worked out on paper, from the formulas and decisions of `docs/direct3d6.md`.

mod fixed_point;
mod frames;
mod games;
mod pixel;
mod raster;
mod stages;
mod texture;
mod vertices;

pub const GROUPS: &[&[super::Case]] = &[
    games::CASES,
    fixed_point::CASES,
    vertices::CASES,
    raster::CASES,
    texture::CASES,
    stages::CASES,
    pixel::CASES,
    frames::CASES,
];
