//! Finds what a line meets. It tests the faces that are drawn, so curved walls and ornaments count too.

use hal6_api::glam::Vec3;

use crate::bsp::{Bounds, Child, Level};

pub struct Hit {
    pub point: Vec3,
    pub normal: Vec3,
    pub is_liquid: bool,
}

/// The first face between two points. The BSP tree leads to the few leaves that the line touches.
pub fn trace(level: &Level, from: Vec3, to: Vec3) -> Option<Hit> {
    let (bounds, mut pending) = (Bounds::around([from, to]), vec![Child::Node(0)]);
    let (mut nearest, mut hit) = (1.0, None);
    while let Some(child) = pending.pop() {
        match child {
            Child::Node(node) => {
                let node = &level.nodes[node];
                let (start, end) = (node.plane.distance(from), node.plane.distance(to));
                pending.extend((start.max(end) > -1.0).then_some(node.front));
                pending.extend((start.min(end) < 1.0).then_some(node.back));
            }
            Child::Leaf(leaf) => {
                let faces = level.leaves[leaf].faces.iter().map(|&face| &level.faces[face]);
                for face in faces.filter(|face| face.bounds.is_within(1.0, &bounds)) {
                    for [a, b, c] in face.each_triangle().map(|corners| corners.map(|corner| corner.position)) {
                        if let Some(t) = crossing(from, to - from, [a, b, c]).filter(|&t| t < nearest) {
                            let normal = (c - a).cross(b - a).normalize_or_zero();
                            let is_liquid = level.surfaces[face.surface].is_liquid;
                            (nearest, hit) = (t, Some(Hit { point: from.lerp(to, t), normal, is_liquid }));
                        }
                    }
                }
            }
        }
    }
    hit
}

/// How far along a ray it crosses a triangle from either side, by Möller and Trumbore's method.
fn crossing(origin: Vec3, ray: Vec3, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    // Triangles overlap by this much, so that no ray slips between two.
    const OVERLAP: f32 = 1e-4;
    let (p, q) = (ray.cross(c - a), (origin - a).cross(b - a));
    let [u, v, t] = (Vec3::new(p.dot(origin - a), q.dot(ray), q.dot(c - a)) / p.dot(b - a)).to_array();
    (u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP && t >= 0.0).then_some(t)
}
