//! A spinning lit cube. Its vertices are sent once; a frame costs a matrix and a draw call.

mod common;

use hal6_api::glam::{Mat4, Vec3};
use hal6_api::*;

fn main() -> common::Result {
    let mut device = common::device()?;
    device.set_target(Target::new(320, 240))?;

    let mut corners = Vec::new();
    for normal in [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z] {
        let u = Vec3::new(normal.y, normal.z, normal.x);
        let v = normal.cross(u);
        let face = [-u - v, u - v, u + v, -u - v, u + v, v - u];
        corners.extend(face.map(|corner| ModelVertex::new(normal + corner, normal)));
    }
    let cube = device.create_vertex_buffer(&Vertices::from_typed(&corners)?)?;

    device.set_transform(Transform::View, Mat4::look_at_lh(Vec3::new(0.0, 2.0, -5.0), Vec3::ZERO, Vec3::Y))?;
    device.set_transform(Transform::Projection, Mat4::perspective_lh(0.8, 4.0 / 3.0, 1.0, 20.0))?;
    device.set_light_state(LightState::Ambient(Color::rgb(50, 50, 70)))?;
    device.set_lights(&[Light::directional([1.0, 0.95, 0.85], [0.5, -0.7, 0.6])])?;
    device.set_material(Material::matte([1.0, 0.55, 0.2]))?;

    for frame in 0..4 {
        let angle = 0.18 * frame as f32;
        device.clear(Clear::all(Color::rgb(16, 24, 32)))?;
        device.set_transform(Transform::World, Mat4::from_rotation_y(angle) * Mat4::from_rotation_x(-0.3 * angle))?;
        device.draw(&Draw::new(Primitive::TriangleList, cube))?;
        device.present()?;
    }
    common::save(&mut device, "cube.png")
}
