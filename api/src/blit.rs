//! The blit: a copy from a rectangle of a texture to one of the target.

use crate::{Rect, Result, Target, Texture, TextureHandle};

/// A copy from the largest level of a texture to the target, stretched to fit.
///
/// Each pixel takes the texel under its centre: column i of `to` takes column
/// ⌊(i + ½) × `source.width` / `to.width`⌋ of `source`, and likewise for rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blit {
    /// The texture.
    pub texture: TextureHandle,
    /// The texels to copy. `None` is all of them.
    pub source: Option<Rect>,
    /// The pixels to fill.
    pub to: Rect,
    /// Texels that equal the texture's colour key leave their pixels as they are.
    pub keyed: bool,
}

impl Blit {
    /// Copies a whole texture, with no colour key.
    pub const fn new(texture: TextureHandle, to: Rect) -> Self {
        Self { texture, source: None, to, keyed: false }
    }

    /// The same blit, of a part of the texture.
    pub const fn with_source(self, source: Rect) -> Self {
        Self { source: Some(source), ..self }
    }

    /// The same blit, with the texture's colour key.
    pub const fn with_key(self) -> Self {
        Self { keyed: true, ..self }
    }

    /// Checks the blit against its texture and the target, and gives the texels to copy.
    pub fn validate(&self, texture: &Texture, target: Target) -> Result<Rect> {
        texture.check_blit(self.source, self.keyed, self.to, target)
    }
}
