//! Colours as real numbers, and their 8-bit codes.

use glam::DVec4;
use hal6_api::Color;

/// Red, green, blue and alpha, from 0 to 1.
pub type Rgba = DVec4;

/// Clamps each channel to 0..1.
pub fn saturate(color: Rgba) -> Rgba {
    color.max(Rgba::ZERO).min(Rgba::ONE)
}

/// Converts an 8-bit colour to real numbers, so that 255 becomes 1.0.
pub fn unpack(color: Color) -> Rgba {
    Rgba::from_array(color.to_rgba().map(f64::from)) / 255.0
}

/// Rounds a channel from 0 to 1 to the nearest 8-bit code.
pub fn code(channel: f64) -> u8 {
    (channel * 255.0 + 0.5) as u8
}

/// Rounds all four channels to 8 bits.
pub fn pack(color: Rgba) -> Color {
    color.to_array().map(code).into()
}

/// Widens a channel of `bits` bits to 8 by repeating its bits, so that all ones becomes 255.
pub fn replicate(value: u32, bits: u32) -> u8 {
    let (mut wide, mut filled) = (value << (8 - bits), bits);
    while filled < 8 {
        wide |= wide >> filled;
        filled *= 2;
    }
    wide as u8
}

/// Linear interpolation (lerp): `from` at `t` = 0 and `to` at `t` = 1. It is exact when the two are equal.
pub fn mix(from: Rgba, to: Rgba, t: f64) -> Rgba {
    from + (to - from) * t
}
