//! Clipping: the Sutherland–Hodgman algorithm, which cuts a primitive by one plane after another.
//!
//! Untransformed vertices are clipped in clip space, to the view volume. TL vertices are clipped on the screen, to a
//! guard band.

use glam::{DVec2, DVec4};
use hal6_api::{ClipFlags, State};

use super::vertex::ClipVertex;

/// A vertex counts as on a plane if its distance is at most this fraction of its largest coordinate.
const ON_PLANE: f64 = 1.0 / (1u32 << 30) as f64;

/// The guard band: the minimum and maximum screen coordinate that TL vertices are clipped to. The scissor test removes
/// the pixels between the guard band and the viewport.
pub const GUARD_BAND: [f64; 2] = [1024.0 - 2000.0, 1024.0 + 2000.0];

/// A clip plane.
#[derive(Clone, Copy, Debug)]
pub enum Plane {
    /// In clip space: a position is inside if its dot product with this is not negative.
    Homogeneous(DVec4),
    /// On the screen: a position is inside if `inward` · (its coordinate on `axis` − `at`) is not negative.
    Guard {
        /// 0 for x, 1 for y.
        axis: usize,
        /// The coordinate of the side.
        at: f64,
        /// 1 or −1.
        inward: f64,
    },
}

impl Plane {
    /// The signed distance of a position from the plane; positive is inside.
    fn distance(self, position: DVec4) -> f64 {
        match self {
            Self::Homogeneous(plane) => plane.dot(position),
            Self::Guard { axis, at, inward } => inward * (position[axis] - at),
        }
    }

    /// Whether a position is inside or on the plane.
    pub fn holds(self, position: DVec4) -> bool {
        let epsilon = match self {
            Self::Homogeneous(_) => ON_PLANE * position.abs().max_element(),
            Self::Guard { .. } => 0.0,
        };
        self.distance(position) >= -epsilon
    }

    /// The vertex at which an edge crosses the plane. It is always interpolated from the inside vertex to the outside
    /// one, so two triangles that share the edge get exactly the same vertex, and no crack opens between them.
    fn crossing(self, inside: &ClipVertex, outside: &ClipVertex) -> ClipVertex {
        let (from, to) = (inside.position, outside.position);
        let distance = self.distance(from).max(0.0);
        let mut t = distance / (distance - self.distance(to));
        let mut position = from + (to - from) * t;
        if let Self::Guard { axis, at, .. } = self {
            position[axis] = at;
            // In screen space only rhw and attribute × rhw are linear, so `t` needs perspective correction.
            position.w = from.w * (1.0 - t) + to.w * t;
            t *= to.w / position.w;
        }
        ClipVertex { position, attributes: inside.attributes.towards(&outside.attributes, t), clipped: true }
    }
}

/// The near, far, left, right, top and bottom planes of a view volume, given (x/w, y/w) at two of its corners.
fn box_planes(top_left: DVec2, bottom_right: DVec2) -> [Plane; 6] {
    [
        DVec4::new(0.0, 0.0, 1.0, 0.0),
        DVec4::new(0.0, 0.0, -1.0, 1.0),
        DVec4::new(1.0, 0.0, 0.0, -top_left.x),
        DVec4::new(-1.0, 0.0, 0.0, bottom_right.x),
        DVec4::new(0.0, -1.0, 0.0, top_left.y),
        DVec4::new(0.0, 1.0, 0.0, -bottom_right.y),
    ]
    .map(Plane::Homogeneous)
}

/// The viewport's volume, which untransformed vertices are clipped to.
pub fn viewport_volume() -> [Plane; 6] {
    box_planes(DVec2::new(-1.0, 1.0), DVec2::new(1.0, -1.0))
}

/// The volume under `DONOTCLIP`: its four sides lie at the target's edges.
pub fn target_volume(state: &State) -> [Plane; 6] {
    let viewport = &state.viewport;
    let unproject = |x: u32, y: u32| {
        DVec2::new(
            2.0 * (f64::from(x) - f64::from(viewport.x)) / f64::from(viewport.width) - 1.0,
            1.0 - 2.0 * (f64::from(y) - f64::from(viewport.y)) / f64::from(viewport.height),
        )
    };
    box_planes(unproject(0, 0), unproject(state.target.width, state.target.height))
}

/// Left, right, top and bottom of the guard band.
pub fn guard_band() -> [Plane; 4] {
    let [least, greatest] = GUARD_BAND;
    [(0, least, 1.0), (0, greatest, -1.0), (1, least, 1.0), (1, greatest, -1.0)]
        .map(|(axis, at, inward)| Plane::Guard { axis, at, inward })
}

/// The clip flags (outcode) of a position in clip space: a bit for each plane of the viewport's volume that it is
/// outside of.
pub fn flags(position: DVec4) -> ClipFlags {
    use ClipFlags as F;
    let names = [F::FRONT, F::BACK, F::LEFT, F::RIGHT, F::TOP, F::BOTTOM];
    let planes = viewport_volume().into_iter().zip(names);
    planes.filter(|(plane, _)| !plane.holds(position)).fold(F::default(), |all, (_, name)| all | name)
}

/// The part of a point, a line or a triangle that is inside all the planes.
pub fn clip(planes: &[Plane], mut vertices: Vec<ClipVertex>) -> Vec<ClipVertex> {
    let closed = vertices.len() > 2;
    for &plane in planes {
        if vertices.iter().all(|vertex| plane.holds(vertex.position)) {
            continue;
        }
        let mut kept = Vec::new();
        for (index, this) in vertices.iter().enumerate() {
            let inside = plane.holds(this.position);
            if inside {
                kept.push(*this);
            }
            let next = vertices.get(index + 1).or(vertices.first().filter(|_| closed));
            match next.filter(|next| plane.holds(next.position) != inside) {
                Some(next) if inside => kept.push(plane.crossing(this, next)),
                Some(next) => kept.push(plane.crossing(next, this)),
                None => {}
            }
        }
        vertices = kept;
    }
    vertices
}
