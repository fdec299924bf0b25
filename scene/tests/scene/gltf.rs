//! Small glTF files whose right scene is known.

use hal6_api::glam::{Mat4, Vec3};
use hal6_scene::Scene;
use serde_json::{Value, json};

use crate::obj::{TRIANGLE, obj};
use crate::support::*;

pub fn gltf_triangle() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"translation": [1e9, 0, 0], "children": [1]}, {"mesh": 0, "scale": [0.5, 1, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 5}]}],
        "accessors": [
            {"bufferView": 0, "byteOffset": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR", "sparse": {
                "count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 1, "byteOffset": 0}
            }}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36, "byteStride": 12}, {"buffer": 0, "byteOffset": 36, "byteLength": 3}],
        "buffers": [{"uri": "the%20data.bin", "byteLength": 104}]
    })
}

pub fn gltf(document: &Value) -> Result<Scene, String> {
    gltf_text(&document.to_string())
}

pub fn gltf_text(text: &str) -> Result<Scene, String> {
    let positions = [0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
    let to_joint = Mat4::from_scale(Vec3::new(0.25, 1.0, 1.0)).to_cols_array().map(f32::to_le_bytes);
    load(&[
        ("a.gltf", text.as_bytes()),
        ("the data.bin", &[positions.as_flattened(), &[0, 1, 2, 0], to_joint.as_flattened()].concat()),
    ])
}

#[test]
fn gltf_and_obj_agree_on_a_triangle() {
    assert_eq!(gltf(&gltf_triangle()).unwrap(), obj(&format!("{TRIANGLE}f 1 2 3")).unwrap());
}

/// A JSON pointer to every value in the document.
fn pointers(value: &Value, here: String, found: &mut Vec<String>) {
    let members = value.as_object().into_iter().flatten().map(|(key, member)| (key.clone(), member));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    members.chain(items).for_each(|(key, member)| pointers(member, format!("{here}/{key}"), found));
    found.push(here);
}

#[test]
fn no_single_wrong_value_in_a_gltf_file_causes_a_panic() {
    let mut places = Vec::new();
    pointers(&gltf_triangle(), String::new(), &mut places);
    let wrong = json!([0, 1, 7, 5125, 4_000_000_000u32, u64::MAX, -1, 1e39, "MAT4", null, [], {}]);
    for (place, value) in
        places.iter().flat_map(|place| wrong.as_array().unwrap().iter().map(move |value| (place, value)))
    {
        let mut document = gltf_triangle();
        *document.pointer_mut(place).unwrap() = value.clone();
        match gltf(&document) {
            Ok(scene) => assert!(played(&scene).primitives > 0 || !scene.warnings().is_empty()),
            Err(message) => assert!(message.starts_with("a.gltf: "), "{message}"),
        }
    }
}

#[test]
fn what_gltf_allows_and_hal6_does_not_draw_changes_nothing() {
    let mut document = gltf_triangle();
    document["scenes"] = json!([{"nodes": [0], "extras": "any value"}, {"name": "an empty scene"}]);
    document["cameras"] = json!([{"type": "perspective"}]);
    document["nodes"][0]["camera"] = json!(0);
    document["accessors"][0]["extras"] = json!([1, 2]);
    assert_eq!(gltf(&document).unwrap(), gltf(&gltf_triangle()).unwrap());
}

#[test]
fn a_mirrored_mesh_still_faces_the_same_way() {
    let mut document = gltf_triangle();
    document["nodes"][1]["scale"][0] = json!(-0.5);
    assert!(corners(&gltf(&document).unwrap()).iter().all(|vertex| vertex.normal == Vec3::NEG_Z));
}

#[test]
fn a_skinned_mesh_is_placed_by_its_joints_and_not_by_its_node() {
    let mut document = gltf_triangle();
    document["nodes"] = json!([{"scale": [2, 1, 1], "children": [1]}, {"mesh": 0, "skin": 0, "scale": [9, 1, 1]}]);
    document["skins"] = json!([{"joints": [0], "inverseBindMatrices": 2}]);
    let mut push = |list: &str, value| document[list].as_array_mut().unwrap().push(value);
    push("accessors", json!({"bufferView": 2, "componentType": 5126, "count": 1, "type": "MAT4"}));
    push("bufferViews", json!({"buffer": 0, "byteOffset": 40, "byteLength": 64}));
    assert_eq!(gltf(&document).unwrap(), gltf(&gltf_triangle()).unwrap());
}

#[test]
fn primitives_that_share_a_long_accessor_take_only_their_own_vertices() {
    let mut document = gltf_triangle();
    // Zeros but for the first, which is (0, 1, 0).
    document["accessors"][0] = json!({"componentType": 5126, "count": 1_000_000, "type": "VEC3", "sparse": {
        "count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 24}
    }});
    document["meshes"][0]["primitives"] =
        vec![json!({"attributes": {"POSITION": 0}, "indices": 1, "mode": 0}); 3].into();
    let heights: Vec<_> = corners(&gltf(&document).unwrap()).iter().map(|vertex| vertex.position.y).collect();
    assert_eq!(heights, [1.0, -1.0, -1.0].repeat(3));
}

#[test]
fn a_bad_gltf_file_is_refused_at_its_place() {
    let cases = [
        ("/accessors/0/type", json!("VEC2"), "accessors[0]: its elements need 3 components, not 2"),
        ("/accessors/0/count", json!(4), "accessors[0]: its 4 elements reach beyond bufferViews[0]"),
        ("/accessors/0/count", json!(2), "meshes[0].primitives[0]: index 2 is out of range for 2 vertices"),
        ("/nodes/1/scale", json!("big"), "nodes[1].scale: invalid type: string \"big\""),
        ("/bufferViews/0/byteLength", json!(400), "bufferViews[0]: it reaches beyond its buffer's 104 bytes"),
        ("/buffers/0/uri", json!("https://a.invalid/a.bin"), "buffers[0]: https://a.invalid/a.bin is on a network"),
    ];
    for (place, value, message) in cases {
        let mut document = gltf_triangle();
        *document.pointer_mut(place).unwrap() = value;
        let found = gltf(&document).unwrap_err();
        assert!(found.starts_with(&format!("a.gltf: {message}")), "{found}");
    }
}
