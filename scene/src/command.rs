//! The calls that a scene is made of.

use hal6_api::{Change, Clear, Color, DrawFlags, Rect, Vertices};

/// One call on a device. Those from [`Command::Present`] on need version 2 of the file format.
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
    /// Copies the largest level of one texture, as it is now, into another of the same format.
    UpdateTexture {
        /// The texture that changes.
        texture: String,
        /// The texture that is copied.
        from: String,
        /// The mip level that changes.
        level: usize,
        /// The first column that changes.
        x: u32,
        /// The first row that changes.
        y: u32,
    },
    /// Replaces colours in the palette of a `P8` texture.
    Palette {
        /// The texture.
        texture: String,
        /// The number of the first entry that changes.
        first: usize,
        /// The new colours.
        colors: Vec<Color>,
    },
    /// Replaces the named texture's colour key with a raw texel, or removes it.
    ColorKey(String, Option<u32>),
    /// Replaces some of a mesh's vertices.
    UpdateVertices {
        /// The mesh.
        mesh: String,
        /// The number of the first vertex that changes.
        first: usize,
        /// The new vertices, in the mesh's format.
        vertices: Vertices,
    },
    /// Sends the named texture to the device's memory now.
    PreloadTexture(String),
    /// Sends the named mesh's vertices to the device's memory now.
    PreloadMesh(String),
    /// Copies texels to the target: see [`Blit`](hal6_api::Blit).
    Blit {
        /// The texture.
        texture: String,
        /// The texels to copy. `None` is all of them.
        source: Option<Rect>,
        /// The pixels to fill.
        to: Rect,
        /// Texels that equal the colour key leave their pixels as they are.
        keyed: bool,
    },
    /// Copies pixels of the target into the largest level of a texture.
    CopyToTexture {
        /// The texture.
        texture: String,
        /// The pixels to copy.
        source: Rect,
        /// The texture's first column that changes.
        x: u32,
        /// The texture's first row that changes.
        y: u32,
    },
    /// Selects the named further target, or the main one.
    SelectTarget(Option<String>),
}

impl Command {
    /// Draws the named mesh, with no flags.
    pub fn draw(mesh: impl Into<String>) -> Self {
        Self::Draw(mesh.into(), DrawFlags::default())
    }

    /// Blits the whole of the named texture, with no colour key.
    pub fn blit(texture: impl Into<String>, to: Rect) -> Self {
        Self::Blit { texture: texture.into(), source: None, to, keyed: false }
    }

    /// The first version of the file format that has the command.
    pub(crate) fn version(&self) -> u32 {
        if matches!(self, Self::Clear(_) | Self::Set(_) | Self::Texture(..) | Self::Draw(..)) { 1 } else { 2 }
    }
}
