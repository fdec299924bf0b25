//! The render target: its description, clearing it, and what is read back from it.

use crate::enums::sdk_enum;
use crate::error::check_limit;
use crate::{Color, Error, MAX_TARGET_SIZE, Rect, Result};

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

/// A rectangle of pixels, row by row from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Surface<T> {
    width: u32,
    height: u32,
    pixels: Vec<T>,
}

impl<T> Surface<T> {
    /// A surface whose pixel at (x, y) is `pixel(x, y)`.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> T) -> Self {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self { width, height, pixels: places.map(|(x, y)| pixel(x, y)).collect() }
    }

    /// A surface with one value in every pixel.
    pub fn filled(width: u32, height: u32, pixel: T) -> Self
    where
        T: Clone,
    {
        Self::from_fn(width, height, |_, _| pixel.clone())
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// All pixels, row by row from the top.
    pub fn pixels(&self) -> &[T] {
        &self.pixels
    }

    /// A copy of a rectangle of it.
    pub fn crop(&self, rect: Rect) -> Result<Self>
    where
        T: Clone,
    {
        rect.check_within("surface", (self.width, self.height))?;
        Ok(Self::from_fn(rect.width, rect.height, |x, y| self[(rect.x + x, rect.y + y)].clone()))
    }

    fn offset(&self, x: u32, y: u32) -> usize {
        assert!(x < self.width && y < self.height, "({x}, {y}) is outside the surface");
        y as usize * self.width as usize + x as usize
    }
}

impl Surface<Color> {
    /// Red, green and blue bytes for each pixel, as image files take them.
    pub fn to_rgb8(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|color| color.to_rgba().into_iter().take(3)).collect()
    }
}

/// Indexed by `(x, y)`. Like a slice, it panics outside its bounds.
impl<T> std::ops::Index<(u32, u32)> for Surface<T> {
    type Output = T;

    fn index(&self, (x, y): (u32, u32)) -> &T {
        &self.pixels[self.offset(x, y)]
    }
}

impl<T> std::ops::IndexMut<(u32, u32)> for Surface<T> {
    fn index_mut(&mut self, (x, y): (u32, u32)) -> &mut T {
        let offset = self.offset(x, y);
        &mut self.pixels[offset]
    }
}
