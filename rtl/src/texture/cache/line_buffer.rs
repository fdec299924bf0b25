//! Holds decoded blocks until their lines may be overwritten. It then writes all four banks at once, so the reads stop
//! for only 4 clocks a block.

use hal6_blocks::prelude::*;

use super::CachedTexel;
use super::layout::Line;

/// The log of the number of blocks that it holds, and of their texels in each bank.
const LOG_BLOCKS: usize = 3;
const LOG_TEXELS: usize = LOG_BLOCKS + 2;

/// A FIFO of decoded blocks, between the fill unit and the cache's banks.
#[derive(LogicBlock, Default)]
pub(super) struct LineBuffer {
    pub clock: Signal<In, Clock>,
    /// The fill unit may not start another block.
    pub almost_full: Signal<Out, bool>,
    /// A decoded texel, and a bit for its bank. A block's texels come row by row.
    pub texel: Signal<In, CachedTexel>,
    pub banks: Signal<In, U<4>>,
    /// That texel is the last of the block for `line`.
    pub complete: Signal<In, bool>,
    pub line: Signal<In, Line>,
    /// The oldest block's line may be overwritten. Stays high until `done`.
    pub enable: Signal<In, bool>,
    /// A read that is issued in the next clock finds the new block.
    pub done: Signal<Out, bool>,
    /// A write to the same address in every bank.
    pub write_enable: Signal<Out, bool>,
    pub write_address: Signal<Out, U<11>>,
    pub write_data: [Signal<Out, CachedTexel>; 4],
    lines: Fifo<Line, LOG_BLOCKS, { margin(1) }>,
    texels: [Fifo<CachedTexel, LOG_TEXELS, NO_BACKPRESSURE>; 4],
    /// The next 2×2 texels of the block.
    quad: DFF<U<2>>,
    writing: DFF<bool>,
    address: DFF<U<11>>,
}

impl Logic for LineBuffer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, quad, writing, address);
        clock!(self, clock, lines);
        self.almost_full.next = self.lines.almost_full.val();
        self.lines.i.valid.next = self.complete.val();
        self.lines.i.data.next = self.line.val();

        self.writing.d.next = self.enable.val() && self.lines.o.valid.val();
        self.address.d.next = ((self.lines.o.data.val() << 2) | self.quad.q.val()).into();
        if self.writing.d.val() {
            self.quad.d.next = (self.quad.q.val() + 1).into();
        }
        self.done.next = self.quad.q.val().all();
        self.lines.o.ready.next = self.quad.q.val().all();

        self.write_enable.next = self.writing.q.val();
        self.write_address.next = self.address.q.val();
        for bank in 0..4 {
            self.texels[bank].clock.next = self.clock.val();
            self.texels[bank].i.valid.next = self.banks.val().get_bit(bank);
            self.texels[bank].i.data.next = self.texel.val();
            self.texels[bank].o.ready.next = self.writing.q.val();
            self.write_data[bank].next = self.texels[bank].o.data.val();
        }
    }
}
