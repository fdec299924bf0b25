//! The fixed-point matrix from a source vertex to clip coordinates, and the viewport transform from there to the
//! screen.

use hal6_api::glam::{DMat4, DVec2, DVec3, DVec4};
use hal6_api::{DrawFlags, State};
use hal6_protocol::vertex::{CLIP_BITS, GUARD_CENTRE, GUARD_REACH};

use super::bounds::Bounds;
use super::fixed::{fixed, log2, two_to};
use super::vertices::SourceVertices;

/// Matrix rows that multiply a buffer's fixed-point positions, all scaled by one power of two to fill the engine's
/// range.
pub struct Rows<const N: usize> {
    pub words: [[i64; 4]; N],
    pub scale: f64,
}

impl<const N: usize> Rows<N> {
    /// From rows that act on positions in model space.
    pub fn new(rows: [DVec4; N], source: &SourceVertices) -> Self {
        // On an axis along which all vertices agree, the words are 0 and the factor does not matter.
        let used = DVec3::select(source.reach.cmpgt(DVec3::ZERO), DVec3::ONE, DVec3::ZERO);
        let rows = rows.map(|row| (row.truncate() * used).extend(row.dot(source.centre.extend(1.0))));
        let size = |row: &DVec4| {
            let largest = row.abs().dot((source.reach + source.step).extend(1.0));
            largest.max(row.truncate().abs().max_element() * source.step * two_to(CLIP_BITS - 2))
        };
        let scale = two_to(CLIP_BITS - 1 - log2(rows.iter().map(size).fold(two_to(-600), f64::max)));
        let words = rows.map(|row| {
            let [x, y, z] = row.truncate().to_array().map(|factor| fixed(factor * source.step * scale, 32));
            [x, y, z, fixed(row.w * scale, 0)]
        });
        Self { words, scale }
    }
}

/// The first and last pixel that may be drawn.
pub fn scissor(state: &State, flags: DrawFlags) -> [[u32; 2]; 2] {
    let (viewport, target) = (&state.viewport, state.target);
    match flags.do_not_clip {
        true => [[0, 0], [target.width - 1, target.height - 1]],
        false => [[viewport.x, viewport.y], [viewport.x + viewport.width - 1, viewport.y + viewport.height - 1]],
    }
}

/// The clip volume of untransformed vertices.
pub struct ClipVolume {
    /// From model space to clip x, y, z and w.
    pub rows: [DVec4; 4],
    /// The pixel at its middle.
    centre: DVec2,
    /// How many pixels its sides are from there.
    pub half: DVec2,
}

impl ClipVolume {
    pub fn new(state: &State, scissor: [[u32; 2]; 2]) -> Self {
        let [first, last] = scissor.map(|pixel| DVec2::from(pixel.map(f64::from)));
        let half = (last + 1.0 - first) / 2.0;
        let centre = first + half;

        // The viewport takes x/w and y/w to pixels, and z/w to depth. Each is linear in clip space.
        let viewport = &state.viewport;
        let matrix: DMat4 = state.projection.as_dmat4() * (state.view.as_dmat4() * state.world.as_dmat4());
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
        let across =
            (x - w * f64::from(viewport.clip_x)) * (f64::from(viewport.width) / f64::from(viewport.clip_width));
        let down =
            (w * f64::from(viewport.clip_y) - y) * (f64::from(viewport.height) / f64::from(viewport.clip_height));
        let rows = [
            (across + w * (f64::from(viewport.x) - centre.x)) / half.x,
            (down + w * (f64::from(viewport.y) - centre.y)) / -half.y,
            (z - w * f64::from(viewport.min_z)) / (f64::from(viewport.max_z) - f64::from(viewport.min_z)),
            w,
        ];
        Self { rows, centre, half }
    }
}

/// How a buffer's vertices reach the screen.
pub struct Transform {
    pub to_clip: Rows<4>,
    /// Whether they are TL vertices.
    pub transformed: bool,
    /// The pixel at the centre of the clip volume, and its half width and half height in pixels.
    pub centre: DVec2,
    pub half: DVec2,
}

impl Transform {
    /// The clip volume's sides lie around the first and last pixel of `scissor`.
    pub fn new(state: &State, source: &SourceVertices, scissor: [[u32; 2]; 2]) -> Self {
        if source.vertices.format().transformed {
            return Self::to_guard_band(source);
        }
        let ClipVolume { rows, centre, half } = ClipVolume::new(state, scissor);
        let to_clip = Rows::new(rows, source);
        Self { to_clip, transformed: false, centre, half }
    }

    /// TL vertices keep their z, and get a w that puts the volume's sides at the guard band.
    fn to_guard_band(source: &SourceVertices) -> Self {
        let scale = 4.0 / source.step;
        let words =
            [[4 << 32, 0, 0, 0], [0, -4 << 32, 0, 0], [0, 0, 1 << 32, 0], [0, 0, 0, GUARD_REACH * scale as i64]];
        Self {
            to_clip: Rows { words, scale },
            transformed: true,
            centre: DVec2::splat(GUARD_CENTRE as f64),
            half: DVec2::splat(two_to(CLIP_BITS) / scale),
        }
    }

    /// An upper bound on the w of vertices that have these bounds.
    pub fn largest_w(&self, bounds: &Bounds) -> f64 {
        if self.transformed { 1.0 / bounds.least_rhw } else { two_to(CLIP_BITS) / self.to_clip.scale }
    }
}
