//! A fragment's w, for the W buffer and table fog: `WBase` + b1 × `WDelta1` + b2 × `WDelta2`.

use hal6_blocks::math::WideProduct;
use hal6_blocks::prelude::*;
use hal6_protocol::port::Port;

use crate::broadcast::{AttributeWrite, Slot, SlotTable, TABLE_LATENCY};
use crate::fragment::Barycentrics;

/// Interpolates w to within one unit.
#[derive(LogicBlock, Default)]
pub struct EyeDepth {
    pub clock: Signal<In, Clock>,
    pub attribute: Signal<In, AttributeWrite>,
    pub barycentrics: Signal<In, Barycentrics>,
    pub w: Signal<Out, EyeW>,
    delta1: SlotTable<33, { Port::WDelta1 as usize }>,
    delta2: SlotTable<33, { Port::WDelta2 as usize }>,
    weights: [DFF<BarycentricWeight>; 2],
    products: [WideProduct; 2],
    /// Q32.2, modulo 2^32.
    change: DFF<U<34>>,
    slot: Delay<Slot, { EyeDepth::LATENCY - 1 - TABLE_LATENCY }>,
    base: SlotTable<32, { Port::WBase as usize }>,
    rounded: DFF<U<32>>,
}

impl EyeDepth {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = TABLE_LATENCY + WideProduct::LATENCY + 2;
}

impl Logic for EyeDepth {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, change, rounded);
        clock!(self, clock, delta1, delta2, slot, base);
        self.delta1.attribute.next = self.attribute.val();
        self.delta1.slot.next = self.barycentrics.val().slot;
        self.products[0].a.next = signed_cast(self.delta1.value.val()).into();
        self.delta2.attribute.next = self.attribute.val();
        self.delta2.slot.next = self.barycentrics.val().slot;
        self.products[1].a.next = signed_cast(self.delta2.value.val()).into();
        self.weights[0].d.next = self.barycentrics.val().b1;
        self.weights[1].d.next = self.barycentrics.val().b2;
        for term in 0..2 {
            self.weights[term].clock.next = self.clock.val();
            self.products[term].clock.next = self.clock.val();
            self.products[term].b.next = self.weights[term].q.val().to_bits().into();
        }
        self.change.d.next = (self.products[0].product.val().get_bits::<34>(22)
            + self.products[1].product.val().get_bits::<34>(22))
        .into();

        self.slot.i.next = self.barycentrics.val().slot;
        self.base.attribute.next = self.attribute.val();
        self.base.slot.next = self.slot.o.val();
        self.rounded.d.next =
            (self.base.value.val() + self.change.q.val().get_bits::<32>(2) + self.change.q.val().get_bits::<1>(1))
                .into();
        self.w.next = self.rounded.q.val();
    }
}
