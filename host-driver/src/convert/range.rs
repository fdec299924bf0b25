//! Range reduction: if a primitive has values too large for the hardware's fixed-point formats, they are replaced by
//! smaller ones that draw the same pixels. `docs/pipeline.md` gives the error of each reduction.

use hal6_api::glam::{DVec2, DVec3, Vec2};
use hal6_api::{Address, DrawFlags, Error, MAX_UV_SETS, Result, Stage, State, Vertex, VertexFormat};
use hal6_protocol::vertex::COARSE_Z_FRACTION;

use super::bounds::{SCREEN_LIMIT, Z_LIMIT, is_far_off_screen, screen_size};
use super::fixed::{log2, two_to};
use super::oversize::Oversize;
use super::rhw_ratio;
use super::table_fog::Distance;

/// The most that a texture coordinate's word may hold, in size. `WRAPn` may add a half.
const UV_LIMIT: f64 = 8191.0;

/// No bump offset brings a coordinate from this far out back to the texture.
const UV_OUTSIDE: f64 = 32.0;

/// The pixels that an edge may move within the target when its far end is brought in.
const EDGE_ERROR: f64 = 0.25;

/// How much z or a texture coordinate may change within the target when one axis is scaled.
const ATTRIBUTE_ERROR: f64 = 1.0 / 4096.0;

/// A vertex this many target sizes away has a negligible weight in any pixel's colour.
const FAR_OFF: f64 = 256.0;

/// The most that a TL vertex's z may be, in size.
const DEPTH_LIMIT: f32 = (Z_LIMIT as u32 >> COARSE_Z_FRACTION) as f32 - 1.0;

/// A w below this fraction of the largest one that the hardware holds is near enough for its precision to matter to
/// depth and fog. With a W buffer, that is any w in front of the far plane.
const NEAR_W: f32 = 1.0 / 128.0;

/// The limits that apply to one draw.
pub struct Ranges {
    /// The limit on untransformed primitives, or `None` for TL vertices.
    oversize: Option<Oversize>,
    target: DVec2,
    /// The rhw of the largest w that a record holds, or 0 if it holds none.
    least_rhw: f32,
    /// For each coordinate set that is sampled: whether u, and v, repeat in every stage that samples it.
    repeats: [Option<[bool; 2]>; MAX_UV_SETS],
}

impl Ranges {
    /// `sampling` has the live stages whose textures are read.
    pub fn new(state: &State, sampling: &[Stage], format: VertexFormat, flags: DrawFlags) -> Self {
        let mut repeats = [None; MAX_UV_SETS];
        for stage in sampling {
            let [u, v] = repeats[stage.tex_coord_index].get_or_insert([true; 2]);
            *u &= matches!(stage.address_u, Address::Wrap | Address::Mirror);
            *v &= matches!(stage.address_v, Address::Wrap | Address::Mirror);
        }
        let target = DVec2::new(state.target.width.into(), state.target.height.into());
        let oversize = (!format.transformed).then(|| Oversize::new(state, flags));
        Self { oversize, target, least_rhw: Distance::w_limit(state).recip() as f32, repeats }
    }

    /// Whether a primitive can be drawn without range reduction. One that no reduction could help is an error.
    pub fn fits(&self, corners: &[&Vertex]) -> Result<bool> {
        let uv_fits = |vertex: &&Vertex| {
            let mut sets = vertex.uv.iter().zip(&self.repeats);
            sets.all(|(uv, sampled)| sampled.is_none() || f64::from(uv.abs().max_element()) <= UV_LIMIT)
        };
        let position_fits = |vertex: &&Vertex| !is_far_off_screen(vertex) && vertex.position.z.abs() <= DEPTH_LIMIT;
        let w_fits = || !self.has_near_w(corners.iter().copied()) || corners.iter().all(|at| at.rhw >= self.least_rhw);
        let positions_fit = match &self.oversize {
            Some(oversize) => oversize.check(corners).map(|()| true)?,
            None => {
                corners.iter().all(position_fits) && w_fits() && rhw_ratio::lowered(corners, self.least_rhw).is_none()
            }
        };
        Ok(positions_fit && corners.iter().all(uv_fits))
    }

