//! The tree of nodes: where each mesh stands.

use std::collections::VecDeque;

use hal6_api::glam::{DMat4, Mat4};

use super::accessor::Accessors;
use crate::{Error, Result};

/// Each mesh of the default scene, with its matrix. With no scene, each mesh of the file.
pub fn instances<'a>(accessors: &mut Accessors<'a>) -> Result<Vec<(gltf::Mesh<'a>, DMat4)>> {
    let document = &accessors.asset.document;
    let Some(scene) = document.default_scene().or_else(|| document.scenes().next()) else {
        return Ok(document.meshes().map(|mesh| (mesh, DMat4::IDENTITY)).collect());
    };
    let mut instances = Vec::new();
    let mut matrices = vec![None; document.nodes().len()];
    let mut waiting: VecDeque<_> = scene.nodes().map(|node| (node, DMat4::IDENTITY)).collect();
    while let Some((node, parent)) = waiting.pop_front() {
        let matrix = parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        if matrices[node.index()].replace(matrix).is_some() {
            return Err(Error::input("the node is its own ancestor, or has two parents")
                .at(format_args!("nodes[{}]", node.index())));
        }
        instances.extend(node.mesh().map(|mesh| (mesh, matrix, node.skin())));
        waiting.extend(node.children().map(|child| (child, matrix)));
    }
    let locate = |(mesh, matrix, skin): (_, _, Option<_>)| {
        let bound = skin.map(|skin| bind_pose(accessors, &skin, &matrices)).transpose()?;
        Ok((mesh, bound.flatten().unwrap_or(matrix)))
    };
    instances.into_iter().map(locate).collect()
}

/// A skinned mesh is placed by its joints, and not by its node. In the pose that it was bound in
/// they all agree, so the first one serves, if it is in the scene.
fn bind_pose<'a>(
    accessors: &mut Accessors<'a>,
    skin: &gltf::Skin<'a>,
    matrices: &[Option<DMat4>],
) -> Result<Option<DMat4>> {
    let mut to_joint = DMat4::IDENTITY;
    if let Some(accessor) = skin.inverse_bind_matrices().filter(|accessor| accessor.count() > 0) {
        to_joint = DMat4::from_cols_slice(&accessors.open(accessor, 16)?.components(0).collect::<Vec<_>>());
    }
    Ok(skin.joints().next().and_then(|joint| matrices[joint.index()]).map(|joint| joint * to_joint))
}
