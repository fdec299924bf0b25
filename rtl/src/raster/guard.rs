//! The hazard guard lets one fragment at a time hold each pixel. Latency 5, a fragment each clock.
//!
//! A fragment reads its pixel long before it writes it, so a second fragment there would read too
//! soon. Each pixel has two bits: one flips when a ticket is issued, the other when it comes back.
//! While they differ the pixel is taken, and a fragment for it is tried again every fourth clock.

use super::{Coverage, Ticket};
use crate::activity::Activity;
use crate::prelude::*;

/// Passes fragments on in order, each once its pixel is free.
#[derive(LogicBlock, Default)]
pub struct HazardGuard {
    pub clock: Signal<In, Clock>,
    /// Covered pixels.
    pub i: Rx<Coverage>,
    /// The pipeline could take a fragment 4 clocks from now.
    pub go: Signal<In, bool>,
    /// A fragment that may read its pixel.
    pub ticket: Signal<Out, Ticket>,
    /// Its planes.
    pub coverage: Signal<Out, Coverage>,
    /// The ticket of a fragment that has finished with its pixel.
    pub retired: Signal<In, Ticket>,
    /// Busy while it passes a fragment on, and blocked while it holds any back.
    pub activity: Signal<Out, Activity>,
    queue: Replay<Coverage>,
    issued: Ram<bool, 12>,
    returned: Ram<bool, 12>,
    /// The fragment whose bits are being read.
    reading: DFF<Coverage>,
    reading_valid: DFF<bool>,
    /// The fragment whose bits are known.
    judged: DFF<Coverage>,
    judged_valid: DFF<bool>,
    issued_odd: DFF<bool>,
    returned_odd: DFF<bool>,
    /// One of the two fragments before it took its pixel, too lately for `issued` to show it.
    just_taken: DFF<bool>,
    passed: DFF<Coverage>,
    passed_ticket: DFF<Ticket>,
    doing: DFF<Activity>,
    taken: Signal<Local, bool>,
    passes: Signal<Local, bool>,
    waits: Signal<Local, bool>,
}

impl Logic for HazardGuard {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, reading, reading_valid, judged, judged_valid, issued_odd, returned_odd);
        dff_setup!(self, clock, just_taken, passed, passed_ticket, doing);
        clock!(self, clock, queue, issued, returned);
        Rx::<Coverage>::link(&mut self.i, &mut self.queue.i);
        self.taken.next = self.just_taken.q.val() || self.issued_odd.q.val() != self.returned_odd.q.val();
        self.passes.next = self.judged_valid.q.val() && !self.taken.val();
        self.waits.next = self.judged_valid.q.val() && self.taken.val();

        // Read the pixel's two bits. If the second is being written, either value of it is safe.
        self.queue.go.next = self.go.val();
        self.issued.read_address.next = self.queue.item.val().place;
        self.returned.read_address.next = self.queue.item.val().place;
        self.reading.d.next = self.queue.item.val();
        self.reading_valid.d.next = self.queue.issued.val() && !self.waits.val();

        self.judged.d.next = self.reading.q.val();
        self.judged_valid.d.next = self.reading_valid.q.val() && !self.waits.val();
        self.issued_odd.d.next = self.issued.read_data.val();
        self.returned_odd.d.next = self.returned.read_data.val();
        self.just_taken.d.next = (self.judged_valid.q.val() && self.judged.q.val().place == self.reading.q.val().place)
            || (self.passed_ticket.q.val().valid && self.passed_ticket.q.val().place == self.reading.q.val().place);

        // Issue a ticket, or go back to this fragment.
        self.queue.commit.next = self.passes.val();
        self.queue.rewind.next = self.waits.val();
        self.issued.write_enable.next = self.passes.val();
        self.issued.write_address.next = self.judged.q.val().place;
        self.issued.write_data.next = !self.issued_odd.q.val();
        self.passed.d.next = self.judged.q.val();
        self.passed_ticket.d.next.valid = self.passes.val();
        self.passed_ticket.d.next.place = self.judged.q.val().place;
        self.passed_ticket.d.next.slot = self.judged.q.val().slot;
        self.passed_ticket.d.next.odd = !self.issued_odd.q.val();
        self.ticket.next = self.passed_ticket.q.val();
        self.coverage.next = self.passed.q.val();

        self.returned.write_enable.next = self.retired.val().valid;
        self.returned.write_address.next = self.retired.val().place;
        self.returned.write_data.next = self.retired.val().odd;

        self.doing.d.next.busy = self.passes.val();
        self.doing.d.next.blocked = !self.passes.val() && !self.queue.empty.val();
        self.activity.next = self.doing.q.val();
    }
}
