//! Files that are large in one respect. A look-up that searched through all the names would take minutes on them.

use hal6_scene::Command;

use crate::gltf::{gltf, gltf_text, gltf_triangle};
use crate::obj::TRIANGLE;
use crate::support::*;

const MANY: usize = 20_000;

fn repeated(count: usize, item: impl Fn(usize) -> String, separator: &str) -> String {
    Vec::from_iter((0..count).map(item)).join(separator)
}

#[test]
fn many_materials_are_found_in_another_case() {
    let library = repeated(MANY, |n| format!("newmtl material_{n}\nKd 1 0 0"), "\n");
    let faces = repeated(MANY, |n| format!("usemtl MATERIAL_{n}\nf 1 2 3"), "\n");
    let text = format!("mtllib a.mtl\n{TRIANGLE}{faces}");
    let scene = load(&[("a.obj", text.as_bytes()), ("a.mtl", library.as_bytes())]).unwrap();
    assert_eq!((scene.meshes.len(), scene.warnings()), (MANY, &[][..]));

    let scene = load(&[("a.obj", text.as_bytes()), ("a.mtl", b"")]).unwrap();
    assert_eq!(scene.warnings()[100..], ["only the first 100 warnings are shown"]);
}

#[test]
fn many_meshes_are_found_in_another_case() {
    let meshes = repeated(MANY, |n| format!(r#""mesh{n}": {{"vertices": []}}"#), ",");
    let draws = repeated(MANY, |n| format!(r#"{{"draw": {{"mesh": "MESH{n}"}}}}"#), ",");
    let text = scene_with(&format!(r#""meshes": {{{meshes}}}, "commands": [{draws}]"#));
    assert_eq!(load(&[("a.json", text.as_bytes())]).unwrap().commands[12_345], Command::draw("mesh12345"));
}

#[test]
fn many_files_are_found_in_another_case() {
    let names = Vec::from_iter((0..3000).map(|n| format!("maps/wall{n}.png")));
    let library = repeated(names.len(), |n| format!("newmtl m{n}\nmap_Kd MAPS/WALL{n}.PNG"), "\n");
    let mut files = vec![("a.obj", &b"mtllib a.mtl\nv 0 0 0"[..]), ("a.mtl", library.as_bytes())];
    files.extend(names.iter().map(|name| (name.as_str(), &[][..])));
    let scene = load(&files).unwrap();
    assert_eq!(scene.files().skip(2).zip(&names).filter(|(found, name)| found.ends_with(name)).count(), names.len());
}

#[test]
fn a_long_path_is_refused_in_a_short_message() {
    for step in ["a/", "../", "A\\\\"] {
        let text =
            scene_with(&format!(r#""textures": {{"t": {{"file": "{}x.png"}}}}, "commands": []"#, step.repeat(200_000)));
        let message = load(&[("a.json", text.as_bytes())]).unwrap_err();
        assert!(message.starts_with("a.json: textures.t.file: the path takes"), "{message:.200}");
        assert!(message.ends_with(" bytes, past the limit of 4096") && message.len() < 100);
    }
}

#[test]
fn only_what_a_gltf_file_draws_counts_against_its_limit() {
    let (clean, list) = (gltf_triangle().to_string(), format!("[{}0]", "0,".repeat(4_000_000)));
    let in_a_node = |key: &str| gltf_text(&clean.replace(r#""mesh":0"#, &format!(r#""mesh":0,"{key}":{list}"#)));
    assert_eq!(in_a_node("extras"), gltf(&gltf_triangle()));
    assert!(in_a_node("weights").unwrap_err().ends_with("the model is past the limit of 4000000 JSON values"));
}

#[test]
fn instances_that_draw_nothing_are_limited_too() {
    let mut document = gltf_triangle();
    document["accessors"][1]["count"] = 1.into();
    document["meshes"][0]["primitives"] = vec![document["meshes"][0]["primitives"][0].clone(); 1000].into();
    document["nodes"] = vec![document["nodes"][1].clone(); 1000].into();
    document["scenes"][0]["nodes"] = (0..1000).collect();
    assert!(gltf(&document).unwrap_err().ends_with("past the limit of 250000 parts"));
}
