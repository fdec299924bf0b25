//! The compiler of pixel programs, which the compact profile's shader runs once for each fragment.
//!
//! The shader has one multiplier. So a draw's Gouraud shading, stage operations, specular, fog, blend and dither become
//! a list of multiply-accumulates: the compact form of what the wide profile's multiplexers select. `compile` writes
//! the sums from [`hal6_protocol::formula`], `builder` gives them registers, and `schedule` puts them in order.

mod builder;
mod compile;
mod schedule;

use hal6_protocol::compact::Term;
use hal6_protocol::state::{CombinerState, PixelState, TextureShape};

/// The first registers hold the three vertices' diffuse colours, and then their specular colours.
pub const CORNER_COLORS: usize = 6;

/// The part of a draw's state that its pixel program depends on.
#[derive(Clone, Debug, Default)]
pub struct DrawState {
    /// The switches of the pixel pipeline.
    pub pixel: PixelState,
    /// Each live stage.
    pub stages: Vec<(CombinerState, TextureShape)>,
    /// `TEXTUREFACTOR`.
    pub texture_factor: u32,
    /// `FOGCOLOR`.
    pub fog_color: u32,
}

/// A compiled program. It fits the shader only if it has at most `PROGRAM_TERMS` terms.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PixelProgram {
    /// The instructions.
    pub terms: Vec<Term>,
    /// The registers that the host must fill, and their colours.
    pub constants: Vec<(usize, u32)>,
    /// How many of the [`CORNER_COLORS`] it reads.
    pub corner_colors: usize,
}
