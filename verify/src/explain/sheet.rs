//! Runs many probes in one frame, since a frame is slow to read back.
//!
//! Each probe's picture is moved by a few whole pixels, which changes none of its arithmetic, and
//! a stipple pattern lets it draw only its own pixel.

use hal6_api::glam::{I64Vec2, UVec2};
use hal6_api::{Change, Clear, DepthStencil, Device, MAX_TARGET_SIZE, Target, Vertices, Viewport};
use hal6_golden_model::GoldenModel;
use hal6_golden_model::stages::pixel::output::Pixel;
use hal6_golden_model::stages::raster::Scissor;
use hal6_scene::{Command, Result, Scene};

use super::history::{Call, contains};
use super::probe::{Probe, Reading};
use super::restate;
use crate::compare::Frame;
use crate::sketch::Sketch;
use crate::tolerance;

/// The pixels between probes: the period of the ordered pattern of dither.
const SPACING: u32 = 4;
/// The side of the stipple pattern, within which all of a frame's probes lie.
const PATTERN: u32 = 32;

/// Draws a scene on the model and on a device, and reads some pixels that lie close together.
pub fn read(scene: &Scene, pixels: &[(u32, u32)], device: &mut dyn Device) -> Result<Vec<Reading>> {
    let corners = || pixels.iter().map(|&pixel| UVec2::from(pixel).as_i64vec2());
    let (start, last) = (corners().fold(I64Vec2::MAX, I64Vec2::min), corners().fold(I64Vec2::ZERO, I64Vec2::max));
    let allowed = tolerance::allowed(scene, Scissor { start, end: last + 1 })?;
    let frames = [Frame::render(scene, &mut GoldenModel::new())?, Frame::render(scene, device)?];
    let reading = |&pixel| {
        let [model, device] =
            frames.each_ref().map(|frame| Pixel { color: frame.color[pixel], depth_stencil: frame.depth[pixel] });
        Reading { model, device, allowed: allowed[pixel].clone() }
    };
    Ok(pixels.iter().map(reading).collect())
}

/// The reading of each probe of a pixel.
pub fn run(probes: &[&Probe], pixel: (u32, u32), device: &mut dyn Device) -> Result<Vec<Reading>> {
    let mut sheets: Vec<Vec<usize>> = Vec::new();
    for (number, probe) in probes.iter().enumerate() {
        let target = probe.call.state.target;
        let has_room = |sheet: &&mut Vec<usize>| {
            let first = probes[sheet[0]];
            can_share(first) && first.call.state.target == target && sheet.len() < shifts(target).count()
        };
        match sheets.iter_mut().find(has_room).filter(|_| can_share(probe)) {
            Some(sheet) => sheet.push(number),
            None => sheets.push(vec![number]),
        }
    }

    let mut readings = Vec::new();
    for sheet in sheets {
        let target = probes[sheet[0]].call.state.target;
        let shifts: Vec<_> = shifts(target).take(sheet.len()).collect();
        let margin = shifts.iter().copied().fold(UVec2::ZERO, UVec2::max);
        let mut sketch =
            Sketch::new(Target { width: target.width + margin.x, height: target.height + margin.y, ..target });
        for (&number, &shift) in sheet.iter().zip(&shifts) {
            add(&mut sketch, probes[number], pixel.into(), shift)?;
        }
        let pixels: Vec<_> = shifts.iter().map(|shift| (UVec2::from(pixel) + shift).into()).collect();
        readings.extend(sheet.into_iter().zip(read(&sketch.scene, &pixels, device)?));
    }
    readings.sort_by_key(|&(number, _)| number);
    Ok(readings.into_iter().map(|(_, reading)| reading).collect())
}

/// A probe needs a frame to itself if it cannot move, or if `STIPPLEDALPHA` overrides the stipple pattern.
fn can_share(probe: &Probe) -> bool {
    probe.depth_writer.iter().chain([&probe.call]).all(|call| !call.is_anchored && !call.state.stippled_alpha)
}

/// The offsets by which probes can be moved, on a target that grows to hold them.
fn shifts(target: Target) -> impl Iterator<Item = UVec2> {
    let along = |side: u32| (0..PATTERN.min(MAX_TARGET_SIZE - side + 1)).step_by(SPACING as usize);
    along(target.height).flat_map(move |y| along(target.width).map(move |x| UVec2::new(x, y)))
}

fn add(sketch: &mut Sketch, probe: &Probe, pixel: UVec2, shift: UVec2) -> Result<()> {
    let Pixel { color, depth_stencil: DepthStencil { depth, stencil } } = probe.before;
    let z = (f64::from(depth) / f64::from(DepthStencil::FARTHEST)) as f32;
    let clear = |sketch: &mut Sketch, z| {
        let clear = Clear { color: Some(color), z, stencil: Some(stencil) };
        sketch.set(Change::Viewport(only(pixel + shift))).command(Command::Clear(clear));
    };
    clear(sketch, Some(z));
    if let Some(writer) = &probe.depth_writer {
        restate::draw(sketch, &moved(writer, pixel, shift)?);
        clear(sketch, None);
    }
    restate::draw(sketch, &moved(&probe.call, pixel, shift)?);
    Ok(())
}

/// A viewport of one pixel.
fn only(pixel: UVec2) -> Viewport {
    Viewport::new(pixel.x, pixel.y, 1, 1)
}

/// A call that draws at `pixel + shift` what `original` draws at `pixel`, and nothing else near it.
fn moved(original: &Call, pixel: UVec2, shift: UVec2) -> Result<Call> {
    let mut call = original.clone();
    let Call { state, mesh, .. } = &mut call;
    if mesh.vertices.format().transformed {
        let mut vertices = mesh.vertices.to_vec();
        vertices.iter_mut().for_each(|vertex| vertex.position += shift.as_vec2().extend(0.0));
        mesh.vertices = Vertices::new(mesh.vertices.format(), vertices)?;
        // To TL vertices the viewport is only a scissor, and a small one saves time.
        if contains(&state.viewport, pixel.into()) {
            state.viewport = only(pixel);
        }
    }
    state.viewport.x += shift.x;
    state.viewport.y += shift.y;

    let (from, to) = (pixel % PATTERN, (pixel + shift) % PATTERN);
    let bit = if state.stipple_enable { state.stipple_pattern[from.y as usize] >> from.x & 1 } else { 1 };
    state.stipple_pattern = [0; PATTERN as usize];
    state.stipple_pattern[to.y as usize] = bit << to.x;
    state.stipple_enable = true;
    Ok(call)
}
