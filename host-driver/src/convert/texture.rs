//! Lays a texture out in 4×4 blocks. Texels keep their format: the hardware decodes them.
//!
//! The sampler knows only sides that are powers of two. Any other texture is padded to those with copies of its last
//! column and row, which is what `CLAMP` would read there, and its coordinates are scaled to match.

use std::sync::Arc;

use hal6_api::{Format, MagFilter, MinFilter, MipFilter, Stage, Texture};
use hal6_protocol::memory::PALETTE_WORDS;
use hal6_protocol::state;

use crate::blob::{Blob, History, Reader};
use crate::heap::Block;

/// Where the parts of a texture lie among its words.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    format: Format,
    /// The padded size.
    size: (u32, u32),
    levels: usize,
}

impl Tiling {
    pub fn of(texture: &Texture) -> Self {
        let size = (texture.width().next_power_of_two(), texture.height().next_power_of_two());
        Self { format: texture.format(), size, levels: texture.levels().len() }
    }

    pub fn level_size(self, level: usize) -> (u32, u32) {
        ((self.size.0 >> level).max(1), (self.size.1 >> level).max(1))
    }

    pub fn block_words(self) -> usize {
        self.format.level_bytes(4, 4) / 4
    }

    /// The words in a row of blocks.
    pub fn row_words(self, level: usize) -> usize {
        self.level_size(level).0.div_ceil(4) as usize * self.block_words()
    }

    /// The words before a level.
    pub fn level_start(self, level: usize) -> usize {
        let palette = if self.format == Format::P8 { PALETTE_WORDS as usize } else { 0 };
        let words = |level| self.row_words(level) * self.level_size(level).1.div_ceil(4) as usize;
        palette + (0..level).map(words).sum::<usize>()
    }

    pub fn words(self) -> usize {
        self.level_start(self.levels)
    }

    /// The first `width` × `height` texels of the largest level, row by row, from the words of that level.
    pub fn untile(self, words: &[u32], width: u32, height: u32) -> Vec<u8> {
        let (bytes, size) = (Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())), self.block_words() / 4);
        let texel = |x: usize, y: usize| {
            let block = y / 4 * self.row_words(0) + x / 4 * self.block_words();
            &bytes[4 * block + (y % 4 * 4 + x % 4) * size..][..size]
        };
        (0..height as usize).flat_map(|y| (0..width as usize).flat_map(move |x| texel(x, y))).copied().collect()
    }
}

/// A texture as the hardware samples it.
#[derive(Clone, Debug)]
pub struct BoardTexture {
    /// Its sides are powers of two.
    pub texture: Texture,
    /// Its words, unless only the board has them, in `block`.
    pub blob: Blob,
    pub block: Option<Arc<Block>>,
}

impl PartialEq for BoardTexture {
    /// Whether the two have the same address on the board.
    fn eq(&self, other: &Self) -> bool {
        self.blob == other.blob && self.block.as_ref().map(Arc::as_ptr) == other.block.as_ref().map(Arc::as_ptr)
    }
}

/// The same texture, with sides that are powers of two.
fn padded(texture: &Texture) -> Texture {
    if texture.is_power_of_two() {
        return texture.clone();
    }
    let ((width, height), size) = (Tiling::of(texture).size, texture.format().bits_per_texel() / 8);
    let rows = Vec::from_iter(texture.levels()[0].chunks(texture.width() as usize * size));
    let mut bytes = Vec::new();
    for row in (0..height as usize).map(|y| rows[y.min(rows.len() - 1)]) {
        bytes.extend(row);
        bytes.extend(row[row.len() - size..].repeat((width - texture.width()) as usize));
    }
    let padded = match texture.palette() {
        Some(palette) => Texture::palettized(palette.clone(), width, height, vec![bytes]),
        None => Texture::new(texture.format(), width, height, vec![bytes]),
    };
    let keyed = padded.and_then(|mut padded| padded.set_color_key(texture.color_key()).map(|()| padded));
    keyed.expect("it passes the checks that the smaller one did")
}

fn words(texture: &Texture) -> Vec<u32> {
    let mut bytes = Vec::new();
    for (level, texels) in texture.levels().iter().enumerate() {
        if texture.format().is_compressed() {
            bytes.extend(texels);
            continue;
        }
        let (width, height) = texture.level_size(level);
        let size = texture.format().bits_per_texel() / 8;
        for (top, left) in (0..height).step_by(4).flat_map(|top| (0..width).step_by(4).map(move |left| (top, left))) {
            // A level that is smaller than a block is repeated to fill it.
            for y in (top..top + 4).map(|y| y % height) {
                let row = &texels[(y * width + left) as usize * size..][..width.min(4) as usize * size];
                (0..4 / width.min(4)).for_each(|_| bytes.extend(row));
            }
        }
    }
    let palette = texture.palette().into_iter().flat_map(|palette| palette.colors()).map(|color| color.0);
    palette.chain(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes)).collect()
}

/// The texture cache holds decoded texels, tagged by address. So two textures with the same words can have one address
/// only if they also agree in all that decoding depends on: format, size and colour key.
fn decode_tag(texture: &Texture) -> u64 {
    let key = texture.color_key().map_or(0, |key| 1 << 32 | u64::from(key));
    key << 24 | (texture.format() as u64) << 16 | u64::from(texture.width().ilog2() << 8 | texture.height().ilog2())
}

impl BoardTexture {
    pub fn new(texture: &Texture, block: Option<Arc<Block>>, history: History) -> Self {
        let texture = padded(texture);
        let words = if block.is_some() { Vec::new() } else { words(&texture) };
        let reader = Reader::Renderer { decode_tag: decode_tag(&texture) };
        Self { blob: Blob::read_by(reader, words, history), texture, block }
    }

    /// The words before the first level.
    pub fn first_level(&self) -> u32 {
        Tiling::of(&self.texture).level_start(0) as u32
    }

    pub fn format(&self) -> state::Format {
        match self.texture.format() {
            Format::Dxt2 | Format::Dxt3 => state::Format::Dxt3,
            Format::Dxt4 | Format::Dxt5 => state::Format::Dxt5,
            other => super::fixed::code(other as u8, 0),
        }
    }
}

/// The finest and coarsest mip levels that a stage may read.
pub fn levels(stage: &Stage, texture: &BoardTexture) -> [u32; 2] {
    let last = if stage.mip_filter == MipFilter::None { 0 } else { texture.texture.levels().len() as u32 - 1 };
    [stage.max_mip_level.min(last), last]
}

/// Whether the level of detail can change what a stage samples.
pub fn needs_lod(stage: &Stage, texture: &BoardTexture) -> bool {
    let [first, last] = levels(stage, texture);
    first < last || (stage.mag_filter == MagFilter::Linear) != (stage.min_filter == MinFilter::Linear)
}
