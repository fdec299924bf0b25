//! Plays a scene onto a device.

use std::collections::BTreeMap;

use hal6_api::{Device, Draw, Texture, TextureHandle, VertexBufferHandle, Vertices};

use crate::error::Locate;
use crate::scene::find;
use crate::{Command, Result, Scene};

impl Scene {
    /// Starts a fresh target on the device, makes the scene's calls and frees its resources.
    ///
    /// The frame is then there to read or present. For frame after frame, use a [`Player`].
    pub fn play(&self, device: &mut dyn Device) -> Result<()> {
        let mut player = Player::default();
        match player.play(self, device) {
            // A device that has failed is asked for nothing more.
            Err(error) if !error.is_bad_input() => Err(error),
            played => played.and(player.release(device)),
        }
    }
}

/// Plays scenes onto one device, and leaves their textures and vertices there between frames.
///
/// A resource is created again only if the next scene has something else under its name.
#[derive(Debug, Default)]
pub struct Player {
    textures: BTreeMap<String, (Texture, TextureHandle)>,
    buffers: BTreeMap<String, (Vertices, VertexBufferHandle)>,
}

impl Player {
    /// Starts a fresh target on the device and makes the scene's calls.
    pub fn play(&mut self, scene: &Scene, device: &mut dyn Device) -> Result<()> {
        let mut play = || {
            device.set_target(scene.target)?;
            self.release_all_but(scene, device)?;
            self.create_missing(scene, device)?;
            scene.for_each_command(|command| self.run(command, scene, device))
        };
        play().map_err(|error| scene.blame(error))
    }

    /// Frees everything that the player has left on the device.
    pub fn release(mut self, device: &mut dyn Device) -> Result<()> {
        self.release_all_but(&Scene::new(hal6_api::Target::new(1, 1)), device)
    }

    fn release_all_but(&mut self, scene: &Scene, device: &mut dyn Device) -> Result<()> {
        for (name, (texture, handle)) in std::mem::take(&mut self.textures) {
            if scene.textures.get(&name) == Some(&texture) {
                self.textures.insert(name, (texture, handle));
            } else {
                device.destroy_texture(handle)?;
            }
        }
        for (name, (vertices, handle)) in std::mem::take(&mut self.buffers) {
            if scene.meshes.get(&name).is_some_and(|mesh| mesh.vertices == vertices) {
                self.buffers.insert(name, (vertices, handle));
            } else {
                device.destroy_vertex_buffer(handle)?;
            }
        }
        Ok(())
    }

    fn create_missing(&mut self, scene: &Scene, device: &mut dyn Device) -> Result<()> {
        for (name, texture) in &scene.textures {
            if !self.textures.contains_key(name) {
                let handle = device.create_texture(texture).at(format_args!("textures.{name}"))?;
                self.textures.insert(name.clone(), (texture.clone(), handle));
            }
        }
        for (name, mesh) in &scene.meshes {
            if !self.buffers.contains_key(name) {
                let handle = device.create_vertex_buffer(&mesh.vertices).at(format_args!("meshes.{name}"))?;
                self.buffers.insert(name.clone(), (mesh.vertices.clone(), handle));
            }
        }
        Ok(())
    }

    fn run(&self, command: &Command, scene: &Scene, device: &mut dyn Device) -> Result<()> {
        match command {
            Command::Clear(clear) => device.clear(*clear)?,
            Command::Present => device.present()?,
            Command::Set(change) => device.set(change.clone())?,
            Command::Texture(stage, name) => {
                let resident = name.as_ref().map(|name| find(&self.textures, "texture", name)).transpose()?;
                device.set_texture(*stage, resident.map(|&(_, handle)| handle))?;
            }
            Command::Draw(name, flags) => {
                let mesh = find(&scene.meshes, "mesh", name)?;
                let &(_, buffer) = find(&self.buffers, "mesh", name)?;
                let mut draw = Draw::new(mesh.primitive, buffer).with_flags(*flags);
                draw.indices = mesh.indices.as_deref();
                device.draw(&draw)?;
            }
        }
        Ok(())
    }
}
