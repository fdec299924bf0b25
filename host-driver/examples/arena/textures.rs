//! Turns the game's images into mip-mapped 16-bit textures, and sends each to the device once.

use std::collections::HashMap;

use anyhow::{Context, Result};
use hal6_api::{Device, Format, Texture, TextureHandle};
use image::{ImageFormat, Rgba, RgbaImage, imageops};

use crate::pak::Paks;

/// Larger images are shrunk, as they were for the cards of the time.
const MAX_SIDE: u32 = 256;

#[derive(Default)]
pub struct Textures(HashMap<String, TextureHandle>);

impl Textures {
    /// Some of the game's levels name images that it lacks. Those are drawn grey, with a warning.
    pub fn get(&mut self, device: &mut dyn Device, paks: &mut Paks, name: &str) -> Result<TextureHandle> {
        if let Some(&handle) = self.0.get(name) {
            return Ok(handle);
        }
        let plain = |shade| RgbaImage::from_pixel(1, 1, Rgba([shade, shade, shade, 255]));
        let image = match find_image(paks, name) {
            Some(file) => read_image(paks, &file)?,
            None if name.starts_with(['$', '*']) => plain(255),
            None => {
                eprintln!("warning: the game's data has no image {name}");
                plain(128)
            }
        };
        let handle = preload(device, &mip_mapped(&image)?)?;
        self.0.insert(name.into(), handle);
        Ok(handle)
    }

    pub fn get_all(
        &mut self,
        device: &mut dyn Device,
        paks: &mut Paks,
        names: &[String],
    ) -> Result<Vec<TextureHandle>> {
        names.iter().map(|name| self.get(device, paks, name)).collect()
    }
}

pub fn preload(device: &mut dyn Device, texture: &Texture) -> Result<TextureHandle> {
    let handle = device.create_texture(texture)?;
    device.preload_texture(handle)?;
    Ok(handle)
}

/// The file of an image, whose name may have the wrong extension or none.
pub fn find_image(paks: &Paks, name: &str) -> Option<String> {
    let extensions = [".tga", ".jpg", ".png"];
    let stem = extensions.iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name);
    extensions.iter().map(|extension| format!("{stem}{extension}")).find(|file| paks.has(file))
}

pub fn read_image(paks: &mut Paks, file: &str) -> Result<RgbaImage> {
    let bytes = paks.read(file)?;
    let image = image::load_from_memory_with_format(&bytes, ImageFormat::from_path(file)?);
    let image = image.with_context(|| format!("{file} is corrupt"))?.into_rgba8();
    anyhow::ensure!(!image.is_empty(), "{file} is empty");
    Ok(image)
}

fn mip_mapped(image: &RgbaImage) -> Result<Texture> {
    let has_alpha = image.pixels().any(|pixel| pixel[3] < 255);
    let sides = [image.width(), image.height()].map(u32::next_power_of_two);
    let shrink = (sides[0].max(sides[1]) / MAX_SIDE).max(1);
    let [width, height] = sides.map(|side| (side / shrink).max(1));
    let mut levels = vec![imageops::thumbnail(image, width, height)];
    while let Some(last) = levels.last().filter(|last| last.dimensions() != (1, 1)) {
        levels.push(imageops::thumbnail(last, last.width().div_ceil(2), last.height().div_ceil(2)));
    }
    let levels: Vec<_> = levels.into_iter().map(RgbaImage::into_raw).collect();
    Ok(Texture::from_rgba8(if has_alpha { Format::A4R4G4B4 } else { Format::R5G6B5 }, width, height, &levels)?)
}
