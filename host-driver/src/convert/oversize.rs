//! An untransformed primitive that is vastly larger than the part of it in view. All its corners share one scale, so
//! that part would be left with a few bits. Its far corners are brought in, or else the draw is refused.
//!
//! What is in view is worked out here only to judge that. The board still transforms, lights and clips the primitive.

use hal6_api::glam::{DMat4, DVec3, DVec4, Vec3, Vec4Swizzles};
use hal6_api::{Color, DrawFlags, Error, Fill, FogMode, LightType, Result, Shade, State, Vertex, VertexFormat};

use super::constants::ClipVolume;
use super::draw::scissor;
use super::fixed::{log2, two_to};

/// A primitive's *ratio* is its largest clip coordinate over its least w in view. Up to this one it is sent as it is.
const PLAIN_RATIO: f64 = (1 << 22) as f64;

/// Past this ratio, a primitive that cannot be made smaller is refused.
const MOST_RATIO: f64 = (1 << 26) as f64;

/// The powers of two that are tried for the ratio of a smaller primitive, the most precise first.
const SMALLER_RATIOS: [i32; 4] = [15, 18, 21, 24];

/// How far the hardware may misplace a corner, as a share of the largest clip coordinate.
const ROUNDING: f64 = 1.0 / (1 << 30) as f64;

/// The pixels that a corner of the part in view may move.
const PLACE_ERROR: f64 = 1.0 / 16.0;

/// A change of 1 in depth counts as this many pixels.
const DEPTH_PIXELS: f64 = 1024.0;

/// With no more than this weight, a corner's colour does not show.
const FAINT: f64 = 1.0 / 256.0;

/// A corner of the part in view: its clip coordinates, and its barycentrics in the primitive.
type Seen = (DVec4, DVec3);

pub struct Oversize {
    to_clip: DMat4,
    /// From x/w, y/w and z/w to pixels.
    pixels: DVec3,
    /// The distance in model space that can change a clip coordinate by the near plane's w. It is not a number, or is
    /// infinite, if the projection has no near plane.
    unit: f64,
    solid: bool,
    flat: bool,
    wraps: bool,
    lit: bool,
    /// Whether a vertex's lighting or fog depends on where it is.
    shaded_by_place: bool,
}

impl Oversize {
    pub fn new(state: &State, format: VertexFormat, flags: DrawFlags) -> Self {
        let ClipVolume { rows, half, .. } = ClipVolume::new(state, scissor(state, flags));
        let gain = rows.iter().map(|row| row.xyz().abs().element_sum()).fold(0.0, f64::max);
        let [z, w] = [2, 3].map(|row| state.projection.as_dmat4().row(row));
        let near = if w.z == 0.0 { w.w } else { w.w - w.z * z.w / z.z };
        let lit = state.lit_material(format, flags).is_some();
        let has_place = state.lights.iter().any(|light| matches!(light.kind, LightType::Point | LightType::Spot));
        let fogged = state.needs_fog_factor() && state.vertex_fog.mode != FogMode::None;
        Self {
            to_clip: DMat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose(),
            pixels: half.extend(DEPTH_PIXELS),
            unit: if near == 0.0 { f64::INFINITY } else { near.abs() / gain },
            solid: state.fill_mode == Fill::Solid,
            flat: state.shade_mode == Shade::Flat,
            wraps: state.wrap.iter().any(|wrap| wrap.u || wrap.v),
            lit,
            shaded_by_place: fogged || (lit && (has_place || state.needs_specular())),
        }
    }

    /// Whether a primitive is to be drawn as it is.
    pub fn holds(&self, corners: &[&Vertex]) -> bool {
        let extent = corners.iter().map(|at| (place(at) - place(corners[0])).abs().max_element()).fold(0.0, f64::max);
        let is_large = extent > self.unit * PLAIN_RATIO / 2.0;
        !is_large || matches!(self.smaller(&Vec::from_iter(corners.iter().map(|&&corner| corner))), Ok(None))
    }

    pub fn reduce(&self, corners: &mut [Vertex]) -> Result<()> {
        if !self.holds(&Vec::from_iter(corners.iter()))
            && let Some(smaller) = self.smaller(corners)?
        {
            corners.copy_from_slice(&smaller);
        }
        Ok(())
    }

    /// A smaller primitive that draws the same, if one is needed and there is one.
    fn smaller(&self, corners: &[Vertex]) -> Result<Option<Vec<Vertex>>> {
        let ratio = self.ratio(corners);
        let has_no_area = corners.len() == 3 && barycentrics(&places(corners), DVec3::ZERO).is_nan();
        if ratio <= PLAIN_RATIO || (self.solid && has_no_area) {
            return Ok(None);
        }
        let mut tries =
            SMALLER_RATIOS.into_iter().filter_map(|power| self.brought_in(corners, self.unit * two_to(power)));
        let found = tries.find(|smaller| self.ratio(smaller) < ratio.min(MOST_RATIO) && self.is_same(corners, smaller));
        if found.is_none() && ratio > MOST_RATIO {
            let size = corners.iter().map(|corner| corner.position.abs().max_element()).fold(0.0, f32::max);
            return Err(Error::Invalid(format!(
                "a primitive in view reaches {size:e} in size, and its clip coordinates are past the hardware's limit \
                 of {MOST_RATIO} times the w of its nearest part in view; divide it into smaller ones"
            )));
        }
        Ok(found)
    }

    /// It is 0 for a primitive that rounding cannot bring into view.
    fn ratio(&self, corners: &[Vertex]) -> f64 {
        let largest = corners.iter().map(|corner| self.clip(corner).abs().max_element()).fold(0.0, f64::max);
        let seen = self.in_view(corners, largest * ROUNDING);
        seen.iter().map(|(at, _)| largest / at.w.max(f64::MIN_POSITIVE)).fold(0.0, f64::max)
    }

