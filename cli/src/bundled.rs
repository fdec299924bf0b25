//! The scenes that are built into the command, so that it needs no checkout.

use std::fs;

use hal6_scene::Scene;

use crate::failure::{Failure, Result};
use crate::interrupt;

/// A file of `scenes/reference`.
macro_rules! bundle {
    ($name:literal, $extension:literal) => {
        File { name: $name, bytes: include_bytes!(concat!("../scenes/reference/", $name, $extension)) }
    };
}

pub struct File {
    /// Without its extension.
    pub name: &'static str,
    bytes: &'static [u8],
}

pub const FILL: File = bundle!("bench-fill", ".json");
pub const GEOMETRY: File = bundle!("bench-geometry", ".json");
pub const ROOM: File = bundle!("bench-room", ".json");

const TEXTURES: [File; 10] = [
    bundle!("textures/bricks-0", ".png"),
    bundle!("textures/bricks-1", ".png"),
    bundle!("textures/bricks-2", ".png"),
    bundle!("textures/bricks-3", ".png"),
    bundle!("textures/bricks-4", ".png"),
    bundle!("textures/bricks-5", ".png"),
    bundle!("textures/bricks-6", ".png"),
    bundle!("textures/lightmap", ".png"),
    bundle!("textures/waves0", ".png"),
    bundle!("textures/waves1", ".png"),
];

impl File {
    pub fn load(&self) -> Result<Scene> {
        interrupt::deferred(|| self.load_from_temporary_folder())
    }

    fn load_from_temporary_folder(&self) -> Result<Scene> {
        let unpack = || {
            let folder = tempfile::tempdir()?;
            fs::create_dir(folder.path().join("textures"))?;
            for texture in TEXTURES {
                fs::write(folder.path().join(texture.name).with_extension("png"), texture.bytes)?;
            }
            std::io::Result::Ok(folder)
        };
        let folder = unpack().map_err(|cause| Failure::run(format!("cannot unpack {}: {cause}", self.name)))?;
        Ok(Scene::from_json(&String::from_utf8_lossy(self.bytes), folder.path())?)
    }
}
