//! The TMDS encoder for one DVI channel: a byte becomes a 10-bit symbol that has few transitions and keeps the line
//! DC-balanced. It produces one symbol every 5 clocks.

use hal6_blocks::prelude::*;

/// Encodes bytes, and during blanking two control bits. Its inputs change just after `advance`.
#[derive(LogicBlock, Default)]
pub struct Encoder {
    pub clock: Signal<In, Clock>,
    /// High in one clock of five.
    pub advance: Signal<In, bool>,
    pub visible: Signal<In, bool>,
    pub value: Signal<In, U<8>>,
    pub control: Signal<In, U<2>>,
    /// The symbol for the inputs before the last `advance`. Bit 0 is sent first.
    pub symbol: Signal<Out, U<10>>,
    by_xor: DFF<bool>,
    chained: DFF<U<8>>,
    ones: DFF<U<4>>,
    invert: DFF<bool>,
    /// Half of how many more ones than zeros have been sent in this line, signed.
    disparity: DFF<U<4>>,
    finished: DFF<U<10>>,
    count: Signal<Local, U<4>>,
    chain: Signal<Local, U<8>>,
}

impl Logic for Encoder {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, by_xor, chained, ones, invert, disparity, finished);
        self.symbol.next = self.finished.q.val();

        // 1. With XOR each one above bit 0 makes a transition, and with XNOR each zero does.
        self.count.next = 0.into();
        for bit in 1..8 {
            self.count.next = (self.count.val() + self.value.val().get_bits::<1>(bit)).into();
        }
        self.by_xor.d.next = !self.count.val().get_bit(2);

        // 2. Join each bit to the result below it.
        self.chain.next = (self.value.val() ^ (self.value.val() << 1)).into();
        self.chain.next = (self.chain.val() ^ (self.chain.val() << 2)).into();
        self.chain.next = (self.chain.val() ^ (self.chain.val() << 4)).into();
        self.chained.d.next = self.chain.val();
        if !self.by_xor.q.val() {
            self.chained.d.next = (self.chain.val() ^ 0xaa).into();
        }

        // 3. Count the ones.
        self.count.next = 0.into();
        for bit in 0..8 {
            self.count.next = (self.count.val() + self.chained.q.val().get_bits::<1>(bit)).into();
        }
        self.ones.d.next = self.count.val();

        // 4. Invert the bits if they lean the same way as those already sent.
        self.invert.d.next = (self.ones.q.val() < 4) == self.disparity.q.val().get_bit(3);
        if (self.ones.q.val() == 4) || (self.disparity.q.val() == 0) {
            self.invert.d.next = !self.by_xor.q.val();
        }

        // 5. Bits 8 and 9 say what was done.
        self.count.next = (self.ones.q.val() - 5).into();
        if self.invert.q.val() {
            self.count.next = (bits::<4>(4) - self.ones.q.val()).into();
        }
        if self.advance.val() {
            self.disparity.d.next = (self.disparity.q.val() + self.count.val() + bits::<4>(self.by_xor.q.val())).into();
            self.finished.d.next = (self.chained.q.val() | (bits::<10>(self.by_xor.q.val()) << 8)).into();
            if self.invert.q.val() {
                self.finished.d.next = ((self.chained.q.val() | (bits::<10>(self.by_xor.q.val()) << 8)) ^ 0x2ff).into();
            }
            // Control symbols have more transitions than any byte's, so a receiver can align on them.
            if !self.visible.val() {
                self.disparity.d.next = 0.into();
                self.finished.d.next = 0b11_0101_0100.into();
                if self.control.val() == 1 {
                    self.finished.d.next = 0b00_1010_1011.into();
                } else if self.control.val() == 2 {
                    self.finished.d.next = 0b01_0101_0100.into();
                } else if self.control.val() == 3 {
                    self.finished.d.next = 0b10_1010_1011.into();
                }
            }
        }
    }
}
