//! Gathers the logic into clusters of about equal area, by merging those that are most tightly connected.

use crate::netlist::{Kind, Netlist};

/// A division of the cells. A hard block or a port is always a cluster by itself.
#[derive(Clone)]
pub struct Clusters {
    /// Each cell's cluster.
    pub of_cell: Vec<usize>,
    /// Each cluster's kind, with its area if it is logic.
    pub kinds: Vec<Kind>,
}

impl Clusters {
    /// Makes a cluster of each cell.
    pub fn new(netlist: &Netlist) -> Self {
        let kinds = Vec::from_iter(netlist.cells.iter().map(|cell| cell.kind));
        Self { of_cell: Vec::from_iter(0..kinds.len()), kinds }
    }

    pub fn area(&self, cluster: usize) -> Option<f32> {
        if let Kind::Logic(area) = self.kinds[cluster] { Some(area) } else { None }
    }

    /// Merges clusters until none can grow within `largest`. `weights` says how much each connection matters.
    pub fn coarsened(&self, netlist: &Netlist, weights: &[f32], largest: f32) -> Self {
        let mut clusters = self.clone();
        while clusters.merge_pairs(netlist, weights, largest) {}
        clusters
    }

    /// Each pair of clusters of logic that is connected, with the strength of its connections.
    fn bonds(&self, netlist: &Netlist, weights: &[f32]) -> Vec<(usize, usize, f32)> {
        let mut bonds = Vec::new();
        for (connection, weight) in netlist.connections.iter().zip(weights) {
            let (a, b) = (self.of_cell[connection.from], self.of_cell[connection.to]);
            if a != b && self.area(a).and(self.area(b)).is_some() {
                let strength = if connection.input.is_dedicated { 10.0 } else { 1.0 / connection.fanout as f32 };
                bonds.push((a.min(b), a.max(b), weight * strength));
            }
        }
        // Logic that has only a hard block in common, such as the registers of a product, belongs together too.
        let mut last_neighbour = vec![None; self.kinds.len()];
        for connection in netlist.connections.iter().filter(|connection| connection.fanout <= 2) {
            let (from, to) = (self.of_cell[connection.from], self.of_cell[connection.to]);
            for (block, a) in [(from, to), (to, from)] {
                if self.area(block).is_none()
                    && self.area(a).is_some()
                    && let Some(b) = last_neighbour[block].replace(a).filter(|&b| b != a)
                {
                    bonds.push((a.min(b), a.max(b), 0.3));
                }
            }
        }
        bonds.sort_by_key(|&(a, b, _)| (a, b));
        let pairs = bonds.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1));
        Vec::from_iter(pairs.map(|same| (same[0].0, same[0].1, same.iter().map(|bond| bond.2).sum())))
    }

    /// Does one round of heavy-edge matching, and tells whether it merged any.
    fn merge_pairs(&mut self, netlist: &Netlist, weights: &[f32], largest: f32) -> bool {
        let mut candidates = Vec::from_iter(self.bonds(netlist, weights).into_iter().filter_map(|(a, b, strength)| {
            let (one, other) = (self.area(a)?, self.area(b)?);
            (one + other <= largest).then(|| (strength / (one * other).sqrt(), a, b, one + other))
        }));
        candidates.sort_by(|one, other| other.0.total_cmp(&one.0));
        // Weak edges wait for a later round, so that a cluster whose best match is taken does not take a poor one.
        candidates.truncate(candidates.len().div_ceil(4).max(50));

        let mut merged = vec![None; self.kinds.len()];
        let mut kinds = Vec::new();
        for &(_, a, b, area) in &candidates {
            if merged[a].is_none() && merged[b].is_none() {
                (merged[a], merged[b]) = (Some(kinds.len()), Some(kinds.len()));
                kinds.push(Kind::Logic(area));
            }
        }
        for cluster in &mut self.of_cell {
            *cluster = *merged[*cluster].get_or_insert_with(|| {
                kinds.push(self.kinds[*cluster]);
                kinds.len() - 1
            });
        }
        self.kinds = kinds;
        !candidates.is_empty()
    }
}
