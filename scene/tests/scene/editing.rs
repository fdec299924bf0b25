//! Resizing a scene, orbiting it, and playing it again.

use std::f32::consts::FRAC_PI_2;

use hal6_api::glam::Vec3;
use hal6_api::*;
use hal6_scene::{Command, Mesh, Player, Scene};

use crate::support::*;

fn points<V: TypedVertex>(vertices: &[V]) -> Scene {
    let mut scene = Scene::new(Target::new(10, 10));
    let vertices = Vertices::from_typed(vertices).unwrap();
    scene.meshes.insert("m".into(), Mesh { primitive: Primitive::PointList, vertices, indices: None });
    scene.commands.push(Command::draw("m"));
    scene
}

#[test]
fn resizing_keeps_edges_on_edges() {
    let mut scene = points(&[-0.5, 0.0, 4.5, 9.5].map(|place| TlVertex::new([place, place, 0.25], Color::WHITE)));
    scene.commands.push(Command::Set(Change::Viewport(Viewport::new(3, 5, 7, 1))));
    scene.resize(30, 2).unwrap();
    let positions: Vec<_> = scene.meshes["m"].vertices.iter().map(|vertex| vertex.position.to_array()).collect();
    assert_eq!(positions, [[-0.5, -0.5, 0.25], [0.0, -0.4, 0.25], [14.5, 0.5, 0.25], [29.5, 1.5, 0.25]]);
    assert_eq!(played(&scene).state.unwrap().viewport, Viewport::new(9, 1, 21, 1));

    let before = scene.clone();
    assert!(scene.resize(2049, 1).unwrap_err().to_string().contains("limit of 2048"));
    scene.resize(30, 2).unwrap();
    assert_eq!(scene, before);
}

#[test]
fn a_resized_model_keeps_its_proportions() {
    let mut scene = load(&[("a.obj", b"v 0 0 0\nv 1 1 1")]).unwrap();
    scene.resize(200, 600).unwrap();
    let projection = played(&scene).state.unwrap().projection;
    assert!((projection.x_axis.x * 200.0 / (projection.y_axis.y * 600.0) - 1.0).abs() < 1e-6);
}

#[test]
fn orbiting_goes_right_and_up_round_the_geometry() {
    let scene = points(&[4.0, 6.0].map(|z| LitVertex::new([0.0, 0.0, z], Color::WHITE)));
    for (yaw, pitch, expected) in [(FRAC_PI_2, 0.0, [5.0, 0.0, 5.0]), (0.0, FRAC_PI_2, [0.0, 5.0, 5.0])] {
        let view = played(&scene.orbited(yaw, pitch)).state.unwrap().view;
        assert!(view.inverse().transform_point3(Vec3::ZERO).abs_diff_eq(expected.into(), 1e-5));
        assert!(view.transform_point3(5.0 * Vec3::Z).abs_diff_eq(5.0 * Vec3::Z, 1e-5));
    }
}

#[test]
fn a_player_creates_only_what_has_changed() {
    let mut scene = reference("bench-room");
    let resources = scene.textures.len() + scene.meshes.len();
    let (mut player, mut device) = (Player::default(), Checker::default());
    for frame in 0..3 {
        player.play(&scene.orbited(frame as f32, 0.1), &mut device).unwrap();
    }
    assert_eq!((device.created, device.primitives), (resources, 3 * played(&scene).primitives));

    *scene.textures.values_mut().next().unwrap() = Texture::new(Format::L8, 1, 1, vec![vec![0]]).unwrap();
    player.play(&scene, &mut device).unwrap();
    assert_eq!(device.created, resources + 1);
    player.release(&mut device).unwrap();
    assert_eq!(device.textures.iter().count() + device.buffers.iter().count(), 0);
}

#[test]
fn unused_resources_can_be_removed() {
    let mut scene = reference("texture-formats");
    let first_draw = scene.commands.iter().position(|command| matches!(command, Command::Draw(..))).unwrap();
    scene.commands.truncate(first_draw + 1);
    scene.remove_unused();
    assert_eq!((scene.textures.len(), scene.meshes.len()), (1, 1));
}

#[test]
fn orbiting_keeps_the_subject_in_view_and_not_the_floor() {
    let scene = Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../scenes/glass.json")).unwrap();
    for step in 0..8 {
        let state = played(&scene.orbited(step as f32 * FRAC_PI_2 / 2.0, 0.0)).state.unwrap();
        let ring = (state.projection * state.view).project_point3(Vec3::Y);
        assert!(ring.x.abs() < 1.0 && ring.y.abs() < 1.0 && (0.0..1.0).contains(&ring.z), "{step}: {ring}");
    }
}

/// The width of the texture of a square with these coordinates, trimmed for a target of `scale` times 320×240.
fn trimmed_width(coordinates: &str, image: &[u8], scale: u32) -> u32 {
    let obj = format!("mtllib a.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n{coordinates}");
    let mut scene = load(&[("a.obj", obj.as_bytes()), ("a.mtl", b"newmtl m\nmap_Kd a.png"), ("a.png", image)]).unwrap();
    scene.resize(320 * scale, 240 * scale).unwrap();
    scene.trim_textures().unwrap();
    let texture = scene.textures.values().next().unwrap();
    assert_eq!(texture.level_size(texture.levels().len() - 1), (1, 1));
    texture.width()
}

#[test]
fn trimming_leaves_a_texel_for_each_pixel() {
    let image = png(1024, 1024, |x, y| [x as u8, y as u8, 0, 255]);
    let whole = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";
    // At its nearest, the square would be 230 pixels wide.
    assert_eq!([1, 2, 4].map(|scale| trimmed_width(whole, &image, scale)), [256, 512, 1024]);
    let with_a_detail = format!("{whole}vt 0.1 0\nvt 0.1 0.1\nf 1/1 2/5 3/6\n");
    assert_eq!(trimmed_width(&with_a_detail, &image, 1), 1024);
}

#[test]
fn trimming_keeps_the_patches_of_a_palette_apart() {
    let image = png(64, 64, |x, y| [if (x / 8 + y / 8) % 2 == 0 { 255 } else { 0 }, 0, 0, 255]);
    assert_eq!(trimmed_width("vt 0.1875 0.1875\nf 1/1 2/1 3/1\n", &image, 1), 8);
    // On a border, the address mode decides which patch shows.
    let image = png(64, 64, |x, y| [if x.min(y) >= 60 { 255 } else { 0 }, 0, 0, 255]);
    assert_eq!(trimmed_width("vt 1 0\nf 1/1 2/1 3/1\n", &image, 1), 16);
}

#[test]
fn trimming_leaves_a_scene_file_alone() {
    let mut scene = reference("bench-room");
    scene.resize(4, 3).unwrap();
    let before = scene.clone();
    scene.trim_textures().unwrap();
    assert_eq!(scene, before);
}
