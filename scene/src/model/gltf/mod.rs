//! glTF and GLB files: the default scene's meshes, at rest, with their base colours.

mod accessor;
mod container;
mod document;
mod json;
mod material;
mod nodes;
mod version1;

use std::path::Path;
use std::rc::Rc;

use gltf::mesh::{Mode, Semantic};
use hal6_api::Primitive;
use hal6_api::glam::{DMat3, DMat4, DVec3, DVec4, Vec4};

use self::accessor::{Accessors, Elements};
use self::container::Asset;
use super::{Model, Part, Point, normals};
use crate::error::Locate;
use crate::limits::Budget;
use crate::{Error, Result, Scene};

/// The scene that shows a glTF or GLB file, whose paths start from `folder`.
pub fn read(bytes: &[u8], folder: &Path) -> Result<Scene> {
    let asset = Asset::open(bytes, folder)?;
    let mut model = Model { files: asset.files(), ..Model::default() };
    let mut accessors = Accessors::new(&asset);
    for (mesh, transform) in nodes::instances(&mut accessors)? {
        for primitive in mesh.primitives() {
            let location = format!("meshes[{}].primitives[{}]", mesh.index(), primitive.index());
            let part = part(&mut accessors, &primitive, transform, &location, &mut model).at(&location)?;
            // glTF asks for flat shading where there are no normals.
            model.add_part(part, normals::FLAT).at(&location)?;
        }
    }
    model.into_scene()
}

fn part<'a>(
    accessors: &mut Accessors<'a>,
    primitive: &gltf::Primitive<'a>,
    transform: DMat4,
    location: &str,
    model: &mut Model,
) -> Result<Part> {
    let (mut finish, mapping) = material::finish(accessors.asset, &primitive.material(), model)?;
    let mut open =
        |accessor: Option<_>, components| accessor.map(|found| accessors.open(found, components)).transpose();
    let positions = open(primitive.get(&Semantic::Positions), 3)?;
    let normals = open(primitive.get(&Semantic::Normals), 3)?;
    let colors = open(primitive.get(&Semantic::Colors(0)), 3)?;
    let uvs = open(primitive.get(&Semantic::TexCoords(mapping.set)).filter(|_| finish.texture.is_some()), 2)?;
    let count = positions.as_ref().map_or(0, |values| values.count());
    if [&normals, &colors, &uvs].into_iter().flatten().any(|values| values.count() != count) {
        return Err(Error::input("its attributes are not all of one length"));
    }
    if finish.texture.take_if(|_| uvs.is_none()).is_some() {
        model.warn_of_no_uv(location);
    }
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
    let (list, mut corners) = as_list(primitive.mode(), order);
    Budget::default().add_geometry(0, corners.len())?;
    if !corners.len().is_multiple_of(list.corners()) {
        let warning = || format!("{location}: the last primitive is incomplete; drawing without any such");
        model.warnings.once("incomplete", warning);
        corners.truncate(corners.len() / list.corners() * list.corners());
    }
    let linear = DMat3::from_mat4(transform);
    if list == Primitive::TriangleList && linear.determinant() < 0.0 {
        // A mirroring matrix has turned the faces inside out.
        corners.chunks_exact_mut(3).for_each(<[u32]>::reverse);
    }

    let value = |values: &Option<Rc<Elements>>, index: u32| values.as_ref().map(|values| values.vector(index as usize));
    let xyz = |values, index| value(values, index).map_or(DVec3::ZERO, DVec4::truncate);
    let position = |index| transform.transform_point3(xyz(&positions, index));
    // Positions that fit an f32 leave room in an f64 for the sums and products made of them.
    let is_finite = |corners: &&[u32]| corners.iter().all(|&index| position(index).as_vec3().is_finite());
    let kept = Vec::from_iter(corners.chunks(list.corners()).filter(is_finite).flatten().copied());
    if kept.len() < corners.len() {
        let warning = || format!("{location}: a position is not finite; drawing without whatever uses any such");
        model.warnings.once("position", warning);
        model.has_dropped = true;
        // What is left out has still taken time to read.
        model.budget.add_geometry(0, corners.len() - kept.len())?;
    }

    let for_normals = linear.inverse().transpose();
    let point = |index: u32| {
        let mut color = value(&colors, index).map(|color| color.as_vec4());
        if color.take_if(|color| !color.is_finite()).is_some() {
            model.warnings.once("colour", || format!("{location}: a colour is not finite; drawing without any such"));
        }
        Point {
            position: position(index),
            normal: (for_normals * xyz(&normals, index)).normalize_or_zero().as_vec3(),
            color: color.map_or(Vec4::ONE, material::for_display),
            uv: mapping.transform.transform_point2(xyz(&uvs, index).truncate().as_vec2()),
        }
    };
    let (used, indices) = super::index(kept);
    Budget::default().add_geometry(used.len(), 0)?;
    let (points, has_normals, has_colors) =
        (used.into_iter().map(point).collect(), normals.is_some(), colors.is_some());
    Ok(Part { location: location.into(), primitive: list, points, indices, has_normals, has_colors, finish })
}

/// Writes loops, strips and fans out as lists.
fn as_list(mode: Mode, mut order: Vec<u32>) -> (Primitive, Vec<u32>) {
    if mode == Mode::LineLoop {
        order.extend(order.first().copied());
    }
    match mode {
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
    }
}
