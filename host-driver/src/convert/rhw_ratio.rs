//! Limits the ratio between the rhw values of a TL primitive. Set-up scales all of them to the largest, so if one is
//! vastly larger, the others' weights round to zero. That shows at a pixel exactly on the opposite edge, where only
//! those weights count.

use hal6_api::Vertex;
use hal6_api::glam::I64Vec2;

use super::bounds::LEAST_RHW;

/// The limit on the ratio of the largest rhw to the second largest. It leaves the second's weight 14 bits.
const MOST_RATIO: f64 = (1 << 20) as f64;

/// By how much the corner still outweighs the others, at the nearest pixel that is off the edge.
const DOMINANCE: f64 = 4096.0;

/// The most that a record's w may be, in its own steps.
const W_RANGE: f64 = (1u32 << 31) as f64;

/// The corner whose rhw must be lowered, if any, and its new rhw. `least_rhw` is that of the largest w that a record
/// holds, or 0. The corner stays too near for a record to tell the difference.
pub fn lowered(corners: &[&Vertex], least_rhw: f32) -> Option<(usize, f32)> {
    let count = corners.len();
    let top = (0..count).max_by(|&a, &b| corners[a].rhw.total_cmp(&corners[b].rhw))?;
    let others = [top + 1, top + count - 1].map(|n| corners[n % count]);
    let next = f64::from(others[0].rhw.max(others[1].rhw)).max(LEAST_RHW);
    let rhw = f64::from(corners[top].rhw);
    if rhw <= next * MOST_RATIO {
        return None;
    }
    let ratio =
        if count < 3 { MOST_RATIO } else { (DOMINANCE * rows_of_pixels(others, corners[top])?).min(MOST_RATIO) };
    let lower = (next * ratio).max(f64::from(least_rhw) * W_RANGE);
    (lower < rhw).then_some((top, lower as f32))
}

/// If an edge passes exactly through a pixel, the others lie in rows parallel to it. Gives the rows up to `apex`.
fn rows_of_pixels([from, to]: [&Vertex; 2], apex: &Vertex) -> Option<f64> {
    let snap = |corner: &Vertex| (corner.position.truncate().as_dvec2() * 16.0 + 0.5).floor().as_i64vec2();
    let [from, to, apex] = [from, to, apex].map(snap);
    let [mut steps, mut rest] = (to - from).abs().to_array();
    while rest != 0 {
        (steps, rest) = (rest, steps % rest);
    }
    let step = (to - from) / steps.max(1);
    // The edge's sub-pixel positions repeat after 16 steps.
    let meets_a_pixel = (0..=steps.min(16)).any(|n| (from + step * n) % 16 == I64Vec2::ZERO);
    meets_a_pixel.then(|| (step.as_dvec2().perp_dot((apex - from).as_dvec2()).abs() / 16.0).max(1.0))
}
