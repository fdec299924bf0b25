//! Reads the part of a colour buffer that is on the screen, in bursts of up to 32 pixels, into a
//! queue that runs some 300 pixels ahead of the beam.

use hal6_rtl::prelude::*;

use super::unpacker::Unpacker;

record! {
    /// The shape of the part of a colour buffer that is on the screen.
    pub struct Picture {
        /// The words in a row of the whole buffer.
        stride: U<12>,
        /// Its last column.
        last_x: U<10>,
        /// Its last row.
        last_y: U<10>,
        /// It has three words for four pixels.
        packed: bool,
        /// Each pixel covers 2×2 of the screen's, so each row is given twice.
        doubled: bool,
    }
}

codes! {
    enum FetchStep {
        Idle,
        Locate,
        Wait,
        Ask,
    }
}

/// Gives a picture's pixels in order.
#[derive(LogicBlock, Default)]
pub struct Fetcher {
    pub clock: Signal<In, Clock>,
    pub picture: Signal<In, Picture>,
    /// Its first pixel. A change takes effect with the next burst.
    pub address: Signal<In, Address>,
    /// Start on `picture`, which then stays steady.
    pub start: Signal<In, bool>,
    /// Ask for no more of it.
    pub stop: Signal<In, bool>,
    pub memory: ReadClient,
    pub colors: Tx<U<24>>,
    step: DFF<FetchStep>,
    /// The next burst's row, the words above that row, and the burst's number in it.
    y: DFF<U<10>>,
    above: DFF<Address>,
    /// The row of a doubled picture is being given for the second time.
    again: DFF<bool>,
    /// The words of the picture before the burst.
    offset: DFF<Address>,
    piece: DFF<U<5>>,
    burst: DFF<Burst>,
    ends_row: DFF<bool>,
    /// The words of the row before the burst, and its pixels less one.
    across: DFF<U<10>>,
    last: Signal<Local, U<5>>,
    unpacker: Unpacker,
    /// The slack is for the bursts on their way: one on offer, three in the controller, and the
    /// last words of another.
    queue: DeepFifo<U<24>, 9, 164>,
}

impl Logic for Fetcher {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, y, above, again, offset, piece, burst, ends_row, across);
        clock!(self, clock, unpacker, queue);
        self.unpacker.picture.next = self.picture.val();
        self.unpacker.start.next = self.start.val();
        self.unpacker.word.next = self.memory.data.val();
        self.unpacker.arrived.next = self.memory.arrived.val();
        self.queue.i.data.next = self.unpacker.color.val();
        self.queue.i.valid.next = self.unpacker.valid.val();
        Tx::<U<24>>::link(&mut self.colors, &mut self.queue.o);

        self.offset.d.next = (self.above.q.val() + self.across.q.val()).into();
        if self.step.q.val() != FetchStep::Ask {
            self.burst.d.next.address = (self.address.val() + self.offset.q.val()).into();
        }
        self.ends_row.d.next = self.piece.q.val() == (self.picture.val().last_x >> 5);
        self.last.next = 31.into();
        if self.piece.q.val() == (self.picture.val().last_x >> 5) {
            self.last.next = self.picture.val().last_x.to_bits().into();
        }
        self.burst.d.next.last = self.last.val();
        if self.picture.val().packed {
            self.burst.d.next.last = ((self.last.val() | 3) - (self.last.val() >> 2) - 1).into();
        }
        self.memory.burst.next = self.burst.q.val();
        self.memory.request.next = self.step.q.val() == FetchStep::Ask;

        match self.step.q.val() {
            FetchStep::Idle => {
                self.y.d.next = 0.into();
                self.piece.d.next = 0.into();
                self.across.d.next = 0.into();
                self.above.d.next = 0.into();
                self.again.d.next = false;
                if self.start.val() {
                    self.step.d.next = FetchStep::Locate;
                }
            }
            FetchStep::Locate => self.step.d.next = FetchStep::Wait,
            FetchStep::Wait => {
                if self.stop.val() {
                    self.step.d.next = FetchStep::Idle;
                } else if self.queue.roomy.val() {
                    self.step.d.next = FetchStep::Ask;
                }
            }
            FetchStep::Ask => {
                if self.memory.accept.val() {
                    self.step.d.next = FetchStep::Locate;
                    self.piece.d.next = (self.piece.q.val() + 1).into();
                    self.across.d.next = (self.across.q.val() + 32).into();
                    if self.picture.val().packed {
                        self.across.d.next = (self.across.q.val() + 24).into();
                    }
                    if self.ends_row.q.val() {
                        self.across.d.next = 0.into();
                        self.piece.d.next = 0.into();
                        self.again.d.next = !self.again.q.val();
                    }
                    if self.ends_row.q.val() && (self.again.q.val() || !self.picture.val().doubled) {
                        self.y.d.next = (self.y.q.val() + 1).into();
                        self.above.d.next = (self.above.q.val() + self.picture.val().stride).into();
                        if self.y.q.val() == self.picture.val().last_y {
                            self.step.d.next = FetchStep::Idle;
                        }
                    }
                }
            }
        }
    }
}
