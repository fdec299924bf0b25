//! The trait that the golden model, the simulator and the boards all implement.

use glam::Mat4;

use crate::{
    Capabilities, Change, Clear, Color, DepthStencil, Draw, DrawFlags, Light, LightState, Material, Primitive,
    ProcessedVertex, RenderState, Result, StageState, Surface, Target, Texture, TextureHandle, Transform,
    VertexBufferHandle, Vertices, Viewport,
};

/// A Direct3D 6 immediate-mode device. Start with [`Device::set_target`].
///
/// A device may put off drawing until a picture is read or presented; the result is that of
/// carrying out each call at once.
pub trait Device {
    /// What the device can do.
    fn capabilities(&self) -> Capabilities;

    /// Starts a fresh target, with colour 0, depth 1 and stencil 0, and puts all state back to its
    /// defaults. Textures and vertex buffers stay.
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

    /// Draws primitives with the present state.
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

    /// Finishes drawing and shows the frame, if the device has a screen. Target and state stay.
    fn present(&mut self) -> Result<()>;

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

/// A device that is borrowed, or chosen at run time, goes wherever a device is taken by value.
macro_rules! forward {
    ($($Pointer:ty),*) => {$(
        impl<D: Device + ?Sized> Device for $Pointer {
            fn capabilities(&self) -> Capabilities {
                (**self).capabilities()
            }

            fn set_target(&mut self, target: Target) -> Result<()> {
                (**self).set_target(target)
            }

            fn set(&mut self, change: Change) -> Result<()> {
                (**self).set(change)
            }

            fn create_texture(&mut self, texture: &Texture) -> Result<TextureHandle> {
                (**self).create_texture(texture)
            }

            fn destroy_texture(&mut self, texture: TextureHandle) -> Result<()> {
                (**self).destroy_texture(texture)
            }

            fn create_vertex_buffer(&mut self, vertices: &Vertices) -> Result<VertexBufferHandle> {
                (**self).create_vertex_buffer(vertices)
            }

            fn destroy_vertex_buffer(&mut self, buffer: VertexBufferHandle) -> Result<()> {
                (**self).destroy_vertex_buffer(buffer)
            }

            fn clear(&mut self, clear: Clear) -> Result<()> {
                (**self).clear(clear)
            }

            fn draw(&mut self, draw: &Draw) -> Result<()> {
                (**self).draw(draw)
            }

            fn process_vertices(&mut self, buffer: VertexBufferHandle, flags: DrawFlags) -> Result<Vec<ProcessedVertex>> {
                (**self).process_vertices(buffer, flags)
            }

            fn read_color(&mut self) -> Result<Surface<Color>> {
                (**self).read_color()
            }

            fn read_depth(&mut self) -> Result<Surface<DepthStencil>> {
                (**self).read_depth()
            }

            fn present(&mut self) -> Result<()> {
                (**self).present()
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
