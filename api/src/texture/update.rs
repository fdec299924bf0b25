//! Changes to a texture. Each is checked before anything changes, and leaves the texture's clones as they were.

use std::sync::Arc;

use super::{Palette, Texture};
use crate::error::check_limit;
use crate::{Color, Error, Format, Rect, Result, Surface, Target};

impl Texture {
    /// Copies the whole largest level of `from`, which has the same format, to (x, y) of a level.
    ///
    /// A DXT rectangle starts on a 4×4 block, and ends on one or at the level's edge.
    pub fn update(&mut self, level: usize, x: u32, y: u32, from: &Texture) -> Result<()> {
        let rect = self.check_update(level, x, y, from)?;
        let block = if self.format.is_compressed() { 4 } else { 1 };
        let [left, length, stride] =
            [x, rect.width, self.level_size(level).0].map(|texels| self.format.level_bytes(texels, block));
        let rows = Arc::make_mut(&mut self.levels)[level].chunks_mut(stride).skip((y / block) as usize);
        for (row, texels) in rows.zip(from.levels[0].chunks(length)) {
            row[left..][..length].copy_from_slice(texels);
        }
        Ok(())
    }

    /// Makes the checks of [`Texture::update`], and gives the rectangle that it would change.
    pub fn check_update(&self, level: usize, x: u32, y: u32, from: &Texture) -> Result<Rect> {
        let (format, rect) = (self.format, Rect::new(x, y, from.width, from.height));
        if from.format != format {
            return Err(Error::Invalid(format!(
                "the texture's format is {format}, but the update's is {}",
                from.format
            )));
        }
        check_limit("the mip level", level, self.levels.len() - 1)?;
        let (width, height) = self.level_size(level);
        rect.check_within(&format!("level {level} of the texture"), (width, height))?;
        let on_blocks = |first: u32, count: u32, side: u32| {
            first.is_multiple_of(4) && (count.is_multiple_of(4) || first + count == side)
        };
        if format.is_compressed() && !(on_blocks(x, rect.width, width) && on_blocks(y, rect.height, height)) {
            return Err(Error::Invalid(format!("the {rect} cuts through the 4x4 blocks of a {format} texture")));
        }
        Ok(rect)
    }

    /// Replaces the palette's colours from number `first` up.
    pub fn update_palette(&mut self, first: usize, colors: &[Color]) -> Result<()> {
        let Some(palette) = &self.palette else {
            return Err(Error::Invalid(format!("the texture's format is {}, which has no palette", self.format)));
        };
        let mut all = *palette.colors();
        check_limit("the end of the palette entries", first.saturating_add(colors.len()), all.len())?;
        all[first..][..colors.len()].copy_from_slice(colors);
        self.palette = Some(Palette::new(all, palette.has_alpha()));
        Ok(())
    }

    /// Replaces the colour key, as [`Texture::with_color_key`] takes it, or removes it.
    pub fn set_color_key(&mut self, key: Option<u32>) -> Result<()> {
        self.color_key = key.map(|key| self.clone().with_color_key(key)).transpose()?.and_then(|keyed| keyed.color_key);
        Ok(())
    }

    /// Copies pixels to (x, y) of the largest level. Each channel keeps its top bits.
    pub fn copy_pixels(&mut self, x: u32, y: u32, pixels: &Surface<Color>) -> Result<()> {
        self.check_copy(Rect::new(x, y, pixels.width(), pixels.height()))?;
        let rgba: Vec<u8> = pixels.pixels().iter().flat_map(|color| color.to_rgba()).collect();
        self.update(0, x, y, &Self::from_rgba8(self.format, pixels.width(), pixels.height(), &[rgba])?)
    }

    /// Refuses a copy of pixels to a rectangle of the largest level, unless it fits and the texels are plain colours.
    pub fn check_copy(&self, to: Rect) -> Result<()> {
        use Format::*;
        if !matches!(self.format, A8R8G8B8 | X8R8G8B8 | R5G6B5 | X1R5G5B5 | A1R5G5B5 | A4R4G4B4 | R3G3B2) {
            return Err(Error::Invalid(format!(
                "the texture's format is {}, but the target can be copied only to one with red, green and blue",
                self.format
            )));
        }
        to.check_within("texture", (self.width, self.height))
    }

    /// Makes the checks of a [`Blit`](crate::Blit) from this texture, and gives the texels to copy.
    pub fn check_blit(&self, source: Option<Rect>, keyed: bool, to: Rect, target: Target) -> Result<Rect> {
        if self.format.is_bump() {
            return Err(Error::Invalid(format!(
                "the texture's format is {}, which has no colours to blit",
                self.format
            )));
        }
        if keyed && self.color_key.is_none() {
            return Err(Error::Invalid("the blit is keyed, but its texture has no colour key".into()));
        }
        let source = source.unwrap_or(Rect::new(0, 0, self.width, self.height));
        source.check_within("texture", (self.width, self.height))?;
        to.check_on(target)?;
        Ok(source)
    }
}
