//! Rectangles of pixels or texels.

use std::fmt;

use crate::{Error, Result, Target};

/// A rectangle of a target or a texture, counted from its top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Rect {
    /// The rectangle of this size whose top left is at (x, y).
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// Refuses a rectangle that is empty, or that reaches beyond a `surface` of this size.
    pub fn check_within(self, surface: &str, (width, height): (u32, u32)) -> Result<()> {
        if self.width == 0 || self.height == 0 {
            return Err(Error::Invalid(format!("the {self} is empty")));
        }
        if self.x.saturating_add(self.width) > width || self.y.saturating_add(self.height) > height {
            return Err(Error::Invalid(format!("the {self} reaches beyond the {width}x{height} {surface}")));
        }
        Ok(())
    }

    /// Refuses a rectangle that is empty, or that reaches beyond the target.
    pub fn check_on(self, target: Target) -> Result<()> {
        self.check_within("target", (target.width, target.height))
    }
}

impl From<[u32; 4]> for Rect {
    fn from([x, y, width, height]: [u32; 4]) -> Self {
        Self { x, y, width, height }
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} rectangle at ({}, {})", self.width, self.height, self.x, self.y)
    }
}
