//! The render target: its description, clearing it, and the format of its depth and stencil.

use crate::enums::sdk_enum;
use crate::error::check_limit;
use crate::{Color, Error, MAX_TARGET_SIZE, Result};

sdk_enum! {
    /// The colour format of a render target. The numbers are those of [`Format`](crate::Format).
    TargetFormat {
        A8R8G8B8 = 0 "A8R8G8B8",
        X8R8G8B8 = 1 "X8R8G8B8",
        R5G6B5 = 2 "R5G6B5",
    }
}

impl TargetFormat {
    /// Whether alpha is stored. If not, it reads as 1.
    pub const fn has_alpha(self) -> bool {
        matches!(self, Self::A8R8G8B8)
    }
}

/// A render target. Each has 24 bits of depth and 8 of stencil beside its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// The colour format.
    pub format: TargetFormat,
}

impl Target {
    /// An `A8R8G8B8` target.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height, format: TargetFormat::A8R8G8B8 }
    }

    /// Refuses a target that is empty or too large.
    pub fn validate(&self) -> Result<()> {
        let Self { width, height, .. } = *self;
        if width == 0 || height == 0 {
            return Err(Error::Invalid(format!("the {width}x{height} target is empty")));
        }
        check_limit("the target's longer side", width.max(height) as usize, MAX_TARGET_SIZE as usize)
    }
}

/// What to fill the viewport's rectangle with. A buffer given `None` is left alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clear {
    /// The colour.
    pub color: Option<Color>,
    /// The depth, 0 to 1.
    pub z: Option<f32>,
    /// The stencil value.
    pub stencil: Option<u8>,
}

impl Clear {
    /// Clears all three buffers: to `color`, the farthest depth and stencil 0.
    pub const fn all(color: Color) -> Self {
        Self { color: Some(color), z: Some(1.0), stencil: Some(0) }
    }

    /// Refuses a depth outside 0 to 1.
    pub fn validate(&self) -> Result<()> {
        match self.z {
            Some(z) if !(0.0..=1.0).contains(&z) => {
                Err(Error::Invalid(format!("the depth to clear to is {z}, outside 0 to 1")))
            }
            _ => Ok(()),
        }
    }
}

/// One pixel of the depth and stencil buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DepthStencil {
    /// The depth, from 0 to [`DepthStencil::FARTHEST`].
    pub depth: u32,
    /// The stencil value.
    pub stencil: u8,
}

impl DepthStencil {
    /// The 24-bit code of depth 1.
    pub const FARTHEST: u32 = 0xff_ffff;
}
