//! Turns a model file into a scene. Each importer fills a [`Model`]; `studio` lights and frames it.

mod gltf;
mod mipmap;
mod normals;
mod obj;
mod split;
mod studio;
mod trim;
mod warnings;

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::path::PathBuf;

use hal6_api::glam::{DVec3, Vec2, Vec3, Vec4};
use hal6_api::{Address, Primitive, Texture};

pub use self::gltf::read as read_gltf;
pub use self::obj::read as read_obj;
use self::warnings::Warnings;
use crate::Result;
use crate::limits::Budget;

/// A model as its file has it: right-handed, with y up and front faces anticlockwise.
#[derive(Default)]
struct Model {
    parts: Vec<Part>,
    /// By their indices in the file. `None` stands for an image that could not be read.
    textures: BTreeMap<String, Option<Texture>>,
    /// The libraries, buffers and images that it names, whether or not they are drawn.
    files: Vec<PathBuf>,
    warnings: Warnings,
    /// Whether a primitive has been left out for a position that is not finite.
    has_dropped: bool,
    budget: Budget,
}

/// A list of points, lines or triangles with one finish. It may be of any length.
struct Part {
    /// Where it is in the file, for messages.
    location: String,
    primitive: Primitive,
    points: Vec<Point>,
    indices: Vec<u32>,
    has_normals: bool,
    has_colors: bool,
    finish: Finish,
}

/// A vertex. Its position has 64 bits, so that a model far from the origin keeps its shape.
#[derive(Clone, Copy)]
struct Point {
    position: DVec3,
    normal: Vec3,
    /// Multiplies the finish's colour.
    color: Vec4,
    /// With (0, 0) at the image's top left.
    uv: Vec2,
}

/// As much of a material as Direct3D 6 can show in one pass.
#[derive(Clone)]
struct Finish {
    color: Vec4,
    specular: Vec3,
    power: f32,
    emissive: Vec3,
    unlit: bool,
    coverage: Coverage,
    /// A name in [`Model::textures`].
    texture: Option<String>,
    address: [Address; 2],
    /// Whether magnified texels stay square.
    blocky: bool,
}

/// What alpha does.
#[derive(Clone, Copy, PartialEq)]
enum Coverage {
    Opaque,
    /// Pixels with less alpha than this are left out.
    Cutout(f32),
    Translucent,
}

impl Default for Finish {
    /// Pale clay with a slight sheen, for a model that names no material.
    fn default() -> Self {
        Self {
            color: Vec4::new(0.82, 0.78, 0.72, 1.0),
            specular: Vec3::splat(0.15),
            power: 20.0,
            emissive: Vec3::ZERO,
            unlit: false,
            coverage: Coverage::Opaque,
            texture: None,
            address: [Address::Wrap; 2],
            blocky: false,
        }
    }
}

impl Model {
    /// Adds a part, with normals that are smooth across edges of less than `crease` radians if it has none.
    fn add_part(&mut self, mut part: Part, crease: f32) -> Result<()> {
        self.budget.add_part()?;
        for point in part.points.iter_mut().filter(|point| !point.uv.is_finite()) {
            let warning = || format!("{}: a texture coordinate is not finite; using 0 for each such", part.location);
            self.warnings.once("texture coordinate", warning);
            point.uv = Vec2::select(point.uv.is_finite_mask(), point.uv, Vec2::ZERO);
        }
        if part.primitive == Primitive::TriangleList {
            normals::complete(&mut part, crease)?;
        }
        self.budget.add_geometry(part.points.len(), part.indices.len())?;
        if !part.indices.is_empty() {
            self.parts.push(part);
        }
        Ok(())
    }

    /// The texture of this name, loaded on first use. One that cannot be gives a warning.
    fn texture(&mut self, name: &str, load: impl FnOnce() -> Result<Texture>) -> Result<Option<&Texture>> {
        if !self.textures.contains_key(name) {
            let texture =
                load().map_err(|error| self.warnings.push(format!("{error}; drawing without this texture"))).ok();
            texture.iter().try_for_each(|texture| self.budget.add_texture(texture))?;
            self.textures.insert(name.into(), texture);
        }
        Ok(self.textures[name].as_ref())
    }

    /// Warns that the part at `location` is drawn without its texture, for want of coordinates.
    fn warn_of_no_uv(&mut self, location: &str) {
        let warning =
            || format!("{location}: there are no texture coordinates; drawing any such part without its texture");
        self.warnings.once("no coordinates", warning);
    }
}

/// The distinct corners, in the order that they first come, and each corner's index among those.
fn index<T: Copy + Eq + Hash>(corners: Vec<T>) -> (Vec<T>, Vec<u32>) {
    let (mut distinct, mut index_of) = (Vec::new(), HashMap::new());
    let index = |corner| {
        *index_of.entry(corner).or_insert_with(|| {
            distinct.push(corner);
            distinct.len() as u32 - 1
        })
    };
    let indices = corners.into_iter().map(index).collect();
    (distinct, indices)
}
