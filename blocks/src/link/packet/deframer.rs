//! The first half of the packet receiver: finds packets in the bytes from the wire, undoes their
//! escapes and checks their CRCs. Latency 2, a byte each clock; it never refuses one.

use super::Framing;
use super::crc::Crc;
use crate::prelude::*;

record! {
    /// What a byte from the wire turned out to be.
    pub struct Token {
        /// A byte of a packet, its CRC included.
        data: U<8>,
        /// `data` holds one.
        valid: bool,
        /// A packet ends here. Never together with `valid`.
        ends: bool,
        /// With `ends`, its CRC is right.
        intact: bool,
    }
}

/// Turns bytes into [`Token`]s.
#[derive(LogicBlock, Default)]
pub struct Deframer {
    pub clock: Signal<In, Clock>,
    /// Bytes from the wire.
    pub i: Rx<U<8>>,
    /// What they are.
    pub o: Signal<Out, Token>,
    framing: Framing,
    /// The last byte was an escape.
    escaped: DFF<bool>,
    plain: DFF<Token>,
    crc: Crc,
    checked: DFF<Token>,
}

impl Logic for Deframer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, escaped, plain, checked);
        clock!(self, clock, crc);
        self.i.ready.next = true;

        // Step 1: flags and escapes.
        self.plain.d.next.data = self.i.data.val();
        if self.escaped.q.val() {
            self.plain.d.next.data = (self.i.data.val() ^ self.framing.flip.val()).into();
        }
        self.plain.d.next.valid = false;
        self.plain.d.next.ends = false;
        self.plain.d.next.intact = false;
        if self.i.valid.val() {
            self.escaped.d.next = false;
            if self.i.data.val() == self.framing.flag.val() {
                self.plain.d.next.ends = true;
            } else if self.i.data.val() == self.framing.escape.val() {
                self.escaped.d.next = true;
            } else {
                self.plain.d.next.valid = true;
            }
        }

        // Step 2: the CRC.
        self.crc.data.next = self.plain.q.val().data;
        self.crc.step.next = self.plain.q.val().valid;
        self.crc.clear.next = self.plain.q.val().ends;
        self.checked.d.next = self.plain.q.val();
        self.checked.d.next.intact = self.crc.intact.val();
        self.o.next = self.checked.q.val();
    }
}
