//! A buffer gives each item once, in order and unchanged, soon, and holds it steady while stalled.

use hal6_blocks::prelude::*;

use crate::prove;

/// No buffer looks at its items, so one bit stands for any width.
type Item = U<1>;

/// Watches both ends of a stream that keeps order.
#[derive(LogicBlock, Default)]
struct Scoreboard {
    clock: Signal<In, Clock>,
    /// An item goes in, and is perhaps the one to follow.
    put: Signal<In, bool>,
    item: Signal<In, Item>,
    watch: Signal<In, bool>,
    /// The far end.
    data: Signal<In, Item>,
    valid: Signal<In, bool>,
    ready: Signal<In, bool>,
    ok: Signal<Out, bool>,
    held: DFF<U<4>>,
    watching: DFF<bool>,
    watched: DFF<Item>,
    /// The items before the watched one.
    ahead: DFF<U<4>>,
    stalled: DFF<bool>,
    offered: DFF<Item>,
    /// The clocks for which items have been held and none offered.
    hidden: DFF<U<2>>,
    taken: Signal<Local, bool>,
}

impl Logic for Scoreboard {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held, watching, watched, ahead, stalled, offered, hidden);
        self.taken.next = self.valid.val() && self.ready.val();
        self.held.d.next = (self.held.q.val() + bits::<4>(self.put.val()) - bits::<4>(self.taken.val())).into();
        if !self.watching.q.val() {
            self.watching.d.next = self.put.val() && self.watch.val();
            self.watched.d.next = self.item.val();
            self.ahead.d.next = (self.held.q.val() - bits::<4>(self.taken.val())).into();
        } else if self.taken.val() {
            self.watching.d.next = self.ahead.q.val().any();
            self.ahead.d.next = (self.ahead.q.val() - 1).into();
        }
        self.stalled.d.next = self.valid.val() && !self.ready.val();
        self.offered.d.next = self.data.val();
        self.hidden.d.next = 0.into();
        if self.held.q.val().any() && !self.valid.val() {
            self.hidden.d.next = (self.hidden.q.val() + 1).into();
        }

        // Nothing is lost, repeated, changed, or taken back.
        self.ok.next = self.hidden.q.val() < 3;
        if self.valid.val() && !self.held.q.val().any() {
            self.ok.next = false;
        }
        if self.valid.val()
            && self.watching.q.val()
            && self.ahead.q.val() == 0
            && self.data.val() != self.watched.q.val()
        {
            self.ok.next = false;
        }
        if self.stalled.q.val() && (!self.valid.val() || self.data.val() != self.offered.q.val()) {
            self.ok.next = false;
        }
    }
}

macro_rules! harness {
    ($($Harness:ident: $Buffer:ty,)*) => {$(
        #[derive(LogicBlock, Default)]
        struct $Harness {
            clock: Signal<In, Clock>,
            offer: Signal<In, bool>,
            item: Signal<In, Item>,
            watch: Signal<In, bool>,
            ready: Signal<In, bool>,
            ok: Signal<Out, bool>,
            buffer: $Buffer,
            scoreboard: Scoreboard,
        }

        impl Logic for $Harness {
            #[hdl_gen]
            fn update(&mut self) {
                self.buffer.clock.next = self.clock.val();
                self.buffer.i.valid.next = self.offer.val();
                self.buffer.i.data.next = self.item.val();
                self.buffer.o.ready.next = self.ready.val();
                self.scoreboard.clock.next = self.clock.val();
                self.scoreboard.put.next = self.offer.val() && self.buffer.i.ready.val();
                self.scoreboard.item.next = self.item.val();
                self.scoreboard.watch.next = self.watch.val();
                self.scoreboard.data.next = self.buffer.o.data.val();
                self.scoreboard.valid.next = self.buffer.o.valid.val();
                self.scoreboard.ready.next = self.ready.val();
                self.ok.next = self.scoreboard.ok.val();
            }
        }
    )*};
}

harness! {
    SkidHarness: Skid<Item>,
    FifoHarness: Fifo<Item, 2>,
    DeepFifoHarness: DeepFifo<Item, 2>,
}

#[test]
fn a_skid_buffer_is_sound() {
    let faults = [("item$d = spare$q", "item$d = i$data"), ("spare_full$d = 1'b1", "spare_full$d = 1'b0")];
    prove(SkidHarness::default(), 16, &faults);
}

#[test]
fn a_fifo_is_sound() {
    let faults = [("not_full = ~full$q", "not_full = 1'b1"), ("front_valid$d = ring$pop", "front_valid$d = 1'b1")];
    prove(FifoHarness::default(), 12, &faults);
}

#[test]
fn a_deep_fifo_is_sound() {
    let faults = [("items$read_address = fetched_address$q", "items$read_address = ring$head_address")];
    prove(DeepFifoHarness::default(), 12, &faults);
}
