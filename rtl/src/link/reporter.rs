//! Says what the board is and how far it has come, between the interpreter's replies.
//! It works beside the interpreter, so it answers while a task runs. A word each clock.

use hal6_blocks::link::packet::Identity;
use hal6_blocks::prelude::*;
use hal6_protocol::extended::{Frames, NO_RGB565_DISPLAY, REVISION};
use hal6_protocol::packet::{BoardInfo, Envelope, Kind, Status};

use super::words::PacketWord;

#[derive(LogicBlock, Default)]
pub struct Reporter {
    pub clock: Signal<In, Clock>,
    /// A `Hello` or a `Poll` has come, with this mark.
    pub hello: Signal<In, bool>,
    pub poll: Signal<In, bool>,
    pub mark: Signal<In, U<16>>,
    /// The status now.
    pub status: Signal<In, Status>,
    pub frames: Signal<In, Frames>,
    /// Its flags are being sent.
    pub reported: Signal<Out, bool>,
    /// The interpreter's packets.
    pub i: Rx<PacketWord>,
    /// All packets.
    pub o: Tx<PacketWord>,
    /// A packet is due, or on its way through.
    pub busy: Signal<Out, bool>,
    identity: Identity,
    identity_due: DFF<bool>,
    status_due: DFF<bool>,
    last_mark: DFF<U<16>>,
    /// `done` when a status last fell due.
    announced: DFF<U<16>>,
    announced_frames: DFF<Frames>,
    sending: DFF<bool>,
    kind: DFF<Kind>,
    /// The word of the packet that is on offer.
    index: DFF<U<3>>,
    envelope: Signal<Local, Envelope>,
    envelope_bits: Signal<Local, U<24>>,
    frames_bits: Signal<Local, U<8>>,
    status_bits: Signal<Local, U<96>>,
}

impl Reporter {
    pub fn new(info: BoardInfo, rgb565_display: bool) -> Self {
        let flags = if rgb565_display { 0 } else { NO_RGB565_DISPLAY };
        Self { identity: Identity::of_revision(info, REVISION | flags), ..Self::default() }
    }
}

impl Logic for Reporter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, identity_due, status_due, last_mark, announced, announced_frames, sending, kind, index);
        self.busy.next = self.sending.q.val() || self.status_due.q.val() || self.i.valid.val();
        self.identity.index.next = self.index.q.val();
        self.envelope.next.kind = self.kind.q.val();
        self.envelope.next.number = self.last_mark.q.val();
        self.envelope_bits.next = unsigned_cast(self.envelope.val());
        self.frames_bits.next = 0.into();
        if self.kind.q.val() == Kind::Status {
            self.frames_bits.next = unsigned_cast(self.announced_frames.q.val());
        }
        self.status_bits.next = unsigned_cast(self.status.val());

        // Each word is sampled as it leaves, so a status is never older than the mark before it.
        self.o.valid.next = self.sending.q.val();
        self.o.data.next.data = ((bits::<32>(self.frames_bits.val()) << 24) | self.envelope_bits.val()).into();
        self.o.data.next.last = false;
        self.i.ready.next = false;
        self.reported.next = false;
        if self.kind.q.val() == Kind::Reply {
            self.o.valid.next = self.sending.q.val() && self.i.valid.val();
            self.o.data.next = self.i.data.val();
            self.i.ready.next = self.sending.q.val() && self.o.ready.val();
        } else if self.kind.q.val() == Kind::Identity && self.index.q.val().any() {
            self.o.data.next.data = self.identity.word.val();
            self.o.data.next.last = self.index.q.val() == 5;
        } else if self.index.q.val() == 1 {
            self.o.data.next.data = self.status_bits.val().get_bits::<32>(0);
        } else if self.index.q.val() == 2 {
            self.o.data.next.data = self.status_bits.val().get_bits::<32>(32);
        } else if self.index.q.val() == 3 {
            self.o.data.next.data = self.status_bits.val().get_bits::<32>(64);
            self.o.data.next.last = true;
            self.reported.next = self.o.ready.val();
        }

        if !self.sending.q.val() {
            self.index.d.next = 0.into();
            self.sending.d.next = self.status_due.q.val() || self.i.valid.val();
            self.kind.d.next = Kind::Reply;
            if self.identity_due.q.val() {
                self.kind.d.next = Kind::Identity;
                self.identity_due.d.next = false;
            } else if self.status_due.q.val() {
                self.kind.d.next = Kind::Status;
                self.status_due.d.next = false;
            }
        } else if self.o.valid.val() && self.o.ready.val() {
            self.index.d.next = (self.index.q.val() + 1).into();
            self.sending.d.next = !self.o.data.val().last;
        }

        if self.hello.val() {
            self.identity_due.d.next = true;
        }
        if self.hello.val() || self.poll.val() {
            self.last_mark.d.next = self.mark.val();
            self.status_due.d.next = true;
        }
        self.announced_frames.d.next = self.frames.val();
        if self.frames.val() != self.announced_frames.q.val() {
            self.status_due.d.next = true;
        }
        if (self.status.val().done >> 10) != (self.announced.q.val() >> 10)
            || (self.status.val().done == self.status.val().received
                && self.status.val().done != self.announced.q.val())
        {
            self.announced.d.next = self.status.val().done;
            self.status_due.d.next = true;
        }
    }
}
