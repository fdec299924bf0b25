//! Vertices: the flexible vertex format, the SDK's three vertex types, and processed vertices.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::error::check_limit;
use crate::{Color, DrawFlags, Error, MAX_UV_SETS, MAX_VERTICES, Result};

/// The flexible vertex format: the fields that a vertex has beside its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VertexFormat {
    /// `XYZRHW`: the position is on the screen already, and `rhw` is given. Excludes `normal`.
    pub transformed: bool,
    /// `NORMAL`.
    pub normal: bool,
    /// `DIFFUSE`.
    pub diffuse: bool,
    /// `SPECULAR`.
    pub specular: bool,
    /// The number of texture coordinate sets.
    pub uv_sets: usize,
}

/// A vertex with room for every field. Those that its format lacks hold their defaults.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// In model space; for a transformed vertex, pixels in x and y and depth in z.
    pub position: Vec3,
    /// 1/w of a transformed vertex. Default 1.
    pub rhw: f32,
    /// The normal, of any length. Default zero.
    pub normal: Vec3,
    /// The diffuse colour. Default opaque white.
    pub diffuse: Color,
    /// The specular colour, with the fog factor in its alpha. Default 0.
    pub specular: Color,
    /// The texture coordinate sets. Default (0, 0).
    pub uv: [Vec2; MAX_UV_SETS],
}

impl Default for Vertex {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            rhw: 1.0,
            normal: Vec3::ZERO,
            diffuse: Color::WHITE,
            specular: Color(0),
            uv: [Vec2::ZERO; MAX_UV_SETS],
        }
    }
}

impl Vertex {
    /// A vertex with a position and a first coordinate set.
    fn at(position: Vec3, uv: Vec2) -> Self {
        let mut vertex = Self { position, ..Self::default() };
        vertex.uv[0] = uv;
        vertex
    }

    /// Puts the fields that `format` lacks back to their defaults.
    fn keep_only(&mut self, format: VertexFormat) {
        let default = Self::default();
        if !format.transformed {
            self.rhw = default.rhw;
        }
        if !format.normal {
            self.normal = default.normal;
        }
        if !format.diffuse {
            self.diffuse = default.diffuse;
        }
        if !format.specular {
            self.specular = default.specular;
        }
        self.uv[format.uv_sets..].fill(Vec2::ZERO);
    }

    /// Whether a primitive that uses it is drawn: all its numbers are finite, and its rhw is not negative.
    pub fn is_drawable(&self) -> bool {
        self.rhw >= 0.0 && self.numbers().all(f32::is_finite)
    }

    fn numbers(&self) -> impl Iterator<Item = f32> {
        let uv = self.uv.iter().flat_map(Vec2::to_array);
        self.position.to_array().into_iter().chain([self.rhw]).chain(self.normal.to_array()).chain(uv)
    }
}

/// Vertices of one format, with any values. Reads as a slice of [`Vertex`]; clones share the data.
#[derive(Clone, Debug)]
pub struct Vertices {
    format: VertexFormat,
    vertices: Arc<[Vertex]>,
}

impl Vertices {
    /// Checks the format and the count, and gives the fields that `format` lacks their defaults.
    pub fn new(format: VertexFormat, mut vertices: Vec<Vertex>) -> Result<Self> {
        check_limit("the number of vertices", vertices.len(), MAX_VERTICES)?;
        check_limit("the number of coordinate sets", format.uv_sets, MAX_UV_SETS)?;
        if format.transformed && format.normal {
            return Err(Error::Invalid("a vertex cannot have both rhw and a normal".into()));
        }
        vertices.iter_mut().for_each(|vertex| vertex.keep_only(format));
        Ok(Self { format, vertices: vertices.into() })
    }

    /// Vertices from [`ModelVertex`], [`LitVertex`], [`TlVertex`] or a type of your own.
    pub fn from_typed<V: TypedVertex>(vertices: &[V]) -> Result<Self> {
        Self::new(V::FORMAT, vertices.iter().map(V::to_vertex).collect())
    }

    /// Replaces the vertices from number `first` up with others of the same format. Clones keep the old ones.
    pub fn update(&mut self, first: usize, vertices: &Vertices) -> Result<()> {
        if vertices.format != self.format {
            return Err(Error::Invalid(format!(
                "the buffer's format is {:?}, but the update's is {:?}",
                self.format, vertices.format
            )));
        }
        check_limit("the end of the vertices updated", first.saturating_add(vertices.len()), self.len())?;
        Arc::make_mut(&mut self.vertices)[first..][..vertices.len()].copy_from_slice(vertices);
        Ok(())
    }

    /// The fields that the vertices have.
    pub fn format(&self) -> VertexFormat {
        self.format
    }
}

/// A NaN equals a NaN here, so that any vertices equal their clone.
impl PartialEq for Vertices {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&Vertex, &Vertex)| {
            let mut numbers = a.numbers().zip(b.numbers());
            (a.diffuse, a.specular) == (b.diffuse, b.specular)
                && numbers.all(|(a, b)| a == b || (a.is_nan() && b.is_nan()))
        };
        (self.format, self.len()) == (other.format, other.len())
            && (Arc::ptr_eq(&self.vertices, &other.vertices) || self.iter().zip(other.iter()).all(same))
    }
}

impl std::ops::Deref for Vertices {
    type Target = [Vertex];

    fn deref(&self) -> &[Vertex] {
        &self.vertices
    }
}

