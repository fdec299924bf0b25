//! The packet transmitter: adds flags, escapes and the CRC. Latency 2, a byte each clock.

use super::Framing;
use super::crc::Crc;
use crate::prelude::*;

record! {
    /// A byte of a packet's envelope or body.
    pub struct PacketByte {
        /// The byte.
        data: U<8>,
        /// It is the packet's last.
        last: bool,
    }
}

codes! {
    /// The part of a packet that comes next.
    enum Section {
        Opening,
        Body,
        Check,
        Closing,
    }
}

/// Turns packets into bytes for the wire.
#[derive(LogicBlock, Default)]
pub struct Transmitter {
    pub clock: Signal<In, Clock>,
    /// Packets.
    pub i: Rx<PacketByte>,
    /// Bytes for the wire.
    pub o: Tx<U<8>>,
    framing: Framing,
    section: DFF<Section>,
    crc: Crc,
    /// The bytes of the CRC that have gone.
    checked: DFF<U<2>>,
    held: DFF<U<8>>,
    holding: DFF<bool>,
    /// An escape must go before `held`.
    escaping: DFF<bool>,
    free: Signal<Local, bool>,
    plain: Signal<Local, U<8>>,
}

impl Logic for Transmitter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, section, checked, held, holding, escaping);
        clock!(self, clock, crc);

        self.o.valid.next = self.holding.q.val();
        self.o.data.next = self.held.q.val();
        if self.escaping.q.val() {
            self.o.data.next = self.framing.escape.val();
            self.escaping.d.next = !self.o.ready.val();
        }
        self.free.next = !self.holding.q.val() || (self.o.ready.val() && !self.escaping.q.val());
        self.i.ready.next = self.free.val() && self.section.q.val() == Section::Body;

        self.plain.next = self.i.data.val().data;
        self.crc.data.next = self.i.data.val().data;
        if self.section.q.val() == Section::Check {
            self.plain.next = self.crc.low.val();
            self.crc.data.next = (!self.crc.low.val()).into();
        }
        self.crc.clear.next = self.section.q.val() == Section::Opening;
        self.crc.step.next = false;

        if self.free.val() {
            self.held.d.next = self.framing.flag.val();
            self.holding.d.next = true;
            match self.section.q.val() {
                Section::Opening => {
                    self.holding.d.next = self.i.valid.val();
                    if self.i.valid.val() {
                        self.section.d.next = Section::Body;
                    }
                }
                Section::Body => {
                    self.holding.d.next = self.i.valid.val();
                    self.crc.step.next = self.i.valid.val();
                    if self.i.valid.val() && self.i.data.val().last {
                        self.section.d.next = Section::Check;
                    }
                }
                Section::Check => {
                    self.crc.step.next = true;
                    self.checked.d.next = (self.checked.q.val() + 1).into();
                    if self.checked.q.val().all() {
                        self.section.d.next = Section::Closing;
                    }
                }
                Section::Closing => {
                    self.section.d.next = Section::Opening;
                }
            }
        }
        if self.crc.step.val() {
            self.held.d.next = self.plain.val();
            if self.plain.val() == self.framing.flag.val() || self.plain.val() == self.framing.escape.val() {
                self.held.d.next = (self.plain.val() ^ self.framing.flip.val()).into();
                self.escaping.d.next = true;
            }
        }
    }
}
