//! What a bump stage's texel does to the sample of the stage after it. One each clock.

use crate::broadcast::StateWrite;
use crate::prelude::*;
use crate::texture::Stage;
use crate::texture::tables::{BumpRowsU, BumpRowsV, Luminances};

/// What one coordinate gains: du and dv, each times its entry of the bump matrix. Latency 2.
#[derive(LogicBlock, Default)]
struct Offset {
    clock: Signal<In, Clock>,
    /// Signed Q0.7.
    du: Signal<In, U<8>>,
    dv: Signal<In, U<8>>,
    /// Signed Q4.11.
    for_du: Signal<In, U<16>>,
    for_dv: Signal<In, U<16>>,
    /// Signed Q.18.
    offset: Signal<Out, U<24>>,
    by_du: DFF<U<24>>,
    by_dv: DFF<U<24>>,
    sum: DFF<U<24>>,
}

impl Logic for Offset {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, by_du, by_dv, sum);
        self.by_du.d.next = (signed_cast(self.du.val()) * signed_cast(self.for_du.val())).into();
        self.by_dv.d.next = (signed_cast(self.dv.val()) * signed_cast(self.for_dv.val())).into();
        self.sum.d.next = (self.by_du.q.val() + self.by_dv.q.val()).into();
        self.offset.next = self.sum.q.val();
    }
}

/// The offsets and the luminance for a sample.
#[derive(LogicBlock, Default)]
pub struct Bump {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    /// The stage that samples.
    pub stage: Signal<In, Stage>,
    /// It is perturbed by `texel`. If not, the offsets are 0.
    pub bumped: Signal<In, bool>,
    /// The previous stage's texel: du + 128, dv + 128 and L as red, green and blue.
    pub texel: Signal<In, Argb>,
    /// What the coordinates gain, signed Q.18. Latency 3.
    pub u: Signal<Out, U<24>>,
    pub v: Signal<Out, U<24>>,
    /// sat(L × scale + offset), in which 255 stands for 1. Latency 4.
    pub luminance: Signal<Out, U<8>>,
    rows_u: BumpRowsU,
    rows_v: BumpRowsV,
    luminances: Luminances,
    du: DFF<U<8>>,
    dv: DFF<U<8>>,
    l: DFF<U<8>>,
    along_u: Offset,
    along_v: Offset,
    /// The luminance's two terms and their sum, in 256ths of a code.
    scaled: DFF<U<27>>,
    addend: DFF<U<27>>,
    sum: DFF<U<27>>,
    saturated: DFF<U<8>>,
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
        self.du.d.next = 0.into();
        self.dv.d.next = 0.into();
        if self.bumped.val() {
            self.du.d.next = (self.texel.val().r ^ 128).into();
            self.dv.d.next = (self.texel.val().g ^ 128).into();
        }
        self.l.d.next = self.texel.val().b;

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
        self.saturated.d.next = self.sum.q.val().get_bits::<8>(8);
        if self.sum.q.val().get_bit(26) {
            self.saturated.d.next = 0.into();
        } else if self.sum.q.val().get_bits::<10>(16).any() {
            self.saturated.d.next = 255.into();
        }
        self.luminance.next = self.saturated.q.val();
    }
}
