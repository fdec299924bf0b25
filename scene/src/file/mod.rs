//! Scene files: Direct3D 6 calls as JSON. `docs/scene-files.md` describes them.

mod command;
mod draft;
mod frames;
mod json;
mod mesh;
mod node;
mod states;
mod texture;
mod value;

use std::collections::BTreeMap;
use std::path::Path;

use hal6_api::{IgnoredHints, Target, TargetFormat};

use self::draft::Draft;
use self::json::Json;
use self::node::{Field, Node, Value};
use crate::error::Locate;
use crate::finder::Finder;
use crate::limits::Budget;
use crate::{Command, Result, Scene};

const LATEST_VERSION: u32 = 2;
const KEYS: [&str; 9] =
    ["version", "description", "width", "height", "target", "targets", "textures", "meshes", "commands"];

/// The scene in a file's text, whose paths start from `folder`.
pub fn read(text: &str, folder: &Path) -> Result<Scene> {
    let json = Json::parse(text.trim_start_matches('\u{feff}'))?;
    let root = Node::root(&json);
    let [version, description, width, height, format, targets, textures, meshes, commands] = root.fields(KEYS)?;
    let number = version.or(1)?;
    if !(1..=LATEST_VERSION).contains(&number) {
        version.forbid(&format!("this hal6 reads versions 1 to {LATEST_VERSION} only"))?;
    }
    if number < 2 {
        targets.forbid("further targets need \"version\": 2, but the file is of version 1")?;
    }
    let target = Target { width: width.read()?, height: height.read()?, format: format.or(TargetFormat::A8R8G8B8)? };
    target.validate().at("width, height")?;

    let mut scene = Scene::new(target);
    let (mut budget, finder) = (Budget::default(), Finder::default());
    scene.description = description.or(String::new())?;
    scene.targets = read_named(&targets, |node| node.read())?;
    scene.textures = read_named(&textures, |node| {
        let texture = texture::read(node, |name| finder.locate(folder, name), &mut scene.origin.named)?;
        budget.add_texture(&texture).at(node)?;
        Ok(texture)
    })?;
    scene.meshes = read_named(&meshes, |node| {
        let mesh: crate::Mesh = node.read()?;
        budget.add_geometry(mesh.vertices.len(), mesh.indices.as_ref().map_or(0, Vec::len)).at(node)?;
        Ok(mesh)
    })?;
    let mut draft = Draft::new(scene);
    for command in commands.required()?.items()? {
        command::read(&command, number, &mut draft)?;
    }
    let mut scene = draft.scene;
    scene.origin.warnings.extend(warning(&scene.commands));
    Ok(scene)
}

/// The warning that a device gives for these commands.
fn warning(commands: &[Command]) -> Option<String> {
    let mut hints = IgnoredHints::default();
    for command in commands {
        if let Command::Set(change) = command {
            hints.note(change);
        }
    }
    hints.warning()
}

fn read_named<T>(field: &Field, mut read: impl FnMut(&Node) -> Result<T>) -> Result<BTreeMap<String, T>> {
    let mut resources = BTreeMap::new();
    if let Some(node) = &field.node {
        for entry in node.entries()? {
            if resources.insert(entry.key.into(), read(&entry)?).is_some() {
                return Err(entry.error("this name is given twice"));
            }
        }
    }
    Ok(resources)
}

/// The text of a file that holds a checked scene.
pub fn write(scene: &Scene) -> Result<String> {
    let values = [
        scene.version().write(),
        scene.description.write(),
        scene.target.width.write(),
        scene.target.height.write(),
        scene.target.format.write(),
        Json::object(scene.targets.iter().map(|(name, target)| (name.as_str(), target.write()))),
        Json::object(scene.textures.iter().map(|(name, texture)| (name.as_str(), texture::write(texture)))),
        Json::object(scene.meshes.iter().map(|(name, mesh)| (name.as_str(), mesh.write()))),
        Json::List(scene.commands.iter().map(command::write).collect::<Result<_>>()?),
    ];
    let entries = KEYS.into_iter().zip(values).filter(|&(key, _)| key != "targets" || !scene.targets.is_empty());
    Ok(format!("{}\n", Json::object(entries)))
}
