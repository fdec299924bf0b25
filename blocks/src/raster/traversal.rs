//! The order in which the edge-walker visits a primitive's pixels: a zigzag down the rows, one move each clock.
//!
//! A primitive is convex, so it covers one span of each row. The walker *sweeps* a row when no
//! covered pixel is left behind it, and steps down once it is past the span. If it lands within the
//! next span, it first goes on to that span's end. So it follows the outline, and never scans a box:
//!
//! ```text
//!     → → ■ ■ ■ ↓             ■ drawn
//!     ↓ ■ ■ ■ ■ ■ ⇄           ⇄ on to the end, and back
//!     → ■ ■ ■ ■ ■ ■ ■ ↓
//! ```

use hal6_protocol::port::Bounds;

use crate::prelude::*;

codes! {
    /// What the walker does in a clock.
    pub enum Move {
        Stay,
        /// To the first pixel of the next primitive.
        Begin,
        Right,
        Left,
        Down,
    }
}

/// Chooses each move from what the edges say of the present pixel.
#[derive(LogicBlock, Default)]
pub struct Traversal {
    pub clock: Signal<In, Clock>,
    /// A pulse while not `active`: go to the first pixel of `bounds`.
    pub begin_walk: Signal<In, bool>,
    pub bounds: Signal<In, Bounds>,
    /// There is room for another pixel.
    pub go: Signal<In, bool>,
    /// What any of the edges says; see [`EdgeTest`](super::edge::EdgeTest).
    pub outside_left: Signal<In, bool>,
    pub outside_right: Signal<In, bool>,
    pub outside_below: Signal<In, bool>,
    pub active: Signal<Out, bool>,
    pub moving: Signal<Out, Move>,
    /// The present pixel, and whether to draw it in this clock.
    pub position: Signal<Out, TilePixel>,
    pub covered: Signal<Out, bool>,
    /// It is in the first column of the bounds, or in the last.
    pub at_left: Signal<Out, bool>,
    pub at_right: Signal<Out, bool>,
    limits: DFF<Bounds>,
    x: DFF<TileOffset>,
    y: DFF<TileOffset>,
    leftmost: DFF<bool>,
    rightmost: DFF<bool>,
    walking: DFF<bool>,
    exhausted: DFF<bool>,
    sweeping: DFF<bool>,
    rightward: DFF<bool>,
    within_span: Signal<Local, bool>,
    goes_right: Signal<Local, bool>,
    goes_left: Signal<Local, bool>,
    reaches_left: Signal<Local, bool>,
    reaches_right: Signal<Local, bool>,
}

impl Logic for Traversal {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, limits, x, y, leftmost, rightmost, walking, exhausted, sweeping, rightward);
        self.active.next = self.walking.q.val();
        self.position.next.x = self.x.q.val();
        self.position.next.y = self.y.q.val();
        self.at_left.next = self.leftmost.q.val();
        self.at_right.next = self.rightmost.q.val();

        // Keep on while there may be more ahead. Reverse only before the sweep, from outside the span.
        self.within_span.next = !self.outside_left.val() && !self.outside_right.val();
        self.goes_right.next = !self.outside_right.val()
            && !self.rightmost.q.val()
            && (self.rightward.q.val() || (self.outside_left.val() && !self.sweeping.q.val()));
        self.goes_left.next = !self.outside_left.val()
            && !self.leftmost.q.val()
            && (!self.rightward.q.val() || (self.outside_right.val() && !self.sweeping.q.val()));
        self.reaches_right.next = bits::<TILE_BITS>(self.x.q.val() + 1) == self.limits.q.val().max_x;
        self.reaches_left.next = bits::<TILE_BITS>(self.x.q.val() - 1) == self.limits.q.val().min_x;

        self.moving.next = Move::Stay;
        self.covered.next = false;
        self.exhausted.d.next = self.walking.q.val() && self.outside_below.val();
        if self.exhausted.q.val() {
            self.walking.d.next = false;
        }
        if self.walking.q.val() && self.go.val() {
            self.covered.next = self.within_span.val() && self.sweeping.q.val();
            if self.goes_right.val() || self.goes_left.val() {
                self.moving.next = Move::Left;
                self.x.d.next = (self.x.q.val() - 1).into();
                if self.goes_right.val() {
                    self.moving.next = Move::Right;
                    self.x.d.next = (self.x.q.val() + 1).into();
                }
                self.rightmost.d.next = self.goes_right.val() && self.reaches_right.val();
                self.leftmost.d.next = self.goes_left.val() && self.reaches_left.val();
                self.rightward.d.next = self.goes_right.val();
                if !self.within_span.val() {
                    self.sweeping.d.next = true;
                } else if !self.sweeping.q.val()
                    && ((self.rightward.q.val() && self.reaches_right.val())
                        || (!self.rightward.q.val() && self.reaches_left.val()))
                {
                    // The bounds cut the span short, so this is its end.
                    self.sweeping.d.next = true;
                    self.rightward.d.next = !self.rightward.q.val();
                }
            } else {
                self.moving.next = Move::Down;
                self.y.d.next = (self.y.q.val() + 1).into();
                // At a side of the bounds the whole of the next row lies one way.
                self.sweeping.d.next = self.leftmost.q.val() || self.rightmost.q.val();
                self.rightward.d.next = self.leftmost.q.val() || (self.rightward.q.val() && !self.rightmost.q.val());
                if self.y.q.val() == self.limits.q.val().max_y {
                    self.walking.d.next = false;
                }
            }
        }

        if self.begin_walk.val() {
            self.moving.next = Move::Begin;
            self.limits.d.next = self.bounds.val();
            self.x.d.next = self.bounds.val().min_x;
            self.y.d.next = self.bounds.val().min_y;
            self.leftmost.d.next = true;
            self.rightmost.d.next = self.bounds.val().min_x == self.bounds.val().max_x;
            self.walking.d.next = true;
            self.sweeping.d.next = true;
            self.rightward.d.next = true;
        }
    }
}
