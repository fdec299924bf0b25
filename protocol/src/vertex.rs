//! The two forms of a vertex in memory: as the host uploads it, and as the engine stores it after transform and
//! lighting.
//!
//! A *source vertex* is three words of position; the normal, or a TL vertex's [`Rhw`]; the diffuse and specular
//! colours; and u and v for each coordinate set. Fields that its vertex format lacks are left out.

use crate::prelude::*;

/// The fraction bits of a unit vector, and of other numbers that stay near 1.
pub const UNIT_FRACTION: u32 = 30;

/// The fraction bits of a record's z. It lies between −2 and 2.
pub const Z_FRACTION: u32 = 28;

/// The same with `coarse_z`, which makes room for TL vertices far outside the depth range.
pub const COARSE_Z_FRACTION: u32 = 20;

/// The middle of the guard band, in pixels, in both x and y.
pub const GUARD_CENTRE: i64 = 1024;

/// The half-width of the guard band, in pixels. TL vertices are clipped to the guard band.
pub const GUARD_REACH: i64 = 2000;

/// Clip coordinates are scaled so that their magnitude is at most 2 to this power.
pub const CLIP_BITS: i32 = 33;

codes! {
    /// The words that start a *TL record*. Then come u and v for each coordinate pair, and last,
    /// with `needs_w`, w.
    pub enum RecordWord {
        /// The screen position, in sixteenths of a pixel: (y − 16384) × 65536 + x + 16384. For a vertex that needs
        /// clipping, its clip flags instead.
        Place,
        /// An `Rhw`; 0 for a vertex that needs clipping.
        Rhw,
        /// z × (1 − 2^−24) + 2^−25, whose top 24 fraction bits are then the nearest depth code.
        Z,
        /// The diffuse colour.
        Diffuse,
        /// The specular colour and the fog factor.
        Specular,
    }

    /// The words of a record that is made for `ProcessVertices`. Each of the first four numbers
    /// is a signed word times 2 to the power of the word after it.
    pub enum ProcessedWord {
        /// Screen x.
        X,
        XExponent,
        /// Screen y.
        Y,
        YExponent,
        /// The depth.
        Z,
        ZExponent,
        /// 1/w, for w as a scaled clip coordinate.
        Rhw,
        RhwExponent,
        /// The `D3DCLIP` flags.
        Flags,
        /// The diffuse colour.
        Diffuse,
        /// The specular colour and the fog factor.
        Specular,
    }
}

record! {
    /// 1/w in floating point. Only ratios within a draw matter. The mantissa is in the high bits, so that words with
    /// the same exponent can be used as integers without unpacking.
    pub struct Rhw {
        /// A power of two to multiply by. For a TL vertex, rhw is the mantissa × 2^(this − 86).
        exponent: U<8>,
        /// From 2^21 to 2^22.
        mantissa: U<24>,
    }
}
