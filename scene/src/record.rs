//! A device that writes down the calls that it passes on to another.

use std::collections::HashMap;

use hal6_api::{
    Capabilities, Change, Clear, Color, DepthStencil, Device, Draw, DrawFlags, Error, MAX_STAGES, Primitive,
    ProcessedVertex, Result, Surface, Target, Texture, TextureHandle, VertexBufferHandle, Vertices,
};

use crate::{Command, Mesh, Scene};

/// Wraps a device, and keeps as a [`Scene`] every call that it has accepted since `set_target`.
///
/// Playing that scene gives the picture that the wrapped device holds.
#[derive(Debug)]
pub struct Recorder<D> {
    device: D,
    textures: HashMap<TextureHandle, Texture>,
    buffers: HashMap<VertexBufferHandle, Vertices>,
    recording: Option<Recording>,
}

/// The scene so far, and the names that it has for the device's resources.
#[derive(Debug)]
struct Recording {
    scene: Scene,
    texture_names: HashMap<TextureHandle, String>,
    mesh_names: HashMap<(VertexBufferHandle, Primitive, Option<Vec<u16>>), String>,
    bound: [Option<TextureHandle>; MAX_STAGES],
}

impl<D: Device> Recorder<D> {
    /// Wraps a device. Create the target and all resources through the recorder.
    pub fn new(device: D) -> Self {
        Self { device, textures: HashMap::new(), buffers: HashMap::new(), recording: None }
    }

    /// The calls since the last `set_target`, or `None` before the first.
    pub fn scene(&self) -> Option<&Scene> {
        self.recording.as_ref().map(|recording| &recording.scene)
    }

    /// Gives the wrapped device back.
    pub fn into_inner(self) -> D {
        self.device
    }
}

impl<D: Device> Device for Recorder<D> {
    fn capabilities(&self) -> Capabilities {
        self.device.capabilities()
    }

    fn set_target(&mut self, target: Target) -> Result<()> {
        self.device.set_target(target)?;
        self.recording = Some(Recording {
            scene: Scene::new(target),
            texture_names: HashMap::new(),
            mesh_names: HashMap::new(),
            bound: [None; MAX_STAGES],
        });
        Ok(())
    }

    fn set(&mut self, change: Change) -> Result<()> {
        let texture = match change {
            Change::Texture(_, Some(handle)) => {
                Some((handle, self.textures.get(&handle).ok_or(Error::StaleHandle("texture"))?))
            }
            _ => None,
        };
        let Recording { scene, texture_names, bound, .. } = self.recording.as_mut().ok_or(Error::NoTarget)?;
        self.device.set(change.clone())?;
        let Change::Texture(stage, handle) = change else {
            scene.commands.push(Command::Set(change));
            return Ok(());
        };
        let name = texture.map(|(handle, texture)| {
            let name = texture_names.entry(handle).or_insert_with(|| format!("texture{}", scene.textures.len()));
            scene.textures.insert(name.clone(), texture.clone());
            name.clone()
        });
        bound[stage] = handle;
        scene.commands.push(Command::Texture(stage, name));
        Ok(())
    }

    fn create_texture(&mut self, texture: &Texture) -> Result<TextureHandle> {
        let handle = self.device.create_texture(texture)?;
        self.textures.insert(handle, texture.clone());
        Ok(handle)
    }

    fn destroy_texture(&mut self, texture: TextureHandle) -> Result<()> {
        self.device.destroy_texture(texture)?;
        self.textures.remove(&texture);
        if let Some(Recording { scene, bound, .. }) = &mut self.recording {
            for (stage, bound) in bound.iter_mut().enumerate() {
                if bound.take_if(|bound| *bound == texture).is_some() {
                    scene.commands.push(Command::Texture(stage, None));
                }
            }
        }
        Ok(())
    }

    fn create_vertex_buffer(&mut self, vertices: &Vertices) -> Result<VertexBufferHandle> {
        let handle = self.device.create_vertex_buffer(vertices)?;
        self.buffers.insert(handle, vertices.clone());
        Ok(handle)
    }

    fn destroy_vertex_buffer(&mut self, buffer: VertexBufferHandle) -> Result<()> {
        self.device.destroy_vertex_buffer(buffer)?;
        self.buffers.remove(&buffer);
        Ok(())
    }

    fn clear(&mut self, clear: Clear) -> Result<()> {
        clear.validate()?;
        let recording = self.recording.as_mut().ok_or(Error::NoTarget)?;
        self.device.clear(clear)?;
        recording.scene.commands.push(Command::Clear(clear));
        Ok(())
    }

    fn draw(&mut self, draw: &Draw) -> Result<()> {
        let Recording { scene, mesh_names, .. } = self.recording.as_mut().ok_or(Error::NoTarget)?;
        let vertices = self.buffers.get(&draw.buffer).ok_or(Error::StaleHandle("vertex buffer"))?;
        self.device.draw(draw)?;
        let key = (draw.buffer, draw.primitive, draw.indices.map(<[u16]>::to_vec));
        let name = mesh_names.entry(key).or_insert_with_key(|(_, primitive, indices)| {
            let name = format!("mesh{}", scene.meshes.len());
            let mesh = Mesh { primitive: *primitive, vertices: vertices.clone(), indices: indices.clone() };
            scene.meshes.insert(name.clone(), mesh);
            name
        });
        scene.commands.push(Command::Draw(name.clone(), draw.flags));
        Ok(())
    }

    fn process_vertices(&mut self, buffer: VertexBufferHandle, flags: DrawFlags) -> Result<Vec<ProcessedVertex>> {
        self.device.process_vertices(buffer, flags)
    }

    fn read_color(&mut self) -> Result<Surface<Color>> {
        self.device.read_color()
    }

    fn read_depth(&mut self) -> Result<Surface<DepthStencil>> {
        self.device.read_depth()
    }

    fn present(&mut self) -> Result<()> {
        self.device.present()
    }
}
