//! The head-up display: a face and two lines of text, blitted with a colour key from textures that stay on the device.

use anyhow::{Context, Result};
use hal6_api::{Blit, Device, Format, Rect, Target, Texture, TextureHandle};
use image::imageops;

use crate::pak::Paks;
use crate::player;
use crate::textures::{find_image, preload, read_image};

/// The font is a grid of 16 by 16 characters, each of this side.
const GLYPH: u32 = 16;
const FACE: u32 = 64;
/// Magenta, as bytes and as an R5G6B5 texel.
const KEY: ([u8; 4], u32) = ([255, 0, 255, 255], 0xf81f);

pub struct Hud {
    font: TextureHandle,
    face: TextureHandle,
    target: Target,
}

impl Hud {
    pub fn load(device: &mut dyn Device, paks: &mut Paks, target: Target) -> Result<Self> {
        let font = sprite(device, paks, "gfx/2d/bigchars", 16 * GLYPH)?;
        let face = sprite(device, paks, &format!("{}/icon_default", player::FOLDER), FACE)?;
        Ok(Self { font, face, target })
    }

    pub fn draw(&self, device: &mut dyn Device, map: &str, triangles: usize) -> Result<()> {
        let side = (self.target.height / 30).max(8);
        let top = self.target.height.saturating_sub(4 * side);
        self.blit(device, Blit::new(self.face, Rect::new(side, top, 3 * side, 3 * side)))?;
        for (text, y) in [(map, top + side / 2), (&format!("{triangles} tris"), top + 7 * side / 4)] {
            for (column, code) in (5..).zip(text.bytes().map(u32::from)).filter(|&(_, code)| code != u32::from(b' ')) {
                let glyph = Rect::new(code % 16 * GLYPH, code / 16 * GLYPH, GLYPH, GLYPH);
                self.blit(device, Blit::new(self.font, Rect::new(column * side, y, side, side)).with_source(glyph))?;
            }
        }
        Ok(())
    }

    /// A blit is not clipped, so one that does not fit on a small target is left out.
    fn blit(&self, device: &mut dyn Device, blit: Blit) -> Result<()> {
        if blit.to.check_on(self.target).is_ok() {
            device.blit(blit.with_key())?;
        }
        Ok(())
    }
}

/// A square texture in which the image's transparent pixels hold the colour key.
fn sprite(device: &mut dyn Device, paks: &mut Paks, name: &str, side: u32) -> Result<TextureHandle> {
    let file = find_image(paks, name).with_context(|| format!("the game's data has no image {name}"))?;
    let image = imageops::thumbnail(&read_image(paks, &file)?, side, side);
    let texels: Vec<_> = image.pixels().flat_map(|pixel| if pixel[3] < 128 { KEY.0 } else { pixel.0 }).collect();
    preload(device, &Texture::from_rgba8(Format::R5G6B5, side, side, &[texels])?.with_color_key(KEY.1)?)
}
