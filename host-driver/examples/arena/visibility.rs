//! Which faces the camera may see: those in the PVS, in the frustum and turned towards it.

use hal6_api::glam::Vec3;

use crate::bsp::{Child, Level};
use crate::camera::Camera;

/// The margins of [`Sight::Soon`]: an angle that the camera may turn, and a distance that it may move.
const TURN: f32 = 0.2;
const MOVE: f32 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Sight {
    Hidden,
    /// A small turn or a few steps would bring the face into view.
    Soon,
    Now,
}

pub struct Visibility {
    in_pvs: Vec<bool>,
    eye: Vec3,
    sides: [Vec3; 4],
    wider_sides: [Vec3; 4],
}

impl Visibility {
    pub fn new(level: &Level, camera: &Camera) -> Self {
        // Outside the level, or in one that has no PVS, everything may be seen.
        let row = cluster_at(level, camera.eye).and_then(|cluster| level.pvs.get(cluster));
        let sees =
            |other: usize| row.is_none_or(|row| row.get(other / 8).is_some_and(|bits| bits >> (other % 8) & 1 == 1));
        let mut in_pvs = vec![false; level.faces.len()];
        for leaf in level.leaves.iter().filter(|leaf| leaf.cluster.is_some_and(sees)) {
            leaf.faces.iter().for_each(|&face| in_pvs[face] = true);
        }
        Self { in_pvs, eye: camera.eye, sides: camera.sides(0.0), wider_sides: camera.sides(TURN) }
    }

    pub fn of(&self, level: &Level, number: usize, two_sided: bool) -> Sight {
        let face = &level.faces[number];
        let is_seen = |sides: &[Vec3; 4], margin: f32| {
            let innermost = |side: Vec3| Vec3::select(side.cmpgt(Vec3::ZERO), face.bounds.max, face.bounds.min);
            (two_sided || face.plane.is_none_or(|plane| plane.distance(self.eye) >= -margin))
                && sides.iter().all(|&side| side.dot(innermost(side) - self.eye) >= -margin)
        };
        match self.in_pvs[number] {
            true if is_seen(&self.sides, 1.0) => Sight::Now,
            true if is_seen(&self.wider_sides, MOVE) => Sight::Soon,
            _ => Sight::Hidden,
        }
    }
}

fn cluster_at(level: &Level, point: Vec3) -> Option<usize> {
    let mut child = Child::Node(0);
    loop {
        match child {
            Child::Leaf(leaf) => return level.leaves[leaf].cluster,
            Child::Node(node) => {
                let node = &level.nodes[node];
                child = if node.plane.distance(point) >= 0.0 { node.front } else { node.back };
            }
        }
    }
}
