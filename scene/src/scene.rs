//! A scene in memory: its targets, named textures and meshes, and a list of commands.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hal6_api::{Change, Primitive, Target, Texture, Vertices};

use crate::{Command, Error, Result};

/// Vertices, and how they make primitives.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    /// How the vertices make primitives.
    pub primitive: Primitive,
    /// The vertices.
    pub vertices: Vertices,
    /// The vertices to take, in order. `None` takes each once.
    pub indices: Option<Vec<u16>>,
}

impl Mesh {
    /// Counts the primitives. An index out of range and an incomplete primitive are errors.
    pub fn primitive_count(&self) -> hal6_api::Result<usize> {
        self.primitive.count(self.vertices.len(), self.indices.as_deref())
    }
}

/// The calls of one frame or several, with the resources that they use. Two scenes are equal if their public fields are.
#[derive(Clone, Debug)]
pub struct Scene {
    /// What the scene shows, for people.
    pub description: String,
    /// The main target, which holds the scene's picture after the last command.
    pub target: Target,
    /// The further targets, by name.
    pub targets: BTreeMap<String, Target>,
    /// The textures, by name.
    pub textures: BTreeMap<String, Texture>,
    /// The meshes, by name.
    pub meshes: BTreeMap<String, Mesh>,
    /// The calls, in order. All state starts at its default.
    pub commands: Vec<Command>,
    pub(crate) origin: Origin,
}

/// Where a scene came from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    pub file: Option<PathBuf>,
    /// Where each command is written in a scene file.
    pub locations: Vec<String>,
    /// Where each of a model's meshes, and each of its textures, comes from in its file.
    pub mesh_locations: BTreeMap<String, String>,
    pub texture_locations: BTreeMap<String, String>,
    pub warnings: Vec<String>,
    /// The other files that it names.
    pub named: Vec<PathBuf>,
    /// Whether the camera was made to frame a model, and so should follow the target's shape.
    pub is_model: bool,
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        let Self { description, target, targets, textures, meshes, commands, origin: _ } = self;
        (description, target, targets, textures, meshes, commands)
            == (&other.description, &other.target, &other.targets, &other.textures, &other.meshes, &other.commands)
    }
}

impl Scene {
    /// An empty scene.
    pub fn new(target: Target) -> Self {
        Self {
            description: String::new(),
            target,
            targets: BTreeMap::new(),
            textures: BTreeMap::new(),
            meshes: BTreeMap::new(),
            commands: Vec::new(),
            origin: Origin::default(),
        }
    }

    /// What a model named but had to be drawn without, such as a missing texture. Show them to the user.
    pub fn warnings(&self) -> &[String] {
        &self.origin.warnings
    }

