//! The bounds of a set of vertices, from which their fixed-point formats are chosen.

use hal6_api::Vertex;
use hal6_api::glam::{DVec2, DVec3};
use hal6_protocol::vertex::{GUARD_CENTRE, Z_FRACTION};

use super::fixed::{log2, two_to};

/// A TL vertex's rhw is raised to at least this, so that w is finite. Games send an rhw of 0 for 2D overlays.
pub const LEAST_RHW: f64 = 1.0 / (1u64 << 60) as f64;

/// The limit on the magnitude of a transformed vertex's z, as a fixed-point integer.
pub const Z_LIMIT: f64 = (1 << 29) as f64;

/// A normal counts as a unit vector if its length is this near to 1.
const UNIT_TOLERANCE: f64 = 1.0 / 65536.0;

/// The most that a TL vertex's x or y may be. Beyond it, 32 bits cannot say how a vertex snaps.
pub const SCREEN_LIMIT: f32 = (1 << 25) as f32;

/// The larger of a TL vertex's |x| and |y|.
pub fn screen_size(vertex: &Vertex) -> f32 {
    vertex.position.truncate().abs().max_element()
}

/// Whether a TL vertex's x or y is past the limit.
pub fn is_far_off_screen(vertex: &Vertex) -> bool {
    screen_size(vertex) > SCREEN_LIMIT
}

/// Whether the normal has a length of 1, or of 0.
pub fn has_unit_normal(vertex: &Vertex) -> bool {
    let length = vertex.normal.as_dvec3().length();
    length == 0.0 || (length - 1.0).abs() <= UNIT_TOLERANCE
}

/// Whether a TL vertex's z is too large for `Z_FRACTION`.
pub fn is_coarse(z: f64) -> bool {
    z.abs() * two_to(Z_FRACTION as i32) >= Z_LIMIT
}

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    transformed: bool,
    low: DVec3,
    high: DVec3,
    pub least_rhw: f64,
    pub unit_normals: bool,
}

impl Bounds {
    /// The bounds of some finite vertices. With no vertices they are the origin.
    pub fn of<'a>(transformed: bool, vertices: impl Iterator<Item = &'a Vertex>) -> Self {
        let of_one = |vertex: &Vertex| Self {
            transformed,
            low: vertex.position.as_dvec3(),
            high: vertex.position.as_dvec3(),
            least_rhw: f64::from(vertex.rhw).max(LEAST_RHW),
            unit_normals: has_unit_normal(vertex),
        };
        let join = |a: Self, b: Self| Self {
            transformed,
            low: a.low.min(b.low),
            high: a.high.max(b.high),
            least_rhw: a.least_rhw.min(b.least_rhw),
            unit_normals: a.unit_normals && b.unit_normals,
        };
        vertices.map(of_one).reduce(join).unwrap_or_else(|| of_one(&Vertex::default()))
    }

    /// The origin that fixed-point positions are measured from.
    pub fn middle(&self) -> DVec3 {
        if self.transformed { DVec2::splat(GUARD_CENTRE as f64).extend(0.0) } else { (self.low + self.high) / 2.0 }
    }

    /// How far positions lie from a centre, on each axis.
    pub fn reach_from(&self, centre: DVec3) -> DVec3 {
        (self.high - centre).max(centre - self.low)
    }

    /// The value of the least significant bit of a position: the smallest power of two at which 32 bits reach every
    /// vertex from the middle.
    pub fn step(&self) -> f64 {
        let reach = self.reach_from(self.middle());
        let size = match self.transformed {
            true => reach.truncate().max_element().max(2.0 * GUARD_CENTRE as f64),
            false => reach.max_element().max(self.middle().abs().max_element() * two_to(-24)).max(two_to(-150)),
        };
        two_to(log2(size * 1.001) - 30)
    }

    /// Whether z needs `COARSE_Z_FRACTION`.
    pub fn coarse_z(&self) -> bool {
        self.transformed && (is_coarse(self.low.z) || is_coarse(self.high.z))
    }
}
