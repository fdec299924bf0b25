//! Chooses the fixed-point unit of w, and converts table fog to a linear ramp over w or z.

use std::f64::consts::LOG2_E;

use hal6_api::glam::Vec4;
use hal6_api::{DepthBuffer, Fog, FogMode, State};

use super::fixed::two_to;

/// The depth codes from z = 0 to z = 1.
const DEPTH_CODES: f64 = (1 << 24) as f64;

/// Every fog mode starts from an argument that is linear in distance: 0 at `start`, and 1 at `end`.
/// The factor is 1 − x, 2^−x or 2^−x².
#[derive(Clone, Copy, Debug)]
pub struct Ramp {
    pub start: f64,
    pub end: f64,
    /// The argument beyond which nothing shows through.
    pub opaque: f64,
}

impl Ramp {
    pub fn new(fog: &Fog) -> Self {
        let density = f64::from(fog.density).max(two_to(-200));
        match fog.mode {
            FogMode::Exp => Self { start: 0.0, end: 1.0 / (density * LOG2_E), opaque: 16.0 },
            FogMode::Exp2 => Self { start: 0.0, end: 1.0 / (density * LOG2_E.sqrt()), opaque: 4.0 },
            FogMode::Linear | FogMode::None => Self { start: fog.start.into(), end: fog.end.into(), opaque: 1.0 },
        }
    }

    fn reach(self) -> f64 {
        self.start.abs().max(self.end.abs()).max(two_to(-200))
    }

    /// The distance at which the argument is `opaque`.
    pub fn horizon(self) -> f64 {
        self.start + (self.end - self.start) * self.opaque
    }
}

/// How a draw's pixels use their distance from the eye, for the W buffer and for table fog.
#[derive(Clone, Copy, Debug)]
pub struct Distance {
    /// Table fog, if it can change a pixel.
    pub fog: Option<Ramp>,
    pub fog_by_w: bool,
    /// The value of the least significant bit of a vertex's w, if the draw needs w at all.
    pub w_step: Option<f64>,
}

impl Distance {
    /// For vertices whose w is at most `largest_w`.
    pub fn new(state: &State, largest_w: f64) -> Self {
        let fog =
            (state.table_fog.mode != FogMode::None && state.needs_fog_factor()).then(|| Ramp::new(&state.table_fog));
        let fog_by_w = fog.is_some() && state.projection.row(3) != Vec4::W;
        let w_step = if state.z_enable == DepthBuffer::W {
            Some(far_w(state) / DEPTH_CODES)
        } else {
            // As fine as the fog can use, and coarser if that keeps the farthest vertex in range.
            fog.filter(|_| fog_by_w).map(|ramp| {
                let reach = ramp.reach();
                (largest_w * two_to(-31)).clamp(reach * two_to(-20), reach * two_to(-12))
            })
        };
        Self { fog, fog_by_w, w_step }
    }

    /// The largest w that a vertex may have in a primitive whose other vertices are near enough for depth or fog to
    /// need precision. It is infinite if neither uses w.
    pub fn w_limit(state: &State) -> f64 {
        match Self::new(state, 0.0) {
            Self { w_step: Some(step), .. } if state.z_enable == DepthBuffer::W => step * two_to(31),
            // Beyond this, the error of a 24-bit weight would show in the fog.
            Self { fog: Some(ramp), fog_by_w: true, .. } => ramp.reach() * two_to(14),
            _ => f64::INFINITY,
        }
    }

    /// The `FogStart` and `FogScale` words.
    pub fn fog_words(self) -> [u32; 2] {
        let Some(ramp) = self.fog else { return [0; 2] };
        let (step, farthest) = match self.w_step.filter(|_| self.fog_by_w) {
            Some(step) => (step, f64::from(i32::MAX)),
            None => (1.0 / DEPTH_CODES, DEPTH_CODES),
        };
        // The steepest ramp takes two steps, so a step in the fog starts that much early.
        let (start, length) = match (ramp.start / step, (ramp.end - ramp.start) / step) {
            (start, 0.0) => (start.round() - 2.0, 2.0),
            other => other,
        };

        // If the ramp starts outside the range of distances that a pixel can have, the start is moved so that the
        // rounded scale still gives the right value at the nearest end of that range.
        let pivot = start.clamp(0.0, farthest);
        let argument = ((pivot - start) / length).clamp(-1.0, 1.0);
        let least = if argument == 0.0 { 0.0 } else { 3.0 };
        let scale = (two_to(32) / length.abs()).round().clamp(least, i32::MAX.into()).copysign(length);
        let start = if argument == 0.0 { pivot } else { pivot - argument * two_to(32) / scale };
        [start.round() as i32 as u32, scale as i32 as u32]
    }
}

/// The w at which the projection gives z/w = 1, or 65,536 if there is none.
fn far_w(state: &State) -> f64 {
    let [z, w] = [2, 3].map(|row| state.projection.as_dmat4().row(row));
    let camera_z = (w.w - z.w) / (z.z - w.z);
    Some(camera_z * w.z + w.w).filter(|far| far.is_finite() && *far > 0.0).unwrap_or(65536.0)
}
