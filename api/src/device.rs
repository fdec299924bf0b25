//! The trait that the golden model, the simulator and the boards all implement.

use glam::Mat4;

use crate::{
    Blit, Capabilities, Change, Clear, Color, DepthStencil, Draw, DrawFlags, Error, Light, LightState, Material,
    Presentation, Primitive, ProcessedVertex, Rect, RenderState, Result, StageState, Surface, Target, TargetHandle,
    Texture, TextureHandle, Transform, VertexBufferHandle, Vertices, Viewport,
};

/// A Direct3D 6 immediate-mode device. Start with [`Device::set_target`].
///
/// A device may defer drawing until a picture is read or presented; the result is that of
/// carrying out each call at once. So a draw keeps the texels, palette and vertices that it was given,
/// whatever is done to them afterwards.
///
/// hal6's own devices have every call. Where a default is an error, that is for other implementations.
pub trait Device {
    /// What the device can do.
    fn capabilities(&self) -> Capabilities;

    /// What the device has been asked for and draws without, such as antialiasing. Show them to the user.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Starts a fresh main target, with colour 0, depth 1 and stencil 0, selects it, and puts all state
    /// back to its defaults. Textures, vertex buffers and further targets stay.
    fn set_target(&mut self, target: Target) -> Result<()>;

    /// Changes one piece of state.
    fn set(&mut self, change: Change) -> Result<()>;

    /// Keeps a texture on the device.
    fn create_texture(&mut self, texture: &Texture) -> Result<TextureHandle>;

    /// Frees a texture, and unbinds it from every stage. Earlier draws are not affected.
    fn destroy_texture(&mut self, texture: TextureHandle) -> Result<()>;

    /// Keeps vertices on the device.
    fn create_vertex_buffer(&mut self, vertices: &Vertices) -> Result<VertexBufferHandle>;

    /// Frees a vertex buffer. Earlier draws are not affected.
    fn destroy_vertex_buffer(&mut self, buffer: VertexBufferHandle) -> Result<()>;

    /// Fills the viewport's rectangle.
    fn clear(&mut self, clear: Clear) -> Result<()>;

    /// Draws primitives with the present state. It leaves out an incomplete last primitive, and any with a vertex that
    /// is not [drawable](crate::Vertex::is_drawable).
    fn draw(&mut self, draw: &Draw) -> Result<()>;

    /// Transforms and lights a buffer without drawing it.
    ///
    /// With `do_not_clip` no clip flag is set. Transformed vertices are copied, with no clip flag.
    fn process_vertices(&mut self, buffer: VertexBufferHandle, flags: DrawFlags) -> Result<Vec<ProcessedVertex>>;

    /// Finishes drawing and reads the colours. Narrow channels widen by bit replication, and a
    /// target without alpha reads as opaque.
    fn read_color(&mut self) -> Result<Surface<Color>>;

    /// Finishes drawing and reads depth and stencil.
    fn read_depth(&mut self) -> Result<Surface<DepthStencil>>;

    /// Ends a frame, and shows the selected target if the device has a screen. Target and state stay.
    fn present(&mut self) -> Result<()>;

    /// Chooses how later frames are presented.
    fn set_presentation(&mut self, _presentation: Presentation) -> Result<()> {
        Ok(())
    }

    /// How many presented frames have reached the screen, or been finished by a device that has none.
    fn frames_shown(&mut self) -> Result<u64> {
        missing("counting frames")
    }

    /// Changes part of a texture: see [`Texture::update`].
    fn update_texture(
        &mut self,
        _texture: TextureHandle,
        _level: usize,
        _x: u32,
        _y: u32,
        _from: &Texture,
    ) -> Result<()> {
        missing("updating a texture")
    }

    /// Replaces the colours of a `P8` texture's palette, from number `first` up.
    fn update_palette(&mut self, _texture: TextureHandle, _first: usize, _colors: &[Color]) -> Result<()> {
        missing("updating a palette")
    }

