//! An asynchronous FIFO of 16 pixels, from the core's clock to the serial clock. The core's side keeps it about half
//! full, and the serial side reads at most one pixel every 2 clocks.
//!
//! Each side's pointer crosses to the other as a Gray code, through a synchronizer. Only one bit of a Gray code changes
//! at a time, so a pointer that is sampled while it changes reads as either its old or its new value.

use hal6_blocks::prelude::*;

use super::Pixel;

/// A queue between two unrelated clocks.
#[derive(LogicBlock, Default)]
pub struct Crossing {
    pub core_clock: Signal<In, Clock>,
    pub i: Signal<In, Pixel>,
    /// `i` is taken in this clock.
    pub taken: Signal<Out, bool>,
    pub serial_clock: Signal<In, Clock>,
    /// Go on to the next pixel; at most in every other clock.
    pub advance: Signal<In, bool>,
    pub o: Signal<Out, Pixel>,
    pixels: SmallRam<Pixel, 4>,
    tail: DFF<U<4>>,
    tail_gray: DFF<U<4>>,
    head_seen: Delay<U<4>, SYNCHRONIZER_STAGES>,
    taking: DFF<bool>,
    head: DFF<U<4>>,
    head_gray: DFF<U<4>>,
    tail_seen: Delay<U<4>, SYNCHRONIZER_STAGES>,
    front: DFF<Pixel>,
    /// `head_seen` as a number.
    old_head: Signal<Local, U<4>>,
}

impl Logic for Crossing {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, core_clock, tail, tail_gray, taking);
        self.pixels.clock.next = self.core_clock.val();
        self.head_seen.clock.next = self.core_clock.val();
        self.head_seen.i.next = self.head_gray.q.val();
        self.old_head.next = (self.head_seen.o.val()
            ^ (self.head_seen.o.val() >> 1)
            ^ (self.head_seen.o.val() >> 2)
            ^ (self.head_seen.o.val() >> 3))
            .into();
        self.taking.d.next = bits::<4>(self.tail.q.val() - self.old_head.val()) < 8;
        self.taken.next = self.taking.q.val();
        self.pixels.write_enable.next = self.taking.q.val();
        self.pixels.write_address.next = self.tail.q.val();
        self.pixels.write_data.next = self.i.val();
        if self.taking.q.val() {
            self.tail.d.next = (self.tail.q.val() + 1).into();
        }
        self.tail_gray.d.next = (self.tail.q.val() ^ (self.tail.q.val() >> 1)).into();

        dff_setup!(self, serial_clock, head, head_gray, front);
        self.tail_seen.clock.next = self.serial_clock.val();
        self.tail_seen.i.next = self.tail_gray.q.val();
        self.pixels.read_address.next = self.head.q.val();
        if self.advance.val() && (self.head_gray.q.val() != self.tail_seen.o.val()) {
            self.front.d.next = self.pixels.read_data.val();
            self.head.d.next = (self.head.q.val() + 1).into();
        }
        self.head_gray.d.next = (self.head.q.val() ^ (self.head.q.val() >> 1)).into();
        self.o.next = self.front.q.val();
    }
}
