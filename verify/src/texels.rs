//! A texture whose texels are known only within bounds, because they were copied from a target.

use hal6_api::{Color, Result, Surface, Texture};
use hal6_golden_model::stages::texture::texel;

/// The least and the greatest value of each channel of each texel. The two textures differ in nothing else.
#[derive(Clone, Debug)]
pub struct TexelBounds {
    pub low: Texture,
    /// `None` as long as every texel is known exactly.
    pub high: Option<Texture>,
}

impl TexelBounds {
    pub fn exactly(texture: Texture) -> Self {
        Self { low: texture, high: None }
    }

    pub fn high(&self) -> &Texture {
        self.high.as_ref().unwrap_or(&self.low)
    }

    /// Makes the same change in both textures.
    pub fn change(&mut self, change: impl FnMut(&mut Texture) -> Result<()>) -> Result<()> {
        std::iter::once(&mut self.low).chain(&mut self.high).try_for_each(change)
    }

    pub fn update(&mut self, level: usize, x: u32, y: u32, from: &Self) -> Result<()> {
        if self.high.is_some() || from.high.is_some() {
            self.high.get_or_insert_with(|| self.low.clone()).update(level, x, y, from.high())?;
        }
        self.low.update(level, x, y, &from.low)
    }

    /// Copies pixels that lie between two pictures. Keeping the top bits of each channel keeps their order.
    pub fn copy_pixels(&mut self, x: u32, y: u32, [low, high]: [&Surface<Color>; 2]) -> Result<()> {
        if self.high.is_some() || low != high {
            self.high.get_or_insert_with(|| self.low.clone()).copy_pixels(x, y, high)?;
        }
        self.low.copy_pixels(x, y, low)
    }

    /// Whether a texel may equal the colour key, and whether it may differ from it.
    pub fn may_be_keyed(&self, level: usize, x: u32, y: u32) -> (bool, bool) {
        let Some(key) = self.low.color_key() else {
            return (false, true);
        };
        let [low, high] = [&self.low, self.high()].map(|texture| texel::raw(texture, level, x, y));
        if low == high {
            return (low == key, low != key);
        }
        // Only formats of plain colours take copies, so the bits decode on their own.
        let [low, key, high] = [low, key, high].map(|bits| texel::decode(self.low.format(), bits).to_rgba());
        ((0..4).all(|channel| (low[channel]..=high[channel]).contains(&key[channel])), true)
    }
}
