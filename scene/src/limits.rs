//! How much a file may ask for.

use hal6_api::{Target, Texture};

use crate::{Error, Result};

/// The largest file that is read: a scene, a model, or anything that they name.
pub const MAX_FILE_BYTES: usize = 128 << 20;
/// The most vertices that a file may hold, over all its meshes and their updates.
pub const MAX_SCENE_VERTICES: usize = 2_000_000;
/// The most indices that a file may hold, over all its meshes.
pub const MAX_SCENE_INDICES: usize = 12_000_000;
/// The most bytes that a file's textures may take, once loaded.
pub const MAX_SCENE_TEXTURE_BYTES: usize = 512 << 20;
/// The most pixels that a file's further targets may have between them.
pub const MAX_SCENE_TARGET_PIXELS: usize = 16 << 20;

/// The most parts that a model may have, each with a draw of its own; the most materials; and the most files named.
const MAX_MODEL_ITEMS: usize = 250_000;

/// What a file has asked for so far.
#[derive(Default)]
pub(crate) struct Budget {
    vertices: usize,
    indices: usize,
    texture_bytes: usize,
    target_pixels: usize,
    parts: usize,
    materials: usize,
    named_files: usize,
}

impl Budget {
    pub fn add_geometry(&mut self, vertices: usize, indices: usize) -> Result<()> {
        spend(&mut self.vertices, vertices, MAX_SCENE_VERTICES, "vertices")?;
        spend(&mut self.indices, indices, MAX_SCENE_INDICES, "indices")
    }

    pub fn add_texture(&mut self, texture: &Texture) -> Result<()> {
        let bytes = texture.levels().iter().map(Vec::len).sum();
        spend(&mut self.texture_bytes, bytes, MAX_SCENE_TEXTURE_BYTES, "bytes of textures")
    }

    pub fn add_target(&mut self, target: Target) -> Result<()> {
        let pixels = target.width as usize * target.height as usize;
        spend(&mut self.target_pixels, pixels, MAX_SCENE_TARGET_PIXELS, "pixels of further targets")
    }

    pub fn add_part(&mut self) -> Result<()> {
        spend(&mut self.parts, 1, MAX_MODEL_ITEMS, "parts")
    }

    pub fn add_material(&mut self) -> Result<()> {
        spend(&mut self.materials, 1, MAX_MODEL_ITEMS, "materials")
    }

    pub fn add_named_files(&mut self, count: usize) -> Result<()> {
        spend(&mut self.named_files, count, MAX_MODEL_ITEMS, "names of files")
    }
}

/// Refuses a file that is too long.
pub(crate) fn check_file_size(bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES as u64 {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(Error::input(format!("the file takes {bytes} bytes, past the limit of {limit} MiB")));
    }
    Ok(())
}

fn spend(total: &mut usize, amount: usize, limit: usize, what: &str) -> Result<()> {
    *total = total.saturating_add(amount);
    if *total > limit {
        return Err(Error::input(format!("the scene is past the limit of {limit} {what}")));
    }
    Ok(())
}
