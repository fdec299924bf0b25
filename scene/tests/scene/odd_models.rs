//! Models with the flaws that exporters leave. Each draws what a clean file would, or warns of what it lacks.

use base64::prelude::{BASE64_STANDARD, Engine};
use hal6_api::{Change, Error};
use hal6_scene::{Command, Scene};
use serde_json::{Value, json};

use crate::obj::{TRIANGLE, obj};
use crate::support::*;

const LIBRARY: &str = "newmtl m\nKd 1 0 0\nmap_Kd t.png";
const UVS: &str = "vt 0 0\nvt 1 0\nvt 0 1\n";
const FACE: &str = "f 1/1 2/2 3/3\n";

/// A model whose lines 3 to 5 are a triangle's positions.
fn textured(rest: &str) -> Scene {
    with_library(&format!("mtllib a.mtl\nusemtl m\n{TRIANGLE}{rest}"), LIBRARY)
}

/// The scene's texture is given a name that is the same in any folder.
fn with_library(text: &str, library: &str) -> Scene {
    let files = [("a.obj", text.as_bytes()), ("a.mtl", library.as_bytes()), ("t.png", &png(1, 1, |_, _| [9; 4]))];
    let mut scene = load(&files).unwrap();
    scene.textures = scene.textures.values().map(|texture| ("t".into(), texture.clone())).collect();
    for command in &mut scene.commands {
        if let Command::Texture(_, Some(name)) = command {
            *name = "t".into();
        }
    }
    scene
}

#[track_caller]
fn assert_warns(scene: &Scene, part: &str) {
    assert!(matches!(scene.warnings(), [only] if only.contains(part)), "{part:?} is not {:?}", scene.warnings());
}

#[test]
fn the_order_of_an_obj_file_s_statements_changes_nothing() {
    let (normal, face) = ("vn 1 0 0\n", "usemtl m\nf 1/1/1 2/2/1 3/3/1\n");
    let clean = with_library(&["mtllib a.mtl\n", TRIANGLE, UVS, normal, face].concat(), LIBRARY);
    assert_eq!(clean.textures.len(), 1);
    let backwards = "usemtl m\nf -3/-3/-1 -2/-2/-1 -1/-1/-1\n";
    for order in [[face, TRIANGLE, UVS, normal, ""], [TRIANGLE, UVS, normal, backwards, "v 9 9 9\nvt 9 9\nvn 0 1 0\n"]]
    {
        let scene = with_library(&format!("{}mtllib a.mtl", order.concat()), LIBRARY);
        assert_eq!((&scene, scene.warnings()), (&clean, &[][..]));
    }
}

#[test]
fn an_index_of_zero_stands_for_none() {
    let clean = obj(&format!("{TRIANGLE}f 1 2 3"));
    for face in ["1//0 2//0 3//0", "1/0/0 2/0/0 3/0/0", "1/0 2/0 3/0", "1//1 2//0 3//1", "1/1/1 2 3/1"] {
        assert_eq!(obj(&format!("{TRIANGLE}vt 0 0\nvn 0 0 1\nf {face}")), clean, "{face}");
    }
    let scene = textured(&format!("{UVS}f 1/0 2/2 3/3"));
    assert_eq!(scene, textured(&format!("{UVS}{FACE}")));
    assert_warns(&scene, "line 9: only some corners have texture coordinates");
}

#[test]
fn an_obj_number_that_is_not_finite_spoils_only_what_uses_it() {
    let clean = textured(&format!("{UVS}{FACE}"));
    for odd in ["nan", "-NaN", "inf", "-nan(ind)", "1.#QNAN0", "-1.#INF00", "1e39"] {
        for (rest, warning) in [
            (format!("vt {odd} {odd}\nvt 1 {odd}\nvt 0 1\n{FACE}"), "line 6: this texture coordinate"),
            (format!("vn 0 {odd} 0\n{UVS}f 1/1/1 2/2/1 3/3/1"), "line 6: this normal"),
            (format!("v 0 1 0 {odd} 0 0\n{UVS}f 1/1 2/2 4/3"), "line 6: this colour"),
            (format!("v 0 {odd} 0\n{UVS}{FACE}f 1 2 4\nf 1 2 3 4\nl 1 4\np 4"), "line 6: this position"),
        ] {
            let scene = textured(&rest);
            assert_eq!(scene, clean, "{rest}");
            assert_warns(&scene, warning);
        }
    }
    assert_eq!(played(&obj(&format!("{TRIANGLE}v nan 0 0\nf 1 2 4")).unwrap()).primitives, 0);
    assert_eq!(obj(&format!("{TRIANGLE}v nan 0 0")), obj(TRIANGLE));
}

