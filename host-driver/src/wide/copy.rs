//! Textures that the board writes itself, with `Copy`. Once the target has been copied into a texture the host no
//! longer knows its texels, so it stays in a block of its own, which is never evicted.

use std::ops::Range;
use std::sync::Arc;

use hal6_api::{Format, Rect, Result, Texture};
use hal6_protocol::extended::{CopyFormat, CopyMode, CopySize};

use super::{Board, BoardError};
use crate::Transport;
use crate::convert::{TextureResource, Tiling};
use crate::heap::Block;

/// The hardware's name for a format that the target can be copied to, and the bits of its alpha, red, green and blue.
fn copy_format(format: Format) -> (CopyFormat, [u32; 4]) {
    match format {
        Format::X8R8G8B8 => (CopyFormat::X8R8G8B8, [0, 8, 8, 8]),
        Format::R5G6B5 => (CopyFormat::R5G6B5, [0, 5, 6, 5]),
        Format::X1R5G5B5 => (CopyFormat::X1R5G5B5, [0, 5, 5, 5]),
        Format::A1R5G5B5 => (CopyFormat::A1R5G5B5, [1, 5, 5, 5]),
        Format::A4R4G4B4 => (CopyFormat::A4R4G4B4, [4, 4, 4, 4]),
        Format::R3G3B2 => (CopyFormat::R3G3B2, [0, 3, 3, 2]),
        _ => (CopyFormat::A8R8G8B8, [8, 8, 8, 8]),
    }
}

/// Some columns, or rows, of blocks that one `Copy` can write.
struct Strip {
    blocks: Range<u32>,
    /// The texels of each block that are written.
    mask: u32,
    /// The source's column for the first block's first texel, which may lie before the source.
    source: i64,
    /// All its texels take that one column.
    repeat: bool,
}

/// Cuts `count` texels from `first` on into strips. If they end at `side`, the last is repeated up to `padded`.
fn strips(first: u32, count: u32, side: u32, padded: u32) -> Vec<Strip> {
    let end = first + count;
    let mut strips = Vec::new();
    for (texels, repeat) in [(first..end, false), (end..if end == side { padded } else { end }, true)] {
        let mut at = texels.start;
        while at < texels.end {
            let (block, whole_blocks) = (at / 4, if at % 4 == 0 { (texels.end - at) / 4 } else { 0 });
            let next = (4 * (block + whole_blocks.max(1))).min(texels.end);
            let mask = if whole_blocks > 0 { 15 } else { (at..next).map(|texel| 1 << (texel % 4)).sum() };
            let source = if repeat { i64::from(count) - 1 } else { i64::from(4 * block) - i64::from(first) };
            strips.push(Strip { blocks: block..next.div_ceil(4), mask, source, repeat });
            at = next;
        }
    }
    strips
}

impl<T: Transport> Board<T> {
    /// A block with the texture's words, which no draw needs. If they are all about to be `replaced`, it may hold
    /// anything.
    fn writable(&mut self, resource: &mut TextureResource, replaced: bool) -> Result<Arc<Block>, BoardError> {
        if let (None, Some(block)) = (resource.block_in_use(), resource.block()) {
            return Ok(block.clone());
        }
        let words = Tiling::of(resource.texture()).words();
        let block = Arc::new(self.allocate(words)?);
        if !replaced {
            let old = resource.on_board();
            let source = match &old.block {
                Some(block) => block.address,
                None => self.with_eviction(true, |board| board.make_resident(&old.blob))?,
            };
            self.link.copy_words(source, block.address, words)?;
        }
        Ok(block)
    }

    /// Moves a texture out of a block that earlier draws hold, before its colour key changes. The texture cache stores
    /// texels with the key applied, so one address cannot serve two keys.
    pub fn unshare(&mut self, resource: &mut TextureResource) -> Result<(), BoardError> {
        self.writable(resource, false).map(|block| resource.move_to(block))
    }

    /// Copies colours, whose rows start at `source` and lie `stride` words apart, to a rectangle of a level.
    pub fn copy_to_texture(
        &mut self,
        resource: &mut TextureResource,
        level: usize,
        to: Rect,
        (source, stride): (u32, u32),
    ) -> Result<(), BoardError> {
        let texture = resource.texture();
        let (tiling, format, (width, height)) = (Tiling::of(texture), texture.format(), texture.level_size(level));
        let replaced = texture.levels().len() == 1 && (to.width, to.height) == (width, height);
        let block = self.writable(resource, replaced)?;
        let (padded_width, padded_height) = tiling.level_size(level);
        let (block_words, row_words) = (tiling.block_words() as u32, tiling.row_words(level) as u32);
        for down in strips(to.y, to.height, height, padded_height) {
            for across in strips(to.x, to.width, width, padded_width) {
                let mode = CopyMode {
                    format: copy_format(format).0,
                    columns: across.mask.into(),
                    rows: down.mask.into(),
                    repeat: across.repeat,
                    stride: row_words.into(),
                };
                let size = CopySize {
                    stride: if down.repeat { 0 } else { stride }.into(),
                    last_column: (across.blocks.len() - 1).into(),
                    last_row: (down.blocks.len() - 1).into(),
                };
                // The hardware's addresses wrap, and what it reads outside the source is masked.
                let first_color = i64::from(source) + down.source * i64::from(stride) + across.source;
                let first_block = tiling.level_start(level) as u32
                    + down.blocks.start * row_words
                    + across.blocks.start * block_words;
                self.link.copy(mode, first_color as u32, block.address + first_block, size)?;
            }
        }
        resource.move_to(block);
        Ok(())
    }

    /// Updates a texture whose other texels only the board knows. A word may hold texels of both kinds, so the new
    /// ones go through `Copy`, each with its channels at the tops of a colour's.
    pub fn update_texture(
        &mut self,
        resource: &mut TextureResource,
        level: usize,
        to: Rect,
        from: &Texture,
    ) -> Result<(), BoardError> {
        let color = |bytes: &[u8]| {
            let mut texel = bytes.iter().rev().fold(0, |texel, &byte| texel << 8 | u32::from(byte));
            let channels = copy_format(from.format()).1.into_iter().rev().zip([0, 8, 16, 24]);
            channels.fold(0, |color, (bits, shift)| {
                let channel = texel & ((1 << bits) - 1);
                texel >>= bits;
                color | channel << (8 - bits) << shift
            })
        };
        let colors = Vec::from_iter(from.levels()[0].chunks(from.format().bits_per_texel() / 8).map(color));
        let staging = self.allocate(colors.len())?;
        self.link.write_memory(staging.address, &colors)?;
        self.copy_to_texture(resource, level, to, (staging.address, to.width))
    }
}
