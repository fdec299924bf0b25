//! The edge-walker finds the pixels of a tile that a primitive covers, one each clock.
//!
//! It loses one clock for each primitive, about two for each row that ends at an edge, and those
//! that it takes to follow a shallow edge sideways. Lines and points are three edges too.

mod edge;
mod plane;

use hal6_blocks::prelude::*;
use hal6_blocks::raster::traversal::{Move, Traversal};
use hal6_protocol::port::{Bounds, Port};
use hal6_protocol::state::GlobalWord;

use super::Coverage;
use crate::activity::Activity;
use crate::broadcast::{AttributeWrite, Global, Slot, StateWrite};
use edge::Edge;
use plane::Plane;

/// Walks one primitive while it is shown the next.
#[derive(LogicBlock, Default)]
pub struct EdgeWalker {
    pub clock: Signal<In, Clock>,
    /// Pixel state. The words that it uses change only while no fragment is in flight.
    pub state: Signal<In, StateWrite>,
    /// The words of the next primitive. After `Draw`, no more may come until `begun`.
    pub attribute: Signal<In, AttributeWrite>,
    /// A pulse: it begins a primitive. The next may be shown from 2 clocks later.
    pub begun: Signal<Out, bool>,
    /// From the clock after `begun` until the primitive's last `fragment`.
    pub walking: Signal<Out, bool>,
    /// The covered pixels.
    pub o: Tx<Coverage>,
    /// A pulse for each of them.
    pub fragment: Signal<Out, bool>,
    /// Busy while it moves, and blocked while `o` is full.
    pub activity: Signal<Out, Activity>,
    line_pattern: Global<U<16>, { GlobalWord::LinePattern as usize }>,
    coming_bounds: DFF<Bounds>,
    coming_slot: DFF<Slot>,
    complete: DFF<bool>,
    traversal: Traversal,
    edges: [Edge; 3],
    slot: DFF<Slot>,
    /// The last clock's move, which the other planes follow.
    moved: DFF<Move>,
    position: Delay<TilePixel, { Plane::LATENCY }>,
    owner: DFF<Slot>,
    covered: DFF<bool>,
    pattern_bit: DFF<U<4>>,
    depth: Plane,
    weights: [Plane; 3],
    found: Fifo<Coverage, 4, { margin(Plane::LATENCY) }>,
    reported: DFF<bool>,
    doing: DFF<Activity>,
    begins: Signal<Local, bool>,
    in_pattern: DFF<bool>,
}

impl Logic for EdgeWalker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, coming_bounds, coming_slot, complete, slot);
        dff_setup!(self, clock, moved, owner, covered, pattern_bit, in_pattern, reported, doing);
        clock!(self, clock, traversal, position, depth, found);
        clock!(self, clock, line_pattern);
        self.line_pattern.state.next = self.state.val();
        Tx::<Coverage>::link(&mut self.o, &mut self.found.o);

        // The next primitive.
        if self.attribute.val().port == Port::Bounds {
            self.coming_bounds.d.next = unsigned_cast(self.attribute.val().value);
            self.coming_slot.d.next = self.attribute.val().slot;
        }
        self.begins.next = self.complete.q.val() && !self.traversal.active.val();
        self.begun.next = self.begins.val();
        if self.begins.val() {
            self.complete.d.next = false;
            self.slot.d.next = self.coming_slot.q.val();
        } else if self.attribute.val().port == Port::Draw {
            self.complete.d.next = true;
        }
        self.edges[0].port.next = Port::Edge0StepX;
        self.edges[1].port.next = Port::Edge1StepX;
        self.edges[2].port.next = Port::Edge2StepX;
        self.depth.port.next = Port::DepthStepX;
        self.weights[0].port.next = Port::Weight0StepX;
        self.weights[1].port.next = Port::Weight1StepX;
        self.weights[2].port.next = Port::Weight2StepX;

        // The edges steer the traversal, and the traversal moves every plane.
        self.traversal.begin_walk.next = self.begins.val();
        self.traversal.bounds.next = self.coming_bounds.q.val();
        self.traversal.go.next = !self.found.almost_full.val();
        self.traversal.outside_left.next =
            self.edges[0].outside_left.val() || self.edges[1].outside_left.val() || self.edges[2].outside_left.val();
        self.traversal.outside_right.next =
            self.edges[0].outside_right.val() || self.edges[1].outside_right.val() || self.edges[2].outside_right.val();
        self.traversal.outside_below.next =
            self.edges[0].outside_below.val() || self.edges[1].outside_below.val() || self.edges[2].outside_below.val();
        self.moved.d.next = self.traversal.moving.val();
        self.depth.attribute.next = self.attribute.val();
        self.depth.moving.next = self.moved.q.val();
        for corner in 0..3 {
            self.edges[corner].clock.next = self.clock.val();
            self.edges[corner].attribute.next = self.attribute.val();
            self.edges[corner].moving.next = self.traversal.moving.val();
            self.edges[corner].at_left.next = self.traversal.at_left.val();
            self.edges[corner].at_right.next = self.traversal.at_right.val();
            self.weights[corner].clock.next = self.clock.val();
            self.weights[corner].attribute.next = self.attribute.val();
            self.weights[corner].moving.next = self.moved.q.val();
        }
        self.position.i.next = self.traversal.position.val();
        self.owner.d.next = self.slot.q.val();
        self.covered.d.next = self.traversal.covered.val();
        self.pattern_bit.d.next = self.edges[2].value.val().get_bits::<4>(23);

        // A covered pixel is a fragment unless it is in a gap of the line pattern.
        self.in_pattern.d.next =
            self.covered.q.val() && self.line_pattern.value.val().get_bit(self.pattern_bit.q.val().index());
        self.found.i.valid.next = self.in_pattern.q.val();
        self.found.i.data.next.position = self.position.o.val();
        self.found.i.data.next.slot = self.owner.q.val();
        self.found.i.data.next.depth = self.depth.value.val();
        self.found.i.data.next.weight0 = self.weights[0].value.val();
        self.found.i.data.next.weight1 = self.weights[1].value.val();
        self.found.i.data.next.weight2 = self.weights[2].value.val();
        self.reported.d.next = self.in_pattern.q.val();
        self.fragment.next = self.reported.q.val();

        self.walking.next =
            self.traversal.active.val() || self.covered.q.val() || self.in_pattern.q.val() || self.reported.q.val();
        self.doing.d.next.busy = self.traversal.active.val() && !self.found.almost_full.val();
        self.doing.d.next.blocked = self.traversal.active.val() && self.found.almost_full.val();
        self.activity.next = self.doing.q.val();
    }
}
