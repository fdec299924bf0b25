//! A scene in memory: a target, named textures and meshes, and a list of commands.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hal6_api::{Change, Clear, DrawFlags, Primitive, State, Target, Texture, Vertices};

use crate::error::Locate;
use crate::limits::{Budget, check_file_size};
use crate::{Error, Result, disk, file, model};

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

/// One call on a device.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Clears the viewport's rectangle.
    Clear(Clear),
    /// Changes state. A scene holds no handles: it binds textures by [`Command::Texture`].
    Set(Change),
    /// Binds the named texture, or none, to the numbered stage.
    Texture(usize, Option<String>),
    /// Draws the named mesh.
    Draw(String, DrawFlags),
    /// Ends a frame.
    Present,
}

impl Command {
    /// Draws the named mesh, with no flags.
    pub fn draw(mesh: impl Into<String>) -> Self {
        Self::Draw(mesh.into(), DrawFlags::default())
    }
}

/// One frame's calls, with the resources that they use. Two scenes are equal if their public fields are.
#[derive(Clone, Debug)]
pub struct Scene {
    /// What the scene shows, for people.
    pub description: String,
    /// What it is drawn on.
    pub target: Target,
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
    pub places: Vec<String>,
    pub warnings: Vec<String>,
    /// The other files that it names.
    pub named: Vec<PathBuf>,
    /// Whether the camera was made to frame a model, and so should follow the target's shape.
    pub is_model: bool,
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        let Self { description, target, textures, meshes, commands, origin: _ } = self;
        (description, target, textures, meshes, commands)
            == (&other.description, &other.target, &other.textures, &other.meshes, &other.commands)
    }
}

impl Scene {
    /// An empty scene.
    pub fn new(target: Target) -> Self {
        Self {
            description: String::new(),
            target,
            textures: BTreeMap::new(),
            meshes: BTreeMap::new(),
            commands: Vec::new(),
            origin: Origin::default(),
        }
    }

    /// Loads and checks a model (`.obj`, `.gltf` or `.glb`) or a scene file (`.json`).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = disk::read(path)?;
        let folder = disk::folder_of(path);
        let is = |extension| disk::has_extension(path, extension);
        let loaded = if bytes.is_empty() {
            Err(Error::input("the file is empty"))
        } else if is("obj") {
            model::read_obj(&disk::text(&bytes), path)
        } else if is("gltf") || is("glb") {
            model::read_gltf(&bytes, folder)
        } else if is("json") || disk::text(&bytes).trim_start().starts_with('{') {
            Self::from_json(&disk::text(&bytes), folder)
        } else {
            Err(Error::input("hal6 reads scene files (.json) and models (.obj, .gltf, .glb)"))
        };
        let mut scene = loaded.map_err(|error| error.in_file(path))?;
        scene.origin.file = Some(path.into());
        Ok(scene)
    }

    /// Reads and checks the text of a scene file, whose paths start from `folder`.
    pub fn from_json(text: &str, folder: impl AsRef<Path>) -> Result<Self> {
        let scene = file::read(text, folder.as_ref())?;
        scene.validate()?;
        Ok(scene)
    }

    /// The text of a scene file that needs no other file. Loading it gives an equal scene.
    pub fn to_json(&self) -> Result<String> {
        self.validate()?;
        let text = file::write(self)?;
        check_file_size(text.len() as u64)?;
        Ok(text)
    }

    /// Writes [`Scene::to_json`] to a file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        disk::write(path.as_ref(), self.to_json()?.as_bytes())
    }

    /// What a model named but had to be drawn without, such as a missing texture. Show them to the user.
    pub fn warnings(&self) -> &[String] {
        &self.origin.warnings
    }

    /// The file that the scene was loaded from, and the images, libraries and buffers that it names.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.origin.file.iter().chain(&self.origin.named).map(PathBuf::as_path)
    }

    /// Makes every check that a device with the whole pipeline makes, and those of the limits.
    pub fn validate(&self) -> Result<()> {
        let check = || {
            self.target.validate()?;
            let mut budget = Budget::default();
            self.textures.values().try_for_each(|texture| budget.add_texture(texture))?;
            for (name, mesh) in &self.meshes {
                budget.add_geometry(mesh.vertices.len(), mesh.indices.as_ref().map_or(0, Vec::len))?;
                mesh.primitive_count().at(format_args!("meshes.{name}"))?;
            }
            let mut state = State::new(self.target);
            self.for_each_command(|command| self.validate_command(command, &mut state))
        };
        check().map_err(|error| self.blame(error))
    }

    fn validate_command(&self, command: &Command, state: &mut State) -> Result<()> {
        match command {
            Command::Clear(clear) => clear.validate()?,
            Command::Set(Change::Texture(..)) => {
                return Err(Error::input("a scene binds textures by name, with Command::Texture"));
            }
            Command::Set(change) => state.apply(change.clone())?,
            Command::Texture(stage, name) => {
                name.as_ref().map(|name| find(&self.textures, "texture", name)).transpose()?;
                state.apply(Change::Texture(*stage, None))?;
            }
            Command::Draw(name, _) => find(&self.meshes, "mesh", name).map(drop)?,
            Command::Present => {}
        }
        Ok(())
    }

    /// Removes the textures and meshes that no command names.
    pub fn remove_unused(&mut self) {
        let (mut textures, mut meshes) = (BTreeSet::new(), BTreeSet::new());
        for command in &self.commands {
            match command {
                Command::Texture(_, name) => textures.extend(name),
                Command::Draw(name, _) => meshes.extend([name]),
                Command::Clear(_) | Command::Set(_) | Command::Present => {}
            }
        }
        self.textures.retain(|name, _| textures.contains(name));
        self.meshes.retain(|name, _| meshes.contains(name));
    }

    /// Where a command is written, such as `commands[3].render_state.ZFUNC`.
    ///
    /// A file's command may hold several of the scene's. Once commands have been added or removed,
    /// this is the place in the file that [`Scene::save`] writes.
    pub fn place_of(&self, command: usize) -> String {
        let places = &self.origin.places;
        let written = places.get(command).filter(|_| places.len() == self.commands.len());
        written.cloned().unwrap_or_else(|| format!("commands[{command}]"))
    }

    /// Runs `action` on each command, and gives its error the command's place.
    pub(crate) fn for_each_command(&self, mut action: impl FnMut(&Command) -> Result<()>) -> Result<()> {
        let mut numbered = self.commands.iter().enumerate();
        numbered.try_for_each(|(index, command)| action(command).map_err(|error| error.at(self.place_of(index))))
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
    resources.get(name).ok_or_else(|| Error::input(format!("there is no {kind} {name:?}")))
}
