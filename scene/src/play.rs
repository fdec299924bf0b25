//! Plays a scene onto a device.

use std::collections::BTreeMap;
use std::ops::Range;

use hal6_api::{Blit, Device, Draw, TargetHandle, Texture, TextureHandle, VertexBufferHandle, Vertices};

use crate::error::Locate;
use crate::scene::{find, find_mut};
use crate::{Command, Result, Scene};

impl Scene {
    /// Starts a fresh target on the device, makes the scene's calls and frees its resources.
    ///
    /// The main target is then there to read or present. To play again and again, use a [`Player`].
    pub fn play(&self, device: &mut dyn Device) -> Result<()> {
        let mut player = Player::default();
        match player.play(self, device) {
            // A device that has failed is asked for nothing more.
            Err(error) if !error.is_bad_input() => Err(error),
            played => played.and(player.release(device)),
        }
    }
}

/// Plays scenes onto one device, and leaves their textures and vertices there between plays.
///
/// A resource is created again only if the last play changed it, or the next scene has something else under
/// its name. Further targets start fresh each time.
#[derive(Debug, Default)]
pub struct Player {
    textures: BTreeMap<String, Resident<Texture, TextureHandle>>,
    buffers: BTreeMap<String, Resident<Vertices, VertexBufferHandle>>,
    targets: BTreeMap<String, TargetHandle>,
}

/// A resource on the device.
#[derive(Debug)]
struct Resident<T, H> {
    handle: H,
    /// What it holds, until a command changes that.
    contents: Option<T>,
}

impl<T, H: Copy> Resident<T, H> {
    /// The handle, for a call that changes the resource.
    fn change(&mut self) -> H {
        self.contents = None;
        self.handle
    }
}

impl Player {
    /// Starts a fresh target on the device, makes the scene's calls, and leaves the main target selected.
    pub fn play(&mut self, scene: &Scene, device: &mut dyn Device) -> Result<()> {
        self.start(scene, device)?;
        self.advance(scene, 0..scene.commands.len(), device)?;
        self.finish(device).map_err(|error| scene.blame(error))
    }

    /// The first part of [`Player::play`]: the fresh targets, and the resources as the scene declares them.
    #[doc(hidden)]
    pub fn start(&mut self, scene: &Scene, device: &mut dyn Device) -> Result<()> {
        let mut start = || {
            device.set_target(scene.target)?;
            self.release_all_but(scene, device)?;
            self.create_missing(scene, device)
        };
        start().map_err(|error| scene.blame(error))
    }

    /// The second part: the commands with these numbers.
    #[doc(hidden)]
    pub fn advance(&mut self, scene: &Scene, commands: Range<usize>, device: &mut dyn Device) -> Result<()> {
        for (number, command) in scene.commands.iter().enumerate().take(commands.end).skip(commands.start) {
            self.run(command, scene, device).map_err(|error| scene.blame(error.at(scene.location_of(number))))?;
        }
        Ok(())
    }

    /// The last part: it selects the main target.
    #[doc(hidden)]
    pub fn finish(&mut self, device: &mut dyn Device) -> Result<()> {
        if !self.targets.is_empty() {
            device.select_target(None)?;
        }
        Ok(())
    }

    /// Frees everything that the player has left on the device.
    pub fn release(mut self, device: &mut dyn Device) -> Result<()> {
        self.release_all_but(&Scene::new(hal6_api::Target::new(1, 1)), device)
    }

    fn release_all_but(&mut self, scene: &Scene, device: &mut dyn Device) -> Result<()> {
        for (name, texture) in std::mem::take(&mut self.textures) {
            if scene.textures.get(&name).is_some_and(|declared| texture.contents.as_ref() == Some(declared)) {
                self.textures.insert(name, texture);
            } else {
                device.destroy_texture(texture.handle)?;
            }
        }
        for (name, buffer) in std::mem::take(&mut self.buffers) {
            if scene.meshes.get(&name).is_some_and(|mesh| buffer.contents.as_ref() == Some(&mesh.vertices)) {
                self.buffers.insert(name, buffer);
            } else {
                device.destroy_vertex_buffer(buffer.handle)?;
            }
        }
        Ok(std::mem::take(&mut self.targets).into_values().try_for_each(|target| device.destroy_target(target))?)
    }

