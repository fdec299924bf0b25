//! Turns a curved patch into triangles, once, when the level is loaded.

use anyhow::{Result, ensure};

use crate::bsp::Corner;

/// How far the triangles may lie from the true curve.
const TOLERANCE: f32 = 2.0;
const MAX_STEPS: usize = 6;
const MAX_SIDE: usize = 65;

/// A patch is a grid of control points. Each three in a row or a column make a quadratic Bézier curve.
pub fn tessellate(controls: &[Corner], [width, height]: [usize; 2]) -> Result<(Vec<Corner>, Vec<[u16; 3]>)> {
    let is_side = |side: usize| side % 2 == 1 && (3..=MAX_SIDE).contains(&side);
    ensure!(is_side(width) && is_side(height) && controls.len() == width * height, "a patch has a wrong size");
    let rows: Vec<_> = controls.chunks(width).map(<[_]>::to_vec).collect();
    let rows = transpose(&subdivide(&transpose(&subdivide(&rows))));

    let (width, height) = (rows[0].len() as u16, rows.len() as u16);
    let cells = (0..height - 1).flat_map(|y| (0..width - 1).map(move |x| y * width + x));
    let triangles = cells.flat_map(|at| [[at, at + width, at + 1], [at + 1, at + width, at + width + 1]]);
    Ok((rows.concat(), triangles.collect()))
}

/// Replaces each row's control points with points on its curves. A straight stretch takes only one step.
fn subdivide(rows: &[Vec<Corner>]) -> Vec<Vec<Corner>> {
    let mut points: Vec<_> = rows.iter().map(|row| vec![row[0]]).collect();
    for first in (0..rows[0].len() - 2).step_by(2) {
        let curves = || rows.iter().map(|row| [row[first], row[first + 1], row[first + 2]]);
        let bulges = curves().map(|[a, b, c]| b.position.distance(a.position.midpoint(c.position)) / 2.0);
        // The error falls with the square of the number of steps.
        let steps = ((bulges.fold(0.0, f32::max) / TOLERANCE).sqrt().ceil() as usize).clamp(1, MAX_STEPS);
        for (points, [a, b, c]) in points.iter_mut().zip(curves()) {
            let along = (1..=steps).map(|step| step as f32 / steps as f32);
            points.extend(along.map(|t| lerp(lerp(a, b, t), lerp(b, c, t), t)));
        }
    }
    points
}

fn transpose(rows: &[Vec<Corner>]) -> Vec<Vec<Corner>> {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

fn lerp(a: Corner, b: Corner, t: f32) -> Corner {
    Corner {
        position: a.position.lerp(b.position, t),
        uv: a.uv.lerp(b.uv, t),
        light_map_uv: a.light_map_uv.lerp(b.light_map_uv, t),
        color: a.color.lerp(b.color, t),
        alpha: a.alpha + (b.alpha - a.alpha) * t,
    }
}
