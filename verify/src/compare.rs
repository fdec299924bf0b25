//! Compares a device's frame with the golden model's, pixel by pixel.
//!
//! Each pixel has a tolerance of its own: the colours, depths and stencil values that a correct fixed-point pipeline
//! may leave there. One pixel out of tolerance fails the frame. `docs/verification.md` states the error budget that the
//! tolerances follow from. The plain colour error is reported too, but decides nothing.

use std::fmt;

use hal6_api::{Color, DepthStencil, Device, Error, Surface};
use hal6_golden_model::GoldenModel;
use hal6_golden_model::stages::pixel::output::Pixel;
use hal6_golden_model::stages::raster::Scissor;
use hal6_scene::{Result, Scene};

use crate::play::{Playback, play};
use crate::tolerance::{self, Outcomes};

/// A pixel's tolerance counts as wide if it allows two colours that differ by more than this in a channel. The
/// comparison proves little about such a pixel, so it reports how many there are.
pub const WIDE_TOLERANCE: u8 = 8;

/// Another name for [`WIDE_TOLERANCE`].
pub const LOOSE: u8 = WIDE_TOLERANCE;

/// How many mismatches a comparison describes.
const DESCRIBED: usize = 16;

/// What a device holds after a scene.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The colours.
    pub color: Surface<Color>,
    /// Depth and stencil.
    pub depth: Surface<DepthStencil>,
}

impl Frame {
    /// Plays a scene, with no vertical sync and with overlap, and reads all three buffers back.
    pub fn render(scene: &Scene, device: &mut dyn Device) -> Result<Self> {
        play(scene, device)?;
        Self::read(device)
    }

    fn read(device: &mut dyn Device) -> Result<Self> {
        // Depth comes first: asked for colour alone, a tiled device draws without keeping its depth.
        Ok(Self { depth: device.read_depth()?, color: device.read_color()? })
    }
}

/// Draws a scene on a device and on the golden model, and compares the two.
///
/// The last picture comes from a play in which nothing is read back, as in a game. If the scene presents other
/// frames, it is played once more and each of them is read. The result is the first frame that fails, or else
/// the last picture.
pub fn compare(scene: &Scene, device: &mut dyn Device) -> Result<Comparison> {
    let mut model = GoldenModel::new();
    scene.validate()?;
    let last = [Frame::render(scene, &mut model)?, Frame::render(scene, device)?];

    let (mut on_model, mut on_device) = (Playback::new(scene, &mut model), Playback::new(scene, device));
    let (mut frames, mut failed) = (0, None);
    let allowed = tolerance::allowed_by_frame(scene, None, |site, allowed| {
        frames += 1;
        let is_last_picture = site.command + 1 == scene.commands.len() && site.further.is_none();
        if failed.is_none() && !is_last_picture {
            let model = Frame::read(on_model.after(site.command)?)?;
            let comparison = judge(allowed, model, Frame::read(on_device.after(site.command)?)?)?;
            failed = (!comparison.passed()).then_some(Comparison { frame: Some(frames), ..comparison });
        }
        Ok(())
    })?;
    on_device.release()?;
    let [model, device] = last;
    failed.map_or_else(|| judge(&allowed, model, device), Ok)
}

/// The model's last picture of a scene, and each pixel's tolerance.
#[derive(Debug)]
pub struct Expectation {
    model: Frame,
    allowed: Surface<Outcomes>,
}

impl Expectation {
    /// Works out what a scene may give.
    pub fn new(scene: &Scene) -> Result<Self> {
        Ok(Self {
            model: Frame::render(scene, &mut GoldenModel::new())?,
            allowed: tolerance::allowed(scene, Scissor::of_target(scene.target))?,
        })
    }

    /// The golden model's own frame.
    pub fn model(&self) -> &Frame {
        &self.model
    }

    /// Compares a device's frame with it. A frame of another size is an error of the device.
    pub fn judge(&self, device: Frame) -> Result<Comparison> {
        judge(&self.allowed, self.model.clone(), device)
    }
}

fn judge(allowed: &Surface<Outcomes>, model: Frame, device: Frame) -> Result<Comparison> {
    let (width, height) = (allowed.width(), allowed.height());
    let sizes = [(device.color.width(), device.color.height()), (device.depth.width(), device.depth.height())];
    if let Some((w, h)) = sizes.into_iter().find(|&size| size != (width, height)) {
        return Err(Error::device(format!("the device read back {w}x{h} pixels of a {width}x{height} target")).into());
    }
    let mut mismatches = Vec::new();
    let mismatched = Surface::from_fn(width, height, |x, y| {
        let (color, depth_stencil) = (device.color[(x, y)], device.depth[(x, y)]);
        let mismatched = !allowed[(x, y)].holds(Pixel { color, depth_stencil });
        if mismatched && mismatches.len() < DESCRIBED {
            mismatches.push(Mismatch { x, y, color, depth_stencil, allowed: allowed[(x, y)].to_string() });
        }
        mismatched
    });
    let widths = || allowed.pixels().iter().map(Outcomes::color_width);
    let fraction = |count: usize| count as f64 / allowed.pixels().len() as f64;
    Ok(Comparison {
        frame: None,
        errors: Histogram::between(&model.color, &device.color),
        exact_share: fraction(widths().filter(|&width| width == 0).count()),
        loose_share: fraction(widths().filter(|&width| width > WIDE_TOLERANCE).count()),
        model,
        device,
        mismatches,
        mismatched,
    })
}

