//! DDS files, which bring their own format and mip levels.

use std::path::Path;

use ddsfile::{Caps2, D3DFormat, Dds, DxgiFormat, PixelFormatFlags};
use hal6_api::{Format, MAX_TEXTURE_SIZE, Texture};

use crate::{Error, Result, disk};

/// The texture in a DDS file.
pub fn read(path: &Path) -> Result<Texture> {
    decode(&disk::read(path)?).map_err(|error| error.in_file(path))
}

/// How a DDS file starts.
pub const MAGIC: &[u8] = b"DDS ";

/// The texture in the bytes of a DDS file.
pub fn decode(bytes: &[u8]) -> Result<Texture> {
    let dds = Dds::read(bytes).map_err(|cause| Error::input(format!("this is not a whole DDS file: {cause}")))?;
    if dds.header.caps2.intersects(Caps2::CUBEMAP | Caps2::VOLUME) {
        return Err(Error::input("Direct3D 6 has no cube maps or volume textures"));
    }
    let (format, layout) =
        format_of(&dds).ok_or_else(|| Error::input("its pixel format is not one that hal6 reads"))?;
    let (width, height) = (dds.get_width(), dds.get_height());
    if width.max(height) > MAX_TEXTURE_SIZE {
        return Err(Error::input(format!(
            "the texture is {width}x{height}, past the limit of {MAX_TEXTURE_SIZE} a side"
        )));
    }

    let mut rest = &dds.data[..];
    let mut levels = Vec::new();
    for level in 0..dds.get_num_mipmap_levels().clamp(1, u32::BITS) {
        let size = format.level_bytes((width >> level).max(1), (height >> level).max(1));
        let stored = if layout == Layout::NoFourthByte { size / 4 * 3 } else { size };
        let bytes =
            rest.split_off(..stored).ok_or_else(|| Error::input(format!("the file ends inside mip level {level}")))?;
        levels.push(match layout {
            Layout::Native => bytes.to_vec(),
            Layout::RedFirst => bytes.as_chunks().0.iter().flat_map(|&[r, g, b, a]| [b, g, r, a]).collect(),
            Layout::NoFourthByte => bytes.as_chunks().0.iter().flat_map(|&[b, g, r]| [b, g, r, 0]).collect(),
        });
    }
    Ok(Texture::new(format, width, height, levels)?)
}

/// How the file's bytes differ from those of the texture's format.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Native,
    RedFirst,
    NoFourthByte,
}

fn format_of(dds: &Dds) -> Option<(Format, Layout)> {
    let native = |format| Some((format, Layout::Native));
    if let Some(header) = &dds.header10 {
        return match header.dxgi_format {
            DxgiFormat::BC1_UNorm | DxgiFormat::BC1_UNorm_sRGB => native(Format::Dxt1),
            DxgiFormat::BC2_UNorm | DxgiFormat::BC2_UNorm_sRGB => native(Format::Dxt3),
            DxgiFormat::BC3_UNorm | DxgiFormat::BC3_UNorm_sRGB => native(Format::Dxt5),
            DxgiFormat::B8G8R8A8_UNorm | DxgiFormat::B8G8R8A8_UNorm_sRGB => native(Format::A8R8G8B8),
            DxgiFormat::R8G8B8A8_UNorm | DxgiFormat::R8G8B8A8_UNorm_sRGB => Some((Format::A8R8G8B8, Layout::RedFirst)),
            DxgiFormat::R8G8_SNorm => native(Format::V8U8),
            _ => None,
        };
    }
    let pixel = &dds.header.spf;
    if pixel.flags.contains(PixelFormatFlags::LUMINANCE) {
        return match (pixel.rgb_bit_count?, pixel.flags.contains(PixelFormatFlags::ALPHA_PIXELS)) {
            (8, false) => native(Format::L8),
            (16, true) => native(Format::A8L8),
            _ => None,
        };
    }
    if (pixel.rgb_bit_count, pixel.r_bit_mask) == (Some(8), Some(0xe0)) {
        return native(Format::R3G3B2);
    }
    match dds.get_d3d_format()? {
        D3DFormat::A8R8G8B8 => native(Format::A8R8G8B8),
        D3DFormat::X8R8G8B8 => native(Format::X8R8G8B8),
        D3DFormat::A8B8G8R8 => Some((Format::A8R8G8B8, Layout::RedFirst)),
        D3DFormat::X8B8G8R8 => Some((Format::X8R8G8B8, Layout::RedFirst)),
        D3DFormat::R8G8B8 => Some((Format::X8R8G8B8, Layout::NoFourthByte)),
        D3DFormat::R5G6B5 => native(Format::R5G6B5),
        D3DFormat::X1R5G5B5 => native(Format::X1R5G5B5),
        D3DFormat::A1R5G5B5 => native(Format::A1R5G5B5),
        D3DFormat::A4R4G4B4 => native(Format::A4R4G4B4),
        D3DFormat::DXT1 => native(Format::Dxt1),
        D3DFormat::DXT2 => native(Format::Dxt2),
        D3DFormat::DXT3 => native(Format::Dxt3),
        D3DFormat::DXT4 => native(Format::Dxt4),
        D3DFormat::DXT5 => native(Format::Dxt5),
        _ => None,
    }
}
