//! Bump mapping: what a bump stage's texel does to the sample of the stage after it.

use crate::math::Clamp;
use crate::prelude::*;

/// Takes a filtered bump texel apart. It was filtered as a colour, with du + 128, dv + 128 and L as red, green and
/// blue.
#[derive(LogicBlock, Default)]
pub struct BumpTexel {
    pub texel: Signal<In, Argb>,
    /// Signed Q0.7.
    pub du: Signal<Out, U<8>>,
    pub dv: Signal<Out, U<8>>,
    pub luminance: Signal<Out, Unorm8>,
}

impl Logic for BumpTexel {
    #[hdl_gen]
    fn update(&mut self) {
        self.du.next = (self.texel.val().r ^ 128).into();
        self.dv.next = (self.texel.val().g ^ 128).into();
        self.luminance.next = self.texel.val().b;
    }
}

/// Limits L × scale + offset, in whole codes, to a [`Unorm8`].
pub type ClampLuminance = Clamp<19, 8>;

/// What one coordinate gains: du and dv, each times its entry of the bump matrix.
#[derive(LogicBlock, Default)]
pub struct BumpOffset {
    pub clock: Signal<In, Clock>,
    /// Signed Q0.7.
    pub du: Signal<In, U<8>>,
    pub dv: Signal<In, U<8>>,
    /// Signed Q4.11.
    pub for_du: Signal<In, U<16>>,
    pub for_dv: Signal<In, U<16>>,
    /// Signed Q.18.
    pub offset: Signal<Out, U<24>>,
    by_du: DFF<U<24>>,
    by_dv: DFF<U<24>>,
    sum: DFF<U<24>>,
}

impl BumpOffset {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 2;
}

impl Logic for BumpOffset {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, by_du, by_dv, sum);
        self.by_du.d.next = (signed_cast(self.du.val()) * signed_cast(self.for_du.val())).into();
        self.by_dv.d.next = (signed_cast(self.dv.val()) * signed_cast(self.for_dv.val())).into();
        self.sum.d.next = (self.by_du.q.val() + self.by_dv.q.val()).into();
        self.offset.next = self.sum.q.val();
    }
}

latency_tests! {
    bump_offset: BumpOffset, du, dv, for_du, for_dv => offset in BumpOffset::LATENCY;
}
