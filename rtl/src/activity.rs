//! What every unit reports to the performance counters.

use hal6_blocks::prelude::*;

record! {
    /// What a unit is doing in this clock. With neither flag it is starved, or idle.
    pub struct Activity {
        /// It is getting work done.
        busy: bool,
        /// It has work, but waits for a later unit or for memory.
        blocked: bool,
    }
}
