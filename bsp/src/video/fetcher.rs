//! Scan-out's DMA: reads the visible part of a colour buffer in bursts of up to 32 pixels, into a FIFO that stays about
//! 300 pixels ahead of the display. Pixels leave as a stream, at up to one each clock.

use hal6_blocks::prelude::*;

use super::picture::Picture;
use super::unpacker::{GROUP_PIXELS, Unpacker};
use crate::sdram::Controller;

/// The most pixels in a burst.
const BURST_PIXELS: usize = 32;

/// The bursts that may still deliver pixels after the FIFO was last seen to have room: the one that is then requested,
/// those in the SDRAM controller, and one whose last words are still on their way from the chip.
const OUTSTANDING_BURSTS: usize = 1 + Controller::OUTSTANDING_BURSTS + 1;

/// The FIFO's margin: those bursts, and a group of pixels in the unpacker.
const FIFO_MARGIN: usize = OUTSTANDING_BURSTS * BURST_PIXELS + GROUP_PIXELS;

codes! {
    enum FetchStep {
        Idle,
        Locate,
        Wait,
        Request,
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
    row_offset: DFF<Address>,
    /// The row of a doubled picture is being given for the second time.
    again: DFF<bool>,
    /// The words of the picture before the burst.
    offset: DFF<Address>,
    burst_number: DFF<U<5>>,
    burst: DFF<Burst>,
    ends_row: DFF<bool>,
    /// The words of the row before the burst, and its pixels less one.
    column_offset: DFF<U<10>>,
    last: Signal<Local, U<5>>,
    unpacker: Unpacker,
    queue: DeepFifo<U<24>, 9, FIFO_MARGIN>,
}

impl Logic for Fetcher {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, y, row_offset, again, offset, burst_number, burst, ends_row, column_offset);
        clock!(self, clock, unpacker, queue);
        self.unpacker.picture.next = self.picture.val();
        self.unpacker.start.next = self.start.val();
        self.unpacker.word.next = self.memory.data.val();
        self.unpacker.arrived.next = self.memory.arrived.val();
        self.queue.i.data.next = self.unpacker.color.val();
        self.queue.i.valid.next = self.unpacker.valid.val();
        Tx::<U<24>>::link(&mut self.colors, &mut self.queue.o);

        self.offset.d.next = (self.row_offset.q.val() + self.column_offset.q.val()).into();
        if self.step.q.val() != FetchStep::Request {
            self.burst.d.next.address = (self.address.val() + self.offset.q.val()).into();
        }
        self.ends_row.d.next = self.burst_number.q.val() == (self.picture.val().last_x >> 5);
        self.last.next = 31.into();
        if self.burst_number.q.val() == (self.picture.val().last_x >> 5) {
            self.last.next = self.picture.val().last_x.to_bits().into();
        }
        self.burst.d.next.last = self.last.val();
        if self.picture.val().packed {
            self.burst.d.next.last = ((self.last.val() | 3) - (self.last.val() >> 2) - 1).into();
        } else if self.picture.val().rgb565 {
            self.burst.d.next.last = (self.last.val() >> 1).into();
        }
        self.memory.burst.next = self.burst.q.val();
        self.memory.request.next = self.step.q.val() == FetchStep::Request;

        match self.step.q.val() {
            FetchStep::Idle => {
                self.y.d.next = 0.into();
                self.burst_number.d.next = 0.into();
                self.column_offset.d.next = 0.into();
                self.row_offset.d.next = 0.into();
                self.again.d.next = false;
                if self.start.val() {
                    self.step.d.next = FetchStep::Locate;
                }
            }
            FetchStep::Locate => self.step.d.next = FetchStep::Wait,
            FetchStep::Wait => {
                if self.stop.val() {
                    self.step.d.next = FetchStep::Idle;
                } else if !self.queue.almost_full.val() {
                    self.step.d.next = FetchStep::Request;
                }
            }
            FetchStep::Request => {
                if self.memory.accept.val() {
                    self.step.d.next = FetchStep::Locate;
                    self.burst_number.d.next = (self.burst_number.q.val() + 1).into();
                    self.column_offset.d.next = (self.column_offset.q.val() + 32).into();
                    if self.picture.val().packed {
                        self.column_offset.d.next = (self.column_offset.q.val() + 24).into();
                    } else if self.picture.val().rgb565 {
                        self.column_offset.d.next = (self.column_offset.q.val() + 16).into();
                    }
                    if self.ends_row.q.val() {
                        self.column_offset.d.next = 0.into();
                        self.burst_number.d.next = 0.into();
                        self.again.d.next = !self.again.q.val();
                    }
                    if self.ends_row.q.val() && (self.again.q.val() || !self.picture.val().doubled) {
                        self.y.d.next = (self.y.q.val() + 1).into();
                        self.row_offset.d.next = (self.row_offset.q.val() + self.picture.val().stride).into();
                        if self.y.q.val() == self.picture.val().last_y {
                            self.step.d.next = FetchStep::Idle;
                        }
                    }
                }
            }
        }
    }
}