    fn clip(&self, corner: &Vertex) -> DVec4 {
        self.to_clip * place(corner).extend(1.0)
    }

    /// The part of a primitive that is within `margin` of the clip volume.
    fn in_view(&self, corners: &[Vertex], margin: f64) -> Vec<Seen> {
        let [x, y, z, w] = DVec4::AXES;
        let whole = Vec::from_iter(corners.iter().map(|corner| self.clip(corner)).zip(DVec3::AXES));
        [z, w - z, w + x, w - x, w + y, w - y].into_iter().fold(whole, |polygon, plane| {
            let mut kept = Vec::new();
            for (&this, &next) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                let mut ends = [this, next].map(|end| (plane.dot(end.0) + margin, end));
                kept.extend((ends[0].0 >= 0.0).then_some(this));
                if (ends[0].0 >= 0.0) != (ends[1].0 >= 0.0) {
                    // From the nearer end, so that the other's size costs no precision.
                    ends.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
                    let [(near, from), (far, to)] = ends;
                    let share = near / (near - far);
                    kept.push((from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share));
                }
            }
            kept
        })
    }

    /// Scales each corner beyond `reach` towards the origin, by a power of two that depends on it alone, so that
    /// neighbours still meet. An axis on which all corners agree is left alone.
    fn brought_in(&self, corners: &[Vertex], reach: f64) -> Option<Vec<Vertex>> {
        let places = places(corners);
        let varies = places.iter().fold(DVec3::ZERO, |most, at| most.max((at - places[0]).abs())).cmpgt(DVec3::ZERO);
        let bring_in = |corner: &Vertex| {
            let at = place(corner);
            let size = DVec3::select(varies, at, DVec3::ZERO).abs().max_element();
            if size <= reach {
                return Some(*corner);
            }
            let position = DVec3::select(varies, at * two_to(log2(reach / size)), at).as_vec3();
            let shares = barycentrics(&places, position.as_dvec3());
            (shares.is_finite() && !self.wraps).then(|| self.moved(corners, corner, position, shares))
        };
        corners.iter().map(bring_in).collect()
    }

    /// A corner at a new position, with the colours and coordinates that the primitive has there.
    fn moved(&self, corners: &[Vertex], corner: &Vertex, position: Vec3, shares: DVec3) -> Vertex {
        let mean = |of: &dyn Fn(&Vertex) -> f64| {
            corners.iter().zip(shares.to_array()).map(|(at, share)| of(at) * share).sum::<f64>()
        };
        let color = |of: fn(&Vertex) -> Color, own: usize| {
            let channel = |n: usize, at: &Vertex| of(at).0.to_le_bytes()[n];
            let blended =
                |n| if n < own { channel(n, corner) } else { mean(&|at| channel(n, at).into()).round() as u8 };
            Color(u32::from_le_bytes(std::array::from_fn(blended)))
        };
        // Flat shading takes all but the fog factor from one corner.
        let [diffuse, specular] = if self.flat { [4, 3] } else { [0; 2] };
        Vertex {
            position,
            diffuse: color(|at| at.diffuse, diffuse),
            specular: color(|at| at.specular, specular),
            uv: std::array::from_fn(|set| [0, 1].map(|axis| mean(&|at| at.uv[set][axis].into()) as f32).into()),
            ..*corner
        }
    }

    /// Whether two primitives cover the same pixels, at the same depths, and the board will light them alike.
    fn is_same(&self, before: &[Vertex], after: &[Vertex]) -> bool {
        let [old, new] = [before, after].map(|corners| self.in_view(corners, 0.0));
        let pixel = |(at, _): &Seen| at.xyz() / at.w * self.pixels;
        let matches = |these: &[Seen], those: &[Seen]| {
            these.iter().all(|this| those.iter().any(|that| pixel(this).abs_diff_eq(pixel(that), PLACE_ERROR)))
        };
        let is_faint = |n: usize| !(self.flat && n == 0) && new.iter().all(|(_, shares)| shares[n] <= FAINT);
        let is_even = !self.shaded_by_place && (!self.lit || before.iter().all(|at| at.normal == before[0].normal));
        let keeps_colors = is_even || (0..before.len()).all(|n| before[n].position == after[n].position || is_faint(n));
        keeps_colors && matches(&old, &new) && matches(&new, &old)
    }
}

fn place(vertex: &Vertex) -> DVec3 {
    vertex.position.as_dvec3()
}

fn places(corners: &[Vertex]) -> Vec<DVec3> {
    corners.iter().map(place).collect()
}

/// Of the point nearest to `at` in the plane or on the line of these corners. They are not numbers if there is none.
pub fn barycentrics(corners: &[DVec3], at: DVec3) -> DVec3 {
    // Differences from the smallest corner lose the least.
    let count = corners.len();
    let first = (0..count).min_by(|&a, &b| corners[a].length().total_cmp(&corners[b].length())).unwrap_or(0);
    let [second, third] = [1, 2].map(|step| (first + step) % count);
    let [u, v, at] = [corners[second], corners[third], at].map(|place| place - corners[first]);
    let mut shares = DVec3::ZERO;
    if count == 3 {
        let normal = u.cross(v);
        shares[second] = at.cross(v).dot(normal) / normal.length_squared();
        shares[third] = u.cross(at).dot(normal) / normal.length_squared();
    } else {
        shares[second] = at.dot(u) / u.length_squared();
    }
    shares[first] = 1.0 - shares.element_sum();
    shares
}
