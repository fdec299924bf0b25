//! Places the whole design: several times with large clusters, and the best of those again with small ones.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::anneal::Layout;
use crate::chip::{Block, HEIGHT, Point, WIDTH};
use crate::cluster::Clusters;
use crate::netlist::{Kind, Netlist};
use crate::timing::Analyser;
use crate::wiring::Wiring;
use crate::{Error, Floorplan};

/// How many random placements are annealed with large clusters. Their costs differ by up to a tenth.
const STARTS: usize = 6;
/// The weight that a connection gains for each unit of the timing penalty's gradient.
const TIMING_WEIGHT: f32 = 4.0;
/// The cost of a unit of the timing penalty. It is about what [`TIMING_WEIGHT`] amounts to for a typical wire.
const PENALTY_COST: f32 = 200.0;
/// A hard block's connections count for more, since nextpnr cannot move that end of them.
const HARD_WEIGHT: f32 = 1.5;

/// From the smallest clusters to the largest, which is the order that they are made in.
const SCHEDULES: [Schedule; 3] = [
    Schedule { area: 16.0, temperatures: (200.0, 3.0), steps: 50, moves: 40 },
    Schedule { area: 50.0, temperatures: (2_500.0, 20.0), steps: 50, moves: 200 },
    Schedule { area: 160.0, temperatures: (60_000.0, 1_200.0), steps: 60, moves: 350 },
];

/// How one size of cluster is annealed.
struct Schedule {
    /// The largest cluster's area.
    area: f32,
    /// The first and last temperatures.
    temperatures: (f32, f32),
    /// How many temperatures there are. Timing is analysed at each.
    steps: usize,
    /// The moves that each cluster tries at each temperature.
    moves: usize,
}

/// How good a placement is. The figures are for comparing floorplans of one netlist, and are no promise of nextpnr's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// What the placer minimises: the cost of the wires, and a penalty for slow paths.
    pub cost: f32,
    /// The wires' part of the cost.
    pub wire_cost: f32,
    /// The slowest path, in nanoseconds.
    pub slowest_path: f32,
}

/// One size of cluster.
struct Level {
    schedule: Schedule,
    clusters: Clusters,
    wiring: Wiring,
}

struct Placement {
    /// Each cell's position.
    points: Vec<Point>,
    /// Each connection's weight for timing, which is an average over the last few temperatures.
    weights: Vec<f32>,
    estimate: Estimate,
}

struct Placer<'a> {
    netlist: &'a Netlist,
    analyser: Analyser<'a>,
    /// The hard blocks that may not move, and their positions.
    pinned: Vec<(usize, Point)>,
    random: ChaCha8Rng,
}

impl<'a> Placer<'a> {
    fn new(netlist: &'a Netlist, pinned: Vec<(usize, Point)>, seed: u64) -> Result<Self, Error> {
        for block in Block::ALL {
            let (cells, sites) = (netlist.blocks(block).len(), block.sites().count());
            if cells > sites {
                return Err(Error::TooManyCells { kind: block.plural(), cells, sites });
            }
        }
        Ok(Self { netlist, analyser: Analyser::new(netlist), pinned, random: ChaCha8Rng::seed_from_u64(seed) })
    }

    /// How much each connection matters: up to four times as much if its path leaves little time for wires.
    fn unplaced_weights(&self) -> Vec<f32> {
        let is_hard = |cell: usize| matches!(self.netlist.cells[cell].kind, Kind::Hard(_));
        let paths = self.analyser.unplaced_paths().into_iter();
        Vec::from_iter(paths.zip(&self.netlist.connections).map(|(path, connection)| {
            let criticality = ((path - 4.0) / 4.0).clamp(0.0, 1.0);
            let weight = if is_hard(connection.from) || is_hard(connection.to) { HARD_WEIGHT } else { 1.0 };
            weight * (1.0 + 3.0 * criticality * criticality)
        }))
    }

    /// The levels, from the largest clusters to the smallest.
    fn levels(&self) -> [Level; 3] {
        let weights = self.unplaced_weights();
        let mut clusters = Clusters::new(self.netlist);
        let mut levels = SCHEDULES.map(|schedule| {
            clusters = clusters.coarsened(self.netlist, &weights, schedule.area);
            Level { schedule, wiring: Wiring::new(self.netlist, &clusters, &weights), clusters: clusters.clone() }
        });
        levels.reverse();
        levels
    }

