//! The picture pass: sends each tile's initial pixels and its parts, and reads the finished tile back.

use std::iter::zip;

use hal6_api::{Result, TargetFormat};
use hal6_protocol::compact::{Store, TILE_DEPTH, TILE_WIDTH};
use hal6_protocol::layout::Packed;
use hal6_protocol::memory::Word;

use super::{Arrived, Buffers, PARTS_PER_COUNTER_READ, Pass, Tile};
use crate::Transport;
use crate::compact::area::Area;
use crate::compact::board::{Board, invalid_reply, unpack};
use crate::compact::rounds::{self, Work};
use crate::link::PendingReply;

struct Picture<'a, 'pass> {
    pass: &'a mut Pass<'pass>,
    tiles: &'a mut [Tile<'pass>],
    buffers: &'a mut Buffers,
    arrived: Arrived<'a>,
}

/// Draws tiles into the buffers. Those that missed a page after all are not `finished`.
pub(super) fn run<'a>(
    board: &mut Board<impl Transport>,
    pass: &mut Pass<'a>,
    tiles: &mut [Tile<'a>],
    buffers: &mut Buffers,
    arrived: Arrived,
) -> Result<()> {
    let count = tiles.len();
    rounds::run_all(board, &mut Picture { pass, tiles, buffers, arrived }, count)
}

impl Picture<'_, '_> {
    /// Where each of a tile's pixels is in the tile, and in the target.
    fn pixels(&self, Area([[left, right], [top, bottom]]): Area) -> impl Iterator<Item = (usize, usize)> + use<> {
        let width = self.pass.target.width as usize;
        (top..=bottom)
            .flat_map(move |y| (left..=right).map(move |x| ((y - top) * TILE_WIDTH + x - left, y * width + x)))
    }

    /// How many bytes of each colour are read back, and the bits to set in the rest: a target without alpha reads 255
    /// there.
    fn color_layout(&self) -> (usize, u32) {
        if self.pass.target.format == TargetFormat::A8R8G8B8 { (4, 0) } else { (3, 0xff00_0000) }
    }
}

impl Work for Picture<'_, '_> {
    fn ask(&mut self, board: &mut Board<impl Transport>, number: usize) -> Result<Vec<PendingReply>> {
        let first_time = !std::mem::replace(&mut self.tiles[number].counted, true);
        let (tile, states) = (&self.tiles[number], self.pass.states);
        let words = tile.area.size()[1] * TILE_WIDTH;
        board.invalidate(Store::Tile);
        for (first, buffer) in [(0, &self.buffers.color), (TILE_DEPTH, &self.buffers.depth)] {
            let pixels =
                Vec::from_iter(self.pixels(tile.area).map(|(offset, pixel)| (first + offset, buffer[pixel].into())));
            board.fill(Store::Tile, first..first + words, pixels[0].1)?;
            board.write(Store::Tile, pixels)?;
        }
        let mut pending = Vec::new();
        for parts in tile.parts.chunks(PARTS_PER_COUNTER_READ) {
            for part in parts {
                pending.extend(self.pass.send(board, &states[part.primitive.draw].picture, part)?);
            }
            board.request_counters(first_time)?;
        }
        pending.push(board.read(Store::Tile, 0..words, self.color_layout().0)?);
        if self.buffers.keep_depth {
            pending.push(board.read(Store::Tile, TILE_DEPTH..TILE_DEPTH + words, 4)?);
        }
        Ok(pending)
    }

    fn take(&mut self, number: usize, replies: Vec<Vec<u8>>) -> Result<()> {
        let (tile, states) = (&mut self.tiles[number], self.pass.states);
        let (mut replies, mut missed) = (replies.iter(), false);
        let paged = tile.parts.iter_mut().filter(|part| states[part.primitive.draw].prefetch.is_some());
        for (part, reply) in zip(paged, &mut replies) {
            missed |= self.pass.note_misses(&states[part.primitive.draw].picture, part, reply)?;
        }
        if missed {
            return Ok(());
        }
        tile.finished = true;

        let (area, layouts) = (tile.area, [self.color_layout(), (4, 0)]);
        let pixels = Vec::from_iter(self.pixels(area));
        let buffers = [&mut self.buffers.color, &mut self.buffers.depth];
        for ((buffer, (size, ones)), reply) in zip(zip(buffers, layouts), replies) {
            for &(offset, pixel) in &pixels {
                let bytes = reply.get(offset * size..(offset + 1) * size).ok_or_else(|| invalid_reply("tile"))?;
                buffer[pixel] = unpack::<Word>(bytes).word() | ones;
            }
        }
        for row in pixels.chunks(area.size()[0]) {
            (self.arrived)(row[0].1, &self.buffers.color[row[0].1..][..row.len()]);
        }
        Ok(())
    }

    fn describe(&self, number: usize) -> String {
        format!("the pixel units to draw the tile at {:?}", self.tiles[number].area.first())
    }
}
