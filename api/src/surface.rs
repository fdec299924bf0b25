//! Pixels in the host's memory, such as those read back from a target.

use crate::{Color, Rect, Result};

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
        let positions = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self { width, height, pixels: positions.map(|(x, y)| pixel(x, y)).collect() }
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
