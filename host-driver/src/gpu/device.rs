//! The calls of [`Device`]. Each checks its input before it changes anything.

use hal6_api::{
    Blit, Capabilities, Change, Clear, Color, DepthStencil, Device, Draw, DrawFlags, Error, Presentation, Primitive,
    ProcessedVertex, Rect, Result, Surface, Target, TargetHandle, Texture, TextureHandle, VertexBufferHandle, Vertices,
};

use super::frame::{self, Contents, Frame};
use super::profile::Profile;
use super::{Gpu, blit, clear, draw_own};
use crate::Transport;
use crate::convert::{PreparedDraw, Processing, TextureResource, Tiling, VertexResource};

/// What a texture needs room for once the board writes to it.
const WRITTEN_TEXTURE: &str = "a texture that the target is copied to";

impl<T: Transport> Gpu<T> {
    fn change_texture(&mut self, handle: TextureHandle, change: impl FnOnce(&mut Texture) -> Result<()>) -> Result<()> {
        let superseded = self.textures.get_mut(handle)?.change(change)?;
        self.supersede(superseded);
        Ok(())
    }
}

impl<T: Transport> Device for Gpu<T> {
    fn capabilities(&self) -> Capabilities {
        Capabilities::full(self.board.name())
    }

    fn warnings(&self) -> Vec<String> {
        Vec::from_iter(self.hints.warning())
    }

    fn set_target(&mut self, target: Target) -> Result<()> {
        target.validate()?;
        self.targets.set_main(target, Frame::new(target));
        self.board.end_frame();
        Ok(())
    }

    fn set(&mut self, change: Change) -> Result<()> {
        if let Change::Texture(_, Some(texture)) = change {
            self.textures.get(texture)?;
        }
        self.targets.current_mut()?.0.apply(change.clone())?;
        self.hints.note(&change);
        Ok(())
    }

    fn create_texture(&mut self, texture: &Texture) -> Result<TextureHandle> {
        Ok(self.textures.insert(TextureResource::new(texture.clone())))
    }

    fn destroy_texture(&mut self, texture: TextureHandle) -> Result<()> {
        self.textures.remove(texture)?;
        if let Ok((state, _)) = self.targets.current_mut() {
            state.unbind(texture);
        }
        Ok(())
    }

    fn create_vertex_buffer(&mut self, vertices: &Vertices) -> Result<VertexBufferHandle> {
        Ok(self.buffers.insert(VertexResource::new(vertices)))
    }

    fn destroy_vertex_buffer(&mut self, buffer: VertexBufferHandle) -> Result<()> {
        self.buffers.remove(buffer).map(drop)
    }

    fn clear(&mut self, clear: Clear) -> Result<()> {
        clear.validate()?;
        let (state, frame) = self.targets.current_mut()?;
        let mut draw = |frame: &mut Frame| {
            let (state, vertices) = clear::rectangle(clear, state)?;
            draw_own(&mut self.board, frame, (&state, &self.textures), Primitive::TriangleStrip, &vertices)
        };
        let whole = (state.viewport.width, state.viewport.height) == (state.target.width, state.target.height);
        if whole { frame.clear(clear, draw) } else { draw(frame) }
    }

    fn draw(&mut self, call: &Draw) -> Result<()> {
        let (state, frame) = self.targets.current_mut()?;
        let buffer = self.buffers.get(call.buffer)?;
        let parts = PreparedDraw::of_call(state, &self.textures, buffer, call, self.board.can_gather())?;
        if let Profile::Wide(board) = &self.board {
            parts.iter().try_for_each(|part| board.check_fits(part, frame.words()))?;
        }
        parts.into_iter().try_for_each(|part| frame.push(&mut self.board, part, state))
    }

    fn process_vertices(&mut self, buffer: VertexBufferHandle, flags: DrawFlags) -> Result<Vec<ProcessedVertex>> {
        let (state, _) = self.targets.current()?;
        Processing::of_buffer(state, self.buffers.get(buffer)?, flags, |batch| self.board.process(batch))
    }

    fn read_color(&mut self) -> Result<Surface<Color>> {
        self.read_color_with(|_| {})
    }

    fn read_color_rect(&mut self, rect: Rect) -> Result<Surface<Color>> {
        rect.check_on(self.targets.current()?.0.target)?;
        self.read_colors(rect, &mut |_| {})
    }

    fn read_depth(&mut self) -> Result<Surface<DepthStencil>> {
        self.read(|frame, board, _| frame.depth(board), self.whole_target()?, frame::depth_stencil, &mut |_| {})
    }

    fn present(&mut self) -> Result<()> {
        self.targets.current_mut()?.1.present(&mut self.board)?;
        self.board.end_frame();
        Ok(())
    }

    fn set_presentation(&mut self, presentation: Presentation) -> Result<()> {
        if let Profile::Wide(board) = &mut self.board {
            if presentation.doubled && !board.link.is_extended() {
                return Err(Error::device(
                    "the board's bitstream is too old to double a frame: build and load it again, \
                     with `hal6 synth` and `hal6 flash`",
                ));
            }
            board.presentation = presentation;
        }
        Ok(())
    }

    fn frames_shown(&mut self) -> Result<u64> {
        self.board.link_mut().frames_shown()
    }