#[test]
fn a_material_or_a_texture_is_never_lost_in_silence() {
    let whole = format!("mtllib a.mtl\nusemtl m\n{TRIANGLE}{UVS}{FACE}");
    for (right, wrong, warning) in [
        ("map_Kd", "mapKd", r#"a.mtl: line 3: "mapKd" is not a statement that hal6 reads"#),
        ("map_Kd", "map_Kdd", r#"a.mtl: line 3: "map_Kdd" is not a statement"#),
        ("t.png", "", r#"a.mtl: line 3: "map_Kd" names no image"#),
        ("Kd 1 0 0", "Ns nan", r#"a.mtl: line 2: "Ns" is not finite"#),
        ("newmtl m\nKd 1 0 0", "Kd 1 0 0\nnewmtl m", r#"a.mtl: line 1: "Kd" comes before any "newmtl""#),
        (LIBRARY, "", r#"no library has the material "m""#),
        ("mtllib a.mtl", "", r#"no "mtllib" names a library for the material "m""#),
        ("usemtl m", "", r#"no "usemtl" comes before any face"#),
        (UVS, "", "line 6: there are no texture coordinates"),
    ] {
        assert_warns(&with_library(&whole.replace(right, wrong), &LIBRARY.replace(right, wrong)), warning);
    }
    let usual = format!("{LIBRARY}\nKa 1 1 1\nNi 1.45\nTf 1 1 1\nmap_Bump b.png\nmap_Ks s.png\nPr 0.5");
    assert!(with_library(&whole, &usual).warnings().is_empty());
}

/// A glTF file of triangles, with one `image`. Each vertex is a position, texture coordinates and a colour.
fn document(vertices: &[[f32; 8]], image: &str) -> Value {
    let bytes = Vec::from_iter(vertices.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
    let accessors = [(0, "VEC3"), (12, "VEC2"), (20, "VEC3")].map(|(offset, kind)| {
        json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": vertices.len(), "type": kind})
    });
    json!({
        "asset": {"version": "2.0"},
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": image}], "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len(), "byteStride": 32}],
        "buffers": [{"uri": data_uri(&bytes), "byteLength": bytes.len()}]
    })
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

const CORNERS: [[f32; 8]; 3] =
    [[0., 0., 0., 0., 0., 1., 1., 1.], [1., 0., 0., 1., 0., 1., 1., 1.], [0., 1., 0., 0., 1., 1., 1., 1.]];

/// One pixel, from blue to red, as a TGA file.
const TGA: [u8; 21] = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 30, 20, 10];

fn gltf(document: &Value) -> Scene {
    let mut dds = Vec::new();
    let format = ddsfile::D3DFormat::X8R8G8B8;
    let shape = ddsfile::NewD3dParams { width: 1, height: 1, depth: None, format, mipmap_levels: None, caps2: None };
    ddsfile::Dds { data: vec![30, 20, 10, 0], ..ddsfile::Dds::new_d3d(shape).unwrap() }.write(&mut dds).unwrap();
    let (text, image) = (document.to_string(), png(1, 1, |_, _| [10, 20, 30, 255]));
    load(&[("a.gltf", text.as_bytes()), ("t.png", &image), ("t.tga", &TGA), ("t%20.dds", &dds)]).unwrap()
}

#[test]
fn a_gltf_file_takes_any_image_that_an_obj_file_does() {
    let clean = gltf(&document(&CORNERS, "t.png"));
    assert_eq!(clean.textures.len(), 1);
    for image in ["T.TGA", "t%20.dds", r"C:\art\t.png", &data_uri(&TGA)] {
        assert_eq!(gltf(&document(&CORNERS, image)), clean, "{image}");
    }
}

#[test]
fn a_flaw_in_a_gltf_file_spoils_only_what_uses_it() {
    let clean = gltf(&document(&CORNERS, "t.png"));
    let check = |vertices: &[[f32; 8]], warning: &str| {
        let scene = gltf(&document(vertices, "t.png"));
        assert_eq!(scene, clean, "{warning}");
        assert_warns(&scene, &format!("meshes[0].primitives[0]: {warning}"));
    };
    for odd in [f32::NAN, f32::NEG_INFINITY] {
        let spoilt = |component: usize| {
            let mut corners = CORNERS;
            corners[0][component] = odd;
            corners
        };
        check(&[spoilt(1), CORNERS].concat(), "a position is not finite");
        check(&spoilt(3), "a texture coordinate is not finite");
        check(&spoilt(6), "a colour is not finite");
    }
    check(&[CORNERS, CORNERS].concat()[..5], "the last primitive is incomplete");

    let mut bare = document(&CORNERS, "t.png");
    bare["meshes"][0]["primitives"][0]["attributes"] = json!({"POSITION": 0});
    assert_warns(&gltf(&bare), "meshes[0].primitives[0]: there are no texture coordinates");
}

#[test]
fn a_device_s_error_has_a_place_in_the_model_s_file() {
    let fault = |change: &Change| match change {
        Change::Material(_) => Err(Error::Invalid("no".into())),
        _ => Ok(()),
    };
    let mut two_parts = textured(&format!("{UVS}{FACE}{FACE}usemtl (null)\nf 1 2 3"));
    two_parts.resize(8, 8).unwrap();
    for (scene, places) in [
        (two_parts.orbited(1.0, 0.0), &["lines 9 to 10", "line 12"][..]),
        (gltf(&document(&CORNERS, "t.png")), &["meshes[0].primitives[0]"]),
    ] {
        let draws = (0..scene.commands.len()).filter(|&n| matches!(scene.commands[n], Command::Draw(..)));
        assert_eq!(Vec::from_iter(draws.map(|n| scene.place_of(n))), places);
        assert!((0..scene.commands.len()).all(|n| !scene.place_of(n).contains("commands")));
        let error = scene.play(&mut Checker { fault: Some(fault), ..Checker::default() }).unwrap_err().to_string();
        assert!(error.ends_with(&format!(": {}: no", places[0])), "{error}");
    }
}