/// A type that stands for one vertex format.
pub trait TypedVertex {
    /// The fields that the type has.
    const FORMAT: VertexFormat;

    /// The same vertex, with room for every field.
    fn to_vertex(&self) -> Vertex;
}

/// `D3DVERTEX`: the device transforms and lights it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelVertex {
    /// In model space.
    pub position: Vec3,
    /// In model space.
    pub normal: Vec3,
    /// The texture coordinates.
    pub uv: Vec2,
}

impl ModelVertex {
    /// A vertex with texture coordinates (0, 0).
    pub fn new(position: impl Into<Vec3>, normal: impl Into<Vec3>) -> Self {
        Self { position: position.into(), normal: normal.into(), uv: Vec2::ZERO }
    }
}

impl TypedVertex for ModelVertex {
    const FORMAT: VertexFormat =
        VertexFormat { transformed: false, normal: true, diffuse: false, specular: false, uv_sets: 1 };

    fn to_vertex(&self) -> Vertex {
        Vertex { normal: self.normal, ..Vertex::at(self.position, self.uv) }
    }
}

/// `D3DLVERTEX`: lit already; the device transforms it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LitVertex {
    /// In model space.
    pub position: Vec3,
    /// The diffuse colour.
    pub diffuse: Color,
    /// The specular colour, with the fog factor in its alpha.
    pub specular: Color,
    /// The texture coordinates.
    pub uv: Vec2,
}

impl LitVertex {
    /// A vertex with no highlight, no fog and texture coordinates (0, 0).
    pub fn new(position: impl Into<Vec3>, diffuse: Color) -> Self {
        Self { position: position.into(), diffuse, specular: Color::BLACK, uv: Vec2::ZERO }
    }
}

impl TypedVertex for LitVertex {
    const FORMAT: VertexFormat =
        VertexFormat { transformed: false, normal: false, diffuse: true, specular: true, uv_sets: 1 };

    fn to_vertex(&self) -> Vertex {
        Vertex { diffuse: self.diffuse, specular: self.specular, ..Vertex::at(self.position, self.uv) }
    }
}

/// `D3DTLVERTEX`: transformed and lit already.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TlVertex {
    /// Pixels in x and y, with pixel centres at whole numbers, and depth in z.
    pub position: Vec3,
    /// 1/w.
    pub rhw: f32,
    /// The diffuse colour.
    pub diffuse: Color,
    /// The specular colour, with the fog factor in its alpha.
    pub specular: Color,
    /// The texture coordinates.
    pub uv: Vec2,
}

impl TlVertex {
    /// A vertex with an rhw of 1, no highlight, no fog and texture coordinates (0, 0).
    pub fn new(position: impl Into<Vec3>, diffuse: Color) -> Self {
        Self { position: position.into(), rhw: 1.0, diffuse, specular: Color::BLACK, uv: Vec2::ZERO }
    }
}

impl TypedVertex for TlVertex {
    const FORMAT: VertexFormat = VertexFormat { transformed: true, ..LitVertex::FORMAT };

    fn to_vertex(&self) -> Vertex {
        Vertex { rhw: self.rhw, diffuse: self.diffuse, specular: self.specular, ..Vertex::at(self.position, self.uv) }
    }
}

/// `D3DCLIP` flags: the planes of the clip volume that a vertex is outside of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClipFlags(pub u8);

impl ClipFlags {
    /// Left of the volume.
    pub const LEFT: Self = Self(0x01);
    /// Right of the volume.
    pub const RIGHT: Self = Self(0x02);
    /// Above the volume.
    pub const TOP: Self = Self(0x04);
    /// Below the volume.
    pub const BOTTOM: Self = Self(0x08);
    /// Nearer than the volume.
    pub const FRONT: Self = Self(0x10);
    /// Beyond the volume.
    pub const BACK: Self = Self(0x20);
}

impl std::ops::BitOr for ClipFlags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A vertex after [`Device::process_vertices`](crate::Device::process_vertices).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ProcessedVertex {
    /// The column on the screen.
    pub sx: f32,
    /// The row on the screen.
    pub sy: f32,
    /// The depth.
    pub sz: f32,
    /// 1/w.
    pub rhw: f32,
    /// The diffuse colour.
    pub diffuse: Color,
    /// The specular colour, with the fog factor in its alpha.
    pub specular: Color,
    /// The texture coordinate sets, copied from the input.
    pub uv: [Vec2; MAX_UV_SETS],
    /// The planes that the vertex is outside of.
    pub clip: ClipFlags,
}

impl ProcessedVertex {
    /// The result for an untransformed vertex that is not finite: a position of NaN, and every clip flag.
    #[doc(hidden)]
    pub fn not_finite(vertex: &Vertex, flags: DrawFlags) -> Self {
        let clip = ClipFlags(if flags.do_not_clip { 0 } else { 0x3f });
        Self { sx: f32::NAN, sy: f32::NAN, sz: f32::NAN, rhw: f32::NAN, uv: vertex.uv, clip, ..Self::default() }
    }
}

/// Processed vertices can be drawn as they are, with their first coordinate set.
impl From<ProcessedVertex> for TlVertex {
    fn from(ProcessedVertex { sx, sy, sz, rhw, diffuse, specular, uv, .. }: ProcessedVertex) -> Self {
        Self { position: Vec3::new(sx, sy, sz), rhw, diffuse, specular, uv: uv[0] }
    }
}