    fn update_texture(&mut self, texture: TextureHandle, level: usize, x: u32, y: u32, from: &Texture) -> Result<()> {
        let to = self.textures.get(texture)?.texture().check_update(level, x, y, from)?;
        self.limit_old_blocks(texture)?;
        let resource = self.textures.get_mut(texture)?;
        if let (Some(_), Profile::Wide(board)) = (resource.block(), &mut self.board) {
            board.update_texture(resource, level, to, from).map_err(|error| error.into_error(WRITTEN_TEXTURE))?;
        }
        self.change_texture(texture, |texture| texture.update(level, x, y, from))
    }

    fn update_palette(&mut self, texture: TextureHandle, first: usize, colors: &[Color]) -> Result<()> {
        self.change_texture(texture, |texture| texture.update_palette(first, colors))
    }

    fn set_color_key(&mut self, texture: TextureHandle, key: Option<u32>) -> Result<()> {
        let resource = self.textures.get(texture)?;
        if resource.block().is_some() && resource.texture().color_key() != key {
            self.limit_old_blocks(texture)?;
            if let Profile::Wide(board) = &mut self.board {
                let moved = board.unshare(self.textures.get_mut(texture)?);
                moved.map_err(|error| error.into_error(WRITTEN_TEXTURE))?;
            }
        }
        self.change_texture(texture, |texture| texture.set_color_key(key))
    }

    fn read_texture(&mut self, texture: TextureHandle) -> Result<Texture> {
        let resource = self.textures.get(texture)?;
        let mut texture = resource.texture().clone();
        if let Some(block) = resource.block() {
            let (tiling, width, height) = (Tiling::of(&texture), texture.width(), texture.height());
            let words = tiling.row_words(0) * height.div_ceil(4) as usize;
            let texels = tiling.untile(&self.board.link_mut().read_memory(block.address, words)?, width, height);
            texture.update(0, 0, 0, &Texture::new(texture.format(), width, height, vec![texels])?)?;
        }
        Ok(texture)
    }

    fn update_vertex_buffer(&mut self, buffer: VertexBufferHandle, first: usize, vertices: &Vertices) -> Result<()> {
        let superseded = self.buffers.get_mut(buffer)?.update(first, vertices)?;
        self.supersede(superseded);
        Ok(())
    }

    fn preload_texture(&mut self, texture: TextureHandle) -> Result<()> {
        let texture = self.textures.get(texture)?.on_board();
        if texture.block.is_some() { Ok(()) } else { self.board.preload(&texture.blob) }
    }

    fn preload_vertex_buffer(&mut self, buffer: VertexBufferHandle) -> Result<()> {
        self.board.preload(&self.buffers.get(buffer)?.source().blob)
    }

    fn blit(&mut self, blit: Blit) -> Result<()> {
        let target = self.targets.current()?.0.target;
        let source = blit.validate(self.textures.get(blit.texture)?.texture(), target)?;
        self.blit_rect(blit.texture, source, blit.to, blit.keyed)
    }

    fn write_color(&mut self, x: u32, y: u32, pixels: &Surface<Color>) -> Result<()> {
        Rect::new(x, y, pixels.width(), pixels.height()).check_on(self.targets.current()?.0.target)?;
        self.supersede(pixels.pixels().len());
        for (piece, texture) in blit::textures(pixels)? {
            let handle = self.create_texture(&texture)?;
            let to = Rect { x: x + piece.x, y: y + piece.y, ..piece };
            self.blit_rect(handle, Rect { x: 0, y: 0, ..piece }, to, false).and(self.destroy_texture(handle))?;
        }
        Ok(())
    }

    fn copy_to_texture(&mut self, texture: TextureHandle, source: Rect, x: u32, y: u32) -> Result<()> {
        let (target, to) = (self.targets.current()?.0.target, Rect { x, y, ..source });
        source.check_on(target)?;
        self.textures.get(texture)?.texture().check_copy(to)?;
        self.limit_old_blocks(texture)?;
        let (frame, resource, width) = (self.targets.current_mut()?.1, self.textures.get_mut(texture)?, target.width);
        match (frame.color_in_mid_frame(&mut self.board)?, &mut self.board) {
            (Contents::OnBoard(colors), Profile::Wide(board)) if board.link.is_extended() => {
                let rows = (colors.address + source.y * width + source.x, width);
                board.copy_to_texture(resource, 0, to, rows).map_err(|error| error.into_error(WRITTEN_TEXTURE))
            }
            // The compact profile's pixels and texels are both on the host.
            _ => {
                let pixels = self.read_color_rect(source)?;
                self.change_texture(texture, |texture| texture.copy_pixels(x, y, &pixels))
            }
        }
    }

    fn create_target(&mut self, target: Target) -> Result<TargetHandle> {
        target.validate()?;
        let frame = Frame::new(target);
        self.check_room(frame.words())?;
        Ok(self.targets.create(target, frame))
    }

    fn select_target(&mut self, target: Option<TargetHandle>) -> Result<()> {
        self.targets.select(target)
    }

    fn destroy_target(&mut self, target: TargetHandle) -> Result<()> {
        self.targets.destroy(target)
    }
}
