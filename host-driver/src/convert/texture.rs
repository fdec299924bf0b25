//! Lays a texture out in 4×4 blocks. Texels keep their format: the hardware decodes them.

use hal6_api::{Format, Texture};
use hal6_protocol::memory::PALETTE_WORDS;
use hal6_protocol::state;

use crate::blob::Blob;

/// A texture, and its words in the board's memory.
#[derive(Clone, Debug)]
pub struct BoardTexture {
    pub texture: Texture,
    pub blob: Blob,
}

impl BoardTexture {
    pub fn new(texture: &Texture) -> Self {
        let mut bytes = Vec::new();
        for (level, texels) in texture.levels().iter().enumerate() {
            if texture.format().is_compressed() {
                bytes.extend(texels);
                continue;
            }
            let (width, height) = texture.level_size(level);
            let size = texture.format().bits_per_texel() / 8;
            for (top, left) in (0..height).step_by(4).flat_map(|top| (0..width).step_by(4).map(move |left| (top, left)))
            {
                for place in 0..16 {
                    let (x, y) = ((left + place % 4) % width, (top + place / 4) % height);
                    bytes.extend(&texels[(y * width + x) as usize * size..][..size]);
                }
            }
        }
        let palette = texture.palette().into_iter().flat_map(|palette| palette.colors()).map(|color| color.0);
        let levels = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes);
        Self { texture: texture.clone(), blob: Blob::new(palette.chain(levels).collect()) }
    }

    /// The words before the first level.
    pub fn first_level(&self) -> u32 {
        self.texture.palette().map_or(0, |_| PALETTE_WORDS)
    }

    pub fn format(&self) -> state::Format {
        match self.texture.format() {
            Format::Dxt2 | Format::Dxt3 => state::Format::Dxt3,
            Format::Dxt4 | Format::Dxt5 => state::Format::Dxt5,
            other => super::fixed::code(other as u8, 0),
        }
    }
}
