//! Arbitrates between the SDRAM controller's two ports, maps word addresses to bank, row and column, and splits each
//! burst into runs that stay within one row. It holds one burst at a time. Latency 1.

use hal6_blocks::prelude::*;

use super::Run;

/// The address of the word that the controller keeps in a bank, a row and an even column.
#[doc(hidden)]
pub const fn word_address(bank: u32, row: u32, column: u32) -> u32 {
    row << 10 | (bank ^ row & 3) << 8 | column >> 1
}

/// Turns bursts into runs.
#[derive(LogicBlock, Default)]
pub struct Splitter {
    pub clock: Signal<In, Clock>,
    /// The ordinary port's request, and whether it is accepted.
    pub burst: Signal<In, Burst>,
    pub write: Signal<In, bool>,
    pub request: Signal<In, bool>,
    pub accept: Signal<Out, bool>,
    /// The same for the urgent port, which only reads, and always goes first.
    pub urgent_burst: Signal<In, Burst>,
    pub urgent_request: Signal<In, bool>,
    pub urgent_accept: Signal<Out, bool>,
    pub runs: Tx<Run>,
    /// What is left of the current burst.
    rest: DFF<Burst>,
    writing: DFF<bool>,
    urgent: DFF<bool>,
    full: DFF<bool>,
    address: Signal<Local, Address>,
    /// The last word's index, counted from the start of the first word's row.
    reach: Signal<Local, U<9>>,
}

impl Logic for Splitter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, rest, writing, urgent, full);
        self.urgent_accept.next = !self.full.q.val();
        self.accept.next = !self.full.q.val() && !self.urgent_request.val();

        // Rows that follow each other lie in different banks. Mixing the next two bits in does the same
        // for the lines of a picture whose width is a power of two.
        self.address.next = self.rest.q.val().address;
        self.runs.data.next.bank = (self.address.val().get_bits::<2>(8) ^ self.address.val().get_bits::<2>(10)).into();
        self.runs.data.next.row = self.address.val().get_bits::<13>(10);
        self.runs.data.next.first = self.address.val().get_bits::<8>(0);
        self.reach.next = (self.address.val().get_bits::<8>(0) + self.rest.q.val().last).into();
        self.runs.data.next.last = self.reach.val().get_bits::<8>(0);
        if self.reach.val().get_bit(8) {
            self.runs.data.next.last = 255.into();
        }
        self.runs.data.next.write = self.writing.q.val();
        self.runs.data.next.urgent = self.urgent.q.val();
        self.runs.valid.next = self.full.q.val();

        if !self.full.q.val() {
            self.full.d.next = self.request.val() || self.urgent_request.val();
            self.urgent.d.next = self.urgent_request.val();
            self.writing.d.next = self.write.val() && !self.urgent_request.val();
            self.rest.d.next = self.burst.val();
            if self.urgent_request.val() {
                self.rest.d.next = self.urgent_burst.val();
            }
        } else if self.runs.ready.val() {
            self.full.d.next = self.reach.val().get_bit(8);
            self.rest.d.next.address = ((self.address.val().get_bits::<15>(8) + 1) << 8).into();
            self.rest.d.next.last = self.reach.val().get_bits::<5>(0);
        }
    }
}
