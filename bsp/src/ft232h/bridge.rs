//! Connects the FT232H's bus master to the core's byte streams, through an asynchronous FIFO in each direction.

use hal6_blocks::prelude::*;
use hal6_blocks::stream::AsyncFifo;

use super::master::{BusMaster, READ_MARGIN};
use super::{Driven, Sensed};

/// Between an FT232H's pads and two streams of bytes. While the chip's clock stands still, nothing moves.
#[derive(LogicBlock, Default)]
pub struct Bridge {
    /// The core's clock, which `i` and `o` are on.
    pub clock: Signal<In, Clock>,
    /// Bytes from the host.
    pub o: Tx<U<8>>,
    /// Bytes to the host.
    pub i: Rx<U<8>>,
    /// The chip's CLKOUT, which the pads are on.
    pub chip_clock: Signal<In, Clock>,
    /// From the pads.
    pub sensed: Signal<In, Sensed>,
    /// To the pads.
    pub driven: Signal<Out, Driven>,
    master: BusMaster,
    inbound: AsyncFifo<U<8>, 5, READ_MARGIN>,
    outbound: AsyncFifo<U<8>, 4>,
}

impl Logic for Bridge {
    #[hdl_gen]
    fn update(&mut self) {
        self.master.clock.next = self.chip_clock.val();
        self.master.sensed.next = self.sensed.val();
        self.driven.next = self.master.driven.val();

        self.inbound.i_clock.next = self.chip_clock.val();
        self.inbound.o_clock.next = self.clock.val();
        self.inbound.i.data.next = self.master.data.val();
        self.inbound.i.valid.next = self.master.arrived.val();
        self.master.almost_full.next = self.inbound.almost_full.val();
        Tx::<U<8>>::link(&mut self.o, &mut self.inbound.o);

        self.outbound.i_clock.next = self.clock.val();
        self.outbound.o_clock.next = self.chip_clock.val();
        Rx::<U<8>>::link(&mut self.i, &mut self.outbound.i);
        Tx::<U<8>>::join(&mut self.outbound.o, &mut self.master.i);
    }
}
