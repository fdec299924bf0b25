//! The hardware as a [`Device`](hal6_api::Device).

mod blit;
mod clear;
mod device;
mod frame;
mod profile;
mod read;
mod statistics;

use std::sync::{Arc, Weak};

use hal6_api::{
    Color, Draw, Error, HandleTable, IgnoredHints, Primitive, Rect, Result, State, Surface, Targets, TextureHandle,
    VertexBufferHandle, Vertices,
};

use crate::compact::Arrived;
use crate::convert::{PreparedDraw, TextureResource, VertexResource};
use crate::heap::Block;
use crate::link::Link;
use crate::{Progress, Transport};
use frame::{Contents, Frame};
use profile::Profile;
pub use statistics::{FrameStatistics, Statistics, UnitStatistics};

type Textures = HandleTable<TextureHandle, TextureResource>;

/// The hal6 hardware, on a board or in a simulator.
///
/// Draws are deferred until the picture is read or presented. Textures, vertices, indices and commands are
/// sent when first drawn with, and stay on the board, so a further frame costs only what has changed. A board
/// without memory is sent them again for each frame.
pub struct Gpu<T> {
    board: Profile<T>,
    targets: Targets<Frame>,
    textures: Textures,
    buffers: HandleTable<VertexBufferHandle, VertexResource>,
    /// Earlier versions of textures that the board has written to, which last as long as the draws that hold them.
    old_blocks: Vec<Weak<Block>>,
    hints: IgnoredHints,
}

/// Defers a draw that the driver makes for itself, of vertices that nothing else uses.
fn draw_own(
    board: &mut Profile<impl Transport>,
    frame: &mut Frame,
    (state, textures): (&State, &Textures),
    primitive: Primitive,
    vertices: &Vertices,
) -> Result<()> {
    let mut buffers = HandleTable::default();
    let buffer = buffers.insert(VertexResource::new(vertices));
    let prepared = PreparedDraw::of_call(state, textures, buffers.get(buffer)?, &Draw::new(primitive, buffer), false)?;
    prepared.into_iter().try_for_each(|prepared| frame.push(board, prepared, state))
}

impl<T: Transport> Gpu<T> {
    /// Greets the hardware at the other end of a transport.
    pub fn connect(transport: T) -> Result<Self> {
        let board = Profile::new(Link::connect(transport)?)?;
        let (targets, textures, buffers, old_blocks, hints) = Default::default();
        Ok(Self { board, targets, textures, buffers, old_blocks, hints })
    }

    /// The transport.
    pub fn transport(&self) -> &T {
        self.board.link().transport()
    }

    /// Whether the board has memory for a frame, and a video output on which
    /// [`Device::present`](hal6_api::Device::present) shows it.
    pub fn has_video(&self) -> bool {
        matches!(self.board, Profile::Wide(_))
    }

    /// Has `report` called every few milliseconds while the host waits for the hardware.
    pub fn on_progress(&mut self, report: impl FnMut(Progress) + Send + 'static) {
        self.board.link_mut().on_progress(report);
    }

    /// Waits until every presented frame is drawn and on the screen. A program whose frames
    /// [overlap](hal6_api::Presentation::overlap) calls this after its last.
    pub fn finish(&mut self) -> Result<()> {
        self.board.wait_idle()?;
        self.board.link_mut().wait_for_flips()
    }

    /// The work done since the connection was made or the statistics were reset. Draws that have been deferred are
    /// not in it, and nor are frames that overlap until they are read or [finished](Gpu::finish).
    pub fn statistics(&self) -> Statistics {
        self.board.statistics()
    }

    /// Sets the statistics to zero.
    pub fn reset_statistics(&mut self) -> Result<()> {
        self.board.reset_statistics()
    }

    /// Like [`Device::read_color`](hal6_api::Device::read_color), but calls `arrived` with the picture so far as each
    /// part comes.
    pub fn read_color_with(&mut self, mut arrived: impl FnMut(&Surface<Color>)) -> Result<Surface<Color>> {
        self.read_colors(self.whole_target()?, &mut arrived)
    }

    fn whole_target(&self) -> Result<Rect> {
        let target = self.targets.current()?.0.target;
        Ok(Rect::new(0, 0, target.width, target.height))
    }

