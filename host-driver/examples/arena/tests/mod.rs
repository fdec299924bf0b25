//! Runs the renderer on the golden model, with data that the tests make.

mod data;

use clap::Parser;
use hal6_api::glam::Vec3;
use hal6_api::{Device, Target};
use hal6_golden_model::GoldenModel;
use image::RgbImage;

use crate::bsp::{Corner, Level};
use crate::camera::Camera;
use crate::light_maps::{Lamp, LightMaps};
use crate::md3::{Model, Pose};
use crate::options::Options;
use crate::pak::Paks;
use crate::route::Route;
use crate::shader::Shaders;
use crate::textures::Textures;
use crate::visibility::{Sight, Visibility};
use crate::world::World;
use data::Files;

/// The last frame of a run of the whole program.
fn run(files: &Files, frames: &str) -> anyhow::Result<RgbImage> {
    let folder = data::install(files);
    let words = ["arena", "golden", "--map", "test", "--size", "120x90", "--frames", frames];
    let mut options = Options::parse_from(words);
    (options.data, options.output) = (folder.path().into(), folder.path().join("frame.png"));
    crate::run(&options)?;
    Ok(image::open(&options.output)?.into_rgb8())
}

fn with(name: &str, bytes: impl Into<Vec<u8>>) -> Files {
    let mut files = data::files();
    files.insert(name.into(), bytes.into());
    files
}

fn level() -> Level {
    Level::parse("test", &data::level()).unwrap()
}

fn looking(level: &Level, eye: Vec3, degrees: f32) -> Visibility {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    Visibility::new(level, &Camera::new(eye, eye + Vec3::new(cosine, sine, 0.0), Target::new(4, 3), 4000.0))
}

/// The light map is rounded to 5 bits, and the target is dithered to 5.
#[track_caller]
fn assert_near(picture: &RgbImage, (x, y): (u32, u32), expected: [u8; 3]) {
    let found = picture[(x, y)].0;
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 13), "{found:?} is not near {expected:?}");
}

const CEILING: (u32, u32) = (60, 1);

#[test]
fn a_frame_has_light_mapped_walls_a_lit_player_and_a_keyed_face() {
    let picture = run(&data::files(), "1").unwrap();
    assert_near(&picture, CEILING, [128, 64, 0]);
    let [red, _, blue] = picture[(60, 45)].0;
    assert!(red == 0 && (100..250).contains(&blue), "the player is {red}, {blue}");
    assert_near(&picture, (10, 60), [0, 255, 0]);
    let [red, green, blue] = picture[(30, 60)].0;
    assert!(red > green && blue == 0, "the wall does not show through the face's key");
}

#[test]
fn the_legs_move_between_key_frames() {
    let leftmost_of_player = |frames| {
        let picture = run(&data::files(), frames).unwrap();
        picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[2] > 80).map(|(x, ..)| x).min().unwrap()
    };
    assert!(leftmost_of_player("16") + 5 < leftmost_of_player("1"));

    let model = Model::parse(&data::model("tag")).unwrap();
    let vertex = model.vertices(&model.meshes[0], Pose { frames: [0, 1], blend: 0.25 }).unwrap()[0];
    assert_eq!(vertex.position, Vec3::new(0.0, 16.0, 8.0));
    assert!(vertex.normal.abs_diff_eq(-Vec3::X, 1e-5));
}

#[test]
fn a_script_joins_the_light_map_to_its_image_and_adds_a_pass() {
    let script = "textures/wall // a comment\n{\n{ map $lightmap }\n{\nmap textures/wall.jpg\nblendFunc filter\n}\n\
                  {\nmap skin.tga\nblendFunc GL_ONE GL_ONE\nrgbGen const ( 1 1 0.25 )\n}\n}";
    let files = with("scripts/test.shader", script);
    let shader =
        Shaders::load(&mut Paks::open(data::install(&files).path()).unwrap()).unwrap().get("textures/wall", true);
    assert_eq!(shader.layers.iter().map(|layer| layer.light_mapped).collect::<Vec<_>>(), [true, false]);
    assert_near(&run(&files, "1").unwrap(), CEILING, [128, 64, 64]);
}

#[test]
fn faces_are_culled_by_the_pvs_the_frustum_and_their_planes() {
    let (mut level, eye) = (level(), Vec3::new(200.0, 0.0, 50.0));
    let sight = |level: &Level, face, two_sided| looking(level, eye, 0.0).of(level, face, two_sided);
    let (far_wall, wall_behind, back_of_pillar, hidden_wall) = (0, 3, 6, 12);
    assert_eq!(sight(&level, far_wall, false), Sight::Now);
    assert_eq!(sight(&level, wall_behind, false), Sight::Hidden);
    assert_eq!([false, true].map(|two_sided| sight(&level, back_of_pillar, two_sided)), [Sight::Hidden, Sight::Now]);
    assert_eq!(sight(&level, hidden_wall, false), Sight::Hidden);
    level.pvs.clear();
    assert_eq!(sight(&level, hidden_wall, false), Sight::Now);
}

