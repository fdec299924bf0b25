//! The JSON of a glTF file, as a document that has passed the `gltf` crate's checks.
//!
//! That crate refuses some things that glTF allows, or that hal6 never looks at. They are mended first.

use gltf::json::Root;
use gltf::json::validation::Checked;
use gltf::mesh::Semantic;
use serde_json::{Map, Value, json};

use super::version1;
use crate::{Error, Result};

pub fn parse(text: &str) -> Result<gltf::Document> {
    let (mut untyped, values) = super::json::parse(text)?;
    // Version 1 keeps its objects by name, and version 2 in lists.
    if untyped["meshes"].is_object() {
        untyped = version1::upgrade(&untyped, values)?;
    }
    tidy(&mut untyped);
    let mut root: Root = serde_path_to_error::deserialize(untyped)
        .map_err(|error| Error::input(error.inner()).at(error.path().to_string().trim_start_matches('.')))?;

    // Materials and lights are only approximated, so their extensions can be done without.
    let harmless = ["KHR_materials_", "KHR_technique", "KHR_lights_", "KHR_texture_transform", "KHR_mesh_quantization"];
    if let Some(name) =
        root.extensions_required.drain(..).find(|name| !harmless.iter().any(|start| name.starts_with(start)))
    {
        return Err(Error::input(format!("the model needs the extension {name:?}, which hal6 does not read")));
    }
    // Bounds are worked out from the vertices, so a file is not refused for lacking them.
    for accessor in &mut root.accessors {
        accessor.min = Some([0, 0, 0].into());
        accessor.max = accessor.min.clone();
    }
    let accessors = root.accessors.len();
    for (index, mesh) in root.meshes.iter_mut().enumerate() {
        let position = Checked::Valid(Semantic::Positions);
        mesh.primitives.retain(|primitive| primitive.attributes.contains_key(&position));
        for primitive in &mut mesh.primitives {
            // An application's own attributes count as invalid.
            primitive.attributes.remove(&Checked::Invalid);
            // The crate's checks follow this index before they check it.
            if primitive.attributes[&position].value() >= accessors {
                return Err(
                    Error::input("the accessor of POSITION is out of range").at(format_args!("meshes[{index}]"))
                );
            }
        }
    }
    gltf::Document::from_json(root).map_err(|error| match error {
        gltf::Error::Validation(faults) if !faults.is_empty() => {
            Error::input(faults[0].1.to_string().to_lowercase()).at(&faults[0].0)
        }
        other => Error::input(other),
    })
}

/// Gives every scene a list of nodes, and takes the cameras from the nodes.
fn tidy(document: &mut Value) {
    for scene in members(document, "scenes") {
        scene.entry("nodes").or_insert(json!([]));
    }
    members(document, "nodes").for_each(|node| drop(node.remove("camera")));
}

/// The objects in one of the document's lists.
fn members<'a>(document: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Map<String, Value>> {
    document.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}
