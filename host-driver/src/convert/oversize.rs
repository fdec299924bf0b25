//! Refuses an untransformed primitive that is vastly larger than its visible part. All its vertices have one
//! fixed-point scale, so the visible part would be left with only a few bits of precision.
//!
//! The visible part is computed here only for this check, and only for a primitive millions of times as large as the
//! distance to the near plane. None of that is sent to the board.

use hal6_api::glam::{DMat4, DVec3, DVec4, Vec4Swizzles};
use hal6_api::{DrawFlags, Error, Fill, Result, State, Vertex};

use super::transform::{ClipVolume, scissor};

/// The most that a primitive's largest clip coordinate may be, over its least w in view.
const MOST_RATIO: f64 = (1 << 26) as f64;

/// The hardware's error in a vertex's position, as a fraction of the largest clip coordinate.
const ROUNDING: f64 = 1.0 / (1 << 30) as f64;

pub struct Oversize {
    to_clip: DMat4,
    /// The distance in model space that can change a clip coordinate by the near plane's w. It is not a number, or is
    /// infinite, if the projection has no near plane.
    unit: f64,
    solid: bool,
}

impl Oversize {
    pub fn new(state: &State, flags: DrawFlags) -> Self {
        let ClipVolume { rows, .. } = ClipVolume::new(state, scissor(state, flags));
        let gain = rows.iter().map(|row| row.xyz().abs().element_sum()).fold(0.0, f64::max);
        let [z, w] = [2, 3].map(|row| state.projection.as_dmat4().row(row));
        let near = if w.z == 0.0 { w.w } else { w.w - w.z * z.w / z.z };
        Self {
            to_clip: DMat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose(),
            unit: if near == 0.0 { f64::INFINITY } else { near.abs() / gain },
            solid: state.fill_mode == Fill::Solid,
        }
    }

    /// Refuses a primitive that is past the limit.
    pub fn check(&self, corners: &[&Vertex]) -> Result<()> {
        let extent =
            corners.iter().map(|at| (position(at) - position(corners[0])).abs().max_element()).fold(0.0, f64::max);
        let is_large = extent > self.unit * MOST_RATIO / 2.0;
        if !is_large {
            return Ok(());
        }
        let positions = Vec::from_iter(corners.iter().map(|corner| position(corner)));
        let has_no_area = positions.len() == 3 && barycentrics(&positions, DVec3::ZERO).is_nan();
        if (self.solid && has_no_area) || self.ratio(&positions) <= MOST_RATIO {
            return Ok(());
        }
        let size = corners.iter().map(|corner| corner.position.abs().max_element()).fold(0.0, f32::max);
        Err(Error::Invalid(format!(
            "a primitive in view reaches {size:e} in size, and its clip coordinates are past the hardware's limit \
             of {MOST_RATIO} times the w of its nearest part in view; divide it into smaller ones"
        )))
    }

    /// The largest clip coordinate divided by the least visible w. It is 0 for a primitive that is out of view even
    /// after rounding.
    fn ratio(&self, positions: &[DVec3]) -> f64 {
        let corners = Vec::from_iter(positions.iter().map(|at| self.to_clip * at.extend(1.0)));
        let largest = corners.iter().map(|corner| corner.abs().max_element()).fold(0.0, f64::max);
        let seen = in_view(corners, largest * ROUNDING);
        seen.iter().map(|at| largest / at.w.max(f64::MIN_POSITIVE)).fold(0.0, f64::max)
    }
}

/// The part of a polygon that is within `margin` of the clip volume.
fn in_view(whole: Vec<DVec4>, margin: f64) -> Vec<DVec4> {
    let [x, y, z, w] = DVec4::AXES;
    [z, w - z, w + x, w - x, w + y, w - y].into_iter().fold(whole, |polygon, plane| {
        let mut kept = Vec::new();
        for (&this, &next) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let mut ends = [this, next].map(|end| (plane.dot(end) + margin, end));
            kept.extend((ends[0].0 >= 0.0).then_some(this));
            if (ends[0].0 >= 0.0) != (ends[1].0 >= 0.0) {
                // From the nearer end, so that the other's size costs no precision.
                ends.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
                let [(near, from), (far, to)] = ends;
                kept.push(from + (to - from) * (near / (near - far)));
            }
        }
        kept
    })
}

fn position(vertex: &Vertex) -> DVec3 {
    vertex.position.as_dvec3()
}

/// The barycentric weights of the point nearest to `at` in the plane, or on the line, of these corners. They are NaN
/// for a degenerate primitive.
pub fn barycentrics(corners: &[DVec3], at: DVec3) -> DVec3 {
    // Differences from the smallest corner lose the least.
    let count = corners.len();
    let first = (0..count).min_by(|&a, &b| corners[a].length().total_cmp(&corners[b].length())).unwrap_or(0);
    let [second, third] = [1, 2].map(|step| (first + step) % count);
    let [u, v, at] = [corners[second], corners[third], at].map(|position| position - corners[first]);
    let mut weights = DVec3::ZERO;
    if count == 3 {
        let normal = u.cross(v);
        weights[second] = at.cross(v).dot(normal) / normal.length_squared();
        weights[third] = u.cross(at).dot(normal) / normal.length_squared();
    } else {
        weights[second] = at.dot(u) / u.length_squared();
    }
    weights[first] = 1.0 - weights.element_sum();
    weights
}
