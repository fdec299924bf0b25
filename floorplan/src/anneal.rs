//! Simulated annealing of clusters on slots. A slot holds one cluster, which keeps the logic from piling up.

use rand::Rng;

use crate::chip::{Block, COLUMNS, HEIGHT, Point, WIDTH};
use crate::cluster::Clusters;
use crate::netlist::Kind;

/// The area of logic in a tile of a busy region. A full tile would hold 8, but would be hard to route.
const DENSITY: f32 = 4.6;
/// A wire of this many tiles costs twice as much for its length as a short one.
const LONG_WIRE: f32 = 10.0;

pub fn wire_cost(length: f32) -> f32 {
    length + length * length * (1.0 / LONG_WIRE)
}

/// For each cluster, the clusters that it is wired to and the weights of those wires.
pub type Neighbours = Vec<Vec<(u32, f32)>>;

/// The slots for one kind of cluster, column by column.
struct Grid {
    points: Vec<Point>,
    occupants: Vec<Option<usize>>,
    rows: usize,
    /// The mean distance between columns and between rows.
    pitch: Point,
}

impl Grid {
    fn new(points: Vec<Point>, columns: usize) -> Self {
        let rows = points.len() / columns;
        let pitch = Point { x: WIDTH / columns as f32, y: HEIGHT / rows as f32 };
        Self { occupants: vec![None; points.len()], points, rows, pitch }
    }

    fn of_blocks(block: Block) -> Self {
        Self::new(Vec::from_iter(block.sites().map(|site| site.point())), COLUMNS)
    }

    /// Slots of the clusters' mean area, or smaller ones if the chip would otherwise have too few.
    fn of_logic(clusters: &Clusters) -> Self {
        let areas = Vec::from_iter((0..clusters.kinds.len()).filter_map(|cluster| clusters.area(cluster)));
        let tiles = (areas.iter().sum::<f32>() / DENSITY).min(0.95 * WIDTH * HEIGHT);
        let pitch = (tiles / areas.len().max(1) as f32).sqrt().max(1.0);
        let rows = (HEIGHT / pitch).round().max(1.0) as usize;
        let columns = ((WIDTH * HEIGHT / (pitch * pitch)) as usize).max(areas.len()).div_ceil(rows);
        let centre = |index: usize, count: usize, size: f32| (index as f32 + 0.5) * size / count as f32;
        let point = |slot| Point { x: centre(slot / rows, columns, WIDTH), y: centre(slot % rows, rows, HEIGHT) };
        Self::new(Vec::from_iter((0..rows * columns).map(point)), columns)
    }

    fn nearest_free(&self, point: Point) -> Option<usize> {
        let free = (0..self.points.len()).filter(|&slot| self.occupants[slot].is_none());
        free.min_by_key(|&slot| self.points[slot].distance(point).to_bits())
    }

    /// A random slot within about `range` tiles of another, unless it falls off the chip.
    fn near(&self, slot: usize, range: f32, random: &mut impl Rng) -> Option<usize> {
        let mut step = |from: usize, pitch: f32, count: usize| {
            let reach = ((range / pitch) as i32).clamp(1, count as i32);
            from.checked_add_signed(random.random_range(-reach..=reach) as isize).filter(|&to| to < count)
        };
        let column = step(slot / self.rows, self.pitch.x, self.points.len() / self.rows)?;
        Some(column * self.rows + step(slot % self.rows, self.pitch.y, self.rows)?)
    }
}

/// Where each cluster is.
pub struct Layout {
    pub points: Vec<Point>,
    /// The block RAMs', the multipliers' and the logic's.
    grids: [Grid; 3],
    /// Each cluster's slot in its grid.
    slots: Vec<usize>,
    /// The clusters that can move, with their grids.
    movable: Vec<(usize, usize)>,
}

impl Layout {
    /// Puts each cluster on the free slot nearest to its point, except those that are `pinned` there.
    pub fn new(clusters: &Clusters, mut points: Vec<Point>, pinned: &[usize]) -> Self {
        let mut grids = [Grid::of_blocks(Block::Ram), Grid::of_blocks(Block::Multiplier), Grid::of_logic(clusters)];
        let (mut slots, mut movable) = (vec![0; points.len()], Vec::new());
        for (cluster, kind) in clusters.kinds.iter().enumerate() {
            let grid = match *kind {
                Kind::Hard(_) if pinned.contains(&cluster) => continue,
                Kind::Hard(block) => block as usize,
                Kind::Logic(_) => 2,
                Kind::Fixed(point) => {
                    points[cluster] = point;
                    continue;
                }
            };
            let Some(slot) = grids[grid].nearest_free(points[cluster]) else { continue };
            grids[grid].occupants[slot] = Some(cluster);
            (slots[cluster], points[cluster]) = (slot, grids[grid].points[slot]);
            movable.push((cluster, grid));
        }
        Self { points, grids, slots, movable }
    }

    /// What moving a cluster would add to the cost of its wires, apart from those to the one that it swaps with.
    fn change(&self, neighbours: &[(u32, f32)], from: Point, to: Point, partner: Option<usize>) -> f32 {
        let partner = partner.map_or(u32::MAX, |partner| partner as u32);
        let changes = neighbours.iter().filter(|&&(other, _)| other != partner).map(|&(other, weight)| {
            let point = self.points[other as usize];
            weight * (wire_cost(point.distance(to)) - wire_cost(point.distance(from)))
        });
        changes.sum()
    }

    /// Tries so many moves for each cluster, of up to `range` tiles, and gives the fraction that were accepted.
    pub fn sweep(
        &mut self,
        wires: &Neighbours,
        moves: usize,
        range: f32,
        temperature: f32,
        random: &mut impl Rng,
    ) -> f32 {
        let (mut tried, mut taken) = (1, 0);
        for _ in 0..moves {
            for &(cluster, grid) in &self.movable {
                let old = self.slots[cluster];
                let Some(new) = self.grids[grid].near(old, range, random).filter(|&new| new != old) else { continue };
                let partner = self.grids[grid].occupants[new];
                let (from, to) = (self.points[cluster], self.grids[grid].points[new]);
                let change = self.change(&wires[cluster], from, to, partner)
                    + partner.map_or(0.0, |partner| self.change(&wires[partner], to, from, Some(cluster)));
                tried += 1;
                if change <= 0.0
                    || (change < 12.0 * temperature && random.random::<f32>() < (-change / temperature).exp())
                {
                    taken += 1;
                    self.grids[grid].occupants.swap(old, new);
                    (self.slots[cluster], self.points[cluster]) = (new, to);
                    if let Some(partner) = partner {
                        (self.slots[partner], self.points[partner]) = (old, from);
                    }
                }
            }
        }
        taken as f32 / tried as f32
    }
}
