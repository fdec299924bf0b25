//! A scene whose resources have been read, and whose commands are being added.

use std::collections::BTreeMap;

use super::node::Node;
use crate::names::NameIndex;
use crate::{Command, Result, Scene};

/// Reads the body of one kind of command into the scene.
pub type Reader = fn(&Node, &mut Draft) -> Result<()>;

/// The scene so far, with indices of the names that its commands may use.
pub struct Draft {
    pub scene: Scene,
    textures: NameIndex<String>,
    meshes: NameIndex<String>,
    targets: NameIndex<String>,
}

fn index<T>(resources: &BTreeMap<String, T>) -> NameIndex<String> {
    resources.keys().map(|name| (name, name.clone())).collect()
}

impl Draft {
    pub fn new(scene: Scene) -> Self {
        Self { textures: index(&scene.textures), meshes: index(&scene.meshes), targets: index(&scene.targets), scene }
    }

    pub fn texture(&self, name: &Node) -> Result<String> {
        resolve(name, "texture", &self.scene.textures, &self.textures)
    }

    pub fn mesh(&self, name: &Node) -> Result<String> {
        resolve(name, "mesh", &self.scene.meshes, &self.meshes)
    }

    pub fn target(&self, name: &Node) -> Result<String> {
        resolve(name, "target", &self.scene.targets, &self.targets)
    }
}

/// Adds a command, and notes the node that it was read from.
pub fn push(draft: &mut Draft, node: &Node, command: Command) -> Result<()> {
    draft.scene.commands.push(command);
    draft.scene.origin.locations.push(node.to_string());
    Ok(())
}

/// The name of the resource that a string means: the same name, or else the same but for case.
fn resolve<T>(node: &Node, kind: &str, resources: &BTreeMap<String, T>, index: &NameIndex<String>) -> Result<String> {
    let word = node.text()?;
    if resources.contains_key(word) {
        return Ok(word.into());
    }
    match index.get(word.trim()) {
        [only] => Ok(only.clone()),
        [one, other, ..] => Err(node.error(format!("{word:?} could be the {kind} {one:?} or {other:?}"))),
        [] => node.choose(kind, word, resources.keys().map(|name| (name, name))).cloned(),
    }
}
