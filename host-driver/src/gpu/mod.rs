//! The hardware as a [`Device`].

mod clear;
mod frame;
mod profile;
mod statistics;

use std::sync::Arc;

use hal6_api::{
    Capabilities, Change, Clear, Color, DepthStencil, Device, Draw, DrawFlags, Error, HandleTable, Primitive,
    ProcessedVertex, Result, State, Surface, Target, Texture, TextureHandle, VertexBufferHandle, Vertices,
};
use hal6_protocol::command::{Register, Task};
use hal6_protocol::layout::Packed;

use crate::compact::Arrived;
use crate::convert::{BoardTexture, PreparedDraw, Processing, SourceVertices};
use crate::link::Link;
use crate::wide::Block;
use crate::{Progress, Transport};
use frame::{Contents, Frame};
use profile::Profile;
pub use statistics::{Statistics, UnitStatistics};

/// The hal6 hardware, on a board or in a simulator.
///
/// Draws are put off until the picture is read or presented. Textures, vertices and indices are
/// sent when first drawn with, and stay on the board, so a further frame costs only its state. A board
/// without memory is sent them again for each frame.
pub struct Gpu<T> {
    board: Profile<T>,
    target: Option<(State, Frame)>,
    textures: HandleTable<TextureHandle, BoardTexture>,
    buffers: HandleTable<VertexBufferHandle, SourceVertices>,
    /// The colour buffer that the screen shows.
    shown: Option<Arc<Block>>,
}

fn current(target: &mut Option<(State, Frame)>) -> Result<&mut (State, Frame)> {
    target.as_mut().ok_or(Error::NoTarget)
}

impl<T: Transport> Gpu<T> {
    /// Greets the hardware at the other end of a transport.
    pub fn connect(transport: T) -> Result<Self> {
        let board = Profile::new(Link::connect(transport)?)?;
        Ok(Self { board, target: None, textures: HandleTable::default(), buffers: HandleTable::default(), shown: None })
    }

    /// The transport.
    pub fn transport(&self) -> &T {
        self.board.link().transport()
    }

    /// Whether the board has memory for a frame, and a video output on which [`Device::present`] shows it.
    pub fn has_video(&self) -> bool {
        matches!(self.board, Profile::Wide(_))
    }

    /// Has `report` called every few milliseconds while the host waits for the hardware.
    pub fn on_progress(&mut self, report: impl FnMut(Progress) + Send + 'static) {
        self.board.link_mut().on_progress(report);
    }

    /// The work done since the connection was made or the statistics were reset. Draws that have
    /// been put off are not in it.
    pub fn statistics(&self) -> Statistics {
        self.board.statistics()
    }

    /// Sets the statistics to zero.
    pub fn reset_statistics(&mut self) -> Result<()> {
        self.board.reset_statistics()
    }

    /// Like [`Device::read_color`], but calls `arrived` with the picture so far as each part comes.
    pub fn read_color_with(&mut self, mut arrived: impl FnMut(&Surface<Color>)) -> Result<Surface<Color>> {
        self.read(Frame::color, Color, &mut arrived)
    }

    /// Reads the buffer that `finish` gives.
    fn read<P: Clone>(
        &mut self,
        finish: fn(&mut Frame, &mut Profile<T>, Arrived) -> Result<Contents>,
        pixel: fn(u32) -> P,
        arrived: &mut dyn FnMut(&Surface<P>),
    ) -> Result<Surface<P>> {
        let (State { target: Target { width, height, .. }, .. }, frame) = current(&mut self.target)?;
        let mut surface = Surface::filled(*width, *height, pixel(0));
        let mut take = |offset: usize, words: &[u32]| {
            for (place, &word) in (offset as u32..).zip(words) {
                surface[(place % *width, place / *width)] = pixel(word);
            }
            arrived(&surface);
        };
        match finish(frame, &mut self.board, &mut take)? {
            Contents::At(block) => self.board.link_mut().read_memory_with(block.address, frame.words(), take)?,
            contents => take(0, &contents.on_host(frame.words())),
        }
        Ok(surface)
    }
}

