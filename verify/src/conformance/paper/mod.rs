//! Cases whose values were worked out on paper, from the formulas and decisions of `docs/direct3d6.md`.

mod fixed_point;
mod frames;
mod games;
mod odd_states;
mod odd_vertices;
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
    odd_vertices::CASES,
    odd_states::CASES,
];
