//! glTF and GLB files: the default scene's meshes, at rest, with their base colours.

mod accessor;
mod container;
mod document;
mod material;
mod nodes;
mod version1;

use std::path::Path;

use gltf::mesh::{Mode, Semantic};
use hal6_api::Primitive;
use hal6_api::glam::{DMat3, DMat4, DVec3, DVec4, Vec4};

use self::accessor::Elements;
use self::container::Asset;
use super::{Model, Part, Point, normals};
use crate::error::Locate;
use crate::limits::Budget;
use crate::{Error, Result, Scene};

/// The scene that shows a glTF or GLB file, whose paths start from `folder`.
pub fn read(bytes: &[u8], folder: &Path) -> Result<Scene> {
    let asset = Asset::open(bytes, folder)?;
    let mut model = Model { files: asset.files(), ..Model::default() };
    for (mesh, transform) in nodes::instances(&asset)? {
        for primitive in mesh.primitives() {
            let place = format!("meshes[{}].primitives[{}]", mesh.index(), primitive.index());
            let part = part(&asset, &primitive, transform, &mut model).at(&place)?;
            // glTF asks for flat shading where there are no normals.
            model.add_part(part, normals::FLAT).at(&place)?;
        }
    }
    model.into_scene()
}

fn part<'a>(asset: &'a Asset, primitive: &gltf::Primitive<'a>, transform: DMat4, model: &mut Model) -> Result<Part> {
    let (mut finish, mapping) = material::finish(asset, &primitive.material(), model)?;
    let open =
        |accessor: Option<_>, components| accessor.map(|found| Elements::new(asset, found, components)).transpose();
    let positions = open(primitive.get(&Semantic::Positions), 3)?;
    let normals = open(primitive.get(&Semantic::Normals), 3)?;
    let colors = open(primitive.get(&Semantic::Colors(0)), 3)?;
    let uvs = open(primitive.get(&Semantic::TexCoords(mapping.set)).filter(|_| finish.texture.is_some()), 2)?;
    let count = positions.as_ref().map_or(0, Elements::count);
    if [&normals, &colors, &uvs].into_iter().flatten().any(|values| values.count() != count) {
        return Err(Error::input("its attributes are not all of one length"));
    }
    finish.texture.take_if(|_| uvs.is_none());
    if colors.is_some() && primitive.material().index().is_none() {
        finish.color = Vec4::ONE;
    }

    let order = match open(primitive.indices(), 1)? {
        Some(indices) => indices.indices()?,
        None => Budget::default().add_geometry(count, 0).map(|()| (0..count as u32).collect())?,
    };
    if let Some(index) = order.iter().find(|&&index| index as usize >= count) {
        return Err(Error::input(format!("index {index} is out of range for {count} vertices")));
    }
    let (list, mut corners) = as_list(primitive.mode(), order)?;
    let linear = DMat3::from_mat4(transform);
    if list == Primitive::TriangleList && linear.determinant() < 0.0 {
        // A mirroring matrix has turned the faces inside out.
        corners.chunks_exact_mut(3).for_each(<[u32]>::reverse);
    }

    let for_normals = linear.inverse().transpose();
    let point = |index: u32| {
        let value = |values: &Option<Elements>| values.as_ref().map(|values| values.vector(index as usize));
        let xyz = |values| value(values).map_or(DVec3::ZERO, DVec4::truncate);
        let point = Point {
            position: transform.transform_point3(xyz(&positions)),
            normal: (for_normals * xyz(&normals)).normalize_or_zero().as_vec3(),
            color: value(&colors).map_or(Vec4::ONE, |color| material::for_display(color.as_vec4())),
            uv: mapping.transform.transform_point2(xyz(&uvs).truncate().as_vec2()),
        };
        // Positions that fit an f32 leave room in an f64 for the sums and products made of them.
        let finite = point.position.as_vec3().is_finite() && point.uv.is_finite() && point.color.is_finite();
        finite.then_some(point).ok_or_else(|| Error::input(format!("vertex {index} holds a number that is not finite")))
    };
    let (used, indices) = super::index(corners);
    let points = used.into_iter().map(point).collect::<Result<_>>()?;
    Ok(Part { primitive: list, points, indices, has_normals: normals.is_some(), has_colors: colors.is_some(), finish })
}

/// Writes loops, strips and fans out as lists.
fn as_list(mode: Mode, mut order: Vec<u32>) -> Result<(Primitive, Vec<u32>)> {
    if mode == Mode::LineLoop {
        order.extend(order.first().copied());
    }
    let (list, indices): (_, Vec<u32>) = match mode {
        Mode::Points => (Primitive::PointList, order),
        Mode::Lines => (Primitive::LineList, order),
        Mode::Triangles => (Primitive::TriangleList, order),
        Mode::LineStrip | Mode::LineLoop => (Primitive::LineList, order.windows(2).flatten().copied().collect()),
        Mode::TriangleStrip => {
            let triangles =
                order.windows(3).enumerate().flat_map(|(index, run)| [run[index % 2], run[1 - index % 2], run[2]]);
            (Primitive::TriangleList, triangles.collect())
        }
        Mode::TriangleFan => {
            (Primitive::TriangleList, order.windows(3).flat_map(|run| [order[0], run[1], run[2]]).collect())
        }
    };
    if !indices.len().is_multiple_of(list.corners()) {
        return Err(Error::input(format!(
            "a {list} needs a multiple of {} vertices, not {}",
            list.corners(),
            indices.len()
        )));
    }
    Ok((list, indices))
}
