//! A route over the level's floors, from a spawn point to the farthest place that can be reached on foot.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use anyhow::{Context, Result};
use hal6_api::glam::{IVec3, Vec2, Vec3};

use crate::bsp::Level;
use crate::collision::trace;

pub const EYE_HEIGHT: f32 = 52.0;
/// The spacing of the grid that is searched.
const STRIDE: f32 = 24.0;
/// The most that one stride may climb or drop.
const CLIMB: f32 = 26.0;
/// How near a wall the route may come.
const CLEARANCE: f32 = 18.0;
/// The search stops after this many places, and a route of this length needs no other spawn point to be tried.
const MAX_PLACES: usize = 20_000;
const LONG_ENOUGH: f32 = 1500.0;
const DIRECTIONS: [[f32; 2]; 8] =
    [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];

/// Points on the floor, a stride apart.
pub struct Route(Vec<Vec3>);

impl Route {
    pub fn find(level: &Level, shortest: f32) -> Result<Self> {
        let mut best: Option<Self> = None;
        for floor in level.spawn_points.iter().filter_map(|&point| floor_under(level, point, 256.0)) {
            let route = Self(search(level, floor));
            if route.length() >= LONG_ENOUGH {
                return Ok(route);
            } else if route.length() >= best.as_ref().map_or(shortest, Self::length) {
                best = Some(route);
            }
        }
        best.with_context(|| format!("{} has no spawn point with room to run", level.name))
    }

    pub fn length(&self) -> f32 {
        (self.0.len() - 1) as f32 * STRIDE
    }

    /// A quadratic B-spline rounds the grid's corners, by less than the clearance.
    pub fn at(&self, distance: f32) -> Vec3 {
        let strides = distance.clamp(0.0, self.length()) / STRIDE + 0.5;
        let (middle, t) = (strides as usize, strides.fract());
        let [a, b, c] = [middle.saturating_sub(1), middle, middle + 1].map(|n| self.0[n.min(self.0.len() - 1)]);
        a.midpoint(b).lerp(b, t).lerp(b.lerp(b.midpoint(c), t), t)
    }

    /// The angle about z in which the route runs.
    pub fn heading(&self, distance: f32) -> f32 {
        (self.at(distance + STRIDE) - self.at(distance - STRIDE)).truncate().to_angle()
    }
}

/// Dijkstra's search. Strides from a place beside a wall or an edge cost more, so the route keeps to open floor.
fn search(level: &Level, start: Vec3) -> Vec<Vec3> {
    let cell = |point: Vec3| ((point - start) / Vec3::new(STRIDE, STRIDE, EYE_HEIGHT)).round().as_ivec3();
    // Each place, with the number of the one that it was reached from.
    let mut places = vec![(start, None)];
    let (mut settled, mut queue) = (HashSet::<IVec3>::new(), BinaryHeap::from([Reverse((0, 0))]));
    let mut farthest = 0;
    while let Some(Reverse((cost, number))) = queue.pop().filter(|_| settled.len() < MAX_PLACES) {
        let here = places[number].0;
        if !settled.insert(cell(here)) {
            continue;
        }
        let onward: Vec<_> = DIRECTIONS.iter().filter_map(|&way| stride(level, here, way.into())).collect();
        let is_open = onward.len() == DIRECTIONS.len();
        if is_open {
            farthest = number;
        }
        for next in onward.into_iter().filter(|&next| !settled.contains(&cell(next))) {
            queue.push(Reverse((cost + here.distance(next) as u32 * if is_open { 1 } else { 4 }, places.len())));
            places.push((next, Some(number)));
        }
    }
    let backwards = std::iter::successors(Some(farthest), |&number| places[number].1);
    let mut points: Vec<_> = backwards.map(|number| places[number].0).collect();
    points.reverse();
    points
}

/// Where one stride lands, if nothing is in the way and there is room to stand.
fn stride(level: &Level, from: Vec3, way: Vec2) -> Option<Vec3> {
    let is_clear = |from, to| trace(level, from, to).is_none();
    let (knee, eye) = (Vec3::Z * CLIMB, Vec3::Z * EYE_HEIGHT);
    let above = from + knee + (way * STRIDE).extend(0.0);
    let to = floor_under(level, above, 2.0 * CLIMB)?;
    let around = DIRECTIONS.map(|way| (Vec2::from(way).normalize() * CLEARANCE).extend(0.0));
    let has_room = is_clear(from + knee, above)
        && is_clear(from + eye, to + eye)
        && is_clear(to + Vec3::Z, to + eye + Vec3::Z * CLEARANCE)
        && around.iter().all(|&offset| is_clear(to + eye, to + eye + offset));
    has_room.then_some(to)
}

fn floor_under(level: &Level, point: Vec3, depth: f32) -> Option<Vec3> {
    let hit = trace(level, point, point - Vec3::Z * depth)?;
    (hit.normal.z > 0.7 && !hit.is_liquid).then_some(hit.point)
}
