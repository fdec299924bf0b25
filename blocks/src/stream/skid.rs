//! A skid buffer: a pipeline register for a stream. Latency 1, an item each clock.

use crate::prelude::*;

/// Cuts every path through a stream, `ready` included. Since the sender hears of a stall a clock
/// late, a spare register catches the item that is already on its way.
#[derive(LogicBlock, Default)]
pub struct Skid<T: Synth> {
    pub clock: Signal<In, Clock>,
    /// Items in.
    pub i: Rx<T>,
    /// Items out.
    pub o: Tx<T>,
    item: DFF<T>,
    full: DFF<bool>,
    spare: DFF<T>,
    spare_full: DFF<bool>,
}

impl<T: Synth> Logic for Skid<T> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, item, full, spare, spare_full);
        self.i.ready.next = !self.spare_full.q.val();
        self.o.valid.next = self.full.q.val();
        self.o.data.next = self.item.q.val();

        if !self.spare_full.q.val() {
            self.spare.d.next = self.i.data.val();
        }
        if self.o.ready.val() || !self.full.q.val() {
            self.item.d.next = self.i.data.val();
            if self.spare_full.q.val() {
                self.item.d.next = self.spare.q.val();
            }
            self.full.d.next = self.spare_full.q.val() || self.i.valid.val();
            self.spare_full.d.next = false;
        } else if self.i.valid.val() {
            self.spare_full.d.next = true;
        }
    }
}
