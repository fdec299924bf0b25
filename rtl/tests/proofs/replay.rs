//! A replay queue issues its items in order and unchanged, from the oldest again after a rewind.

use hal6_blocks::prelude::*;

use crate::prove;

/// Items are numbered as they go in.
#[derive(LogicBlock, Default)]
struct Harness {
    clock: Signal<In, Clock>,
    offer: Signal<In, bool>,
    item: Signal<In, U<1>>,
    watch: Signal<In, bool>,
    go: Signal<In, bool>,
    commit: Signal<In, bool>,
    rewind: Signal<In, bool>,
    ok: Signal<Out, bool>,
    replay: Replay<U<1>>,
    put: DFF<U<5>>,
    committed: DFF<U<5>>,
    /// The item that is being issued, or else the next to be.
    cursor: DFF<U<5>>,
    /// The last clock should have issued an item.
    due: DFF<bool>,
    watching: DFF<bool>,
    watched: DFF<U<1>>,
    watched_number: DFF<U<5>>,
    next_cursor: Signal<Local, U<5>>,
}

impl Logic for Harness {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, put, committed, cursor, due, watching, watched, watched_number);
        clock!(self, clock, replay);
        self.replay.i.valid.next = self.offer.val();
        self.replay.i.data.next = self.item.val();
        self.replay.go.next = self.go.val();
        self.replay.rewind.next = self.rewind.val();
        // A user commits only what has been issued, and never while it rewinds.
        self.next_cursor.next = (self.cursor.q.val() + bits::<5>(self.due.q.val())).into();
        self.replay.commit.next =
            self.commit.val() && !self.rewind.val() && self.committed.q.val() != self.next_cursor.val();

        if self.offer.val() && self.replay.i.ready.val() {
            self.put.d.next = (self.put.q.val() + 1).into();
            if self.watch.val() {
                self.watching.d.next = true;
                self.watched.d.next = self.item.val();
                self.watched_number.d.next = self.put.q.val();
            }
        }
        if self.replay.commit.val() {
            self.committed.d.next = (self.committed.q.val() + 1).into();
        }
        self.cursor.d.next = self.next_cursor.val();
        if self.rewind.val() {
            self.cursor.d.next = self.committed.q.val();
        }
        self.due.d.next = self.go.val() && !self.rewind.val() && self.next_cursor.val() != self.put.q.val();

        self.ok.next = self.replay.issued.val() == self.due.q.val();
        if self.replay.empty.val() != (self.put.q.val() == self.committed.q.val()) {
            self.ok.next = false;
        }
        if self.due.q.val() && self.watching.q.val() && self.cursor.q.val() == self.watched_number.q.val() {
            self.ok.next = self.ok.val() && self.replay.item.val() == self.watched.q.val();
        }
    }
}

#[test]
fn a_replay_queue_is_sound() {
    // 17 clocks are enough to fill it and to offer one item too many.
    let faults = [("cursor$d = oldest$q", "cursor$d = cursor$q"), ("full$d = ", "full$d = 1'b0 && ")];
    prove(Harness::default(), 17, &faults);
}