/// A pixel that is out of tolerance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// Its column.
    pub x: u32,
    /// Its row.
    pub y: u32,
    /// The device's colour.
    pub color: Color,
    /// The device's depth and stencil.
    pub depth_stencil: DepthStencil,
    allowed: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { x, y, color, depth_stencil: DepthStencil { depth, stencil }, allowed } = self;
        write!(f, "({x}, {y}) has colour {color}, depth {depth}, stencil {stencil}; allowed: {allowed}")
    }
}

/// A device's frame beside the model's. It displays as one line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The number of the presented frame, from 1, or `None` for the scene's last picture.
    pub frame: Option<usize>,
    /// The golden model's frame.
    pub model: Frame,
    /// The device's frame.
    pub device: Frame,
    /// The first few pixels that are out of tolerance, row by row.
    pub mismatches: Vec<Mismatch>,
    /// The plain difference between the two pictures.
    pub errors: Histogram,
    /// The fraction of pixels, from 0 to 1, whose tolerance allows exactly one colour.
    pub exact_share: f64,
    /// The fraction of pixels, from 0 to 1, whose tolerance is [wide](WIDE_TOLERANCE).
    pub loose_share: f64,
    mismatched: Surface<bool>,
}

impl Comparison {
    /// Whether every pixel is within its tolerance.
    pub fn passed(&self) -> bool {
        self.mismatches.is_empty()
    }

    /// How many pixels are out of tolerance.
    pub fn mismatch_count(&self) -> usize {
        self.mismatched.pixels().iter().filter(|&&mismatched| mismatched).count()
    }

    /// Each pixel's error in grey, multiplied by 16. A pixel that is out of tolerance is red.
    pub fn difference(&self) -> Surface<Color> {
        Surface::from_fn(self.mismatched.width(), self.mismatched.height(), |x, y| {
            let grey = error(self.model.color[(x, y)], self.device.color[(x, y)]).saturating_mul(16);
            if self.mismatched[(x, y)] { Color::rgb(255, 0, 0) } else { Color::rgb(grey, grey, grey) }
        })
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.frame.map_or(Ok(()), |frame| write!(f, "frame {frame}: "))?;
        write!(
            f,
            "{} of {} pixels out of tolerance; max colour error {}/255, {:.3}% of pixels within 4/255; \
             {:.2}% of pixels have a tolerance wider than {WIDE_TOLERANCE}/255",
            self.mismatch_count(),
            self.mismatched.pixels().len(),
            self.errors.max_error(),
            100.0 * self.errors.fraction_within(4),
            100.0 * self.loose_share,
        )?;
        self.mismatches.first().map_or(Ok(()), |first| write!(f, "; {first}"))
    }
}

/// The greatest difference in red, green or blue.
fn error(a: Color, b: Color) -> u8 {
    let (a, b) = (a.to_rgba(), b.to_rgba());
    (0..3).fold(0, |most, channel| a[channel].abs_diff(b[channel]).max(most))
}

/// How many pixels have each error: their greatest difference in red, green or blue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Histogram(Box<[usize; 256]>);

impl Histogram {
    /// The errors between two pictures.
    ///
    /// # Panics
    ///
    /// If their sizes differ.
    pub fn between(a: &Surface<Color>, b: &Surface<Color>) -> Self {
        assert_eq!((a.width(), a.height()), (b.width(), b.height()), "the pictures differ in size");
        let mut counts = Box::new([0; 256]);
        for (&a, &b) in a.pixels().iter().zip(b.pixels()) {
            counts[usize::from(error(a, b))] += 1;
        }
        Self(counts)
    }

    /// The number of pixels with each error.
    pub fn counts(&self) -> &[usize; 256] {
        &self.0
    }

    /// The fraction of pixels, from 0 to 1, whose error is at most `codes`.
    pub fn fraction_within(&self, codes: u8) -> f64 {
        self.0[..=usize::from(codes)].iter().sum::<usize>() as f64 / self.0.iter().sum::<usize>() as f64
    }

    /// Another name for [`Histogram::fraction_within`].
    pub fn share_within(&self, codes: u8) -> f64 {
        self.fraction_within(codes)
    }

    /// The greatest error.
    pub fn max_error(&self) -> u8 {
        self.0.iter().rposition(|&count| count > 0).unwrap_or(0) as u8
    }
}
