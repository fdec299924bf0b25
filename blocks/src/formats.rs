//! The number formats that ports carry. Qm.n has m integer bits and n fraction bits.

use hal6_protocol::memory::TILE_SIZE;

use crate::prelude::*;

/// A colour channel, an alpha or a fog factor, in which 255 stands for 1.
pub type Unorm8 = U<8>;

/// The weight of a lerp's second input: Q1.8, from 0 to 1.
pub type LerpWeight = U<9>;

/// A vertex's perspective-correct barycentric weight at a fragment: Q0.24.
pub type BarycentricWeight = U<24>;

/// A depth as the depth buffer holds it, in which 0 is nearest and all ones is farthest.
pub type DepthCode = U<24>;

/// A fragment's w, scaled so that the far plane is the largest [`DepthCode`].
pub type EyeW = U<32>;

/// One more than a base-2 logarithm, in Q6.8. It is 0 only for the number 0.
pub type Logarithm = U<14>;

/// A level of detail, or a term of one: signed Q9.8.
pub type Lod = U<18>;

/// The bits of a column or a row within a tile.
pub const TILE_BITS: usize = TILE_SIZE.ilog2() as usize;

/// A column or a row within a tile.
pub type TileOffset = U<TILE_BITS>;

/// A [`TilePixel`] as an address in a RAM that holds the tile row by row.
pub type TileAddress = U<{ TilePixel::WIDTH }>;

record! {
    /// The position of a pixel within a tile.
    pub struct TilePixel {
        x: TileOffset,
        y: TileOffset,
    }
}
