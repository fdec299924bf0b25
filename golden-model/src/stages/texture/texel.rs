//! Texel decoding: from the bytes of any format to 8 bits in each of four channels.

use hal6_api::{Color, Format, Texture};

use crate::stages::color::replicate;

/// The colour of a texel that lies inside the level.
pub fn fetch(texture: &Texture, level: usize, x: u32, y: u32) -> Color {
    let format = texture.format();
    if format.is_compressed() {
        let size = format.level_bytes(4, 4);
        let block = (y / 4 * texture.level_size(level).0.div_ceil(4) + x / 4) as usize;
        return decode_dxt(format, &texture.levels()[level][block * size..][..size], x % 4, y % 4);
    }
    let bits = raw(texture, level, x, y);
    match texture.palette() {
        Some(palette) => palette.colors()[bits as usize],
        None => decode(format, bits),
    }
}

/// The bits of a texel of an uncompressed texture, which is what a colour key is compared with.
pub fn raw(texture: &Texture, level: usize, x: u32, y: u32) -> u32 {
    let size = texture.format().bits_per_texel() / 8;
    let index = (y * texture.level_size(level).0 + x) as usize;
    little_endian(&texture.levels()[level][index * size..][..size]) as u32
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// The colour of a texel's bits. A bump format gives du + 128, dv + 128 and L as red, green and blue.
///
/// # Panics
///
/// For `P8` and the DXT formats, whose texels mean nothing on their own.
pub fn decode(format: Format, texel: u32) -> Color {
    let field = |shift: u32, bits: u32| (texel >> shift) & ((1 << bits) - 1);
    let at = |shift, bits| replicate(field(shift, bits), bits);
    let signed = |shift, bits| (field(shift, bits) << (8 - bits)) as u8 ^ 0x80;
    Color::from(match format {
        Format::A8R8G8B8 => [at(16, 8), at(8, 8), at(0, 8), at(24, 8)],
        Format::X8R8G8B8 => [at(16, 8), at(8, 8), at(0, 8), 255],
        Format::R5G6B5 => [at(11, 5), at(5, 6), at(0, 5), 255],
        Format::X1R5G5B5 => [at(10, 5), at(5, 5), at(0, 5), 255],
        Format::A1R5G5B5 => [at(10, 5), at(5, 5), at(0, 5), at(15, 1)],
        Format::A4R4G4B4 => [at(8, 4), at(4, 4), at(0, 4), at(12, 4)],
        Format::R3G3B2 => [at(5, 3), at(2, 3), at(0, 2), 255],
        Format::L8 => [at(0, 8), at(0, 8), at(0, 8), 255],
        Format::A8L8 => [at(0, 8), at(0, 8), at(0, 8), at(8, 8)],
        Format::V8U8 => [signed(0, 8), signed(8, 8), 255, 255],
        Format::L6V5U5 => [signed(0, 5), signed(5, 5), at(10, 6), 255],
        Format::X8L8V8U8 => [signed(0, 8), signed(8, 8), at(16, 8), 255],
        _ => panic!("a {format} texel needs its palette or its block"),
    })
}

/// The texel at (x, y), each 0 to 3, of one block of a DXT format.
pub fn decode_dxt(format: Format, block: &[u8], x: u32, y: u32) -> Color {
    let index = 4 * y + x;
    if format == Format::Dxt1 {
        return dxt_color(block, index, true);
    }
    let [r, g, b, _] = dxt_color(&block[8..], index, false).to_rgba();
    let alpha = match format {
        Format::Dxt2 | Format::Dxt3 => replicate((little_endian(&block[..8]) >> (4 * index)) as u32 & 15, 4),
        _ => dxt_alpha(block, index),
    };
    Color::rgba(r, g, b, alpha)
}

/// A DXT colour block: two R5G6B5 endpoints, and a 2-bit code for each texel that selects one of them or a blend.
fn dxt_color(block: &[u8], index: u32, may_be_transparent: bool) -> Color {
    let endpoints = [&block[0..2], &block[2..4]].map(|bytes| little_endian(bytes) as u32);
    let [c0, c1] = endpoints.map(|bits| decode(Format::R5G6B5, bits).to_rgba().map(u32::from));
    let each = |mix: fn(u32, u32) -> u32| Color::from([0, 1, 2, 3].map(|i| mix(c0[i], c1[i]) as u8));
    let four_colors = !may_be_transparent || endpoints[0] > endpoints[1];
    match (little_endian(&block[4..8]) >> (2 * index) & 3, four_colors) {
        (0, _) => each(|c0, _| c0),
        (1, _) => each(|_, c1| c1),
        (2, true) => each(|c0, c1| (2 * c0 + c1 + 1) / 3),
        (_, true) => each(|c0, c1| (c0 + 2 * c1 + 1) / 3),
        (2, false) => each(|c0, c1| (c0 + c1) / 2),
        (_, false) => Color(0),
    }
}

/// A DXT4 or DXT5 alpha block: two 8-bit endpoints, and a 3-bit code for each texel.
fn dxt_alpha(block: &[u8], index: u32) -> u8 {
    let (a0, a1) = (u64::from(block[0]), u64::from(block[1]));
    let alpha = match little_endian(&block[2..8]) >> (3 * index) & 7 {
        0 => a0,
        1 => a1,
        k if a0 > a1 => ((8 - k) * a0 + (k - 1) * a1 + 3) / 7,
        6 => 0,
        7 => 255,
        k => ((6 - k) * a0 + (k - 1) * a1 + 2) / 5,
    };
    alpha as u8
}
