//! A device that writes down the calls that it passes on to another.

mod recording;

use std::collections::HashMap;

use hal6_api::{
    Blit, Capabilities, Change, Clear, Color, DepthStencil, Device, Draw, DrawFlags, Error, Presentation,
    ProcessedVertex, Rect, Result, Surface, Target, TargetHandle, Texture, TextureHandle, VertexBufferHandle, Vertices,
    Viewport,
};

use self::recording::Recording;
use crate::{Command, Scene};

/// Wraps a device, and keeps as a [`Scene`] every call that it has accepted since `set_target`.
///
/// Playing that scene gives the picture that the wrapped device's main target holds. The scene declares each
/// resource as it was when the recording first met it. What only the device knows by then is read back: a
/// texture that an earlier recording copied pixels into, and a further target that one drew on.
#[derive(Debug)]
pub struct Recorder<D> {
    device: D,
    /// Each texture as it is now, or `None` if pixels have been copied into it.
    textures: HashMap<TextureHandle, Option<Texture>>,
    buffers: HashMap<VertexBufferHandle, Vertices>,
    targets: HashMap<TargetHandle, FurtherTarget>,
    selected: Option<TargetHandle>,
    recording: Option<Recording>,
}

#[derive(Debug)]
struct FurtherTarget {
    target: Target,
    /// Its viewport, once it has been selected.
    viewport: Option<Viewport>,
}

impl<D: Device> Recorder<D> {
    /// Wraps a device. Create the target and all resources through the recorder.
    pub fn new(device: D) -> Self {
        Self {
            device,
            textures: HashMap::new(),
            buffers: HashMap::new(),
            targets: HashMap::new(),
            selected: None,
            recording: None,
        }
    }

    /// The calls since the last `set_target`, or `None` before the first.
    pub fn scene(&self) -> Option<&Scene> {
        self.recording.as_ref().map(|recording| &recording.scene)
    }

    /// Gives the wrapped device back.
    pub fn into_inner(self) -> D {
        self.device
    }

    /// Makes a call that needs a target, and gives the recording to write it in.
    fn call(&mut self, call: impl FnOnce(&mut D) -> Result<()>) -> Result<&mut Recording> {
        let recording = self.recording.as_mut().ok_or(Error::NoTarget)?;
        call(&mut self.device)?;
        Ok(recording)
    }

    /// Makes a call that involves a texture. If there is a recording, it gets the `command` for the texture's name.
    fn call_with_texture(
        &mut self,
        texture: TextureHandle,
        call: impl FnOnce(&mut D) -> Result<()>,
        command: impl FnOnce(String, &mut Recording) -> Command,
    ) -> Result<()> {
        let known = self.textures.get_mut(&texture).ok_or(Error::StaleHandle("texture"))?;
        let Some(recording) = &mut self.recording else {
            return call(&mut self.device);
        };
        let name = match recording.texture_names.get(&texture) {
            Some(name) => call(&mut self.device).map(|()| name.clone())?,
            None => {
                let before = known.clone().map_or_else(|| self.device.read_texture(texture), Ok)?;
                call(&mut self.device)?;
                let name = recording.declare(known.insert(before).clone());
                recording.texture_names.insert(texture, name.clone());
                name
            }
        };
        let command = command(name, recording);
        recording.push(command);
        Ok(())
    }

    /// Makes a change that the device has accepted in the recorder's own copy of the texture too.
    fn follow(&mut self, texture: TextureHandle, change: impl FnOnce(&mut Texture) -> Result<()>) -> Result<()> {
        self.textures.get_mut(&texture).and_then(Option::as_mut).map_or(Ok(()), change)
    }
}

impl<D: Device> Device for Recorder<D> {
    fn capabilities(&self) -> Capabilities {
        self.device.capabilities()
    }

    fn warnings(&self) -> Vec<String> {
        self.device.warnings()
    }

    fn set_target(&mut self, target: Target) -> Result<()> {
        self.device.set_target(target)?;
        (self.recording, self.selected) = (Some(Recording::new(target)), None);
        Ok(())
    }

    fn set(&mut self, change: Change) -> Result<()> {
        let call = |device: &mut D| device.set(change.clone());
        match change {
            Change::Texture(stage, Some(texture)) => self.call_with_texture(texture, call, |name, recording| {
                recording.bound[stage] = Some(texture);
                Command::Texture(stage, Some(name))
            })?,
            Change::Texture(stage, None) => {
                let recording = self.call(call)?;
                recording.bound[stage] = None;
                recording.push(Command::Texture(stage, None));
            }
            _ => self.call(call)?.push(Command::Set(change.clone())),
        }
        let further = self.selected.and_then(|handle| self.targets.get_mut(&handle));
        if let (Change::Viewport(viewport), Some(further)) = (change, further) {
            further.viewport = Some(viewport);
        }
        Ok(())
    }

    fn create_texture(&mut self, texture: &Texture) -> Result<TextureHandle> {
        let handle = self.device.create_texture(texture)?;
        self.textures.insert(handle, Some(texture.clone()));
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
        self.call(|device| device.clear(clear))?.push(Command::Clear(clear));
        Ok(())
    }

    fn draw(&mut self, draw: &Draw) -> Result<()> {
        let recording = self.recording.as_mut().ok_or(Error::NoTarget)?;
        let vertices = self.buffers.get(&draw.buffer).ok_or(Error::StaleHandle("vertex buffer"))?;
        self.device.draw(draw)?;
        recording.draw(draw, vertices)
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
        self.call(D::present)?.push(Command::Present);
        Ok(())
    }

