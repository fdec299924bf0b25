//! Gouraud shading: c0 + b1 × (c1 − c0) + b2 × (c2 − c0), so a constant colour stays exactly constant.

use crate::broadcast::{AttributeWrite, Slot, SlotTable};
use crate::fragment::Barycentrics;
use crate::prelude::*;

/// One channel, within 1/16 of a code before it is rounded. Latency 4.
#[derive(LogicBlock, Default)]
pub struct GouraudChannel {
    pub clock: Signal<In, Clock>,
    /// The channel at the three vertices.
    pub at0: Signal<In, U<8>>,
    pub at1: Signal<In, U<8>>,
    pub at2: Signal<In, U<8>>,
    /// The top 12 bits of b1 and b2.
    pub b1: Signal<In, U<12>>,
    pub b2: Signal<In, U<12>>,
    pub channel: Signal<Out, U<8>>,
    deltas: [DFF<U<9>>; 2],
    /// Signed Q0.13: the middle of the range that a share's 12 bits stand for.
    middles: [DFF<U<14>>; 2],
    /// Q8.13, modulo 256.
    products: [DFF<U<21>>; 2],
    change: DFF<U<21>>,
    base: Delay<U<8>, 3>,
    rounded: DFF<U<8>>,
}

impl Logic for GouraudChannel {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, change, rounded);
        clock!(self, clock, base);
        self.deltas[0].d.next = (self.at1.val() - self.at0.val()).into();
        self.deltas[1].d.next = (self.at2.val() - self.at0.val()).into();
        self.middles[0].d.next = ((self.b1.val() << 1) | 1).into();
        self.middles[1].d.next = ((self.b2.val() << 1) | 1).into();
        for term in 0..2 {
            self.deltas[term].clock.next = self.clock.val();
            self.middles[term].clock.next = self.clock.val();
            self.products[term].clock.next = self.clock.val();
            self.products[term].d.next =
                (signed_cast(self.deltas[term].q.val()) * signed_cast(self.middles[term].q.val())).into();
        }
        self.change.d.next = (self.products[0].q.val() + self.products[1].q.val()).into();
        self.base.i.next = self.at0.val();
        self.rounded.d.next =
            (self.base.o.val() + self.change.q.val().get_bits::<8>(13) + self.change.q.val().get_bits::<1>(12)).into();
        self.channel.next = self.rounded.q.val();
    }
}

/// One of a fragment's two colours, from the three ports that start at `PORT`. Latency 6.
#[derive(LogicBlock, Default)]
pub struct Gouraud<const PORT: usize> {
    pub clock: Signal<In, Clock>,
    pub attribute: Signal<In, AttributeWrite>,
    pub place: Signal<In, Barycentrics>,
    pub color: Signal<Out, Argb>,
    slot: DFF<Slot>,
    at0: SlotTable<32, PORT, 0>,
    at1: SlotTable<32, PORT, 1>,
    at2: SlotTable<32, PORT, 2>,
    b1: Delay<U<24>, 2>,
    b2: Delay<U<24>, 2>,
    channels: [GouraudChannel; 4],
    joined: Signal<Local, Word>,
}

impl<const PORT: usize> Logic for Gouraud<PORT> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, slot);
        clock!(self, clock, at0, at1, at2, b1, b2);
        self.slot.d.next = self.place.val().slot;
        self.b1.i.next = self.place.val().b1;
        self.b2.i.next = self.place.val().b2;
        self.at0.attribute.next = self.attribute.val();
        self.at0.slot.next = self.slot.q.val();
        self.at1.attribute.next = self.attribute.val();
        self.at1.slot.next = self.slot.q.val();
        self.at2.attribute.next = self.attribute.val();
        self.at2.slot.next = self.slot.q.val();

        self.joined.next = 0.into();
        for channel in 0..4 {
            self.channels[channel].clock.next = self.clock.val();
            self.channels[channel].at0.next = self.at0.value.val().get_bits::<8>(8 * channel);
            self.channels[channel].at1.next = self.at1.value.val().get_bits::<8>(8 * channel);
            self.channels[channel].at2.next = self.at2.value.val().get_bits::<8>(8 * channel);
            self.channels[channel].b1.next = self.b1.o.val().get_bits::<12>(12);
            self.channels[channel].b2.next = self.b2.o.val().get_bits::<12>(12);
            self.joined.next = (self.joined.val() | (self.channels[channel].channel.val() << (8 * channel))).into();
        }
        self.color.next = unsigned_cast(self.joined.val());
    }
}