    fn read_colors(&mut self, rect: Rect, arrived: &mut dyn FnMut(&Surface<Color>)) -> Result<Surface<Color>> {
        // A frame that has just been presented need not be drawn again, unless its alpha is wanted.
        let Some((address, layout)) = self.targets.current()?.1.opaque_screen() else {
            return self.read(Frame::color, rect, Color, arrived);
        };
        self.board.wait_idle()?;
        let colors = read::packed(self.board.link_mut(), address, layout, rect)?;
        let surface = Surface::from_fn(rect.width, rect.height, |x, y| Color(colors[(y * rect.width + x) as usize]));
        arrived(&surface);
        Ok(surface)
    }

    /// Reads a rectangle of the buffer that `finish` gives.
    fn read<P: Clone>(
        &mut self,
        finish: fn(&mut Frame, &mut Profile<T>, Arrived) -> Result<Contents>,
        rect: Rect,
        pixel: fn(u32) -> P,
        arrived: &mut dyn FnMut(&Surface<P>),
    ) -> Result<Surface<P>> {
        let whole = rect == self.whole_target()?;
        let (state, frame) = self.targets.current_mut()?;
        let mut surface = Surface::filled(rect.width, rect.height, pixel(0));
        let mut take = |offset: usize, words: &[u32]| {
            for (index, &word) in (offset as u32..).zip(words) {
                surface[(index % rect.width, index / rect.width)] = pixel(word);
            }
            arrived(&surface);
        };
        let mut ignore = |_: usize, _: &[u32]| {};
        let contents = finish(frame, &mut self.board, if whole { &mut take } else { &mut ignore })?;
        self.board.wait_idle()?;
        read::words(self.board.link_mut(), &contents, state.target, rect, &mut take)?;
        Ok(surface)
    }

    /// Defers the draws of a blit that has been checked.
    fn blit_rect(&mut self, texture: TextureHandle, source: Rect, to: Rect, keyed: bool) -> Result<()> {
        let (current, frame) = self.targets.current_mut()?;
        let state = blit::state(current.target, texture, keyed);
        blit::triangles(self.textures.get(texture)?.texture(), source, to)?.iter().try_for_each(|vertices| {
            draw_own(&mut self.board, frame, (&state, &self.textures), Primitive::TriangleList, vertices)
        })
    }

    /// Notes that a version of a resource, of so many words, now lives on only in the draws that were given it.
    fn supersede(&mut self, words: usize) {
        self.targets.pixels_mut().for_each(|frame| frame.hold(words));
    }

    /// Call this before the board writes to a texture. If draws hold its block, it will get a new one, and old blocks
    /// cannot be evicted. So once they would fill an eighth of the memory, those draws are drawn.
    fn limit_old_blocks(&mut self, texture: TextureHandle) -> Result<()> {
        let Some(block) = self.textures.get_mut(texture)?.block_in_use() else { return Ok(()) };
        self.old_blocks.retain(|old| old.strong_count() > 0);
        self.old_blocks.push(Arc::downgrade(&block));
        drop(block);
        let words: u64 = self.old_blocks.iter().filter_map(Weak::upgrade).map(|block| u64::from(block.words)).sum();
        if 8 * words > self.board.link().info().memory_words.value() {
            self.old_blocks.clear();
            let mut frames = self.targets.pixels_mut().filter(|frame| frame.has_draws());
            frames.try_for_each(|frame| frame.depth(&mut self.board).map(drop))?;
        }
        Ok(())
    }

    /// Refuses a further target, of so many pixels, if the board could not hold it beside all that only it has.
    fn check_room(&self, pixels: usize) -> Result<()> {
        let Profile::Wide(board) = &self.board else { return Ok(()) };
        let targets = self.targets.iter().map(|(_, frame)| frame.words()).sum::<usize>() + pixels;
        let textures = self.textures.iter().filter_map(|(_, texture)| Some(texture.block()?.words as usize));
        let (found, limit) = (2 * targets + textures.sum::<usize>(), board.link.info().memory_words.index());
        if found > limit {
            let what = "the number of bytes of the board's memory that the targets' colour and depth need";
            return Err(Error::Limit { what, found: 4 * found, limit: 4 * limit });
        }
        Ok(())
    }
}
