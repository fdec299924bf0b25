//! The top level for simulation, with byte streams in place of the UART.

use hal6_blocks::prelude::*;
use hal6_rtl_compact::Core;

use super::RATES;
use super::gpu::core;
use crate::simulation::{self, Pins};

/// The core, which is all that the board has.
#[derive(LogicBlock)]
pub struct Simulated {
    /// The core's clock.
    pub clock: Signal<In, Clock>,
    /// Bytes from the host.
    pub rx: Rx<U<8>>,
    /// Bytes to the host.
    pub tx: Tx<U<8>>,
    /// The core has work.
    pub busy: Signal<Out, bool>,
    /// Always 0: there is no other chip whose rules could be broken.
    pub fault: Signal<Out, U<8>>,
    core: Core,
}

impl Default for Simulated {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            rx: Rx::default(),
            tx: Tx::default(),
            busy: Signal::default(),
            fault: Signal::default(),
            core: core(RATES),
        }
    }
}

impl simulation::Top for Simulated {
    fn pins(&mut self) -> Pins<'_> {
        Pins { clock: &mut self.clock, rx: &mut self.rx, tx: &mut self.tx, busy: &self.busy, fault: &self.fault }
    }

    fn explain(fault: u8) -> String {
        format!("fault {fault}")
    }
}

impl Logic for Simulated {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, core);
        Rx::<U<8>>::link(&mut self.rx, &mut self.core.rx);
        Tx::<U<8>>::link(&mut self.tx, &mut self.core.tx);
        self.busy.next = self.core.busy.val();
        self.fault.next = 0.into();
    }
}
