//! A draw call, and the check that every device makes of it.

use crate::{Error, Primitive, Result, VertexBufferHandle};

/// The `D3DDP` flags that can change a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DrawFlags {
    /// `DONOTLIGHT`: use the vertices' own colours.
    pub do_not_light: bool,
    /// `DONOTCLIP`: the caller says that nothing needs clipping.
    pub do_not_clip: bool,
}

/// One draw call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draw<'a> {
    /// How the vertices make primitives.
    pub primitive: Primitive,
    /// The vertices.
    pub buffer: VertexBufferHandle,
    /// The vertices to take, in order. `None` takes each once.
    pub indices: Option<&'a [u16]>,
    /// The flags.
    pub flags: DrawFlags,
}

impl<'a> Draw<'a> {
    /// Draws a whole buffer, with no flags.
    pub fn new(primitive: Primitive, buffer: VertexBufferHandle) -> Self {
        Self { primitive, buffer, indices: None, flags: DrawFlags::default() }
    }

    /// Draws the vertices that `indices` pick, with no flags.
    pub fn indexed(primitive: Primitive, buffer: VertexBufferHandle, indices: &'a [u16]) -> Self {
        Self { indices: Some(indices), ..Self::new(primitive, buffer) }
    }

    /// The same call with these flags.
    pub fn with_flags(self, flags: DrawFlags) -> Self {
        Self { flags, ..self }
    }

    /// Checks the call against the length of its buffer, and counts its primitives.
    pub fn validate(&self, vertex_count: usize) -> Result<usize> {
        self.primitive.count(vertex_count, self.indices)
    }
}

impl Primitive {
    /// The vertices in one primitive: 1, 2 or 3.
    pub const fn corners(self) -> usize {
        match self {
            Self::PointList => 1,
            Self::LineList | Self::LineStrip => 2,
            Self::TriangleList | Self::TriangleStrip | Self::TriangleFan => 3,
        }
    }

    /// The list of the same points, lines or triangles.
    pub const fn list(self) -> Self {
        match self {
            Self::PointList => Self::PointList,
            Self::LineList | Self::LineStrip => Self::LineList,
            Self::TriangleList | Self::TriangleStrip | Self::TriangleFan => Self::TriangleList,
        }
    }

    /// Counts the primitives that the vertices make, which may be none.
    ///
    /// An incomplete last primitive is left out. An index out of range in any other is an error.
    pub fn count(self, vertex_count: usize, indices: Option<&[u16]>) -> Result<usize> {
        let length = indices.map_or(vertex_count, <[u16]>::len);
        let count =
            if self == self.list() { length / self.corners() } else { length.saturating_sub(self.corners() - 1) };
        let mut numbered = indices.unwrap_or_default().iter().take(self.index_count(count)).enumerate();
        if let Some((position, index)) = numbered.find(|&(_, &index)| usize::from(index) >= vertex_count) {
            return Err(Error::Invalid(format!(
                "indices[{position}] is {index}, out of range for {vertex_count} vertices"
            )));
        }
        Ok(count)
    }

    /// The indices, or vertices, that so many primitives take.
    #[doc(hidden)]
    pub fn index_count(self, primitives: usize) -> usize {
        if self == self.list() || primitives == 0 {
            primitives * self.corners()
        } else {
            primitives + self.corners() - 1
        }
    }
}