    fn create_missing(&mut self, scene: &Scene, device: &mut dyn Device) -> Result<()> {
        for (name, texture) in &scene.textures {
            if !self.textures.contains_key(name) {
                let handle = device.create_texture(texture).at(scene.location_of_texture(name))?;
                self.textures.insert(name.clone(), Resident { handle, contents: Some(texture.clone()) });
            }
        }
        for (name, mesh) in &scene.meshes {
            if !self.buffers.contains_key(name) {
                let handle = device.create_vertex_buffer(&mesh.vertices).at(scene.location_of_mesh(name))?;
                self.buffers.insert(name.clone(), Resident { handle, contents: Some(mesh.vertices.clone()) });
            }
        }
        for (name, &target) in &scene.targets {
            self.targets.insert(name.clone(), device.create_target(target).at(format_args!("targets.{name}"))?);
        }
        Ok(())
    }

    fn texture(&mut self, name: &str) -> Result<&mut Resident<Texture, TextureHandle>> {
        find_mut(&mut self.textures, "texture", name)
    }

    fn buffer(&mut self, name: &str) -> Result<&mut Resident<Vertices, VertexBufferHandle>> {
        find_mut(&mut self.buffers, "mesh", name)
    }

    fn run(&mut self, command: &Command, scene: &Scene, device: &mut dyn Device) -> Result<()> {
        match command {
            Command::Clear(clear) => device.clear(*clear)?,
            Command::Set(change) => device.set(change.clone())?,
            Command::Texture(stage, name) => {
                let resident = name.as_ref().map(|name| self.texture(name)).transpose()?;
                device.set_texture(*stage, resident.map(|resident| resident.handle))?;
            }
            Command::Draw(name, flags) => {
                let mesh = find(&scene.meshes, "mesh", name)?;
                let mut draw = Draw::new(mesh.primitive, self.buffer(name)?.handle).with_flags(*flags);
                draw.indices = mesh.indices.as_deref();
                device.draw(&draw)?;
            }
            Command::Present => device.present()?,
            Command::UpdateTexture { texture, from, level, x, y } => {
                let from = self.texture(from)?;
                let from = from.contents.clone().map_or_else(|| device.read_texture(from.handle), Ok)?;
                device.update_texture(self.texture(texture)?.change(), *level, *x, *y, &from)?;
            }
            Command::Palette { texture, first, colors } => {
                device.update_palette(self.texture(texture)?.change(), *first, colors)?;
            }
            Command::ColorKey(texture, key) => device.set_color_key(self.texture(texture)?.change(), *key)?,
            Command::UpdateVertices { mesh, first, vertices } => {
                device.update_vertex_buffer(self.buffer(mesh)?.change(), *first, vertices)?;
            }
            Command::PreloadTexture(name) => device.preload_texture(self.texture(name)?.handle)?,
            Command::PreloadMesh(name) => device.preload_vertex_buffer(self.buffer(name)?.handle)?,
            Command::Blit { texture, source, to, keyed } => {
                let mut blit = Blit::new(self.texture(texture)?.handle, *to);
                (blit.source, blit.keyed) = (*source, *keyed);
                device.blit(blit)?;
            }
            Command::CopyToTexture { texture, source, x, y } => {
                device.copy_to_texture(self.texture(texture)?.change(), *source, *x, *y)?;
            }
            Command::SelectTarget(name) => {
                let handle = name.as_ref().map(|name| find(&self.targets, "target", name)).transpose()?;
                device.select_target(handle.copied())?;
            }
        }
        Ok(())
    }
}
