//! The model as a [`Device`]: it keeps state, resources and pixels, and carries out each call at once.

use hal6_api::{
    Blit, Capabilities, Change, Clear, Color, DepthStencil, Device, Draw, DrawFlags, HandleTable, IgnoredHints,
    ProcessedVertex, Rect, Result, Surface, Target, TargetHandle, Targets, Texture, TextureHandle, VertexBufferHandle,
    Vertices,
};

use crate::stages::context::Context;
use crate::stages::geometry::process_vertices;
use crate::stages::pixel::output::{self, NO_DITHER, Pixel};
use crate::stages::raster::Scissor;
use crate::stages::{blit, pixel};
use crate::{FragmentTrace, draw};

/// The reference device: slow, exact, and independent of the hardware's arithmetic.
#[derive(Debug, Default)]
pub struct GoldenModel {
    targets: Targets<Surface<Pixel>>,
    textures: HandleTable<TextureHandle, Texture>,
    buffers: HandleTable<VertexBufferHandle, Vertices>,
    hints: IgnoredHints,
    watched: Option<(u32, u32)>,
    trace: Vec<FragmentTrace>,
    /// The draw calls since the main target was set.
    draws: usize,
    fragments: u64,
    presents: u64,
}

impl GoldenModel {
    /// A device with no target.
    pub fn new() -> Self {
        Self::default()
    }

    /// From now on, records each fragment that falls on this pixel.
    pub fn watch(&mut self, x: u32, y: u32) {
        self.watched = Some((x, y));
        self.trace.clear();
    }

    /// The fragments that have fallen on the watched pixel of any target since `set_target`, oldest first.
    pub fn trace(&self) -> &[FragmentTrace] {
        &self.trace
    }

    /// How many pixels primitives have covered since `set_target`, hidden or not.
    pub fn fragments(&self) -> u64 {
        self.fragments
    }

    fn context(&self, buffer: VertexBufferHandle, flags: DrawFlags) -> Result<Context> {
        let (state, _) = self.targets.current()?;
        Context::new(state, &self.textures, self.buffers.get(buffer)?, flags)
    }

    fn read<T>(&self, part: impl Fn(Pixel) -> T) -> Result<Surface<T>> {
        let (_, pixels) = self.targets.current()?;
        Ok(Surface::from_fn(pixels.width(), pixels.height(), |x, y| part(pixels[(x, y)])))
    }
}

/// The pixels of a new target.
fn fresh_pixels(target: Target) -> Result<Surface<Pixel>> {
    target.validate()?;
    Ok(Surface::filled(target.width, target.height, Pixel::fresh(target.format)))
}

impl Device for GoldenModel {
    fn capabilities(&self) -> Capabilities {
        Capabilities::full("golden model")
    }

    fn warnings(&self) -> Vec<String> {
        Vec::from_iter(self.hints.warning())
    }

    fn set_target(&mut self, target: Target) -> Result<()> {
        self.targets.set_main(target, fresh_pixels(target)?);
        (self.draws, self.fragments) = (0, 0);
        self.trace.clear();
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
        Ok(self.textures.insert(texture.clone()))
    }

    fn destroy_texture(&mut self, texture: TextureHandle) -> Result<()> {
        self.textures.remove(texture)?;
        if let Ok((state, _)) = self.targets.current_mut() {
            state.unbind(texture);
        }
        Ok(())
    }

    fn create_vertex_buffer(&mut self, vertices: &Vertices) -> Result<VertexBufferHandle> {
        Ok(self.buffers.insert(vertices.clone()))
    }

    fn destroy_vertex_buffer(&mut self, buffer: VertexBufferHandle) -> Result<()> {
        self.buffers.remove(buffer).map(drop)
    }

    fn clear(&mut self, clear: Clear) -> Result<()> {
        clear.validate()?;
        let (state, pixels) = self.targets.current_mut()?;
        for pixel in Scissor::of_viewport(&state.viewport).pixels() {
            pixels[pixel] = pixels[pixel].cleared(clear, state.target.format);
        }
        Ok(())
    }

