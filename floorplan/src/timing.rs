//! Static timing analysis, which tells the placer how much each connection's length matters.

use crate::chip::Point;
use crate::delays;
use crate::netlist::{Connection, Netlist};

/// A path costs nothing up to this many nanoseconds. It is well short of the clock's 10, as a margin for nextpnr.
const HARMLESS: f32 = 7.0;
/// Beyond this excess the cost grows only linearly, so that a few paths do not rule a placement that is still rough.
const STEEPEST: f32 = 4.0;
/// Paths that arrive within about this time of the latest count as critical too.
const NEARLY_AS_LATE: f32 = 0.3;

/// The timing of one placement.
pub struct Timing {
    pub slowest_path: f32,
    /// The sum, over the endpoints, of a penalty that grows with the cube of the excess over [`HARMLESS`].
    pub penalty: f32,
    /// For each connection, how fast the penalty grows with its delay.
    pub gradients: Vec<f32>,
}

pub struct Analyser<'a> {
    netlist: &'a Netlist,
    /// The connections, each after all that lead to its driver. Those in or behind a combinational loop are left out.
    order: Vec<usize>,
}

impl<'a> Analyser<'a> {
    pub fn new(netlist: &'a Netlist) -> Self {
        let mut waiting = vec![0; netlist.cells.len()];
        let mut outputs = vec![Vec::new(); netlist.cells.len()];
        for (index, connection) in netlist.connections.iter().enumerate() {
            outputs[connection.from].push(index);
            waiting[connection.to] += usize::from(!connection.input.is_endpoint);
        }
        let mut ready = Vec::from_iter((0..waiting.len()).filter(|&cell| waiting[cell] == 0));
        let mut order = Vec::new();
        while let Some(cell) = ready.pop() {
            order.extend(&outputs[cell]);
            for connection in outputs[cell].iter().map(|&index| &netlist.connections[index]) {
                if !connection.input.is_endpoint {
                    waiting[connection.to] -= 1;
                    ready.extend((waiting[connection.to] == 0).then_some(connection.to));
                }
            }
        }
        Self { netlist, order }
    }

    fn in_order(&self) -> impl DoubleEndedIterator<Item = (usize, &Connection)> {
        self.order.iter().map(|&index| (index, &self.netlist.connections[index]))
    }

    /// When each cell's outputs are ready, and when each connection's signal has passed its sink.
    fn arrivals(&self, length: impl Fn(&Connection) -> f32) -> (Vec<f32>, Vec<f32>) {
        let mut at_cells = Vec::from_iter(self.netlist.cells.iter().map(|cell| cell.clock_to_output));
        let mut at_sinks = vec![0.0; self.netlist.connections.len()];
        for (index, connection @ &Connection { from, to, input, .. }) in self.in_order() {
            let wire = if input.is_dedicated { 0.0 } else { delays::wire(length(connection)) };
            at_sinks[index] = at_cells[from] + wire + input.delay;
            if !input.is_endpoint {
                at_cells[to] = at_cells[to].max(at_sinks[index]);
            }
        }
        (at_cells, at_sinks)
    }

    /// For each connection, the delay of the slowest path through it if all wires were short.
    pub fn unplaced_paths(&self) -> Vec<f32> {
        let (at_cells, mut paths) = self.arrivals(|_| 2.0);
        let mut remaining = vec![0.0_f32; at_cells.len()];
        for (index, &Connection { from, to, input, .. }) in self.in_order().rev() {
            paths[index] += if input.is_endpoint { 0.0 } else { remaining[to] };
            remaining[from] = remaining[from].max(paths[index] - at_cells[from]);
        }
        paths
    }

    /// The timing with each cell at its point.
    pub fn analyse(&self, points: &[Point]) -> Timing {
        // The cells of a cluster share a point, but would not share a tile.
        let (at_cells, at_sinks) = self.arrivals(|wire| points[wire.from].distance(points[wire.to]).max(1.0));
        let weight = |index: usize, to: usize| ((at_sinks[index] - at_cells[to]) / NEARLY_AS_LATE).max(-20.0).exp();
        let mut total_weights = vec![0.0; at_cells.len()];
        for (index, connection) in self.in_order().filter(|(_, connection)| !connection.input.is_endpoint) {
            total_weights[connection.to] += weight(index, connection.to);
        }

        let mut timing = Timing { slowest_path: 0.0, penalty: 0.0, gradients: vec![0.0; at_sinks.len()] };
        let mut criticality = vec![0.0; at_cells.len()];
        for (index, &Connection { from, to, input, .. }) in self.in_order().rev() {
            if input.is_endpoint {
                let excess = (at_sinks[index] - HARMLESS).max(0.0);
                let curved = excess.min(STEEPEST);
                timing.gradients[index] = curved * curved;
                timing.penalty += curved * curved * (curved / 3.0 + excess - curved);
                timing.slowest_path = timing.slowest_path.max(at_sinks[index]);
            } else if criticality[to] > 1e-4 {
                timing.gradients[index] = criticality[to] * weight(index, to) / total_weights[to];
            }
            criticality[from] += timing.gradients[index];
        }
        timing
    }
}
