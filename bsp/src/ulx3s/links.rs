//! Multiplexes the UART and the FT232H onto the core's one pair of byte streams, at up to one byte each clock. Latency
//! 1.
//!
//! No setting selects the link: bytes from either reach the core, and replies go to the link that last delivered a
//! byte.

use hal6_blocks::prelude::*;

use crate::ft232h::{Bridge, Driven, Sensed};

#[derive(LogicBlock, Default)]
pub struct Links {
    pub clock: Signal<In, Clock>,
    /// From the UART, which has no back-pressure, and to it.
    pub uart_rx: Rx<U<8>>,
    pub uart_tx: Tx<U<8>>,
    /// As on [`Bridge`].
    pub chip_clock: Signal<In, Clock>,
    pub sensed: Signal<In, Sensed>,
    pub driven: Signal<Out, Driven>,
    /// To the core, which takes every byte. The FT232H is not read while the core has no `room`.
    pub o: Tx<U<8>>,
    pub room: Signal<In, bool>,
    /// From the core.
    pub i: Rx<U<8>>,
    /// A byte comes from the host in this clock, and one goes to it.
    pub received: Signal<Out, bool>,
    pub sent: Signal<Out, bool>,
    bridge: Bridge,
    data: DFF<U<8>>,
    arrived: DFF<bool>,
    has_room: DFF<bool>,
    /// The last byte came from the FT232H.
    fast: DFF<bool>,
    /// The bridge lies by its pins, far from the core's transmitter.
    outbound: Skid<U<8>>,
}

impl Logic for Links {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, data, arrived, has_room, fast);
        clock!(self, clock, bridge, outbound);
        self.bridge.chip_clock.next = self.chip_clock.val();
        self.bridge.sensed.next = self.sensed.val();
        self.driven.next = self.bridge.driven.val();

        self.o.data.next = self.data.q.val();
        self.o.valid.next = self.arrived.q.val();
        self.received.next = self.arrived.q.val();
        self.has_room.d.next = self.room.val();
        self.uart_rx.ready.next = true;
        self.bridge.o.ready.next = self.has_room.q.val() && !self.uart_rx.valid.val();
        self.data.d.next = self.bridge.o.data.val();
        self.arrived.d.next = false;
        if self.uart_rx.valid.val() {
            self.data.d.next = self.uart_rx.data.val();
            self.arrived.d.next = true;
            self.fast.d.next = false;
        } else if self.bridge.o.valid.val() && self.has_room.q.val() {
            self.arrived.d.next = true;
            self.fast.d.next = true;
        }

        self.outbound.i.data.next = self.i.data.val();
        self.outbound.i.valid.next = self.i.valid.val();
        self.i.ready.next = self.outbound.i.ready.val();
        self.sent.next = self.i.valid.val() && self.outbound.i.ready.val();
        self.uart_tx.data.next = self.outbound.o.data.val();
        self.uart_tx.valid.next = self.outbound.o.valid.val() && !self.fast.q.val();
        self.bridge.i.data.next = self.outbound.o.data.val();
        self.bridge.i.valid.next = self.outbound.o.valid.val() && self.fast.q.val();
        self.outbound.o.ready.next = self.uart_tx.ready.val();
        if self.fast.q.val() {
            self.outbound.o.ready.next = self.bridge.i.ready.val();
        }
    }
}
