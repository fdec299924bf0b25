//! Draws a sketch on a device, and holds what comes back to expected values.

use std::fmt::{Debug, Display};

use hal6_api::{Color, DepthStencil, Device, ProcessedVertex, Surface};

use crate::Failure;
use crate::play::play;
use crate::sketch::{Corner, Sketch, vertices};

/// The result of a case, or of a step in one.
pub type Checked<T = ()> = Result<T, Failure>;

/// Fails unless the value that was `found` is `right`.
pub fn expect(right: bool, what: impl Display, found: impl Debug, expected: impl Debug) -> Checked {
    if right { Ok(()) } else { Err(Failure::Wrong(format!("{what} is {found:?}, not {expected:?}"))) }
}

/// Holds each of four channels to within `tolerance` codes.
pub fn expect_color(what: impl Display, found: Color, expected: u32, tolerance: u8) -> Checked {
    let mut channels = found.to_rgba().into_iter().zip(Color(expected).to_rgba());
    let close = channels.all(|(found, expected)| found.abs_diff(expected) <= tolerance);
    expect(close, what, found, format_args!("{expected:#010x} ±{tolerance}"))
}

/// A buffer that has been read back. `variant` says which run of its case drew it.
pub struct Picture<T> {
    pixels: Surface<T>,
    reduction: u32,
    variant: String,
}

impl Sketch {
    /// Draws the sketch and reads the colours.
    pub fn colors(&self, device: &mut dyn Device, variant: impl Debug) -> Checked<Picture<Color>> {
        play(&self.scene, device)?;
        Ok(self.picture(device.read_color()?, variant))
    }

    /// Draws the sketch and reads depth and stencil.
    pub fn depths(&self, device: &mut dyn Device, variant: impl Debug) -> Checked<Picture<DepthStencil>> {
        play(&self.scene, device)?;
        Ok(self.picture(device.read_depth()?, variant))
    }

    /// `ProcessVertices`, in the state that the sketch ends in.
    pub fn process<const N: usize>(
        &self,
        device: &mut dyn Device,
        corners: [Corner; N],
    ) -> Checked<[ProcessedVertex; N]> {
        play(&self.scene, device)?;
        let buffer = device.create_vertex_buffer(&vertices(&corners))?;
        let processed = device.process_vertices(buffer, self.flags)?;
        device.destroy_vertex_buffer(buffer)?;
        processed.try_into().map_err(|all: Vec<_>| Failure::Wrong(format!("{} vertices came of {N}", all.len())))
    }

    fn picture<T>(&self, pixels: Surface<T>, variant: impl Debug) -> Picture<T> {
        Picture { pixels, reduction: self.reduction, variant: format!("{variant:x?}") }
    }
}

impl<T: Copy> Picture<T> {
    /// The pixel at a position in the full-size target, and its name for a message.
    fn at(&self, (x, y): (u32, u32)) -> (T, String) {
        assert!(x % self.reduction == 0 && y % self.reduction == 0, "the reduced target has no pixel at ({x}, {y})");
        (self.pixels[(x / self.reduction, y / self.reduction)], format!("with {}, pixel ({x}, {y})", self.variant))
    }

    /// The position of every pixel.
    pub fn positions(&self) -> impl Iterator<Item = (u32, u32)> {
        let (width, step) = (self.pixels.width(), self.reduction);
        (0..width * self.pixels.height()).map(move |i| (i % width * step, i / width * step))
    }
}

impl Picture<Color> {
    /// Holds a pixel to `0xAARRGGBB`.
    pub fn argb(&self, pixel: (u32, u32), expected: u32, tolerance: u8) -> Checked {
        let (found, what) = self.at(pixel);
        expect_color(what, found, expected, tolerance)
    }

    /// Holds a pixel to `0xRRGGBB`.
    pub fn rgb(&self, pixel: (u32, u32), expected: u32, tolerance: u8) -> Checked {
        let (found, what) = self.at(pixel);
        expect_color(what, Color(found.0 & 0xff_ffff), expected & 0xff_ffff, tolerance)
    }

    /// Holds red, green and blue each to a range.
    pub fn between(&self, pixel: (u32, u32), least: u32, most: u32) -> Checked {
        let (found, what) = self.at(pixel);
        let [channels, low, high] = [found, Color(least), Color(most)].map(Color::to_rgba);
        let inside = (0..3).all(|i| (low[i]..=high[i]).contains(&channels[i]));
        expect(inside, what, found, format_args!("{least:#08x} to {most:#08x}"))
    }

    /// Holds every pixel to `expected(x, y)`.
    pub fn all(&self, tolerance: u8, expected: impl Fn(u32, u32) -> u32) -> Checked {
        self.positions().try_for_each(|(x, y)| self.rgb((x, y), expected(x, y), tolerance))
    }

    /// Holds every pixel to white where it is `drawn`, and to black elsewhere.
    pub fn covers(&self, drawn: impl Fn(u32, u32) -> bool) -> Checked {
        self.all(0, |x, y| if drawn(x, y) { 0xff_ffff } else { 0 })
    }

    /// The same, from rows of text in which `#` is drawn.
    pub fn looks_like(&self, rows: &[&str]) -> Checked {
        self.covers(|x, y| rows[y as usize].as_bytes()[x as usize] == b'#')
    }
}

impl Picture<DepthStencil> {
    /// Holds a pixel to a depth from 0 to 1, within `tolerance` codes.
    pub fn depth(&self, pixel: (u32, u32), expected: f64, tolerance: u32) -> Checked {
        let (found, what) = self.at(pixel);
        let code = (expected * f64::from(DepthStencil::FARTHEST)).round() as u32;
        expect(found.depth.abs_diff(code) <= tolerance, what, found, format_args!("depth {code} ±{tolerance}"))
    }

    /// Holds a pixel to a stencil value.
    pub fn stencil(&self, pixel: (u32, u32), expected: u8) -> Checked {
        let (found, what) = self.at(pixel);
        expect(found.stencil == expected, what, found, format_args!("stencil {expected}"))
    }
}
