//! The wires between clusters, each of which stands for all the connections between a pair of them.

use std::collections::{BTreeMap, HashMap};

use crate::anneal::{Neighbours, wire_cost};
use crate::chip::Point;
use crate::cluster::Clusters;
use crate::netlist::Netlist;

pub struct Wiring {
    clusters: usize,
    /// Each wire's two clusters, and its weight before any placement.
    wires: Vec<(usize, usize, f32)>,
    /// Each connection's wire, unless it stays inside a cluster.
    of_connection: Vec<Option<usize>>,
}

impl Wiring {
    /// `weights` says how much each connection matters.
    pub fn new(netlist: &Netlist, clusters: &Clusters, weights: &[f32]) -> Self {
        let (mut wires, mut of_connection, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for net in netlist.connections.chunk_by(|a, b| a.net == b.net) {
            let mut branches = BTreeMap::<usize, f32>::new();
            for connection in net {
                let (a, b) = (clusters.of_cell[connection.from], clusters.of_cell[connection.to]);
                let wire = (a != b).then(|| {
                    *known.entry((a.min(b), a.max(b))).or_insert_with(|| {
                        wires.push((a, b, 0.0));
                        wires.len() - 1
                    })
                });
                if let Some(wire) = wire {
                    let weight = branches.entry(wire).or_default();
                    *weight = weight.max(weights[of_connection.len()]);
                }
                of_connection.push(wire);
            }
            // The branches of a net share their routes, whose length grows as the root of their number.
            for (&wire, weight) in &branches {
                wires[wire].2 += weight / (branches.len() as f32).sqrt();
            }
        }
        Self { clusters: clusters.kinds.len(), wires, of_connection }
    }

    /// The wires of each cluster, with an `extra` weight for each connection.
    pub fn neighbours(&self, extra: &[f32]) -> Neighbours {
        let mut wires = self.wires.clone();
        for (wire, extra) in self.of_connection.iter().zip(extra) {
            if let &Some(wire) = wire {
                wires[wire].2 += extra;
            }
        }
        let mut neighbours = vec![Vec::new(); self.clusters];
        for (a, b, weight) in wires {
            neighbours[a].push((b as u32, weight));
            neighbours[b].push((a as u32, weight));
        }
        neighbours
    }

    /// The cost of all the wires, with each cluster at its point.
    pub fn cost(&self, points: &[Point]) -> f32 {
        self.wires.iter().map(|&(a, b, weight)| weight * wire_cost(points[a].distance(points[b]))).sum()
    }
}
