//! Texture formats: their sizes, and how a colour is packed into each.

use crate::Color;
use crate::enums::sdk_enum;

sdk_enum! {
    /// A texture format. Names list the channels from the high bits down; texels are little-endian.
    ///
    /// Direct3D 6 describes formats by bit masks, so the numbers are hal6's own.
    Format {
        A8R8G8B8 = 0 "A8R8G8B8",
        X8R8G8B8 = 1 "X8R8G8B8",
        R5G6B5 = 2 "R5G6B5",
        X1R5G5B5 = 3 "X1R5G5B5",
        A1R5G5B5 = 4 "A1R5G5B5",
        A4R4G4B4 = 5 "A4R4G4B4",
        R3G3B2 = 6 "R3G3B2",
        /// An index into a palette.
        P8 = 7 "P8",
        /// Luminance.
        L8 = 8 "L8",
        /// Alpha and luminance.
        A8L8 = 9 "A8L8",
        /// A bump map: U and V are in two's complement.
        V8U8 = 10 "V8U8",
        /// A bump map with luminance.
        L6V5U5 = 11 "L6V5U5",
        /// A bump map with luminance.
        X8L8V8U8 = 12 "X8L8V8U8",
        /// 8 bytes for each 4×4 block, with 1-bit alpha.
        Dxt1 = 13 "DXT1",
        /// Decodes like `DXT3`.
        Dxt2 = 14 "DXT2",
        /// 16 bytes for each block, with 4-bit alpha.
        Dxt3 = 15 "DXT3",
        /// Decodes like `DXT5`.
        Dxt4 = 16 "DXT4",
        /// 16 bytes for each block, with interpolated alpha.
        Dxt5 = 17 "DXT5",
    }
}

impl Format {
    /// The bits that a texel takes; for the DXT formats, a block's bits divided by its 16 texels.
    pub const fn bits_per_texel(self) -> usize {
        use Format::*;
        match self {
            Dxt1 => 4,
            R3G3B2 | P8 | L8 | Dxt2 | Dxt3 | Dxt4 | Dxt5 => 8,
            R5G6B5 | X1R5G5B5 | A1R5G5B5 | A4R4G4B4 | A8L8 | V8U8 | L6V5U5 => 16,
            A8R8G8B8 | X8R8G8B8 | X8L8V8U8 => 32,
        }
    }

    /// Whether texels are stored in 4×4 blocks.
    pub const fn is_compressed(self) -> bool {
        use Format::*;
        matches!(self, Dxt1 | Dxt2 | Dxt3 | Dxt4 | Dxt5)
    }

    /// Whether texels are signed offsets for the bump operations.
    pub const fn is_bump(self) -> bool {
        matches!(self, Self::V8U8 | Self::L6V5U5 | Self::X8L8V8U8)
    }

    /// Whether texels carry alpha. For `P8` the palette decides: see [`Texture::has_alpha`](crate::Texture::has_alpha).
    pub const fn has_alpha(self) -> bool {
        use Format::*;
        self.is_compressed() || matches!(self, A8R8G8B8 | A1R5G5B5 | A4R4G4B4 | A8L8)
    }

    /// The bytes in one mip level of this size. Rows have no padding.
    pub const fn level_bytes(self, width: u32, height: u32) -> usize {
        let block = if self.is_compressed() { 4 } else { 1 };
        let texels = width.next_multiple_of(block) as usize * height.next_multiple_of(block) as usize;
        texels * self.bits_per_texel() / 8
    }

    /// A colour as a raw texel, keeping the top bits of each channel; `None` for `P8` and DXT.
    ///
    /// Luminance is Rec. 601 luma. The bump formats take U, V and L from red, green and blue,
    /// bit for bit, so a red of 255 is a U of −1.
    pub fn pack(self, color: Color) -> Option<u32> {
        use Format::*;
        let [r, g, b, a] = color.to_rgba().map(u32::from);
        let luma = (299 * r + 587 * g + 114 * b + 500) / 1000;
        let channels: &[(u32, u32)] = match self {
            A8R8G8B8 => &[(a, 8), (r, 8), (g, 8), (b, 8)],
            X8R8G8B8 => &[(r, 8), (g, 8), (b, 8)],
            R5G6B5 => &[(r, 5), (g, 6), (b, 5)],
            X1R5G5B5 => &[(r, 5), (g, 5), (b, 5)],
            A1R5G5B5 => &[(a, 1), (r, 5), (g, 5), (b, 5)],
            A4R4G4B4 => &[(a, 4), (r, 4), (g, 4), (b, 4)],
            R3G3B2 => &[(r, 3), (g, 3), (b, 2)],
            L8 => &[(luma, 8)],
            A8L8 => &[(a, 8), (luma, 8)],
            V8U8 => &[(g, 8), (r, 8)],
            L6V5U5 => &[(b, 6), (g, 5), (r, 5)],
            X8L8V8U8 => &[(b, 8), (g, 8), (r, 8)],
            P8 | Dxt1 | Dxt2 | Dxt3 | Dxt4 | Dxt5 => return None,
        };
        Some(channels.iter().fold(0, |texel, &(value, bits)| (texel << bits) | (value >> (8 - bits))))
    }

    /// The bits of a texel that mean something: all but the `X` channel.
    pub(crate) fn used_bits(self) -> u32 {
        self.pack(Color::WHITE).unwrap_or(0xff)
    }
}
