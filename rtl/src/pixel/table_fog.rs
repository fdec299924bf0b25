//! Table fog: the fog factor from a fragment's own distance. A factor of 255 is no fog.

use hal6_blocks::math::WideProduct;
use hal6_blocks::pixel::fog::{ClampArgument, ClampExponent, Decay, LinearFactor};
use hal6_blocks::prelude::*;
use hal6_protocol::state::FogMode;

/// The clocks to the argument x.
const ARGUMENT: usize = 2 + WideProduct::LATENCY + 1;

/// The factor at a distance, within 1.25 codes.
#[derive(LogicBlock, Default)]
pub struct TableFog {
    pub clock: Signal<In, Clock>,
    pub mode: Signal<In, FogMode>,
    /// The state's `FogStart` and `FogScale`.
    pub start: Signal<In, Word>,
    pub scale: Signal<In, Word>,
    pub distance: Signal<In, U<32>>,
    /// With mode `None` it has no meaning.
    pub factor: Signal<Out, Unorm8>,
    held: DFF<U<33>>,
    beyond: DFF<U<34>>,
    scaled: WideProduct,
    clamp_argument: ClampArgument,
    /// The argument x, from 0 to just under 16, in Q4.12.
    argument: DFF<U<16>>,
    plain: DFF<U<16>>,
    /// Q8.24.
    square: DFF<U<32>>,
    clamp_exponent: ClampExponent,
    exponent: DFF<U<12>>,
    decay: Decay,
    /// 255x + ½, in Q12.12.
    ramp: DFF<U<24>>,
    linear_factor: LinearFactor,
    linear: Delay<Unorm8, { TableFog::LATENCY - ARGUMENT - 1 }>,
}

impl TableFog {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = ARGUMENT + 2 + Decay::LATENCY;
}

impl Logic for TableFog {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held, beyond, argument, plain, square, exponent, ramp);
        clock!(self, clock, scaled, decay, linear);

        // x = (distance − start) × scale, clamped.
        self.held.d.next = self.distance.val().to_bits().into();
        self.beyond.d.next = (signed_cast(self.held.q.val()) - signed_cast(self.start.val())).into();
        self.scaled.a.next = signed_cast(self.beyond.q.val()).into();
        self.scaled.b.next = signed_cast(self.scale.val()).into();
        self.clamp_argument.i.next = self.scaled.product.val().get_bits::<45>(20);
        self.argument.d.next = self.clamp_argument.o.val();

        // 2^−x or 2^−x².
        self.plain.d.next = self.argument.q.val();
        self.square.d.next = (self.argument.q.val() * self.argument.q.val()).into();
        self.clamp_exponent.i.next = self.square.q.val().get_bits::<16>(16);
        self.exponent.d.next = self.clamp_exponent.o.val();
        if self.mode.val() == FogMode::Exp {
            self.exponent.d.next = self.plain.q.val().get_bits::<12>(4);
        }
        self.decay.exponent.next = self.exponent.q.val();

        // Beside them, 1 − x.
        self.ramp.d.next = (((self.argument.q.val() << 8) + 2048) - self.argument.q.val()).into();
        self.linear_factor.ramp.next = self.ramp.q.val().get_bits::<12>(12).to_bits().into();
        self.linear.i.next = self.linear_factor.factor.val();

        self.factor.next = self.decay.factor.val();
        if self.mode.val() == FogMode::Linear {
            self.factor.next = self.linear.o.val();
        }
    }
}

latency_tests! {
    table_fog: TableFog, start, scale, distance => factor in TableFog::LATENCY;
}