    fn set_presentation(&mut self, presentation: Presentation) -> Result<()> {
        self.device.set_presentation(presentation)
    }

    fn frames_shown(&mut self) -> Result<u64> {
        self.device.frames_shown()
    }

    fn update_texture(&mut self, handle: TextureHandle, level: usize, x: u32, y: u32, from: &Texture) -> Result<()> {
        self.call_with_texture(
            handle,
            |device| device.update_texture(handle, level, x, y, from),
            |texture, recording| Command::UpdateTexture { texture, from: recording.declare(from.clone()), level, x, y },
        )?;
        self.follow(handle, |texture| texture.update(level, x, y, from))
    }

    fn update_palette(&mut self, handle: TextureHandle, first: usize, colors: &[Color]) -> Result<()> {
        self.call_with_texture(
            handle,
            |device| device.update_palette(handle, first, colors),
            |texture, _| Command::Palette { texture, first, colors: colors.to_vec() },
        )?;
        self.follow(handle, |texture| texture.update_palette(first, colors))
    }

    fn set_color_key(&mut self, handle: TextureHandle, key: Option<u32>) -> Result<()> {
        self.call_with_texture(
            handle,
            |device| device.set_color_key(handle, key),
            |texture, _| Command::ColorKey(texture, key),
        )?;
        self.follow(handle, |texture| texture.set_color_key(key))
    }

    fn read_texture(&mut self, texture: TextureHandle) -> Result<Texture> {
        self.device.read_texture(texture)
    }

    fn update_vertex_buffer(&mut self, buffer: VertexBufferHandle, first: usize, vertices: &Vertices) -> Result<()> {
        let known = self.buffers.get_mut(&buffer).ok_or(Error::StaleHandle("vertex buffer"))?;
        self.device.update_vertex_buffer(buffer, first, vertices)?;
        known.update(first, vertices)?;
        if let Some(recording) = &mut self.recording {
            recording.invalidate(buffer, first..first + vertices.len());
        }
        Ok(())
    }

    fn preload_texture(&mut self, handle: TextureHandle) -> Result<()> {
        self.call_with_texture(handle, |device| device.preload_texture(handle), |name, _| Command::PreloadTexture(name))
    }

    fn preload_vertex_buffer(&mut self, buffer: VertexBufferHandle) -> Result<()> {
        self.device.preload_vertex_buffer(buffer)?;
        if let Some(recording) = &mut self.recording {
            recording.preload(buffer);
        }
        Ok(())
    }

    fn blit(&mut self, blit: Blit) -> Result<()> {
        let Blit { texture: handle, source, to, keyed, .. } = blit;
        self.recording.as_ref().ok_or(Error::NoTarget)?;
        self.call_with_texture(
            handle,
            |device| device.blit(blit),
            |texture, _| Command::Blit { texture, source, to, keyed },
        )
    }

    fn write_color(&mut self, x: u32, y: u32, pixels: &Surface<Color>) -> Result<()> {
        self.call(|device| device.write_color(x, y, pixels))?.write_color(x, y, pixels)
    }

    fn read_color_rect(&mut self, rect: Rect) -> Result<Surface<Color>> {
        self.device.read_color_rect(rect)
    }

    fn copy_to_texture(&mut self, handle: TextureHandle, source: Rect, x: u32, y: u32) -> Result<()> {
        self.recording.as_ref().ok_or(Error::NoTarget)?;
        self.call_with_texture(
            handle,
            |device| device.copy_to_texture(handle, source, x, y),
            |texture, _| Command::CopyToTexture { texture, source, x, y },
        )?;
        self.textures.insert(handle, None);
        Ok(())
    }

    fn create_target(&mut self, target: Target) -> Result<TargetHandle> {
        let handle = self.device.create_target(target)?;
        self.targets.insert(handle, FurtherTarget { target, viewport: None });
        Ok(handle)
    }

    fn select_target(&mut self, target: Option<TargetHandle>) -> Result<()> {
        let recording = self.recording.as_mut().ok_or(Error::NoTarget)?;
        let further = target.map(|handle| self.targets.get_mut(&handle).ok_or(Error::StaleHandle("target")));
        let further = further.transpose()?;
        self.device.select_target(target)?;
        self.selected = target;
        let Some((handle, further)) = target.zip(further) else {
            recording.push(Command::SelectTarget(None));
            return Ok(());
        };
        if let Some(name) = recording.target_names.get(&handle) {
            recording.push(Command::SelectTarget(Some(name.clone())));
            return Ok(());
        }

        let name = format!("target{}", recording.scene.targets.len());
        recording.scene.targets.insert(name.clone(), further.target);
        recording.target_names.insert(handle, name.clone());
        recording.push(Command::SelectTarget(Some(name)));
        match further.viewport {
            None => further.viewport = Some(Viewport::new(0, 0, further.target.width, further.target.height)),
            // A scene's targets start fresh, so this one is given what it held before the recording began.
            Some(viewport) => {
                recording.write_depth(&self.device.read_depth()?);
                recording.write_color(0, 0, &self.device.read_color()?)?;
                recording.push(Command::Set(Change::Viewport(viewport)));
            }
        }
        Ok(())
    }

    fn destroy_target(&mut self, target: TargetHandle) -> Result<()> {
        self.device.destroy_target(target)?;
        self.targets.remove(&target);
        if let (Some(_), Some(recording)) = (self.selected.take_if(|handle| *handle == target), &mut self.recording) {
            recording.push(Command::SelectTarget(None));
        }
        Ok(())
    }
}
