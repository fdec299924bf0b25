//! Textures and vertex buffers that may change. Each is converted when a draw first needs it after a change, and
//! that draw keeps the version that it was given.

use std::sync::{Arc, OnceLock};

use hal6_api::{Result, Stage, Texture, Vertices};

use super::rescaled::Copies;
use super::texture::BoardTexture;
use super::vertices::{Grid, SourceVertices};
use crate::blob::History;
use crate::heap::Block;

/// A live stage, with its texture if it has one.
pub type LiveStage<'a> = (Stage, Option<&'a TextureResource>);

#[derive(Debug)]
pub struct TextureResource {
    /// If there is a `block`, the texels of the largest level are right only there.
    texture: Texture,
    block: Option<Arc<Block>>,
    history: History,
    converted: OnceLock<BoardTexture>,
}

impl TextureResource {
    pub fn new(texture: Texture) -> Self {
        Self { texture, block: None, history: History::default(), converted: OnceLock::new() }
    }

    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    /// Where it is, if the board has written to it.
    pub fn block(&self) -> Option<&Arc<Block>> {
        self.block.as_ref()
    }

    pub fn on_board(&self) -> &BoardTexture {
        self.converted.get_or_init(|| BoardTexture::new(&self.texture, self.block.clone(), self.history.clone()))
    }

    /// Lets go of the converted version. Gives its words, which draws may still hold.
    fn retire(&mut self) -> usize {
        self.converted.take().map_or(0, |old| {
            self.history = old.blob.history();
            old.blob.words().len()
        })
    }

    /// Makes a change, and gives the words of the version that it supersedes.
    pub fn change(&mut self, change: impl FnOnce(&mut Texture) -> Result<()>) -> Result<usize> {
        change(&mut self.texture)?;
        Ok(self.retire())
    }

    /// Its block, if it has one that a draw holds.
    pub fn block_in_use(&mut self) -> Option<Arc<Block>> {
        if self.block.is_some() {
            self.retire();
        }
        self.block.as_ref().filter(|block| Arc::strong_count(block) > 1).cloned()
    }

    /// From now on its words are in this block.
    pub fn move_to(&mut self, block: Arc<Block>) {
        self.retire();
        self.block = Some(block);
    }
}

#[derive(Debug)]
pub struct VertexResource {
    vertices: Vertices,
    /// The grid and the history of the last version.
    earlier: Option<(Grid, History)>,
    converted: OnceLock<SourceVertices>,
    pub(super) copies: Copies,
}

impl VertexResource {
    pub fn new(vertices: &Vertices) -> Self {
        Self { vertices: vertices.clone(), earlier: None, converted: OnceLock::new(), copies: Copies::default() }
    }

    pub fn vertices(&self) -> &Vertices {
        &self.vertices
    }

    pub fn source(&self) -> &SourceVertices {
        self.converted.get_or_init(|| SourceVertices::after(&self.vertices, self.earlier.clone()))
    }

    /// Replaces some vertices, and gives the words of the version that this supersedes.
    pub fn update(&mut self, first: usize, vertices: &Vertices) -> Result<usize> {
        self.vertices.update(first, vertices)?;
        Ok(self.converted.take().map_or(0, |old| {
            self.earlier = Some((old.grid(), old.blob.history()));
            old.blob.words().len() + self.copies.retire()
        }))
    }
}
