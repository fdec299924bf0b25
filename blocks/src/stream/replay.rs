//! A FIFO that can give its items again, for pipelines that find out late that they must wait.

use crate::prelude::*;

/// The clocks from [`Replay::go`] to the item that it issues.
pub const REPLAY_LATENCY: usize = 1;

/// Issues items in order, and keeps each until it is committed. A cache issues look-ups without
/// waiting for their answers; on a miss it drops those in flight, fills the line and rewinds.
#[derive(LogicBlock, Default)]
pub struct Replay<T: Synth> {
    pub clock: Signal<In, Clock>,
    /// Items in. It holds 15.
    pub i: Rx<T>,
    /// Issue the next item, if there is one.
    pub go: Signal<In, bool>,
    /// The item that the last clock issued.
    pub item: Signal<Out, T>,
    /// The last clock issued an item.
    pub issued: Signal<Out, bool>,
    /// Forget the oldest item.
    pub commit: Signal<In, bool>,
    /// Issue nothing, and start again from the oldest item. Never together with `commit`.
    pub rewind: Signal<In, bool>,
    /// It holds no item.
    pub empty: Signal<Out, bool>,
    items: SmallRam<T, 4>,
    tail: DFF<U<4>>,
    cursor: DFF<U<4>>,
    oldest: DFF<U<4>>,
    full: DFF<bool>,
    front: DFF<T>,
    front_valid: DFF<bool>,
}

impl<T: Synth> Logic for Replay<T> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, tail, cursor, oldest, full, front, front_valid);
        clock!(self, clock, items);
        self.i.ready.next = !self.full.q.val();
        self.item.next = self.front.q.val();
        self.issued.next = self.front_valid.q.val();
        self.empty.next = self.tail.q.val() == self.oldest.q.val();

        self.items.write_enable.next = true;
        self.items.write_address.next = self.tail.q.val();
        self.items.write_data.next = self.i.data.val();
        if self.i.valid.val() && !self.full.q.val() {
            self.tail.d.next = (self.tail.q.val() + 1).into();
            self.full.d.next = bits::<4>(self.tail.q.val() + 2) == self.oldest.q.val();
        }
        if self.commit.val() {
            self.oldest.d.next = (self.oldest.q.val() + 1).into();
            self.full.d.next = false;
        }

        self.items.read_address.next = self.cursor.q.val();
        self.front.d.next = self.items.read_data.val();
        self.front_valid.d.next = false;
        if self.rewind.val() {
            self.cursor.d.next = self.oldest.q.val();
        } else if self.go.val() && self.cursor.q.val() != self.tail.q.val() {
            self.cursor.d.next = (self.cursor.q.val() + 1).into();
            self.front_valid.d.next = true;
        }
    }
}
