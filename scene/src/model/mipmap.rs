//! Makes a mip-mapped texture from an image of any size.

use std::path::Path;

use hal6_api::{Format, MAX_TEXTURE_SIZE, Texture};
use image::imageops::{self, FilterType};
use image::{ImageFormat, RgbaImage};

use crate::{Result, dds, disk};

/// The texture in an image file, which may be a DDS file. `format` serves for one whose bytes do not tell it.
pub fn decode(bytes: &[u8], format: Option<ImageFormat>) -> Result<Texture> {
    if bytes.starts_with(dds::MAGIC) { dds::decode(bytes) } else { texture(&disk::decode_image(bytes, format)?) }
}

/// The same, from the disk.
pub fn read(path: &Path) -> Result<Texture> {
    decode(&disk::read(path)?, ImageFormat::from_path(path).ok()).map_err(|error| error.in_file(path))
}

/// The image at the nearest size that a texture can have, with every mip level.
fn texture(image: &RgbaImage) -> Result<Texture> {
    let (width, height) = (nearest_side(image.width()), nearest_side(image.height()));
    let mut levels = vec![imageops::resize(image, width, height, FilterType::Triangle)];
    while let Some(last) = levels.last().filter(|last| last.dimensions() != (1, 1)) {
        // At exactly half the size, a thumbnail is the mean of each 2×2 block.
        levels.push(imageops::thumbnail(last, (last.width() / 2).max(1), (last.height() / 2).max(1)));
    }
    let opaque = image.pixels().all(|pixel| pixel[3] == u8::MAX);
    let format = if opaque { Format::X8R8G8B8 } else { Format::A8R8G8B8 };
    let levels: Vec<_> = levels.into_iter().map(RgbaImage::into_raw).collect();
    Ok(Texture::from_rgba8(format, width, height, &levels)?)
}

/// A tie goes down: enlarging adds no detail, and every texel must cross the link.
fn nearest_side(side: u32) -> u32 {
    let side = side.clamp(1, MAX_TEXTURE_SIZE);
    let below = 1 << side.ilog2();
    if 2 * side > 3 * below { 2 * below } else { below }
}
