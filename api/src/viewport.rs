//! The viewport: a rectangle of the target, and the part of clip space that fills it.

use crate::error::check_finite;
use crate::{Error, Result, Target};

/// `D3DVIEWPORT2`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The rectangle's first column.
    pub x: u32,
    /// The rectangle's first row.
    pub y: u32,
    /// The rectangle's width in pixels.
    pub width: u32,
    /// The rectangle's height in pixels.
    pub height: u32,
    /// The x/w at the rectangle's left edge.
    pub clip_x: f32,
    /// The y/w at the rectangle's top edge.
    pub clip_y: f32,
    /// The span of x/w across the rectangle.
    pub clip_width: f32,
    /// The span of y/w down the rectangle.
    pub clip_height: f32,
    /// The z/w that becomes depth 0.
    pub min_z: f32,
    /// The z/w that becomes depth 1. If it equals `min_z`, the two count as 0 and 1.
    pub max_z: f32,
}

impl Viewport {
    /// A rectangle with the usual clip volume: −1 to 1 in x and y, 0 to 1 in z.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self {
            x,
            y,
            width,
            height,
            clip_x: -1.0,
            clip_y: 1.0,
            clip_width: 2.0,
            clip_height: 2.0,
            min_z: 0.0,
            max_z: 1.0,
        }
    }

    /// The older `D3DVIEWPORT`, whose scales are pixels for each unit of x/w and y/w, from the centre.
    pub fn from_scales(x: u32, y: u32, width: u32, height: u32, scale_x: f32, scale_y: f32) -> Self {
        let (clip_width, clip_height) = (width as f32 / scale_x, height as f32 / scale_y);
        Self {
            clip_x: -clip_width / 2.0,
            clip_y: clip_height / 2.0,
            clip_width,
            clip_height,
            ..Self::new(x, y, width, height)
        }
    }

    /// Checks it, and gives the viewport that takes effect.
    pub(crate) fn resolve(self, target: Target) -> Result<Self> {
        let Self { x, y, width, height, .. } = self;
        let invalid = |why: &str| Err(Error::Invalid(format!("the {width}x{height} viewport at ({x}, {y}) {why}")));
        if width == 0 || height == 0 {
            return invalid("is empty");
        }
        if x.saturating_add(width) > target.width || y.saturating_add(height) > target.height {
            return invalid(&format!("reaches beyond the {}x{} target", target.width, target.height));
        }
        let spans = [self.clip_width, self.clip_height, self.max_z - self.min_z];
        check_finite("the viewport's clip volume", &[self.clip_x, self.clip_y, self.min_z, self.max_z])?;
        check_finite("the viewport's clip volume", &spans)?;
        if self.clip_width == 0.0 || self.clip_height == 0.0 {
            return invalid("has a clip volume with no width or no height");
        }
        Ok(if self.min_z == self.max_z { Self { min_z: 0.0, max_z: 1.0, ..self } } else { self })
    }
}
