//! Gouraud shading of one of a fragment's colours, on four channels at once.

use hal6_blocks::prelude::*;
use hal6_blocks::raster::interpolate::GouraudChannel;

use crate::broadcast::{AttributeWrite, Slot, SlotTable, TABLE_LATENCY};
use crate::fragment::Barycentrics;

/// The clocks in which the vertices' colours are looked up.
const LOOKUP: usize = 1 + TABLE_LATENCY;

/// The clocks from a [`Gouraud`]'s `barycentrics` to its `color`.
pub const GOURAUD_LATENCY: usize = LOOKUP + GouraudChannel::LATENCY;

/// The diffuse or the specular colour, from the three ports that start at `PORT`.
#[derive(LogicBlock, Default)]
pub struct Gouraud<const PORT: usize> {
    pub clock: Signal<In, Clock>,
    pub attribute: Signal<In, AttributeWrite>,
    pub barycentrics: Signal<In, Barycentrics>,
    pub color: Signal<Out, Argb>,
    slot: DFF<Slot>,
    at0: SlotTable<32, PORT, 0>,
    at1: SlotTable<32, PORT, 1>,
    at2: SlotTable<32, PORT, 2>,
    b1: Delay<BarycentricWeight, LOOKUP>,
    b2: Delay<BarycentricWeight, LOOKUP>,
    channels: [GouraudChannel; 4],
    joined: Signal<Local, Word>,
}

impl<const PORT: usize> Logic for Gouraud<PORT> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, slot);
        clock!(self, clock, at0, at1, at2, b1, b2);
        self.slot.d.next = self.barycentrics.val().slot;
        self.b1.i.next = self.barycentrics.val().b1;
        self.b2.i.next = self.barycentrics.val().b2;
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
