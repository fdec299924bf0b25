//! The model as a [`Device`]: it keeps state, resources and pixels, and carries out each call at once.

use hal6_api::{
    Capabilities, Change, Clear, Color, DepthStencil, Device, Draw, DrawFlags, Error, HandleTable, ProcessedVertex,
    Result, State, Surface, Target, Texture, TextureHandle, VertexBufferHandle, Vertices,
};

use crate::stages::context::Context;
use crate::stages::geometry::process_vertices;
use crate::stages::pixel;
use crate::stages::pixel::output::Pixel;
use crate::stages::raster::Scissor;
use crate::{FragmentTrace, draw};

/// The reference device: slow, exact, and independent of the hardware's arithmetic.
#[derive(Debug, Default)]
pub struct GoldenModel {
    frame: Option<Frame>,
    textures: HandleTable<TextureHandle, Texture>,
    buffers: HandleTable<VertexBufferHandle, Vertices>,
    watched: Option<(u32, u32)>,
    trace: Vec<FragmentTrace>,
}

/// Everything that starts afresh with a target.
#[derive(Debug)]
struct Frame {
    state: State,
    pixels: Surface<Pixel>,
    draws: usize,
    fragments: u64,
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

    /// The fragments that have fallen on the watched pixel of the present target, oldest first.
    pub fn trace(&self) -> &[FragmentTrace] {
        &self.trace
    }

    /// How many pixels of the present target primitives have covered, hidden or not.
    pub fn fragments(&self) -> u64 {
        self.frame.as_ref().map_or(0, |frame| frame.fragments)
    }

    fn context(&self, buffer: VertexBufferHandle, flags: DrawFlags) -> Result<Context> {
        let state = &self.frame.as_ref().ok_or(Error::NoTarget)?.state;
        Context::new(state, &self.textures, self.buffers.get(buffer)?, flags)
    }

    fn frame(&mut self) -> Result<&mut Frame> {
        self.frame.as_mut().ok_or(Error::NoTarget)
    }

    fn read<T>(&mut self, part: impl Fn(Pixel) -> T) -> Result<Surface<T>> {
        let pixels = &self.frame()?.pixels;
        Ok(Surface::from_fn(pixels.width(), pixels.height(), |x, y| part(pixels[(x, y)])))
    }
}

impl Device for GoldenModel {
    fn capabilities(&self) -> Capabilities {
        Capabilities::full("golden model")
    }

    fn set_target(&mut self, target: Target) -> Result<()> {
        target.validate()?;
        self.frame = Some(Frame {
            state: State::new(target),
            pixels: Surface::filled(target.width, target.height, Pixel::fresh(target.format)),
            draws: 0,
            fragments: 0,
        });
        self.trace.clear();
        Ok(())
    }

    fn set(&mut self, change: Change) -> Result<()> {
        if let Change::Texture(_, Some(texture)) = change {
            self.textures.get(texture)?;
        }
        self.frame()?.state.apply(change)
    }

    fn create_texture(&mut self, texture: &Texture) -> Result<TextureHandle> {
        Ok(self.textures.insert(texture.clone()))
    }

    fn destroy_texture(&mut self, texture: TextureHandle) -> Result<()> {
        self.textures.remove(texture)?;
        if let Some(frame) = &mut self.frame {
            frame.state.unbind(texture);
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
        let Frame { state, pixels, .. } = self.frame()?;
        for place in Scissor::of_viewport(&state.viewport).pixels() {
            pixels[place] = pixels[place].cleared(clear, state.target.format);
        }
        Ok(())
    }

    fn draw(&mut self, call: &Draw) -> Result<()> {
        let context = self.context(call.buffer, call.flags)?;
        let count = call.validate(context.vertices.len())?;
        let frame = self.frame.as_mut().ok_or(Error::NoTarget)?;
        for primitive in 0..count {
            draw::fragments(&context, call, primitive, &mut |fragment| {
                frame.fragments += 1;
                let place = (fragment.x, fragment.y);
                let stored = &mut frame.pixels[place];
                if self.watched == Some(place) {
                    let mut steps = Vec::new();
                    pixel::shade(&context, fragment, stored, &mut |step| steps.push(step));
                    self.trace.push(FragmentTrace { draw: frame.draws, primitive, steps });
                } else {
                    pixel::shade(&context, fragment, stored, &mut |_| {});
                }
            });
        }
        frame.draws += 1;
        Ok(())
    }

    fn process_vertices(&mut self, buffer: VertexBufferHandle, flags: DrawFlags) -> Result<Vec<ProcessedVertex>> {
        Ok(process_vertices::process(self.context(buffer, flags)?))
    }

    fn read_color(&mut self) -> Result<Surface<Color>> {
        self.read(|pixel| pixel.color)
    }

    fn read_depth(&mut self) -> Result<Surface<DepthStencil>> {
        self.read(|pixel| pixel.depth_stencil)
    }

    fn present(&mut self) -> Result<()> {
        self.frame().map(drop)
    }
}
