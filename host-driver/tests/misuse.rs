//! The slips that programs make. The golden model, a recorder and both boards must answer each alike.

use hal6_api::glam::{Mat4, Vec3};
use hal6_api::*;
use hal6_driver::Gpu;
use hal6_golden_model::GoldenModel;
use hal6_scene::Recorder;
use hal6_sim::{Backend, Board, Simulator};

/// Makes the slips, and gives what came of each: a message, or the pixels that are then lit.
fn answers(device: &mut dyn Device) -> Result<Vec<String>> {
    let mut answers = Vec::new();
    macro_rules! attempt {
        ($($call:expr),* $(,)?) => {$({
            let answer = $call.map(drop).map_err(|error| (error.is_bad_input(), error.to_string()));
            let lit = device.read_color().map(|picture| picture.pixels().iter().filter(|color| color.0 != 0).count());
            answers.push(format!("{}: {answer:?}, {:?}", stringify!($call), lit.ok()));
        })*};
    }
    let corners = [[-1.0, -1.0, 0.5], [-1.0, 1.0, 0.5], [1.0, 1.0, 0.5]];
    let triangle = Vertices::from_typed(&corners.map(|at| ModelVertex::new(at, Vec3::NEG_Z)))?;
    let nothing = Vertices::from_typed::<ModelVertex>(&[])?;
    let texel = Texture::new(Format::L8, 1, 1, vec![vec![255]])?;
    let (list, flags) = (Primitive::TriangleList, DrawFlags::default());

    let [buffer, stale_buffer] = [device.create_vertex_buffer(&triangle)?, device.create_vertex_buffer(&triangle)?];
    let [texture, stale_texture] = [device.create_texture(&texel)?, device.create_texture(&texel)?];
    let empty = device.create_vertex_buffer(&nothing)?;
    let foreign = GoldenModel::new().create_vertex_buffer(&triangle)?;
    device.destroy_vertex_buffer(stale_buffer)?;
    device.destroy_texture(stale_texture)?;

    // Before there is a target.
    attempt! {
        device.set_target(Target::new(0, 8)),
        device.clear(Clear::all(Color::WHITE)),
        device.clear(Clear { z: Some(2.0), ..Clear::default() }),
        device.set_texture(0, Some(texture)),
        device.set_texture(0, Some(stale_texture)),
        device.draw(&Draw::new(list, stale_buffer)),
        device.process_vertices(buffer, flags),
        device.read_depth(),
        device.present(),
        device.set_target(Target::new(8, 8)),
    }
    // Bad values and handles.
    attempt! {
        device.set_target(Target::new(8, 4096)),
        device.set_viewport(Viewport::new(0, 0, 0, 0)),
        device.set_viewport(Viewport::new(0, 0, 640, 480)),
        device.set_transform(Transform::View, Mat4::NAN),
        device.clear(Clear { z: Some(f32::NAN), ..Clear::all(Color::WHITE) }),
        device.set_texture(8, Some(texture)),
        device.set_texture(0, Some(stale_texture)),
        device.destroy_texture(stale_texture),
        device.destroy_vertex_buffer(stale_buffer),
        device.draw(&Draw::new(list, foreign)),
        device.draw(&Draw::indexed(list, buffer, &[1, 2, 3])),
        device.draw(&Draw::indexed(list, empty, &[0, 0, 0])),
        device.process_vertices(stale_buffer, flags),
    }
    // Calls with nothing to do.
    attempt! {
        device.clear(Clear::default()),
        device.draw(&Draw::new(list, empty)),
        device.draw(&Draw::indexed(list, buffer, &[])),
        device.draw(&Draw::indexed(list, buffer, &[0, 1])),
        device.draw(&Draw::indexed(list, buffer, &[0, 0, 0])),
        device.process_vertices(empty, flags),
        device.set_transform(Transform::Projection, Mat4::ZERO),
        device.draw(&Draw::new(list, buffer)),
        device.process_vertices(buffer, flags),
        device.set_transform(Transform::Projection, Mat4::IDENTITY),
    }
    // A state that cannot be honoured, while it is set and afterwards.
    attempt! {
        device.set_render_state(RenderState::ZVisible(true)),
        device.draw(&Draw::new(list, empty)),
        device.draw(&Draw::new(list, buffer)),
        device.set_render_state(RenderState::ZVisible(false)),
    }
    // A coordinate set that the vertices lack, and a texture that is destroyed while it is bound.
    attempt! {
        device.set_texture(0, Some(texture)),
        device.set_stage_state(0, StageState::TexCoordIndex(5)),
        device.draw(&Draw::new(list, buffer)),
        device.destroy_texture(texture),
        device.draw(&Draw::new(list, buffer)),
    }
    Ok(answers)
}

#[test]
fn every_device_answers_a_slip_as_the_model_does() -> Result<(), Box<dyn std::error::Error>> {
    let expected = answers(&mut GoldenModel::new())?;
    let (refused, last) =
        (expected.iter().filter(|answer| answer.contains("Err((true")), &expected[expected.len() - 1]);
    assert!(refused.count() == 23 && last.ends_with("Ok(()), Some(36)"), "{expected:#?}");

    let mut devices: Vec<Box<dyn Device>> = vec![Box::new(Recorder::new(GoldenModel::new()))];
    for board in [Board::Ulx3s, Board::Cu] {
        devices.push(Box::new(Gpu::connect(Simulator::new(board, &Backend::fastest())?)?));
    }
    for mut device in devices {
        for (found, expected) in answers(&mut device)?.iter().zip(&expected) {
            assert_eq!(found, expected, "{}", device.capabilities().name);
        }
    }
    Ok(())
}
