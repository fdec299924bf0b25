//! Small OBJ files whose right scene is known.

use std::fmt::Write;

use hal6_api::glam::{Vec2, Vec3};
use hal6_api::{Change, Color, Material, Primitive};
use hal6_scene::{Command, Scene};

use crate::support::*;

pub const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

pub fn obj(text: &str) -> Result<Scene, String> {
    load(&[("a.obj", text.as_bytes())])
}

/// Where the corners land: x to the right and y up, from −1 to 1, and depth from 0 to 1.
fn projected(scene: &Scene) -> Vec<Vec3> {
    let state = played(scene).state.unwrap();
    corners(scene).iter().map(|vertex| (state.projection * state.view).project_point3(vertex.position)).collect()
}

#[test]
fn a_model_is_not_mirrored_and_faces_the_camera() {
    let scene = obj(&format!("{TRIANGLE}f 1 2 3")).unwrap();
    let [origin, y, x] = projected(&scene)[..] else { panic!() };
    assert!(x.x > origin.x + 0.3 && y.y > origin.y + 0.3);
    assert!(corners(&scene).iter().all(|vertex| vertex.normal == Vec3::NEG_Z));
}

#[test]
fn a_model_fills_the_view_and_stays_in_it_through_a_turn() {
    for far_corner in ["9 1 1", "1 9 1", "1 1 1"] {
        let scene = obj(&format!("v 0 0 0\nv {far_corner}")).unwrap();
        let turn: Vec<_> = (0..63).flat_map(|step| projected(&scene.orbited(step as f32 / 10.0, 0.0))).collect();
        let reach = turn.iter().map(|point| point.truncate().abs().max_element()).fold(0.0, f32::max);
        assert!((0.9..1.0).contains(&reach), "{reach}");
        assert!(turn.iter().all(|point| (0.0..1.0).contains(&point.z)));
    }
}

#[test]
fn a_model_far_from_the_origin_keeps_its_shape() {
    let far = obj("v 1e9 0 0\nv 1000000001 0 0\nv 1e9 1 0\nf 1 2 3").unwrap();
    assert_eq!(far, obj(&format!("{TRIANGLE}f 1 2 3")).unwrap());
}

#[test]
fn spelling_changes_nothing() {
    let untidy = "\u{feff}  V\t0 0 0 # origin\r\nv 1 \\\r\n 0 0\r\n\r\nv 0 1 0 0.5\rusemtl\r\nF -3 -2 -1";
    assert_eq!(obj(untidy).unwrap(), obj(&format!("{TRIANGLE}f 1 2 3")).unwrap());
}

#[test]
fn a_concave_polygon_keeps_its_notch() {
    // An arrowhead of area 4, in a square of area 16 that becomes one of area 2.
    let scene = obj("v 0 0 0\nv 2 2 0\nv 4 0 0\nv 2 4 0\nf 1 2 3 4").unwrap();
    let corners = corners(&scene);
    let areas = corners.chunks(3).map(|t| (t[1].position - t[0].position).cross(t[2].position - t[0].position).z / 2.0);
    assert!(areas.map(|area| area + 0.25).all(|error| error.abs() < 1e-6));
    assert_eq!(corners.len(), 6);
}

#[test]
fn points_lines_and_faces_of_mixed_kinds_all_draw() {
    let scene = obj(&format!("{TRIANGLE}vn 1 0 0\np 1 2\nl 1 2 3\nf 1//1 2//1 3//1\nf 1 2 3")).unwrap();
    let kinds: Vec<_> = scene
        .meshes
        .values()
        .map(|mesh| (mesh.primitive, mesh.primitive_count().unwrap(), mesh.vertices[0].normal))
        .collect();
    let faces = [Vec3::X, Vec3::NEG_Z].map(|normal| (Primitive::TriangleList, 1, normal));
    assert_eq!(kinds, [[(Primitive::PointList, 2, Vec3::ZERO), (Primitive::LineList, 2, Vec3::ZERO)], faces].concat());
}

#[test]
fn made_normals_are_smooth_on_curves_and_sharp_on_corners() {
    for (height, smoothing, vertices) in [(0.1, "1", 4), (9.0, "1", 6), (0.1, "off", 6)] {
        let scene = obj(&format!("{TRIANGLE}v -1 0 {height}\ns {smoothing}\nf 1 2 3\nf 1 3 4")).unwrap();
        assert_eq!(scene.meshes["part0"].vertices.len(), vertices);
    }
}

#[test]
fn vertex_colours_are_kept() {
    for one in ["1", "255"] {
        let scene = obj(&format!("v 0 0 0 {one} 0 0\nv 1 0 0 0 {one} 0\nl 1 2")).unwrap();
        assert_eq!(
            corners(&scene).iter().map(|vertex| vertex.diffuse).collect::<Vec<_>>(),
            [Color(0xffff_0000), Color(0xff00_ff00)]
        );
    }
}