    /// Replaces or removes a texture's colour key.
    fn set_color_key(&mut self, _texture: TextureHandle, _key: Option<u32>) -> Result<()> {
        missing("changing a colour key")
    }

    /// The texture as it is now, with every update and copy.
    fn read_texture(&mut self, _texture: TextureHandle) -> Result<Texture> {
        missing("reading a texture")
    }

    /// Changes part of a vertex buffer: see [`Vertices::update`].
    fn update_vertex_buffer(&mut self, _buffer: VertexBufferHandle, _first: usize, _vertices: &Vertices) -> Result<()> {
        missing("updating a vertex buffer")
    }

    /// Sends a texture to the device's memory now, so that its first draw does not wait for it.
    fn preload_texture(&mut self, _texture: TextureHandle) -> Result<()> {
        Ok(())
    }

    /// The same for a vertex buffer.
    fn preload_vertex_buffer(&mut self, _buffer: VertexBufferHandle) -> Result<()> {
        Ok(())
    }

    /// Copies texels to the target. It ignores state and the viewport, and leaves depth and stencil alone.
    /// Colours are stored as a clear's are: rounded to the target's format, without dither.
    fn blit(&mut self, _blit: Blit) -> Result<()> {
        missing("a blit")
    }

    /// Writes pixels to the target, with their top left at (x, y), as an unstretched blit would.
    fn write_color(&mut self, _x: u32, _y: u32, _pixels: &Surface<Color>) -> Result<()> {
        missing("writing to the target")
    }

    /// Like [`Device::read_color`], but reads only a rectangle.
    fn read_color_rect(&mut self, rect: Rect) -> Result<Surface<Color>> {
        self.read_color()?.crop(rect)
    }

    /// Copies a rectangle of the target to (x, y) of a texture: see [`Texture::copy_pixels`].
    fn copy_to_texture(&mut self, _texture: TextureHandle, _source: Rect, _x: u32, _y: u32) -> Result<()> {
        missing("copying the target to a texture")
    }

    /// Makes a further target, with colour 0, depth 1, stencil 0 and a viewport that covers it.
    fn create_target(&mut self, _target: Target) -> Result<TargetHandle> {
        missing("a further target")
    }

    /// Chooses the target that later calls draw on, read and present. `None` is the main target.
    /// Each target keeps its pixels and its viewport; all other state stays as it is.
    fn select_target(&mut self, _target: Option<TargetHandle>) -> Result<()> {
        missing("a further target")
    }

    /// Frees a further target. If it was selected, the main target is selected in its place.
    fn destroy_target(&mut self, _target: TargetHandle) -> Result<()> {
        missing("a further target")
    }

    /// Sets a render state.
    fn set_render_state(&mut self, state: RenderState) -> Result<()> {
        self.set(Change::Render(state))
    }

    /// Sets a light state.
    fn set_light_state(&mut self, state: LightState) -> Result<()> {
        self.set(Change::Light(state))
    }

    /// Sets a state of one texture stage.
    fn set_stage_state(&mut self, stage: usize, state: StageState) -> Result<()> {
        self.set(Change::Stage(stage, state))
    }

    /// Binds a texture, or none, to a stage.
    fn set_texture(&mut self, stage: usize, texture: Option<TextureHandle>) -> Result<()> {
        self.set(Change::Texture(stage, texture))
    }

    /// Sets a matrix.
    fn set_transform(&mut self, which: Transform, matrix: Mat4) -> Result<()> {
        self.set(Change::Transform(which, matrix))
    }

    /// Sets the viewport.
    fn set_viewport(&mut self, viewport: Viewport) -> Result<()> {
        self.set(Change::Viewport(viewport))
    }

    /// Selects a material, which turns lighting on for vertices that have normals.
    fn set_material(&mut self, material: Material) -> Result<()> {
        self.set(Change::Material(Some(material)))
    }

