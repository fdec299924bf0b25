//! Loads a scene from a file of any supported kind, and saves it as a scene file.

use std::path::Path;

use crate::limits::check_file_size;
use crate::{Error, Result, Scene, disk, file, model};

impl Scene {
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
}