#[test]
fn a_large_mesh_is_split_and_still_shares_vertices() {
    let count = 70_000;
    let mut text = String::from("vn 0 0 1\n");
    (0..count).for_each(|index| writeln!(text, "v {} {} 0", index / 2, index % 2).unwrap());
    (1..count - 1).for_each(|index| writeln!(text, "f {index}//1 {}//1 {}//1", index + 1, index + 2).unwrap());
    let scene = obj(&text).unwrap();
    assert_eq!((scene.meshes.len(), played(&scene).primitives), (2, count - 2));
    assert_eq!(scene.meshes.values().map(|mesh| mesh.vertices.len()).sum::<usize>(), count + 2);
}

#[test]
fn materials_and_textures_are_found_by_windows_names() {
    let text = format!("mtllib My Things.mtl\n{TRIANGLE}vt 0.25 1\nusemtl Red Paint\nf 1/1 2/1 3/1");
    let library = b"newmtl red paint\r\nKd 0.5\r\nd 0.25\r\nmap_Kd -s 1 1 1 -clamp on .\\Maps\\old wall.PNG\r\n";
    let image = png(3000, 6, |_, _| [10, 20, 30, 255]);
    let files = [("a.obj", text.as_bytes()), ("my things.mtl", library), ("maps/old wall.png", &image)];
    let scene = load(&files).unwrap();
    let texture = scene.textures.values().next().unwrap();
    assert_eq!((texture.width(), texture.height(), texture.levels().len()), (1024, 4, 11));
    assert_eq!(texture.levels()[10], [30, 20, 10, 0]);
    assert_eq!(corners(&scene)[0].uv[0], Vec2::new(0.25, 0.0));
    let state = played(&scene).state.unwrap();
    assert_eq!(state.material.unwrap().diffuse.to_array(), [0.5, 0.5, 0.5, 0.25]);
    assert!(
        state.alpha_blend_enable
            && state.stages[0].address_u == hal6_api::Address::Clamp
            && scene.warnings().is_empty()
    );

    assert!(load(&files[..2]).unwrap().warnings()[0].contains("old wall.PNG: cannot read the file"));
}

#[test]
fn a_bad_obj_file_is_refused_at_its_line() {
    let cases = [
        ("f 1 2 4", "index 4 is out of range for 3 vertices"),
        ("f 0 1 2", "index 0 is out of range for 3 vertices"),
        ("f 1 2 x", "\"x\" is not a corner such as 1, 1/2, 1//3 or 1/2/3"),
        ("f 1 2 -4", "index -4 is out of range for 3 vertices"),
        ("v 0,5 1 0", "\"0,5\" is not a finite number"),
        ("v 0 0 0 1 1", "a vertex's colour has 3 numbers, not 2"),
        ("vt # none", "\"vt\" has no number"),
        ("vn 1 0", "\"vn\" needs 3 numbers, not 2"),
    ];
    for (line, message) in cases {
        let found = obj(&format!("{TRIANGLE}{line}\nf 1 2 3")).unwrap_err();
        assert_eq!(found, format!("a.obj: line 4: {message}"));
    }
}

#[test]
fn vertices_with_and_without_colours_share_a_file() {
    let scene = obj(&format!("{TRIANGLE}v 2 0 0 255 0 0\nv 3 0 0 1 1 1\np 1\np 4 5")).unwrap();
    let colors: Vec<_> = corners(&scene).iter().map(|vertex| vertex.diffuse).collect();
    assert_eq!(colors, [Color(0xffd1_c7b8), Color(0xffff_0000), Color(0xff01_0101)]);
}

#[test]
fn what_is_passed_over_gets_one_warning() {
    let text = format!("{TRIANGLE}vn -1.#IND00 0 0\nvn nan -nan(ind) 0\ncstype bezier\ndeg 3\nf 1//1 2//2 3//2");
    let scene = obj(&text).unwrap();
    assert_eq!(scene, obj(&format!("{TRIANGLE}f 1 2 3")).unwrap());
    let [normal, keyword] = scene.warnings() else { panic!("{:?}", scene.warnings()) };
    assert!(normal.starts_with("line 4: this normal") && keyword.starts_with("line 6: hal6 does not read \"cstype\""));
}

/// A textured triangle for each of some materials of a library.
fn with_library(name: &str, library: &[u8], uses: &[&str]) -> Result<Scene, String> {
    let faces: String = uses.iter().map(|name| format!("usemtl {name}\nf 1/1 2/1 3/1\n")).collect();
    let text = format!("mtllib {name}\n{TRIANGLE}vt 0.25 0.5\n{faces}");
    load(&[("a.obj", text.as_bytes()), ("a.mtl", library), ("2 Türen.png", &png(1, 1, |_, _| [9; 4]))])
}