#[test]
fn an_index_list_holds_what_is_visible_and_seldom_changes() {
    let (level, folder, device) = (level(), data::install(&data::files()), &mut GoldenModel::new());
    let paks = &mut Paks::open(folder.path()).unwrap();
    let (shaders, light_maps) = (Shaders::load(paks).unwrap(), LightMaps::load(device, &level).unwrap());
    let mut world = World::load(device, paks, &mut Textures::default(), &level, &shaders, &light_maps).unwrap();
    let (mut lists, mut exact_lists) = (Vec::new(), Vec::new());
    for degrees in 0..360 {
        let visibility = looking(&level, Vec3::new(200.0, 0.0, 50.0), degrees as f32);
        world.cull(&level, &visibility);
        let drawn: Vec<_> = world.faces_drawn().collect();
        let visible: Vec<_> = (0..18).filter(|&face| visibility.of(&level, face, false) == Sight::Now).collect();
        assert!(visible.iter().all(|face| drawn.contains(face)) && drawn.iter().all(|&face| face < 12));
        lists.push(drawn);
        exact_lists.push(visible);
    }
    lists.dedup();
    exact_lists.dedup();
    assert!(2 * lists.len() <= exact_lists.len(), "{} lists in place of {}", lists.len(), exact_lists.len());
}

#[test]
fn the_lamp_brightens_a_few_texels_and_leaves_them_as_they_were() {
    let (level, device) = (level(), &mut GoldenModel::new());
    let mut light_maps = LightMaps::load(device, &level).unwrap();
    let mut texels_with_lamp_at = |x| {
        let lamp = Lamp { position: Vec3::new(x, 0.0, 20.0), color: Vec3::ONE, range: 60.0 };
        light_maps.shine(device, &level, 0..18, &lamp).unwrap();
        let texture = device.read_texture(light_maps.texture(0)).unwrap();
        texture.levels()[0].as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes)).collect::<Vec<_>>()
    };
    let [baked, first, second, restored] = [-500.0, 100.0, 300.0, -500.0].map(&mut texels_with_lamp_at);
    let brighter = |lit: &[u16]| (0..baked.len()).filter(|&n| lit[n] > baked[n]).collect::<Vec<_>>();
    assert!((10..100).contains(&brighter(&first).len()) && !brighter(&second).is_empty());
    assert!(brighter(&first).iter().all(|&n| second[n] == baked[n]));
    assert!(restored == baked);
}

#[test]
fn the_route_goes_round_the_pillar_to_the_far_end() {
    let route = Route::find(&level(), 200.0).unwrap();
    assert!(route.at(route.length()).x > 650.0);
    for point in (0..route.length() as u32).map(|distance| route.at(distance as f32).truncate()) {
        let inside_by = |[min, max]: [Vec3; 2]| (point - min.truncate()).min(max.truncate() - point).min_element();
        assert!(inside_by(data::CORRIDOR) > 8.0 && inside_by(data::PILLAR) < -8.0, "{point} is at a wall");
    }
}

#[test]
fn a_patch_is_divided_only_where_it_bends() {
    let control =
        |n: usize| Vec3::new((n % 3) as f32 * 64.0, (n / 3) as f32 * 64.0, if n % 3 == 1 { 64.0 } else { 0.0 });
    let controls: Vec<_> = (0..9).map(|n| Corner { position: control(n), ..Corner::default() }).collect();
    let (corners, triangles) = crate::patch::tessellate(&controls, [3, 3]).unwrap();
    assert_eq!((corners.len(), triangles.len()), (10, 8));
    assert_eq!(corners[2].position, Vec3::new(64.0, 0.0, 32.0));
}

#[test]
fn missing_and_corrupt_files_are_named() {
    let message = |files: &Files| format!("{:#}", run(files, "1").unwrap_err());
    for name in data::files().keys() {
        let found = message(&with(name, "rubbish"));
        assert!(found.contains(name) || name.ends_with(".skin") && found.contains("skin"), "{name}: {found}");
    }
    let mut files = data::files();
    files.remove("maps/test.bsp");
    assert!(message(&files).contains("there is no map test"));

    let folder = tempfile::tempdir().unwrap();
    let message = || format!("{:#}", Paks::open(folder.path()).err().unwrap());
    assert!(message().contains("apt install openarena-data"));
    std::fs::write(folder.path().join("pak0.pk3"), "rubbish").unwrap();
    assert!(message().contains("pak0.pk3"));
}

#[test]
fn no_damaged_word_causes_a_panic() {
    fn damaged(bytes: &[u8], length: usize) -> impl Iterator<Item = Vec<u8>> {
        let places = (0..length).step_by(4).flat_map(|at| [0, 1 << 20, i32::MAX, -1].map(|word| (at, word)));
        places.map(|(at, word)| [&bytes[..at], &word.to_le_bytes(), &bytes[at + 4..]].concat())
    }
    let (bytes, mut refused) = (data::level(), 0);
    // The light map, which is last, holds nothing that can be wrong.
    for bytes in damaged(&bytes, bytes.len() - 3 * 128 * 128) {
        let Ok(level) = Level::parse("test", &bytes) else {
            refused += 1;
            continue;
        };
        let visibility = looking(&level, Vec3::splat(50.0), 0.0);
        (0..level.faces.len()).for_each(|face| _ = visibility.of(&level, face, true));
        crate::collision::trace(&level, Vec3::splat(50.0), Vec3::X * 1000.0);
    }
    let (bytes, pose) = (data::model("tag"), Pose { frames: [0, 1], blend: 0.5 });
    for bytes in damaged(&bytes, bytes.len()) {
        let posed = Model::parse(&bytes).and_then(|model| {
            model.meshes.iter().try_for_each(|mesh| model.vertices(mesh, pose).map(drop))?;
            model.tag("tag", pose)
        });
        refused += usize::from(posed.is_err());
    }
    assert!(refused > 500, "only {refused} were refused");
}
