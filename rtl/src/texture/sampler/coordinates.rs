//! One texture coordinate at a fragment, from its barycentrics. A coordinate each clock.

use hal6_blocks::math::WideProduct;
use hal6_blocks::prelude::*;
use hal6_blocks::texture::sampler::Fold;

use crate::broadcast::AttributeWrite;
use crate::texture::tables::{PAIR_TABLE_LATENCY, Pair, PairTable};

/// A coordinate, signed Q6.18. Beyond ±32 only its side and its low bits are right.
pub type Folded = U<25>;

/// The clocks from a [`Coordinate`]'s inputs to its `offset`, and to its `value`.
pub const OFFSET_LATENCY: usize = PAIR_TABLE_LATENCY + WideProduct::LATENCY + 1;
pub const COORDINATE_LATENCY: usize = OFFSET_LATENCY + 2;

/// base + b1 × delta1 + b2 × delta2, rounded, for the three ports from `BASE` on.
#[derive(LogicBlock, Default)]
pub struct Coordinate<const BASE: usize> {
    pub clock: Signal<In, Clock>,
    pub attribute: Signal<In, AttributeWrite>,
    pub pair: Signal<In, Pair>,
    pub b1: Signal<In, BarycentricWeight>,
    pub b2: Signal<In, BarycentricWeight>,
    /// The coordinate less its base, signed Q.18.
    pub offset: Signal<Out, U<33>>,
    /// The coordinate.
    pub value: Signal<Out, Folded>,
    base: PairTable<33, BASE>,
    delta1: PairTable<33, BASE, 1>,
    delta2: PairTable<33, BASE, 2>,
    weights: [Delay<BarycentricWeight, PAIR_TABLE_LATENCY>; 2],
    products: [WideProduct; 2],
    /// The offset with four more fraction bits.
    sum: DFF<U<37>>,
    later_pair: Delay<Pair, { OFFSET_LATENCY - PAIR_TABLE_LATENCY }>,
    whole: DFF<U<34>>,
    fold: Fold<11>,
    folded: DFF<Folded>,
}

impl<const BASE: usize> Logic for Coordinate<BASE> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, sum, whole, folded);
        clock!(self, clock, base, delta1, delta2, later_pair);
        self.base.attribute.next = self.attribute.val();
        self.delta1.attribute.next = self.attribute.val();
        self.delta2.attribute.next = self.attribute.val();

        // Look the deltas up, and multiply.
        self.delta1.pair.next = self.pair.val();
        self.delta2.pair.next = self.pair.val();
        self.weights[0].i.next = self.b1.val();
        self.weights[1].i.next = self.b2.val();
        self.products[0].a.next = signed_cast(self.delta1.value.val()).into();
        self.products[1].a.next = signed_cast(self.delta2.value.val()).into();
        for vertex in 0..2 {
            self.weights[vertex].clock.next = self.clock.val();
            self.products[vertex].clock.next = self.clock.val();
            self.products[vertex].b.next = self.weights[vertex].o.val().to_bits().into();
        }

        // Add and round.
        self.sum.d.next =
            (self.products[0].product.val().get_bits::<37>(20) + self.products[1].product.val().get_bits::<37>(20) + 8)
                .into();
        self.offset.next = self.sum.q.val().get_bits::<33>(4);

        // Add the base.
        self.later_pair.i.next = self.pair.val();
        self.base.pair.next = self.later_pair.o.val();
        self.whole.d.next =
            (signed_cast(self.base.value.val()) + signed_cast(self.sum.q.val().get_bits::<33>(4))).into();

        // Fold, leaving room for the largest bump offset, 16.
        self.fold.top.next = self.whole.q.val().get_bits::<11>(23);
        self.folded.d.next = ((self.fold.folded.val() << 23) | self.whole.q.val().get_bits::<23>(0)).into();
        self.value.next = self.folded.q.val();
    }
}
