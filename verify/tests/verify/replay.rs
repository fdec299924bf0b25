//! The golden model's picture is the same when a scene is played again, recorded or resized.

use hal6_api::*;
use hal6_golden_model::GoldenModel;
use hal6_scene::{Command, Player, Recorder, Result, Scene};
use hal6_verify::compare::Frame;
use hal6_verify::random;
use hal6_verify::sketch::{texture, tl, vertices};

use crate::faulty::{Faulty, HALF_PIXEL};
use crate::frames::bundled;

fn render(scene: &Scene) -> Result<Frame> {
    Frame::render(scene, &mut GoldenModel::new())
}

fn read(device: &mut dyn Device) -> Result<Frame> {
    Ok(Frame { color: device.read_color()?, depth: device.read_depth()? })
}

/// Saves and loads a recording, and holds its picture to the device's.
fn assert_replays(recorder: &mut Recorder<GoldenModel>) -> Result<()> {
    let scene = Scene::from_json(&recorder.scene().unwrap().to_json()?, ".")?;
    assert!(render(&scene)? == read(recorder)?);
    Ok(())
}

#[test]
fn a_second_play_and_its_recording_give_the_same_picture() -> Result<()> {
    let (mut player, mut recorder) = (Player::default(), Recorder::new(GoldenModel::new()));
    for scene in (0..40).map(random::frames).chain([bundled()]) {
        let expected = render(&scene)?;
        for _ in 0..2 {
            player.play(&scene, &mut recorder)?;
            assert!(read(&mut recorder)? == expected, "{}", scene.description);
            assert_replays(&mut recorder)?;
        }
    }
    Ok(())
}

#[test]
fn a_second_play_creates_only_what_the_first_changed() -> Result<()> {
    let (mut player, mut device) = (Player::default(), Faulty::new(HALF_PIXEL));
    let scene = bundled();
    player.play(&scene, &mut device)?;
    assert_eq!(device.textures_created, 5);
    player.play(&scene, &mut device)?;
    assert_eq!(device.textures_created, 9, "only the paint is untouched");
    Ok(())
}

#[test]
fn a_recording_holds_what_happened_before_it_began() -> Result<()> {
    let mut device = Recorder::new(GoldenModel::new());
    let [updated, copied] = [(); 2].map(|()| device.create_texture(&texture(Format::R5G6B5, 3, 2, |_, _| 0)).unwrap());
    let dot = |x, z| tl(x, 0.0, z).diffuse(0xff40_80c0);
    let buffer = device.create_vertex_buffer(&vertices(&[dot(0.0, 0.3), dot(1.0, 0.3)]))?;
    let further = device.create_target(Target::new(4, 2))?;
    device.update_texture(updated, 0, 1, 1, &texture(Format::R5G6B5, 2, 1, |_, _| 0xf81f))?;
    device.set_target(Target::new(4, 4))?;
    device.select_target(Some(further))?;
    device.draw(&Draw::new(Primitive::PointList, buffer))?;
    device.copy_to_texture(copied, Rect::new(0, 0, 3, 2), 0, 0)?;
    device.set(Change::Viewport(Viewport::new(0, 0, 3, 1)))?;

    device.set_target(Target::new(1100, 4))?;
    device.write_color(1, 2, &Surface::from_fn(1099, 2, |x, y| Color(x << 8 | y)))?;
    device.blit(Blit::new(updated, Rect::new(0, 0, 3, 2)))?;
    device.destroy_texture(updated)?;
    device.blit(Blit::new(copied, Rect::new(4, 0, 3, 2)))?;
    device.blit(Blit::new(updated, Rect::new(0, 0, 1, 1))).unwrap_err();
    // The old depth hides the first of these, and the old viewport the last.
    device.select_target(Some(further))?;
    let behind = [0.0, 2.0, 3.0].map(|x| tl(x, 0.0, 0.31));
    device.draw_primitive(Primitive::PointList, &vertices(&behind))?;
    device.copy_to_texture(copied, Rect::new(0, 0, 2, 1), 0, 0)?;
    device.copy_to_texture(copied, Rect::new(2, 0, 2, 1), 0, 1)?;
    device.destroy_target(further)?;
    device.blit(Blit::new(copied, Rect::new(8, 0, 3, 2)))?;
    assert_eq!([(8, 0), (8, 1), (9, 1)].map(|at| device.read_color().unwrap()[at].0), [0xff42_82c6, !0, 0xff00_0000]);
    for x in [20.0, 21.0] {
        device.update_vertex_buffer(buffer, 1, &vertices(&[dot(x, 0.5)]))?;
        device.draw(&Draw::new(Primitive::PointList, buffer))?;
        device.draw(&Draw::indexed(Primitive::LineList, buffer, &[1, 1]))?;
    }
    device.destroy_vertex_buffer(buffer)?;
    assert_replays(&mut device)
}

#[test]
fn a_doubled_scene_shows_each_blit_and_copy_doubled() -> Result<()> {
    let mut scene = bundled();
    scene.commands.retain(|command| !matches!(command, Command::Draw(..)));
    for command in &mut scene.commands {
        // Only at whole ratios does a pixel's centre stay in the same texel.
        if let Command::Blit { texture, source, to, .. } = command
            && texture == "grab"
        {
            *source = Some(Rect { x: 0, y: 0, ..*to });
        }
    }
    let small = render(&scene)?.color;
    scene.resize(128, 96)?;
    assert!(render(&scene)?.color == Surface::from_fn(128, 96, |x, y| small[(x / 2, y / 2)]));
    Ok(())
}

#[test]
fn random_frames_can_take_any_size() -> Result<()> {
    for (seed, (width, height)) in (0..60).zip([(1, 1), (97, 13), (33, 150)].into_iter().cycle()) {
        let mut scene = random::frames(seed).orbited(0.2, 0.1);
        scene.resize(width, height)?;
        assert_eq!(render(&scene)?.color.width(), width);
    }
    Ok(())
}
