//! The meshes of a scene file.

use hal6_api::glam::{Vec2, Vec3};
use hal6_api::{MAX_UV_SETS, Primitive, Vertex, VertexFormat, Vertices};

use super::json::Json;
use super::node::{Node, Value};
use crate::error::Locate;
use crate::{Mesh, Result};

impl Value for Mesh {
    fn read(node: &Node) -> Result<Self> {
        let [primitive, vertices, indices] = node.fields(["primitive", "vertices", "indices"])?;
        Ok(Self {
            primitive: primitive.or(Primitive::TriangleList)?,
            vertices: vertices.read()?,
            indices: indices.optional()?,
        })
    }

    fn write(&self) -> Json {
        let indices = self.indices.as_ref().map(|indices| ("indices", indices.write()));
        Json::object(
            [("primitive", self.primitive.write()), ("vertices", self.vertices.write())].into_iter().chain(indices),
        )
    }
}

impl Value for Vertices {
    fn read(node: &Node) -> Result<Self> {
        let mut shared_format = None;
        let mut vertices = Vec::new();
        for item in node.items()? {
            let (format, vertex) = read_vertex(&item)?;
            if *shared_format.get_or_insert(format) != format {
                return Err(item.error("every vertex of a mesh has the same keys and coordinate sets as the first"));
            }
            vertices.push(vertex);
        }
        Self::new(shared_format.unwrap_or_default(), vertices).at(node)
    }

    fn write(&self) -> Json {
        Json::List(self.iter().map(|vertex| write_vertex(self.format(), vertex)).collect())
    }
}

/// A number in a vertex, which need not be finite. JSON has no such numbers, so they are written as strings.
#[derive(Clone, Copy)]
struct Float(f32);

impl Value for Float {
    fn read(node: &Node) -> Result<Self> {
        let number = match node.json {
            Json::Number(number) => Some(*number as f32),
            Json::Text(text) => text.trim().parse().ok().filter(|number: &f32| !number.is_finite()),
            _ => None,
        };
        number.map(Self).ok_or_else(|| node.expected(r#"a number, "NaN", "inf" or "-inf""#))
    }

    fn write(&self) -> Json {
        if self.0.is_finite() { self.0.write() } else { Json::text(self.0) }
    }
}

fn floats<const N: usize>(numbers: [Float; N]) -> [f32; N] {
    numbers.map(|number| number.0)
}

const VERTEX_KEYS: [&str; 6] = ["position", "rhw", "normal", "diffuse", "specular", "uv"];

fn read_vertex(node: &Node) -> Result<(VertexFormat, Vertex)> {
    let [position, rhw, normal, diffuse, specular, uv] = node.fields(VERTEX_KEYS)?;
    let sets: Vec<[Float; 2]> = uv.or(Vec::new())?;
    if sets.len() > MAX_UV_SETS {
        uv.forbid(&format!("{} coordinate sets are past the limit of {MAX_UV_SETS}", sets.len()))?;
    }
    let format = VertexFormat {
        transformed: rhw.node.is_some(),
        normal: normal.node.is_some(),
        diffuse: diffuse.node.is_some(),
        specular: specular.node.is_some(),
        uv_sets: sets.len(),
    };
    let default = Vertex::default();
    let vertex = Vertex {
        position: Vec3::from(floats(position.read()?)),
        rhw: rhw.or(Float(default.rhw))?.0,
        normal: normal.optional()?.map_or(default.normal, |normal| Vec3::from(floats(normal))),
        diffuse: diffuse.or(default.diffuse)?,
        specular: specular.or(default.specular)?,
        uv: std::array::from_fn(|set| sets.get(set).map_or(Vec2::ZERO, |&uv| Vec2::from(floats(uv)))),
    };
    Ok((format, vertex))
}

fn write_vertex(format: VertexFormat, vertex: &Vertex) -> Json {
    let sets = Vec::from_iter(vertex.uv[..format.uv_sets].iter().map(|uv| uv.to_array().map(Float)));
    let values = [
        Some(vertex.position.to_array().map(Float).write()),
        format.transformed.then(|| Float(vertex.rhw).write()),
        format.normal.then(|| vertex.normal.to_array().map(Float).write()),
        format.diffuse.then(|| vertex.diffuse.write()),
        format.specular.then(|| vertex.specular.write()),
        (format.uv_sets > 0).then(|| sets.write()),
    ];
    Json::object(VERTEX_KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?))))
}
