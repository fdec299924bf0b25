//! Measures the model's time and peak memory on a lit, textured sheet of triangles at 640×480.
//!
//! `cargo run --release -p hal6-golden-model --example scaling -- 100000`

use std::time::Instant;

use hal6_api::glam::Vec2;
use hal6_api::{
    Device, Format, Light, MagFilter, Material, ModelVertex, Primitive, StageState, Target, Texture, Vertices,
};
use hal6_golden_model::GoldenModel;

const TRIANGLES_IN_A_ROW: usize = 200;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let triangles: usize = std::env::args().nth(1).ok_or("give the number of triangles")?.parse()?;
    let rows = triangles.div_ceil(TRIANGLES_IN_A_ROW);
    let strip = |row: usize| {
        let vertex = |i: usize| {
            let uv = Vec2::new((i / 2 * 2) as f32 / TRIANGLES_IN_A_ROW as f32, (row + i % 2) as f32 / rows as f32);
            ModelVertex { uv, ..ModelVertex::new((2.0 * uv - 1.0).extend(0.5), uv.extend(-1.0)) }
        };
        Vertices::from_typed(&(0..TRIANGLES_IN_A_ROW + 2).map(vertex).collect::<Vec<_>>())
    };
    let strips = (0..rows).map(strip).collect::<Result<Vec<_>, _>>()?;

    let start = Instant::now();
    let mut model = GoldenModel::new();
    model.set_target(Target::new(640, 480))?;
    model.set_material(Material::matte([1.0; 3]))?;
    model.set_lights(&[Light::default()])?;
    let texture = model.create_texture(&Texture::new(Format::L8, 2, 2, vec![vec![90, 255, 255, 90]])?)?;
    model.set_texture(0, Some(texture))?;
    model.set_stage_state(0, StageState::MagFilter(MagFilter::Linear))?;
    for strip in &strips {
        model.draw_primitive(Primitive::TriangleStrip, strip)?;
    }
    let drawn = model.read_color()?.pixels().iter().filter(|color| color.0 != 0).count();
    println!("{} triangles, {drawn} pixels: {:.2?}", rows * TRIANGLES_IN_A_ROW, start.elapsed());

    // Only Linux has this file.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("peak memory: {}", peak.trim());
    }
    Ok(())
}
