//! Resources that change: the pictures, and what a change costs on the link.

use hal6_api::glam::{Mat4, Vec3};
use hal6_api::{
    Blit, Clear, Color, Cull, Device, Draw, Format, LitVertex, Palette, Primitive, Rect, RenderState, Result, Surface,
    Target, TargetFormat, Texture, Transform, Vertices,
};
use hal6_driver::Gpu;
use hal6_protocol::memory::MEMORY_WORDS;
use hal6_verify::compare::{Expectation, Frame};
use hal6_verify::random;

use crate::pair::{Pair, corners, noise, strip};
use crate::tap::Tap;

fn pair(target: Target) -> Pair {
    let mut pair = Pair::overlapping(Tap::extended(MEMORY_WORDS));
    pair.both(|device| device.set_target(target));
    pair
}

/// Gives the number of passes that were binned during the render before.
fn check_random(tap: Tap, seeds: std::ops::Range<u64>) -> usize {
    let mut gpu = Gpu::connect(tap).unwrap();
    for seed in seeds {
        let scene = random::frames(seed);
        let comparison = Expectation::new(&scene).unwrap().judge(Frame::render(&scene, &mut gpu).unwrap()).unwrap();
        assert!(comparison.passed(), "seed {seed}: {comparison}");
    }
    gpu.transport().overlaps
}

#[test]
fn random_frames_pass() {
    assert!(check_random(Tap::extended(MEMORY_WORDS), 0..8) > 0);
}

#[test]
fn they_pass_on_a_bitstream_without_the_extended_commands_too() {
    check_random(Tap::new(MEMORY_WORDS), 8..11);
}

/// Small triangles, each in a buffer of its own and somewhere else.
fn scattered(count: usize) -> Vec<Vertices> {
    let triangle = |n: usize| {
        let at = Vec3::new((n % 5) as f32 / 3.0 - 0.8, (n / 5) as f32 / 3.0 - 0.8, 0.5);
        let corners = [Vec3::ZERO, Vec3::Y * 0.3, Vec3::X * 0.3].map(|side| LitVertex::new(at + side, Color::WHITE));
        Vertices::from_typed(&corners).unwrap()
    };
    (0..count).map(triangle).collect()
}

#[test]
fn a_frame_costs_about_the_bytes_that_changed() {
    const DRAWS: usize = 20;
    let mut gpu = pair(Target::new(32, 16)).gpu;
    let palettized = Texture::palettized(Palette::new([Color(7); 256], false), 64, 64, vec![vec![9; 4096]]).unwrap();
    let [direct, indexed, copied] = [noise(64, 0), palettized, noise(32, 1)].map(|it| gpu.create_texture(&it).unwrap());
    let many = Vertices::from_typed(&[corners([0, 0], [2, 2], 0.5, Color::WHITE); 100].concat()).unwrap();
    let (large, small) = (gpu.create_vertex_buffer(&many).unwrap(), scattered(DRAWS));
    let sprite = gpu.create_texture(&noise(8, 2)).unwrap();

    // The calls are not tidied: every frame sets all its state again, and sends its small triangles anew.
    let mut frame = |before: &dyn Fn(&mut dyn Device) -> Result<()>, after: &dyn Fn(&mut dyn Device) -> Result<()>| {
        before(&mut gpu).unwrap();
        gpu.clear(Clear::all(Color::BLACK)).unwrap();
        for (triangle, texture) in small.iter().zip([direct, indexed, copied].into_iter().cycle()) {
            gpu.set_render_state(RenderState::CullMode(Cull::None)).unwrap();
            gpu.set_texture(0, Some(texture)).unwrap();
            gpu.draw_primitive(Primitive::TriangleList, triangle).unwrap();
        }
        gpu.draw(&Draw::indexed(Primitive::TriangleList, large, &[0, 1, 2])).unwrap();
        after(&mut gpu).unwrap();
        gpu.present().unwrap();
        gpu.finish().unwrap();
        gpu.statistics().frames.last().unwrap().bytes as usize
    };
    let nothing = |_: &mut dyn Device| Ok(());
    assert!(frame(&nothing, &nothing) > 30_000);
    let patch = Texture::new(Format::A8R8G8B8, 8, 4, vec![vec![1; 128]]).unwrap();
    let vertices = Vertices::from_typed(&corners([1, 1], [3, 3], 0.5, Color::BLACK)).unwrap();
    let rotation = Mat4::from_rotation_z(0.1);
    let costs = [
        ("nothing", frame(&nothing, &nothing), 0),
        ("texels", frame(&|device| device.update_texture(direct, 0, 9, 7, &patch), &nothing), 2 * 128),
        ("a palette", frame(&|device| device.update_palette(indexed, 3, &[Color(1); 40]), &nothing), 160 + 8),
        ("a key", frame(&|device| device.set_color_key(indexed, Some(3)), &nothing), 600),
        ("vertices", frame(&|device| device.update_vertex_buffer(large, 200, &vertices), &nothing), 4 * 32),
        ("the camera", frame(&|device| device.set_transform(Transform::View, rotation), &nothing), 32 * DRAWS + 200),
        ("a blit", frame(&nothing, &|device| device.blit(Blit::new(sprite, Rect::new(3, 3, 8, 8)))), 256 + 900),
        ("a copy", frame(&nothing, &|device| device.copy_to_texture(copied, Rect::new(1, 1, 30, 14), 1, 1)), 800),
    ];
    assert!(costs.iter().all(|&(_, bytes, changed)| bytes <= 170 + changed), "{costs:?}");
}