    /// Anneals from an earlier placement, or else from a random one.
    fn anneal(&mut self, level: &Level, earlier: Option<&Placement>) -> Placement {
        let Level { schedule, clusters, wiring } = level;
        let anywhere = |_| Point { x: self.random.random_range(0.0..WIDTH), y: self.random.random_range(0.0..HEIGHT) };
        let mut start = Vec::from_iter(clusters.kinds.iter().map(anywhere));
        let known = earlier.iter().flat_map(|earlier| earlier.points.iter().copied().enumerate());
        for (cell, point) in known.chain(self.pinned.iter().copied()) {
            start[clusters.of_cell[cell]] = point;
        }
        let pinned = Vec::from_iter(self.pinned.iter().map(|&(cell, _)| clusters.of_cell[cell]));
        let mut layout = Layout::new(clusters, start, &pinned);
        let cell_points =
            |layout: &Layout| Vec::from_iter(clusters.of_cell.iter().map(|&cluster| layout.points[cluster]));

        let mut weights = earlier.map_or_else(|| vec![0.0; self.netlist.connections.len()], |it| it.weights.clone());
        let mut range = if earlier.is_some() { 20.0 } else { WIDTH };
        let (first, last) = schedule.temperatures;
        for step in 1..=schedule.steps {
            let temperature = first * (last / first).powf(step as f32 / schedule.steps as f32);
            let taken =
                layout.sweep(&wiring.neighbours(&weights), schedule.moves, range, temperature, &mut self.random);
            // Annealing gains most when a fair fraction of its moves are accepted.
            range = (range * (0.75 + taken)).clamp(8.0, WIDTH);
            let timing = self.analyser.analyse(&cell_points(&layout));
            for (weight, gradient) in weights.iter_mut().zip(timing.gradients) {
                *weight += 0.15 * (TIMING_WEIGHT * gradient - *weight);
            }
        }
        let points = cell_points(&layout);
        let (wire_cost, timing) = (wiring.cost(&layout.points), self.analyser.analyse(&points));
        let estimate =
            Estimate { cost: wire_cost + PENALTY_COST * timing.penalty, wire_cost, slowest_path: timing.slowest_path };
        Placement { points, weights, estimate }
    }

    fn place(&mut self, starts: usize) -> Placement {
        let [coarse, medium, fine] = self.levels();
        let mut best = self.anneal(&coarse, None);
        for _ in 1..starts {
            let other = self.anneal(&coarse, None);
            if other.estimate.cost < best.estimate.cost {
                best = other;
            }
        }
        let refined = self.anneal(&medium, Some(&best));
        self.anneal(&fine, Some(&refined))
    }
}

/// Makes a floorplan. The same netlist and seed give the same one.
pub fn generate(netlist: &Netlist, seed: u64) -> Result<(Floorplan, Estimate), Error> {
    let placement = Placer::new(netlist, Vec::new(), seed)?.place(STARTS);
    let blocks = Block::ALL.map(|block| {
        Vec::from_iter(netlist.blocks(block).into_iter().filter_map(|cell| {
            let site = block.sites().find(|site| site.point() == placement.points[cell])?;
            Some((netlist.cells[cell].name.as_str(), site))
        }))
    });
    Ok((Floorplan::of(&blocks), placement.estimate))
}

/// Judges a floorplan by placing the netlist's logic around it.
pub fn estimate(netlist: &Netlist, floorplan: &Floorplan, seed: u64) -> Result<Estimate, Error> {
    let mut pinned = Vec::new();
    for block in Block::ALL {
        let cells = netlist.blocks(block);
        let names = Vec::from_iter(cells.iter().map(|&cell| netlist.cells[cell].name.as_str()));
        let sites = cells.iter().zip(floorplan.sites(block, &names));
        pinned.extend(sites.filter_map(|(&cell, site)| Some((cell, site?.point()))));
    }
    Ok(Placer::new(netlist, pinned, seed)?.place(1).estimate)
}