impl<T: Transport> Device for Gpu<T> {
    fn capabilities(&self) -> Capabilities {
        Capabilities::full(self.board.name())
    }

    fn set_target(&mut self, target: Target) -> Result<()> {
        target.validate()?;
        self.target = Some((State::new(target), Frame::new(target)));
        Ok(())
    }

    fn set(&mut self, change: Change) -> Result<()> {
        if let Change::Texture(_, Some(texture)) = change {
            self.textures.get(texture)?;
        }
        current(&mut self.target)?.0.apply(change)
    }

    fn create_texture(&mut self, texture: &Texture) -> Result<TextureHandle> {
        Ok(self.textures.insert(BoardTexture::new(texture)))
    }

    fn destroy_texture(&mut self, texture: TextureHandle) -> Result<()> {
        self.textures.remove(texture)?;
        self.target.iter_mut().for_each(|(state, _)| state.unbind(texture));
        Ok(())
    }

    fn create_vertex_buffer(&mut self, vertices: &Vertices) -> Result<VertexBufferHandle> {
        Ok(self.buffers.insert(SourceVertices::new(vertices)?))
    }

    fn destroy_vertex_buffer(&mut self, buffer: VertexBufferHandle) -> Result<()> {
        self.buffers.remove(buffer).map(drop)
    }

    fn clear(&mut self, clear: Clear) -> Result<()> {
        clear.validate()?;
        let (state, frame) = current(&mut self.target)?;
        let mut draw = |frame: &mut Frame| {
            let (state, vertices) = clear::rectangle(clear, state)?;
            let mut buffers = HandleTable::default();
            let buffer = buffers.insert(SourceVertices::new(&vertices)?);
            let call = Draw::new(Primitive::TriangleStrip, buffer);
            let prepared = PreparedDraw::new(&state, &self.textures, buffers.get(buffer)?, &call)?;
            prepared.map_or(Ok(()), |prepared| frame.push(&mut self.board, prepared, &state))
        };
        let whole = (state.viewport.width, state.viewport.height) == (state.target.width, state.target.height);
        if whole { frame.clear(clear, draw) } else { draw(frame) }
    }

    fn draw(&mut self, call: &Draw) -> Result<()> {
        let (state, frame) = current(&mut self.target)?;
        let prepared = PreparedDraw::new(state, &self.textures, self.buffers.get(call.buffer)?, call)?;
        prepared.map_or(Ok(()), |prepared| frame.push(&mut self.board, prepared, state))
    }

    fn process_vertices(&mut self, buffer: VertexBufferHandle, flags: DrawFlags) -> Result<Vec<ProcessedVertex>> {
        let (state, _) = current(&mut self.target)?;
        let source = self.buffers.get(buffer)?;
        if source.vertices.format().transformed {
            return Ok(source.vertices.iter().map(Processing::copy).collect());
        }
        let processing = Processing::new(state, source, flags);
        let records = self.board.process(&processing.batch)?;
        let records = records.chunks(Processing::RECORD_WORDS);
        Ok(source.vertices.iter().zip(records).map(|(vertex, record)| processing.decode(vertex, record)).collect())
    }

    fn read_color(&mut self) -> Result<Surface<Color>> {
        self.read_color_with(|_| {})
    }

    fn read_depth(&mut self) -> Result<Surface<DepthStencil>> {
        self.read(|frame, board, _| frame.depth(board), frame::depth_stencil, &mut |_| {})
    }

    fn present(&mut self) -> Result<()> {
        let (_, frame) = current(&mut self.target)?;
        let (contents, layout) = frame.screen(&mut self.board)?;
        // The compact profile has no screen, so its frame is only drawn.
        let (Contents::At(block), Profile::Wide(board)) = (contents, &mut self.board) else {
            return Ok(());
        };
        board.set_registers(&[(Register::Frame, layout.word()), (Register::Screen, block.address)])?;
        board.link.run(Task::Flip)?;
        board.link.flush()?;
        self.shown = Some(block);
        Ok(())
    }
}