#[test]
fn vertices_that_are_drawn_with_odd_sides_are_patched_too() {
    let mut gpu = pair(Target::new(8, 8)).gpu;
    let texture = gpu.create_texture(&Texture::new(Format::L8, 3, 5, vec![vec![9; 15]]).unwrap()).unwrap();
    gpu.set_texture(0, Some(texture)).unwrap();
    gpu.set_stage_state(0, hal6_api::StageState::Address(hal6_api::Address::Clamp)).unwrap();
    let quad = |size| corners([0, 0], [size, size], 0.5, Color::WHITE);
    let buffer = gpu.create_vertex_buffer(&Vertices::from_typed(&[quad(2); 100].concat()).unwrap()).unwrap();
    for size in [3, 4] {
        gpu.update_vertex_buffer(buffer, 0, &Vertices::from_typed(&quad(size)).unwrap()).unwrap();
        gpu.clear(Clear::all(Color::BLACK)).unwrap();
        gpu.draw(&Draw::indexed(Primitive::TriangleList, buffer, &[0, 1, 2])).and_then(|()| gpu.present()).unwrap();
    }
    gpu.finish().unwrap();
    let frames = gpu.statistics().frames;
    assert!(frames[0].bytes > 12_800 && frames[1].bytes < 300, "{frames:?}");
}

#[test]
fn a_draw_transforms_only_the_vertices_that_it_uses() {
    let mut pair = pair(Target::new(16, 16));
    // Each triangle reaches past the left side, so the clipper has to find its source vertices.
    let vertex = |n: usize| {
        let [x, y] = [[-2.0, -1.0], [-2.0, 1.0], [(n / 3 % 8) as f32 / 8.0, -1.0]][n % 3];
        LitVertex::new([x, y, 1.0 - n as f32 / 16384.0], Color(0xff00_0000 | (n / 3) as u32))
    };
    let vertices = Vertices::from_typed(&Vec::from_iter((0..9000).map(vertex))).unwrap();
    // The second has more than the board can list at once.
    for (primitive, step, used) in [(Primitive::TriangleList, 500, 18), (Primitive::PointList, 4, 2250)] {
        let indices = Vec::from_iter((0..3000u16).step_by(step).flat_map(|n| [3 * n, 3 * n + 1, 3 * n + 2]));
        pair.gpu.reset_statistics().unwrap();
        pair.both(|device| device.draw_indexed_primitive(primitive, &vertices, &indices));
        pair.check_color();
        assert_eq!(pair.gpu.statistics().vertices, used);
        pair.both(|device| device.clear(Clear::all(Color(0))));
    }
}

#[test]
fn blits_of_awkward_sizes_take_the_models_very_texels() {
    let mut pair = pair(Target::new(701, 6));
    let wide = |width: u32| {
        Texture::new(Format::A8R8G8B8, width, 3, vec![noise(64, width).levels()[0][..12 * width as usize].to_vec()])
    };
    for (y, (texels, pixels)) in (0..).zip([(1024, 701), (1000, 333), (257, 700), (640, 320), (3, 699)]) {
        pair.both(|device| {
            let texture = device.create_texture(&wide(texels)?)?;
            device.blit(Blit::new(texture, Rect::new(701 - pixels, y, pixels, 1 + y / 4)))
        });
    }
    pair.check_color();
}

#[test]
fn rectangles_of_the_target_are_written_and_read_back() {
    for format in [TargetFormat::A8R8G8B8, TargetFormat::R5G6B5] {
        let mut pair = pair(Target { format, ..Target::new(70, 12) });
        let pixels = Surface::from_fn(45, 7, |x, y| Color((x + 64 * y).wrapping_mul(0x9e37_79b1)));
        pair.both(|device| {
            strip(device, &corners([0, 0], [70, 12], 0.25, Color(0x8040_2010)))?;
            device.write_color(22, 3, &pixels)?;
            device.present()
        });
        for rect in [Rect::new(21, 2, 47, 9), Rect::new(69, 11, 1, 1), Rect::new(0, 4, 70, 2)] {
            assert_eq!(pair.gpu.read_color_rect(rect).unwrap(), pair.model.read_color_rect(rect).unwrap(), "{rect}");
        }
        pair.check_depth();
    }
}

#[test]
fn a_long_list_of_draws_follows_the_camera_in_every_section() {
    let mut pair = pair(Target::new(32, 32));
    // A point for each draw, in the middle of a pixel.
    let points = Vec::from_iter((0..110).map(|n| {
        let at = Vec3::new((n % 11) as f32 / 8.0 - 1.0, (n / 11) as f32 / 8.0 - 0.5, 0.5);
        Vertices::from_typed(&[LitVertex::new(at, Color(n))]).unwrap()
    }));
    for (frame, moved) in [0..110, 0..110, 30..40, 105..110, 0..110].into_iter().enumerate() {
        pair.both(|device| {
            device.clear(Clear::all(Color(0)))?;
            for (n, point) in points.iter().enumerate() {
                let pixels = if moved.contains(&n) { frame } else { 1 };
                device.set_transform(Transform::World, Mat4::from_translation(Vec3::X * pixels as f32 / 16.0))?;
                device.draw_primitive(Primitive::PointList, point)?;
            }
            device.present()
        });
        pair.check_color();
    }
}