    fn draw(&mut self, call: &Draw) -> Result<()> {
        let context = self.context(call.buffer, call.flags)?;
        let count = call.validate(context.vertices.len())?;
        if count > 0 {
            context.state.check_draw(context.vertices.format(), call.flags)?;
            context.check_sampling()?;
        }
        let (_, pixels) = self.targets.current_mut()?;
        for primitive in 0..count {
            draw::fragments(&context, call, primitive, &mut |fragment| {
                self.fragments += 1;
                let position = (fragment.x, fragment.y);
                let stored = &mut pixels[position];
                if self.watched == Some(position) {
                    let mut steps = Vec::new();
                    pixel::shade(&context, fragment, stored, &mut |step| steps.push(step));
                    self.trace.push(FragmentTrace { draw: self.draws, primitive, steps });
                } else {
                    pixel::shade(&context, fragment, stored, &mut |_| {});
                }
            });
        }
        self.draws += 1;
        Ok(())
    }

    fn process_vertices(&mut self, buffer: VertexBufferHandle, flags: DrawFlags) -> Result<Vec<ProcessedVertex>> {
        let context = self.context(buffer, flags)?;
        context.state.check_lighting(context.vertices.format(), flags)?;
        Ok(process_vertices::process(context))
    }

    fn read_color(&mut self) -> Result<Surface<Color>> {
        self.read(|pixel| pixel.color)
    }

    fn read_depth(&mut self) -> Result<Surface<DepthStencil>> {
        self.read(|pixel| pixel.depth_stencil)
    }

    fn present(&mut self) -> Result<()> {
        self.targets.current()?;
        self.presents += 1;
        Ok(())
    }

    fn frames_shown(&mut self) -> Result<u64> {
        Ok(self.presents)
    }

    fn update_texture(&mut self, texture: TextureHandle, level: usize, x: u32, y: u32, from: &Texture) -> Result<()> {
        self.textures.get_mut(texture)?.update(level, x, y, from)
    }

    fn update_palette(&mut self, texture: TextureHandle, first: usize, colors: &[Color]) -> Result<()> {
        self.textures.get_mut(texture)?.update_palette(first, colors)
    }

    fn set_color_key(&mut self, texture: TextureHandle, key: Option<u32>) -> Result<()> {
        self.textures.get_mut(texture)?.set_color_key(key)
    }

    fn read_texture(&mut self, texture: TextureHandle) -> Result<Texture> {
        self.textures.get(texture).cloned()
    }

    fn update_vertex_buffer(&mut self, buffer: VertexBufferHandle, first: usize, vertices: &Vertices) -> Result<()> {
        self.buffers.get_mut(buffer)?.update(first, vertices)
    }

    fn preload_texture(&mut self, texture: TextureHandle) -> Result<()> {
        self.textures.get(texture).map(drop)
    }

    fn preload_vertex_buffer(&mut self, buffer: VertexBufferHandle) -> Result<()> {
        self.buffers.get(buffer).map(drop)
    }

    fn blit(&mut self, call: Blit) -> Result<()> {
        let (state, pixels) = self.targets.current_mut()?;
        let texture = self.textures.get(call.texture)?;
        let source = call.validate(texture, state.target)?;
        for (pixel, color) in blit::pixels(texture, source, call.to, call.keyed, state.target.format) {
            pixels[pixel].color = color;
        }
        Ok(())
    }

    fn write_color(&mut self, x: u32, y: u32, colors: &Surface<Color>) -> Result<()> {
        let (state, pixels) = self.targets.current_mut()?;
        Rect::new(x, y, colors.width(), colors.height()).check_on(state.target)?;
        for row in 0..colors.height() {
            for column in 0..colors.width() {
                let color = output::store(state.target.format, colors[(column, row)], NO_DITHER);
                pixels[(x + column, y + row)].color = color;
            }
        }
        Ok(())
    }

    fn read_color_rect(&mut self, rect: Rect) -> Result<Surface<Color>> {
        let (state, pixels) = self.targets.current()?;
        rect.check_on(state.target)?;
        Ok(Surface::from_fn(rect.width, rect.height, |x, y| pixels[(rect.x + x, rect.y + y)].color))
    }

    fn copy_to_texture(&mut self, texture: TextureHandle, source: Rect, x: u32, y: u32) -> Result<()> {
        let pixels = self.read_color_rect(source)?;
        self.textures.get_mut(texture)?.copy_pixels(x, y, &pixels)
    }

    fn create_target(&mut self, target: Target) -> Result<TargetHandle> {
        Ok(self.targets.create(target, fresh_pixels(target)?))
    }

    fn select_target(&mut self, target: Option<TargetHandle>) -> Result<()> {
        self.targets.select(target)
    }

    fn destroy_target(&mut self, target: TargetHandle) -> Result<()> {
        self.targets.destroy(target)
    }
}
