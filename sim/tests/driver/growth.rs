//! How the clocks of a frame grow with its work.

use std::time::Duration;

use hal6_api::glam::{Vec2, Vec3};
use hal6_api::{
    Color, Device, Format, Light, MagFilter, Material, MinFilter, MipFilter, ModelVertex, Primitive, RenderState,
    Result, Shade, StageState, Target, Texture, TextureOp, Vertices,
};
use hal6_driver::{Gpu, Statistics, Transport};
use hal6_sim::{Backend, Simulator};

use crate::pair::{Pair, corners, strip};
use crate::tap::board;

/// The clocks a pixel by which a measurement wavers, as the SDRAM's refresh falls here or there.
const JITTER: f64 = 0.02;

/// What one frame takes.
fn measure(gpu: &mut Gpu<Simulator>, target: Target, draw: impl FnOnce(&mut dyn Device) -> Result<()>) -> Statistics {
    gpu.set_target(target).unwrap();
    gpu.reset_statistics().unwrap();
    draw(gpu).unwrap();
    gpu.read_color().unwrap();
    gpu.statistics()
}

/// Covers the first rows of a target, with so many bilinear stages. Between two mip levels, each takes two samples.
fn fill(gpu: &mut Gpu<Simulator>, target: Target, rows: u32, stages: usize, mip_filter: MipFilter) -> Statistics {
    let texture = Texture::new(Format::R5G6B5, 4, 4, vec![vec![0x5a; 32], vec![0xa5; 8]]).unwrap();
    let (texture, size) = (gpu.create_texture(&texture).unwrap(), [target.width, rows]);
    let states = [
        StageState::ColorOp(TextureOp::Modulate),
        StageState::TexCoordIndex(0),
        StageState::MagFilter(MagFilter::Linear),
        StageState::MinFilter(MinFilter::Linear),
        StageState::MipFilter(mip_filter),
    ];
    let frame = measure(gpu, target, |device| {
        for stage in 0..stages {
            device.set_texture(stage, Some(texture))?;
            states.into_iter().try_for_each(|state| device.set_stage_state(stage, state))?;
        }
        // A pixel is 1.4 texels across.
        let mut corners = corners([0, 0], size, 0.5, Color::WHITE);
        corners.iter_mut().for_each(|corner| corner.uv = corner.position.truncate() * 0.35);
        strip(device, &corners)
    });
    assert_eq!(frame.fragments, u64::from(target.width * rows));
    frame
}

/// A lit sheet of small triangles, 100 to a row.
fn sheet(gpu: &mut Gpu<Simulator>, rows: u16) -> Statistics {
    let vertex = |n: u16| {
        let position = Vec2::new(f32::from(n % 51) / 50.0, f32::from(n / 51) / 100.0) * 1.8 - 0.9;
        ModelVertex::new(position.extend(0.5), Vec3::NEG_Z)
    };
    let vertices = Vertices::from_typed(&Vec::from_iter((0..51 * (rows + 1)).map(vertex))).unwrap();
    let quads = (0..51 * rows).filter(|n| n % 51 < 50).flat_map(|n| [n, n + 51, n + 1, n + 1, n + 51, n + 52]);
    let frame = measure(gpu, Target::new(64, 128), |device| {
        device.set_render_state(RenderState::SpecularEnable(true))?;
        device.set_material(Material { power: 8.0, ..Material::matte([1.0; 3]) })?;
        device.set_lights(&[Light::directional([1.0; 3], [0.2, 0.1, 1.0])])?;
        device.draw_indexed_primitive(Primitive::TriangleList, &vertices, &Vec::from_iter(quads))
    });
    assert!(frame.triangles == 100 * u64::from(rows) && frame.fragments > frame.triangles / 2, "{frame:?}");
    frame
}

fn gpu() -> Gpu<Simulator> {
    Gpu::connect(board(&Backend::Verilator)).unwrap()
}

