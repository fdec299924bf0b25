//! The error budget: every error that a device is allowed. `docs/verification.md` lists the same numbers.
//!
//! A *code* is one least significant bit: 1/255 of a colour channel, or 2⁻²⁴ of the depth range.

/// How far a vertex may be off before it snaps, in pixels.
pub const POSITION: f64 = 1.0 / 2000.0;
/// The same, for a vertex that the clipper made.
pub const CLIPPED_POSITION: f64 = 1.0 / 200.0;

/// The error of N·L, N·H and a spot light's cosine, and the relative error of a light's distance.
pub const INCIDENCE: f64 = 1.0 / 16384.0;
/// The codes that lighting, vertex fog and clipping may each add to a vertex's colour before it is rounded.
pub const VERTEX_COLOR: f64 = 1.0;

/// Attributes may be evaluated this far from the pixel's centre in x and y, in pixels.
pub const PIXEL_SHIFT: f64 = 1.0 / 200.0;
/// The error of 24-bit barycentric weights, as a fraction of an attribute's range over the primitive.
pub const BARYCENTRIC: f64 = 1.0 / (1 << 22) as f64;
/// However steep an attribute is, it overshoots its range over the primitive by at most this fraction of that range.
pub const OVERSHOOT: f64 = 1.0 / 1024.0;
/// The depth codes that a fragment may be off, beside the pixel shift.
pub const DEPTH: f64 = 16.0;

/// How far a texture coordinate may be off, beside the pixel shift.
pub const COORDINATE: f64 = 1.0 / (1 << 18) as f64;
/// How far a bump offset may be off, beside the error of its texel.
pub const BUMP_OFFSET: f64 = 1.0 / 4096.0;
/// The codes that a bump stage's luminance factor may be off before it is rounded.
pub const LUMINANCE: f64 = 0.5;
/// How far the level of detail may be off.
pub const LOD: f64 = 0.03;
/// The error, in codes, that rounding the two horizontal lerps of a bilinear sample adds to the vertical one.
pub const BILINEAR: f64 = 0.5;

/// The codes that the factor of table fog may be off.
pub const TABLE_FOG: f64 = 2.0;
/// A value this many codes from halfway between two codes may round to either.
pub const ROUNDING_TIE: f64 = 1.0 / 16.0;