    fn has_near_w<'a>(&self, mut corners: impl Iterator<Item = &'a Vertex>) -> bool {
        corners.any(|corner| corner.rhw * NEAR_W > self.least_rhw)
    }

    /// Brings a primitive's numbers within the limits.
    pub fn reduce(&self, corners: &mut [Vertex]) -> Result<()> {
        if self.oversize.is_none() {
            self.reduce_positions(corners)?;
            reduce_depths(corners);
            // A record's w saturates, so the weight that it is interpolated with must too.
            if self.has_near_w(corners.iter()) {
                corners.iter_mut().for_each(|corner| corner.rhw = corner.rhw.max(self.least_rhw));
            }
            if let Some((corner, rhw)) = rhw_ratio::lowered(&Vec::from_iter(corners.iter()), self.least_rhw) {
                corners[corner].rhw = rhw;
            }
        }
        for (set, repeats) in self.repeats.iter().enumerate() {
            for (axis, &repeats) in repeats.iter().flatten().enumerate() {
                reduce_coordinates(corners, set, axis, repeats)?;
            }
        }
        Ok(())
    }

    /// Moves far off-screen vertices closer. It moves them far enough for their z to fit too, if the visible edges stay
    /// where they are.
    fn reduce_positions(&self, corners: &mut [Vertex]) -> Result<()> {
        let for_position = |vertex: &Vertex| (f64::from(SCREEN_LIMIT) / f64::from(screen_size(vertex))).min(1.0);
        let for_depth = |vertex: &Vertex| {
            let scale = f64::from(DEPTH_LIMIT / 2.0) / f64::from(vertex.position.z.abs());
            let stays_far = scale * f64::from(screen_size(vertex)) >= FAR_OFF * self.target.max_element();
            if stays_far { for_position(vertex).min(scale) } else { for_position(vertex) }
        };
        let near = corners.iter().any(|corner| for_depth(corner) == 1.0);
        if (near && self.scale_positions(corners, for_depth))
            || self.scale_positions(corners, for_position)
            || self.scale_axes(corners)
        {
            return Ok(());
        }
        let size = corners.iter().map(screen_size).fold(0.0, f32::max);
        Err(Error::Invalid(format!(
            "x or y of a TL vertex reaches {size:e} in size, past the hardware's limit of {SCREEN_LIMIT} for an edge \
             that is far off at both ends and crosses the target"
        )))
    }

    /// Scales vertices towards pixel (0, 0), and returns whether that was possible without moving a visible edge.
    /// Scaling raises a vertex's barycentric weight at every pixel, so its rhw and its difference in z are scaled to
    /// compensate.
    fn scale_positions(&self, corners: &mut [Vertex], scale: impl Fn(&Vertex) -> f64) -> bool {
        let nearest = corners.iter().max_by(|a, b| scale(a).total_cmp(&scale(b))).expect("it has corners");
        let mut scaled = corners.to_vec();
        for corner in scaled.iter_mut().filter(|corner| scale(corner) < 1.0) {
            let (xy, weight) = (screen_position(corner) * scale(corner), scale(corner) / scale(nearest));
            let [z, near_z] = [corner.position.z, nearest.position.z].map(f64::from);
            let xy = xy.as_vec2().clamp(Vec2::splat(-SCREEN_LIMIT), Vec2::splat(SCREEN_LIMIT));
            corner.position = xy.extend((near_z + (z - near_z) * weight) as f32);
            corner.rhw = (f64::from(corner.rhw) * weight) as f32;
        }
        self.replace_if_same_edges(corners, &scaled)
    }

    /// Scales x and y each on its own, which suits a band along an axis, and says whether it could. The corners'
    /// weights stay as they are at the first pixel, and change faster from there.
    fn scale_axes(&self, corners: &mut [Vertex]) -> bool {
        let size = corners.iter().map(|corner| screen_position(corner).abs()).fold(DVec2::ONE, DVec2::max);
        let scale = size.map(|size| two_to(log2(f64::from(SCREEN_LIMIT) / size).min(0)));
        let mut scaled = corners.to_vec();
        scaled.iter_mut().for_each(|corner| corner.position *= scale.extend(1.0).as_vec3());

        let attributes = |corner: &Vertex| {
            let sampled = corner.uv.iter().zip(&self.repeats).filter(|(_, sampled)| sampled.is_some());
            Vec::from_iter(sampled.flat_map(|(uv, _)| uv.to_array()).chain([corner.position.z]).map(f64::from))
        };
        let values = [0, 1, 2].map(|n| attributes(&corners[n.min(corners.len() - 1)]));
        let keeps_attributes = [DVec2::X, DVec2::Y, DVec2::ONE].into_iter().all(|at| {
            let change = weights(&scaled, at * self.target) - weights(corners, at * self.target);
            let drift = |n: usize| change.dot(DVec3::from(values.each_ref().map(|of_corner| of_corner[n])));
            // A primitive with no area has no weights.
            change.is_nan() || (0..values[0].len()).all(|n| drift(n).abs() <= ATTRIBUTE_ERROR)
        });
        keeps_attributes && self.replace_if_same_edges(corners, &scaled)
    }

    fn replace_if_same_edges(&self, corners: &mut [Vertex], scaled: &[Vertex]) -> bool {
        let edge =
            |corners: &[Vertex], n: usize| [n, (n + 1) % corners.len()].map(|end| screen_position(&corners[end]));
        let same = (0..corners.len()).all(|n| self.is_same_edge(edge(corners, n), edge(scaled, n)));
        if same {
            corners.copy_from_slice(scaled);
        }
        same
    }

    /// Whether two edges divide the target alike.
    fn is_same_edge(&self, before: [DVec2; 2], after: [DVec2; 2]) -> bool {
        let misses = |[a, b]: [DVec2; 2]| a.max(b).min_element() < -1.0 || a.min(b).cmpgt(self.target).any();
        if before == after || (misses(before) && misses(after)) {
            return true;
        }
        let target = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|corner| corner * self.target);
        let distances =
            [before, after].map(|[a, b]| target.map(|at| (a.perp_dot(b) + (b - a).perp_dot(at)) / a.distance(b)));
        let all_beyond = |side: f64| distances.as_flattened().iter().all(|distance| distance * side > 1.0);
        all_beyond(1.0) || all_beyond(-1.0) || (0..4).all(|n| (distances[0][n] - distances[1][n]).abs() <= EDGE_ERROR)
    }
}

