//! What a bump stage's texel does to the sample of the stage after it. One each clock.

use hal6_blocks::prelude::*;
use hal6_blocks::texture::sampler::{BumpOffset, BumpTexel, ClampLuminance};

use crate::broadcast::{StateWrite, TABLE_LATENCY};
use crate::texture::Stage;
use crate::texture::tables::{BumpRowsU, BumpRowsV, Luminances};

/// The offsets and the luminance for a sample.
#[derive(LogicBlock, Default)]
pub struct Bump {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    /// The stage that samples.
    pub stage: Signal<In, Stage>,
    /// It is perturbed by `texel`. If not, the offsets are 0.
    pub bumped: Signal<In, bool>,
    /// The previous stage's texel.
    pub texel: Signal<In, Argb>,
    /// What the coordinates gain, signed Q.18.
    pub u: Signal<Out, U<24>>,
    pub v: Signal<Out, U<24>>,
    /// sat(L × scale + offset).
    pub luminance: Signal<Out, Unorm8>,
    rows_u: BumpRowsU,
    rows_v: BumpRowsV,
    luminances: Luminances,
    parts: BumpTexel,
    du: DFF<U<8>>,
    dv: DFF<U<8>>,
    l: DFF<U<8>>,
    along_u: BumpOffset,
    along_v: BumpOffset,
    /// The luminance's two terms and their sum, in 256ths of a code.
    scaled: DFF<U<27>>,
    addend: DFF<U<27>>,
    sum: DFF<U<27>>,
    clamp: ClampLuminance,
    saturated: DFF<Unorm8>,
}

impl Bump {
    /// The clocks from the inputs to `u` and `v`, and to `luminance`.
    pub const OFFSET_LATENCY: usize = TABLE_LATENCY + BumpOffset::LATENCY;
    pub const LUMINANCE_LATENCY: usize = TABLE_LATENCY + 3;
}

impl Logic for Bump {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, du, dv, l, scaled, addend, sum, saturated);
        clock!(self, clock, rows_u, rows_v, luminances, along_u, along_v);
        self.rows_u.state.next = self.state.val();
        self.rows_v.state.next = self.state.val();
        self.luminances.state.next = self.state.val();
        self.rows_u.stage.next = self.stage.val();
        self.rows_v.stage.next = self.stage.val();
        self.luminances.stage.next = self.stage.val();
        self.parts.texel.next = self.texel.val();
        self.du.d.next = 0.into();
        self.dv.d.next = 0.into();
        if self.bumped.val() {
            self.du.d.next = self.parts.du.val();
            self.dv.d.next = self.parts.dv.val();
        }
        self.l.d.next = self.parts.luminance.val();

        self.along_u.du.next = self.du.q.val();
        self.along_u.dv.next = self.dv.q.val();
        self.along_u.for_du.next = self.rows_u.value.val().u;
        self.along_u.for_dv.next = self.rows_v.value.val().u;
        self.along_v.du.next = self.du.q.val();
        self.along_v.dv.next = self.dv.q.val();
        self.along_v.for_du.next = self.rows_u.value.val().v;
        self.along_v.for_dv.next = self.rows_v.value.val().v;
        self.u.next = self.along_u.offset.val();
        self.v.next = self.along_v.offset.val();

        self.scaled.d.next =
            (signed_cast(bits::<9>(self.l.q.val())) * signed_cast(self.luminances.value.val().scale)).into();
        self.addend.d.next = ((signed_cast(self.luminances.value.val().offset) << 8) + 128.to_signed_bits()
            - signed_cast(self.luminances.value.val().offset))
        .into();
        self.sum.d.next = (self.scaled.q.val() + self.addend.q.val()).into();
        self.clamp.i.next = self.sum.q.val().get_bits::<19>(8);
        self.saturated.d.next = self.clamp.o.val();
        self.luminance.next = self.saturated.q.val();
    }
}