    /// The file that the scene was loaded from, and the images, libraries and buffers that it names.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.origin.file.iter().chain(&self.origin.named).map(PathBuf::as_path)
    }

    /// The first version of the file format that can hold the scene, which is the one that it is saved in.
    pub fn version(&self) -> u32 {
        self.commands.iter().map(Command::version).fold(if self.targets.is_empty() { 1 } else { 2 }, u32::max)
    }

    /// How many frames the scene presents.
    pub fn frame_count(&self) -> usize {
        self.commands.iter().filter(|command| matches!(command, Command::Present)).count()
    }

    /// Removes every command after the present that ends frame number `frame`, counted from 1.
    pub fn end_after_frame(&mut self, frame: usize) -> Result<()> {
        let mut presents = self.commands.iter().enumerate().filter(|(_, command)| matches!(command, Command::Present));
        let Some((last, _)) = frame.checked_sub(1).and_then(|earlier| presents.nth(earlier)) else {
            let cause =
                format!("there is no frame {frame}: the scene presents {}, numbered from 1", self.frame_count());
            return Err(self.blame(Error::input(cause)));
        };
        if self.origin.locations.len() == self.commands.len() {
            self.origin.locations.truncate(last + 1);
        }
        self.commands.truncate(last + 1);
        Ok(())
    }

    /// Removes the textures, meshes and further targets that no command names.
    pub fn remove_unused(&mut self) {
        let (mut textures, mut meshes, mut targets) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for command in &self.commands {
            match command {
                Command::Texture(_, name) => textures.extend(name),
                Command::UpdateTexture { texture, from, .. } => textures.extend([texture, from]),
                Command::Palette { texture, .. }
                | Command::ColorKey(texture, _)
                | Command::PreloadTexture(texture)
                | Command::Blit { texture, .. }
                | Command::CopyToTexture { texture, .. } => textures.extend([texture]),
                Command::Draw(mesh, _) | Command::UpdateVertices { mesh, .. } | Command::PreloadMesh(mesh) => {
                    meshes.extend([mesh]);
                }
                Command::SelectTarget(name) => targets.extend(name),
                Command::Clear(_) | Command::Set(_) | Command::Present => {}
            }
        }
        self.textures.retain(|name, _| textures.contains(name));
        self.meshes.retain(|name, _| meshes.contains(name));
        self.targets.retain(|name, _| targets.contains(name));
    }

    /// Where a command is written, such as `commands[3].render_state.ZFUNC`.
    ///
    /// A file's command may hold several of the scene's. Once commands have been added or removed,
    /// this is the location in the file that [`Scene::save`] writes.
    ///
    /// A model's file has no commands. This is then the location of the part that the command draws or sets state for,
    /// such as `meshes[0].primitives[2]`. It is empty for the camera and the lights.
    pub fn location_of(&self, command: usize) -> String {
        if self.origin.is_model {
            let is_of_part = |command: &&Command| {
                use Change::{Material, Render, Stage};
                matches!(command, Command::Set(Render(_) | Stage(..) | Material(_)) | Command::Texture(..))
            };
            return match self.commands.iter().skip(command).find(|command| !is_of_part(command)) {
                Some(Command::Draw(mesh, _)) => self.location_of_mesh(mesh),
                _ => String::new(),
            };
        }
        let locations = &self.origin.locations;
        let written = locations.get(command).filter(|_| locations.len() == self.commands.len());
        written.cloned().unwrap_or_else(|| format!("commands[{command}]"))
    }

    /// Another name for [`Scene::location_of`].
    pub fn place_of(&self, command: usize) -> String {
        self.location_of(command)
    }

    /// Where a mesh is written.
    pub(crate) fn location_of_mesh(&self, name: &str) -> String {
        self.origin.mesh_locations.get(name).cloned().unwrap_or_else(|| format!("meshes.{name}"))
    }

    /// Where a texture is written.
    pub(crate) fn location_of_texture(&self, name: &str) -> String {
        self.origin.texture_locations.get(name).cloned().unwrap_or_else(|| format!("textures.{name}"))
    }

    /// Runs `action` on each command, and gives its error the command's location.
    pub(crate) fn for_each_command(&self, mut action: impl FnMut(&Command) -> Result<()>) -> Result<()> {
        let mut numbered = self.commands.iter().enumerate();
        numbered.try_for_each(|(index, command)| action(command).map_err(|error| error.at(self.location_of(index))))
    }

    /// Names the scene's file in an error.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match &self.origin.file {
            Some(file) => error.in_file(file),
            None => error,
        }
    }
}

/// The resource that a command names.
pub(crate) fn find<'a, T>(resources: &'a BTreeMap<String, T>, kind: &str, name: &str) -> Result<&'a T> {
    resources.get(name).ok_or_else(|| missing(kind, name))
}

/// The same, to change it.
pub(crate) fn find_mut<'a, T>(resources: &'a mut BTreeMap<String, T>, kind: &str, name: &str) -> Result<&'a mut T> {
    resources.get_mut(name).ok_or_else(|| missing(kind, name))
}

fn missing(kind: &str, name: &str) -> Error {
    Error::input(format!("there is no {kind} {name:?}"))
}