fn screen_position(vertex: &Vertex) -> DVec2 {
    vertex.position.truncate().as_dvec2()
}

/// The corners' weights at a pixel, without perspective correction.
fn weights(corners: &[Vertex], at: DVec2) -> DVec3 {
    let positions = Vec::from_iter(corners.iter().map(|corner| screen_position(corner).extend(0.0)));
    super::oversize::barycentrics(&positions, at.extend(0.0))
}

/// Each pixel clamps z to 0..1, so a z outside that range only decides where in the primitive the clamping starts.
/// Scaling every vertex's excess by the same factor keeps that boundary.
fn reduce_depths(corners: &mut [Vertex]) {
    if corners.iter().all(|corner| corner.position.z.abs() <= DEPTH_LIMIT) {
        return;
    }
    let excess = |corner: &Vertex| corner.position.z - corner.position.z.clamp(0.0, 1.0);
    let scale = f64::from(DEPTH_LIMIT - 1.0) / f64::from(corners.iter().map(|at| excess(at).abs()).fold(0.0, f32::max));
    let level = if corners.iter().all(|corner| corner.position.z >= 1.0) {
        Some(1.5)
    } else {
        corners.iter().all(|corner| corner.position.z <= 0.0).then_some(-0.5)
    };
    for corner in corners {
        let scaled = corner.position.z.clamp(0.0, 1.0) + (f64::from(excess(corner)) * scale) as f32;
        corner.position.z = level.unwrap_or(scaled);
    }
}

/// Adds the same even number to one texture coordinate of every vertex. That changes nothing under `WRAP` and `MIRROR`;
/// nor under `CLAMP` and `BORDER`, if the coordinates stay on the same side of the texture.
fn reduce_coordinates(corners: &mut [Vertex], set: usize, axis: usize, repeats: bool) -> Result<()> {
    let all = || corners.iter().map(|corner| f64::from(corner.uv[set][axis]));
    let (low, high) = (all().fold(f64::MAX, f64::min), all().fold(f64::MIN, f64::max));
    if high.max(-low) <= UV_LIMIT {
        return Ok(());
    }
    let (span, outside) = (high - low, UV_OUTSIDE + 2.0);
    let starts =
        [(low > outside, UV_OUTSIDE), (high < -outside, -outside - span), (repeats, -span / 2.0 - 1.0)].into_iter();
    let start = starts
        .filter(|&(allowed, _)| allowed)
        .map(|(_, least)| least + (low.rem_euclid(2.0) - least).rem_euclid(2.0))
        .find(|start| (start + span).max(-start) <= UV_LIMIT);
    let Some(start) = start else {
        let (limit, modes) = match repeats {
            true => (2.0 * UV_LIMIT - 2.0, ""),
            false => (UV_LIMIT - outside, " under CLAMP or BORDER"),
        };
        return Err(Error::Invalid(format!(
            "a texture coordinate runs from {:?} to {:?} in one primitive, past the hardware's limit of {limit} repeats{modes}",
            low as f32, high as f32
        )));
    };
    corners.iter_mut().for_each(|corner| corner.uv[set][axis] = (f64::from(corner.uv[set][axis]) - low + start) as f32);
    Ok(())
}
