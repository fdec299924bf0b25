//! The protocol violations that the chip model reports.

use hal6_blocks::prelude::*;

codes! {
    pub enum Fault {
        /// no fault
        None,
        /// RD# was low without OE# having been low since the clock before
        EarlyRead,
        /// the FPGA drove the data pins within a clock of OE# being low
        Contention,
        /// nothing drove the data pins while WR# was low
        Undriven,
        /// WR# was low during a pulse of SIWU#
        WriteDuringFlush,
        /// a pulse of SIWU# was shorter than 250 ns
        ShortFlush,
    }
}

/// What a code on the chip model's `fault` output means. 0 is no fault.
pub fn describe_fault(code: u8) -> &'static str {
    Fault::DESCRIPTION.parts.get(usize::from(code)).map_or("an unknown fault", |part| part.doc.trim())
}
