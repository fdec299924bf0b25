//! What a pixel may hold: a short list of alternatives, each a narrow range.

use std::fmt;

use hal6_api::glam::U8Vec4;
use hal6_api::{Clear, Color, TargetFormat};
use hal6_golden_model::stages::pixel::output::Pixel;

/// Past this many alternatives, those with one stencil value are joined into one range.
const MOST_OUTCOMES: usize = 8;

/// One alternative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The least and the greatest value of each channel.
    pub color: [Color; 2],
    /// The least and the greatest depth code.
    pub depth: [u32; 2],
    /// Identifies the surface that wrote the depth. If that is drawn again, it must get exactly the same depth.
    pub surface: Option<u64>,
    pub stencil: u8,
}

fn channels(color: Color) -> U8Vec4 {
    color.to_rgba().into()
}

impl Outcome {
    pub fn exactly(pixel: Pixel) -> Self {
        Self {
            color: [pixel.color; 2],
            depth: [pixel.depth_stencil.depth; 2],
            surface: None,
            stencil: pixel.depth_stencil.stencil,
        }
    }

    fn holds(&self, pixel: Pixel) -> bool {
        let [low, high] = self.color.map(channels);
        channels(pixel.color).clamp(low, high) == channels(pixel.color)
            && (self.depth[0]..=self.depth[1]).contains(&pixel.depth_stencil.depth)
            && self.stencil == pixel.depth_stencil.stencil
    }

    fn join(self, other: Self) -> Self {
        let ([low, high], [other_low, other_high]) = (self.color.map(channels), other.color.map(channels));
        Self {
            color: [low.min(other_low), high.max(other_high)].map(|end| end.to_array().into()),
            depth: [self.depth[0].min(other.depth[0]), self.depth[1].max(other.depth[1])],
            surface: self.surface.filter(|_| self.surface == other.surface),
            stencil: self.stencil,
        }
    }
}

/// All the alternatives of one pixel.
#[derive(Clone, Debug, Default)]
pub struct Outcomes(Vec<Outcome>);

impl Outcomes {
    pub fn only(outcome: Outcome) -> Self {
        Self(vec![outcome])
    }

    pub fn iter(&self) -> impl Iterator<Item = Outcome> {
        self.0.iter().copied()
    }

    /// Adds an alternative.
    pub fn allow(&mut self, outcome: Outcome) {
        if self.0.contains(&outcome) {
            return;
        }
        self.0.reserve_exact(1);
        self.0.push(outcome);
        if self.0.len() > MOST_OUTCOMES {
            self.0.sort_by_key(|outcome| outcome.stencil);
            let alike = self.0.chunk_by(|a, b| a.stencil == b.stencil);
            self.0 = alike.filter_map(|group| group.iter().copied().reduce(Outcome::join)).collect();
        }
    }

    /// Whether a device may leave this in the pixel.
    pub fn holds(&self, pixel: Pixel) -> bool {
        self.0.iter().any(|outcome| outcome.holds(pixel))
    }

    /// The least and the greatest value of each channel, over all alternatives.
    pub fn color_bounds(&self) -> [Color; 2] {
        self.iter().reduce(Outcome::join).map_or([Color(0); 2], |all| all.color)
    }

    /// The most that two allowed colours differ by in one channel.
    pub fn color_width(&self) -> u8 {
        let [low, high] = self.color_bounds().map(channels);
        (high - low).max_element()
    }

    /// A clear is exact.
    pub fn clear(&mut self, clear: Clear, format: TargetFormat) {
        let cleared = Outcome::exactly(Pixel::fresh(format).cleared(clear, format));
        for old in std::mem::take(self).iter() {
            let Outcome { depth, surface, .. } = if clear.z.is_some() { cleared } else { old };
            let color = clear.color.map_or(old.color, |_| cleared.color);
            self.allow(Outcome { color, depth, surface, stencil: clear.stencil.unwrap_or(old.stencil) });
        }
    }
}

impl fmt::Display for Outcomes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |Outcome { color: [low, high], depth: [near, far], stencil, .. }| {
            format!("colour {low} to {high}, depth {near} to {far}, stencil {stencil}")
        };
        f.write_str(&self.iter().map(describe).collect::<Vec<_>>().join("; or "))
    }
}
