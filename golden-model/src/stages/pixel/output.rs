//! Output: converts a colour to the target's format, with or without dither.

use hal6_api::{Clear, Color, DepthStencil, State, TargetFormat};

use super::{depth, stipple};
use crate::stages::color::replicate;

/// The threshold for plain rounding to nearest: half of the least significant bit. See [`threshold`].
pub const NO_DITHER: u8 = 127;

/// One pixel of the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pixel {
    /// The colour, as it reads back.
    pub color: Color,
    /// Depth and stencil.
    pub depth_stencil: DepthStencil,
}

impl Pixel {
    /// A pixel of a new target.
    pub fn fresh(format: TargetFormat) -> Self {
        Self {
            color: store(format, Color(0), NO_DITHER),
            depth_stencil: DepthStencil { depth: DepthStencil::FARTHEST, stencil: 0 },
        }
    }

    /// The pixel after a clear, which never dithers.
    pub fn cleared(self, clear: Clear, format: TargetFormat) -> Self {
        Self {
            color: clear.color.map_or(self.color, |color| store(format, color, NO_DITHER)),
            depth_stencil: DepthStencil {
                depth: clear.z.map_or(self.depth_stencil.depth, |z| depth::code(z.into())),
                stencil: clear.stencil.unwrap_or(self.depth_stencil.stencil),
            },
        }
    }
}

/// The rounding threshold: what is added to a channel before it is truncated to 5 or 6 bits, in 255ths of the least
/// significant bit that is kept. With `DITHERENABLE` it follows the 4×4 Bayer matrix.
pub fn threshold(state: &State, x: u32, y: u32) -> u8 {
    if state.dither_enable { 16 * stipple::bayer(x, y) + 8 } else { NO_DITHER }
}

/// Converts a colour to the target's format, and widens it again to 8 bits a channel, as it would be read back.
pub fn store(format: TargetFormat, color: Color, threshold: u8) -> Color {
    let [r, g, b, _] = color.to_rgba();
    let narrow =
        |channel: u8, bits: u32| replicate((u32::from(channel) * ((1 << bits) - 1) + u32::from(threshold)) / 255, bits);
    match format {
        TargetFormat::A8R8G8B8 => color,
        TargetFormat::X8R8G8B8 => Color::rgb(r, g, b),
        TargetFormat::R5G6B5 => Color::rgb(narrow(r, 5), narrow(g, 6), narrow(b, 5)),
    }
}
