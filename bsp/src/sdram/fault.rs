//! The protocol violations that the chip model reports.

use hal6_blocks::prelude::*;

codes! {
    pub enum Fault {
        /// no fault
        None,
        /// a command came before the power-up wait was over
        PowerUp,
        /// initialisation was not a precharge of all banks, then eight refreshes and the mode
        Initialisation,
        /// a mode, an auto-precharge or a burst cut short, which the model does not have
        Unmodelled,
        /// a command that needs a closed bank found a row open
        BankOpen,
        /// a read or write found no row open
        BankClosed,
        /// a read or write came too soon after its row was opened (tRCD)
        ActivateToAccess,
        /// a row was closed too soon after it was opened (tRAS)
        ActivateToPrecharge,
        /// a bank was activated or refreshed too soon after it was last activated (tRC)
        ActivateToActivate,
        /// two banks were activated too close together (tRRD)
        ActivateToOtherBank,
        /// a command came too soon after a precharge (tRP)
        PrechargeToCommand,
        /// a row was closed too soon after a write (tWR)
        WriteToPrecharge,
        /// a command came too soon after a refresh (tRFC)
        RefreshToCommand,
        /// a command came too soon after the mode was loaded (tMRD)
        ModeToCommand,
        /// refresh fell behind 8,192 rows in 64 ms
        RefreshLate,
        /// the FPGA drove the data pins before the chip had released them
        Contention,
        /// nothing drove the data pins during a write
        Undriven,
    }
}

/// What a code on the chip model's `fault` output means. 0 is no fault.
pub fn describe_fault(code: u8) -> &'static str {
    Fault::DESCRIPTION.parts.get(usize::from(code)).map_or("an unknown fault", |part| part.doc.trim())
}