fn materials(scene: &Scene) -> Vec<Material> {
    let material = |command: &Command| if let Command::Set(Change::Material(found)) = command { *found } else { None };
    scene.commands.iter().filter_map(material).collect()
}

#[test]
fn a_material_is_found_by_its_very_name_first() {
    let library = b"newmtl Mat #1\nKd 1 0 0\nnewmtl mat #1\nKd 0 1 0\nnewmtl other\nKd 0 0 1";
    let scene = with_library("a.mtl", library, &["Mat #1", "mat #1", "OTHER", "Mat #1", "odder"]).unwrap();
    let colors: Vec<_> = materials(&scene).iter().map(|material| material.diffuse.truncate()).collect();
    assert_eq!((&colors[..3], colors.len()), (&Vec3::AXES[..], 4));
    assert_eq!(scene.warnings(), ["no library has the material \"odder\"; drawing without it"]);
}

#[test]
fn a_library_that_has_moved_is_found_beside_the_model() {
    for (name, warnings) in [(r"C:\Users\me\A.mtl", 0), ("untitled.mtl", 1)] {
        let scene = with_library(name, b"newmtl m\nKd 1 0 0", &["m"]).unwrap();
        assert_eq!((materials(&scene)[0].diffuse.truncate(), scene.warnings().len()), (Vec3::X, warnings));
    }
}

#[test]
fn a_material_means_what_its_exporter_meant() {
    let cases = [
        ("Kd 255 0 51", [1.0, 0.0, 0.2, 1.0]),
        ("Kd 1\nKs spectral a.rfl\nKa xyz 1\nNs\nillum 2.0", [1.0; 4]),
        ("Kd 1\nTr 0.75", [1.0, 1.0, 1.0, 0.25]),
        ("Kd 1\nTr 1", [1.0; 4]),
        ("Kd 1\nd 0.5\nTr 0.1", [1.0, 1.0, 1.0, 0.5]),
        ("Kd 1\nKe 1 1 1\nmap_Ke lamps.png", [1.0; 4]),
    ];
    for (lines, diffuse) in cases {
        let material = materials(&with_library("a.mtl", format!("newmtl m\n{lines}").as_bytes(), &["m"]).unwrap())[0];
        assert_eq!((material.diffuse.to_array(), material.emissive.truncate()), (diffuse, Vec3::ZERO), "{lines}");
    }
    let refusal = with_library("a.mtl", b"newmtl m\nKd 1 0", &["m"]).unwrap_err();
    assert_eq!(refusal, "a.obj: line 1: a.mtl: line 2: a colour has 1 or 3 numbers, not 2");
}

#[test]
fn a_map_is_scaled_and_moved_and_may_be_named_in_windows_1252() {
    let scene = with_library("a.mtl", b"newmtl m\nmap_Kd -o 0.5 -mm 0 1 -s 2 3 1 2 T\xfcren.png", &["m"]).unwrap();
    assert_eq!((scene.textures.len(), corners(&scene)[0].uv[0]), (1, Vec2::new(1.0, -0.5)));
}

#[test]
fn a_comment_after_a_name_or_its_case_changes_nothing() {
    let look = |name, library: &str, used| {
        let scene = with_library(name, library.as_bytes(), &[used]).unwrap();
        (materials(&scene), Vec::from_iter(scene.textures.values().cloned()), scene.warnings().to_vec())
    };
    let library = "newmtl tür\nKd 1 0 0\nmap_Kd 2 Türen.png";
    let clean = look("a.mtl", library, "tür");
    assert_eq!((clean.1.len(), clean.2.len()), (1, 0));
    assert_eq!(look("a.mtl # one/two", library, "tür\t#oak"), clean);
    assert_eq!(look("a.mtl", "newmtl tür # oak\nKd 1 0 0\nmap_Kd \"2 Türen.png\" # a/b", "tür"), clean);
    assert_eq!(look("A.MTL", &library.to_uppercase(), "tür"), clean);
}

#[test]
fn a_material_is_not_guessed() {
    let library = b"newmtl a #1\nnewmtl b # x\nnewmtl B # y";
    let scene = with_library("a.mtl", library, &["a #2", "b"]).unwrap();
    let faults = [r#"no library has the material "a #2""#, r#""b" could be the material "B # y" or "b # x""#];
    assert_eq!(scene.warnings(), faults.map(|fault| format!("{fault}; drawing without it")));
}

#[test]
fn a_namesake_library_may_be_in_another_case() {
    let text = format!("mtllib old.mtl\nusemtl m\n{TRIANGLE}f 1 2 3");
    let scene = load(&[("new.obj", text.as_bytes()), ("NEW.MTL", b"newmtl m\nKd 1 0 0")]).unwrap();
    assert_eq!(materials(&scene)[0].diffuse.truncate(), Vec3::X);
}
