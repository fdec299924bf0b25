//! Stencil shadows, drawn through a [`Recorder`], which saves the calls as a scene file.
//!
//! A pixel is in shadow if the ray to it enters more shadow volumes than it leaves. The stencil
//! buffer keeps that count.

mod common;

use hal6_api::glam::{Mat4, Quat, Vec3};
use hal6_api::{RenderState as R, *};
use hal6_scene::Recorder;

const SUNLIGHT: Vec3 = Vec3::new(0.65, -1.0, 0.4);

/// The faces of a box, each with its corners clockwise from outside.
fn faces(size: Vec3, rotation: Quat, centre: Vec3) -> [[Vec3; 4]; 6] {
    [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z].map(|out| {
        let u = Vec3::new(out.y, out.z, out.x);
        let v = out.cross(u);
        [-u - v, u - v, u + v, v - u].map(|corner| centre + rotation * ((out + corner) * size / 2.0))
    })
}

fn normal([a, b, c, _]: [Vec3; 4]) -> Vec3 {
    (b - a).cross(c - a).normalize()
}

fn triangles(quads: impl IntoIterator<Item = [Vec3; 4]>) -> Result<Vertices> {
    let split = |quad: [Vec3; 4]| [0, 1, 2, 0, 2, 3].map(|corner| ModelVertex::new(quad[corner], normal(quad)));
    Vertices::from_typed(&quads.into_iter().flat_map(split).collect::<Vec<_>>())
}

/// The walls of a solid's shadow: the outline of its lit faces, swept along the light.
fn shadow_volume(faces: &[[Vec3; 4]]) -> Vec<[Vec3; 4]> {
    let lit = faces.iter().filter(|&&face| normal(face).dot(SUNLIGHT) < 0.0);
    let edges: Vec<_> = lit.flat_map(|face| (0..4).map(|n| (face[n], face[(n + 1) % 4]))).collect();
    let outline = edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from)));
    outline.map(|&(from, to)| [to, from, from + 5.0 * SUNLIGHT, to + 5.0 * SUNLIGHT]).collect()
}

fn set(device: &mut dyn Device, states: &[RenderState]) -> Result<()> {
    states.iter().try_for_each(|&state| device.set_render_state(state))
}

fn main() -> common::Result {
    let mut device = Recorder::new(common::device()?);
    device.set_target(Target::new(320, 240))?;
    device.clear(Clear::all(Color::rgb(110, 150, 200)))?;
    device.set_transform(
        Transform::View,
        Mat4::look_at_lh(Vec3::new(3.5, 4.5, -6.0), Vec3::new(-0.3, 0.6, -0.5), Vec3::Y),
    )?;
    device.set_transform(Transform::Projection, Mat4::perspective_lh(0.7, 4.0 / 3.0, 1.0, 40.0))?;
    device.set_light_state(LightState::Ambient(Color::rgb(80, 85, 105)))?;

    let floor = faces(Vec3::new(8.0, 0.2, 6.0), Quat::IDENTITY, Vec3::Y * -0.1);
    let step = faces(Vec3::new(1.4, 0.8, 2.4), Quat::from_rotation_y(0.3), Vec3::new(0.9, 0.4, 0.0));
    let cube = faces(Vec3::splat(1.3), Quat::from_scaled_axis(Vec3::new(0.5, 0.6, 0.2)), Vec3::new(-1.3, 1.7, -1.7));
    let solids = [(floor, [0.85, 0.85, 0.8]), (step, [0.3, 0.75, 0.5]), (cube, [1.0, 0.45, 0.2])];
    let draw_solids = |device: &mut dyn Device| {
        solids.iter().try_for_each(|&(faces, color)| {
            device.set_material(Material::matte(color))?;
            device.draw_primitive(Primitive::TriangleList, &triangles(faces)?)
        })
    };

    // Everything as it looks in shadow.
    draw_solids(&mut device)?;

    // Count the volumes' walls in front of each pixel. Blending by ZERO and ONE keeps its colour.
    let volumes = triangles([shadow_volume(&step), shadow_volume(&cube)].concat())?;
    set(&mut device, &[R::ZWriteEnable(false), R::ZFunc(Compare::Less), R::StencilEnable(true)])?;
    set(&mut device, &[R::AlphaBlendEnable(true), R::SrcBlend(Blend::Zero), R::DestBlend(Blend::One)])?;
    for (cull, count) in [(Cull::Ccw, StencilOp::Incr), (Cull::Cw, StencilOp::Decr)] {
        set(&mut device, &[R::CullMode(cull), R::StencilPass(count)])?;
        device.draw_primitive(Primitive::TriangleList, &volumes)?;
    }

    // Everything again in sunlight, where the count is 0.
    set(&mut device, &[R::AlphaBlendEnable(false), R::CullMode(Cull::Ccw), R::ZFunc(Compare::Equal)])?;
    set(&mut device, &[R::StencilFunc(Compare::Equal), R::StencilPass(StencilOp::Keep)])?;
    device.set_lights(&[Light::directional([0.85, 0.8, 0.65], SUNLIGHT)])?;
    draw_solids(&mut device)?;
    device.present()?;

    device.scene().ok_or("nothing was recorded")?.save("shadows.json")?;
    println!("wrote shadows.json");
    common::save(&mut device, "shadows.png")
}
