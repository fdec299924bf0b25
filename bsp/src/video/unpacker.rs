//! Extracts 24-bit pixels from a colour buffer's words. A word holds one pixel, or two of 16 bits; or, packed, three
//! words hold four. It takes at most one word every 2 clocks. Latency 1.

use hal6_blocks::prelude::*;

use super::picture::Picture;

/// The pixels in a packed group of three words.
pub const GROUP_PIXELS: usize = 4;

/// The pixel that has no word of its own follows a clock after the one before it. Padding is dropped.
#[derive(LogicBlock, Default)]
pub struct Unpacker {
    pub clock: Signal<In, Clock>,
    pub picture: Signal<In, Picture>,
    /// The next word is the picture's first.
    pub start: Signal<In, bool>,
    pub word: Signal<In, Word>,
    pub arrived: Signal<In, bool>,
    pub color: Signal<Out, U<24>>,
    pub valid: Signal<Out, bool>,
    /// The next pixel's column, if the picture is packed or has 16-bit pixels.
    x: DFF<U<10>>,
    /// The top bytes of the last three words, or the top half of the last one.
    spare: DFF<U<24>>,
    found: DFF<U<24>>,
    wanted: DFF<bool>,
    /// The next pixel is the one in `spare`.
    extra: Signal<Local, bool>,
    narrow: Signal<Local, U<16>>,
}

impl Logic for Unpacker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, x, spare, found, wanted);
        self.color.next = self.found.q.val();
        self.valid.next = self.wanted.q.val();

        self.extra.next = self.x.q.val().get_bit(0) && (self.x.q.val().get_bit(1) || self.picture.val().rgb565);
        self.found.d.next = self.spare.q.val();
        self.narrow.next = self.spare.q.val().get_bits::<16>(0);
        if self.arrived.val() {
            self.found.d.next = self.word.val().get_bits::<24>(0);
            self.narrow.next = self.word.val().get_bits::<16>(0);
            self.spare.d.next = ((self.word.val().get_bits::<8>(24) << 16) | (self.spare.q.val() >> 8)).into();
        }
        if self.picture.val().rgb565 {
            // Each channel is widened by bit replication.
            self.found.d.next = ((self.narrow.val().get_bits::<5>(11) << 19)
                | (self.narrow.val().get_bits::<3>(13) << 16)
                | (self.narrow.val().get_bits::<6>(5) << 10)
                | (self.narrow.val().get_bits::<2>(9) << 8)
                | (self.narrow.val().get_bits::<5>(0) << 3)
                | self.narrow.val().get_bits::<3>(2))
            .into();
            self.spare.d.next = (self.word.val() >> 16).into();
        }
        self.wanted.d.next = (self.arrived.val() || self.extra.val()) && self.x.q.val() <= self.picture.val().last_x;
        if self.start.val() || (self.extra.val() && self.x.q.val() >= self.picture.val().last_x) {
            self.x.d.next = 0.into();
        } else if (self.picture.val().packed || self.picture.val().rgb565) && (self.arrived.val() || self.extra.val()) {
            self.x.d.next = (self.x.q.val() + 1).into();
        }
    }
}
