//! The board's memory is addressed in 32-bit words. This is the layout of buffers and textures in it.
//!
//! A colour buffer is rows of `0xAARRGGBB` words, top row first, with no padding, whatever the
//! target's format. A depth buffer is rows of [`DepthStencil`] words.
//!
//! A colour buffer that is only displayed may be *packed*, which saves a quarter of its memory bandwidth. Its rows are
//! padded to groups of four pixels, and a group is three words: the first three pixels, with the fourth's blue, green
//! and red in place of their alphas. That of an `R5G6B5` target may instead have two pixels in a word, the first in the
//! low half, in rows that are padded to whole words.
//!
//! A texture is its mip levels, largest first. A level is 4×4 blocks, row by row; a side shorter
//! than 4 is padded to one block. A block is a DXT block as Direct3D stores it, or else 16
//! little-endian texels, row by row. A palette is the 256 colours just before the first level.

use crate::prelude::*;

/// The words of memory on the wide profile's board.
pub const MEMORY_WORDS: u32 = 1 << 23;

/// The side of a tile, in pixels.
pub const TILE_SIZE: u32 = 64;

/// The words of a palette.
pub const PALETTE_WORDS: u32 = 256;

/// The address of a word.
pub type Address = U<23>;

/// A word of memory.
pub type Word = U<32>;

record! {
    /// A colour, as `D3DCOLOR`.
    pub struct Argb {
        /// Blue.
        b: U<8>,
        /// Green.
        g: U<8>,
        /// Red.
        r: U<8>,
        /// Alpha.
        a: U<8>,
    }

    /// A pixel of the depth buffer.
    pub struct DepthStencil {
        /// 0 is nearest.
        depth: U<24>,
        /// The stencil value.
        stencil: U<8>,
    }
}