    /// Replaces all lights.
    fn set_lights(&mut self, lights: &[Light]) -> Result<()> {
        self.set(Change::Lights(lights.to_vec()))
    }

    /// Draws vertices that the device does not keep.
    fn draw_primitive(&mut self, primitive: Primitive, vertices: &Vertices) -> Result<()> {
        draw_once(self, primitive, vertices, None)
    }

    /// Draws, by index, vertices that the device does not keep.
    fn draw_indexed_primitive(&mut self, primitive: Primitive, vertices: &Vertices, indices: &[u16]) -> Result<()> {
        draw_once(self, primitive, vertices, Some(indices))
    }
}

fn missing<T>(feature: &str) -> Result<T> {
    Err(Error::Unsupported(format!("{feature}, on this device,")))
}

/// Passes each of the listed calls on to the device behind a pointer.
macro_rules! forward_calls {
    ($($call:ident($($argument:ident: $Type:ty),*) -> $Answer:ty;)*) => {$(
        fn $call(&mut self, $($argument: $Type),*) -> Result<$Answer> {
            (**self).$call($($argument),*)
        }
    )*};
}

/// A device that is borrowed, or chosen at run time, goes wherever a device is taken by value.
macro_rules! forward {
    ($($Pointer:ty),*) => {$(
        impl<D: Device + ?Sized> Device for $Pointer {
            fn capabilities(&self) -> Capabilities {
                (**self).capabilities()
            }

            fn warnings(&self) -> Vec<String> {
                (**self).warnings()
            }

            forward_calls! {
                set_target(target: Target) -> ();
                set(change: Change) -> ();
                create_texture(texture: &Texture) -> TextureHandle;
                destroy_texture(texture: TextureHandle) -> ();
                create_vertex_buffer(vertices: &Vertices) -> VertexBufferHandle;
                destroy_vertex_buffer(buffer: VertexBufferHandle) -> ();
                clear(clear: Clear) -> ();
                draw(draw: &Draw) -> ();
                process_vertices(buffer: VertexBufferHandle, flags: DrawFlags) -> Vec<ProcessedVertex>;
                read_color() -> Surface<Color>;
                read_depth() -> Surface<DepthStencil>;
                present() -> ();
                set_presentation(presentation: Presentation) -> ();
                frames_shown() -> u64;
                update_texture(texture: TextureHandle, level: usize, x: u32, y: u32, from: &Texture) -> ();
                update_palette(texture: TextureHandle, first: usize, colors: &[Color]) -> ();
                set_color_key(texture: TextureHandle, key: Option<u32>) -> ();
                read_texture(texture: TextureHandle) -> Texture;
                update_vertex_buffer(buffer: VertexBufferHandle, first: usize, vertices: &Vertices) -> ();
                preload_texture(texture: TextureHandle) -> ();
                preload_vertex_buffer(buffer: VertexBufferHandle) -> ();
                blit(blit: Blit) -> ();
                write_color(x: u32, y: u32, pixels: &Surface<Color>) -> ();
                read_color_rect(rect: Rect) -> Surface<Color>;
                copy_to_texture(texture: TextureHandle, source: Rect, x: u32, y: u32) -> ();
                create_target(target: Target) -> TargetHandle;
                select_target(target: Option<TargetHandle>) -> ();
                destroy_target(target: TargetHandle) -> ();
            }
        }
    )*};
}
forward!(&mut D, Box<D>);

/// Draws from a vertex buffer that lives for this one call.
fn draw_once(
    device: &mut (impl Device + ?Sized),
    primitive: Primitive,
    vertices: &Vertices,
    indices: Option<&[u16]>,
) -> Result<()> {
    let buffer = device.create_vertex_buffer(vertices)?;
    let drawn = device.draw(&Draw { indices, ..Draw::new(primitive, buffer) });
    drawn.and(device.destroy_vertex_buffer(buffer))
}