#[test]
fn a_further_stage_or_sample_adds_a_clock_a_pixel() {
    let mut gpu = gpu();
    for (stages, mip_filter, samples) in
        [(1, MipFilter::None, 1.0), (2, MipFilter::None, 2.0), (2, MipFilter::Linear, 4.0), (8, MipFilter::None, 8.0)]
    {
        // Geometry, set-up and storing the tile cost about the same for half of it as for all, and so drop out.
        let [half, all] = [32, 64].map(|rows| fill(&mut gpu, Target::new(64, 64), rows, stages, mip_filter));
        let clocks = (all.core_cycles - half.core_cycles) as f64 / (all.fragments - half.fragments) as f64;
        println!("{clocks:.3} clocks a pixel for {samples} samples");
        assert!(samples - 0.5 < clocks && clocks <= samples + JITTER);
    }
}

#[test]
fn ten_times_the_pixels_or_triangles_take_at_most_eleven_times_the_clocks_beside_scan_out() {
    let mut gpu = gpu();
    let pixels = |gpu: &mut Gpu<_>, columns: u32| fill(gpu, Target::new(64 * columns, 128), 128, 1, MipFilter::None);
    let alone = [pixels(&mut gpu, 1), sheet(&mut gpu, 10)];

    gpu.set_target(Target::new(640, 480)).unwrap();
    gpu.present().unwrap();
    // This frame waits for the flip. Scan-out then reads nothing until the vertical blank is over: 35 lines of 32 µs.
    fill(&mut gpu, Target::new(1, 1), 1, 1, MipFilter::None);
    let visible = gpu.transport().now() + Duration::from_micros(35 * 32);
    while gpu.transport().now() < visible {
        pixels(&mut gpu, 1);
    }

    let few = [pixels(&mut gpu, 1), sheet(&mut gpu, 10)];
    let many = [pixels(&mut gpu, 10), sheet(&mut gpu, 100)];
    for (n, what) in ["pixels", "triangles"].into_iter().enumerate() {
        let [alone, few, many] = [&alone, &few, &many].map(|frames| frames[n].core_cycles);
        println!("ten times the {what} take {many} clocks, against {few}, or {alone} without scan-out");
        assert!(many <= 11 * few);
    }
    assert!(few[0].core_cycles > alone[0].core_cycles, "scan-out took none of the memory's time");
    assert!(few.iter().chain(&many).all(|frame| frame.underruns == 0));
}

#[test]
fn small_draws_of_tl_vertices_with_one_state_cost_little_and_keep_their_order() {
    let mut pair = Pair::new(board(&Backend::Verilator));
    pair.both(|device| device.set_target(Target::new(40, 24)));
    pair.gpu.reset_statistics().unwrap();
    pair.both(|device| {
        device.set_render_state(RenderState::ShadeMode(Shade::Flat))?;
        for n in 0..300 {
            // Each covers part of the last. Flat shading shows which corner of a triangle came first.
            let mut quad = corners([n * 3 % 37, n / 15], [4, 3], 0.5, Color::WHITE);
            (0..).zip(&mut quad).for_each(|(corner, vertex)| vertex.diffuse = Color(n << 8 | corner << 6));
            let unused_first = Vertices::from_typed(&[&quad[..1], &quad].concat())?;
            match n % 4 {
                0 => strip(device, &quad),
                1 => device.draw_indexed_primitive(Primitive::TriangleFan, &unused_first, &[1, 2, 4, 3]),
                2 => device.draw_indexed_primitive(Primitive::TriangleList, &unused_first, &[3, 2, 4]),
                _ => device.draw_primitive(Primitive::TriangleList, &Vertices::from_typed(&quad)?),
            }?;
        }
        Ok(())
    });
    pair.check_color();
    let clocks = pair.gpu.statistics().core_cycles / 300;
    assert!(clocks < 400, "{clocks} clocks a draw");
}
