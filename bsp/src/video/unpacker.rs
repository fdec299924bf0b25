//! Extracts 24-bit pixels from a colour buffer's words, which hold one pixel each or, packed, four in three words. It
//! takes at most one word every 2 clocks. Latency 1.

use hal6_blocks::prelude::*;

use super::picture::Picture;

/// The pixels in a packed group of three words.
pub const GROUP_PIXELS: usize = 4;

/// A packed group's fourth pixel follows in the clock after its third. Padding is dropped.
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
    /// The next pixel's column, if the picture is packed.
    x: DFF<U<10>>,
    /// The top bytes of the last three words.
    spare: DFF<U<24>>,
    found: DFF<U<24>>,
    wanted: DFF<bool>,
    fourth: Signal<Local, bool>,
}

impl Logic for Unpacker {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, x, spare, found, wanted);
        self.color.next = self.found.q.val();
        self.valid.next = self.wanted.q.val();

        self.fourth.next = self.x.q.val().get_bits::<2>(0).all();
        self.found.d.next = self.spare.q.val();
        if self.arrived.val() {
            self.found.d.next = self.word.val().get_bits::<24>(0);
            self.spare.d.next = ((self.word.val().get_bits::<8>(24) << 16) | (self.spare.q.val() >> 8)).into();
        }
        self.wanted.d.next = (self.arrived.val() || self.fourth.val()) && self.x.q.val() <= self.picture.val().last_x;
        if self.start.val() || (self.fourth.val() && self.x.q.val() >= self.picture.val().last_x) {
            self.x.d.next = 0.into();
        } else if self.picture.val().packed && (self.arrived.val() || self.fourth.val()) {
            self.x.d.next = (self.x.q.val() + 1).into();
        }
    }
}
