//! Specular and fog: their effect on a colour. `table` has table fog's factor. A factor of 1 is no fog.

mod table;

pub use table::{ClampArgument, ClampExponent, Decay, LinearFactor};

use hal6_protocol::formula::{self, FogInput};

use crate::math::{Mix, Saturate, Scale255};
use crate::prelude::*;

/// Wires the inputs to the four operands of [`formula::fog`]. Its selects are constants, so it costs only inverters.
#[derive(LogicBlock)]
struct Operands {
    color: Signal<In, Unorm8>,
    fog_color: Signal<In, Unorm8>,
    factor: Signal<In, Unorm8>,
    values: [Signal<Out, Unorm8>; 4],
    inputs: [Constant<FogInput>; 4],
    /// All ones for a complement.
    masks: [Constant<Unorm8>; 4],
    plain: Signal<Local, Unorm8>,
}

impl Default for Operands {
    fn default() -> Self {
        let [first, second] = formula::fog();
        assert!(!first.subtract && !second.subtract, "the fog unit only adds");
        let operands = [first.value, first.factor, second.value, second.factor];
        Self {
            color: Signal::default(),
            fog_color: Signal::default(),
            factor: Signal::default(),
            values: Default::default(),
            inputs: operands.map(|operand| Constant::new(operand.input)),
            masks: operands.map(|operand| Constant::new(U::new(if operand.complement { 255 } else { 0 }))),
            plain: Signal::default(),
        }
    }
}

impl Logic for Operands {
    #[hdl_gen]
    fn update(&mut self) {
        for index in 0..4 {
            self.plain.next = self.factor.val();
            if self.inputs[index].val() == FogInput::Color {
                self.plain.next = self.color.val();
            } else if self.inputs[index].val() == FogInput::FogColor {
                self.plain.next = self.fog_color.val();
            }
            self.values[index].next = (self.plain.val() ^ self.masks[index].val()).into();
        }
    }
}

/// One channel: adds the specular colour and saturates, then mixes in the fog and rounds.
#[derive(LogicBlock, Default)]
pub struct FogChannel {
    pub clock: Signal<In, Clock>,
    pub color: Signal<In, Unorm8>,
    pub specular: Signal<In, Unorm8>,
    pub factor: Signal<In, Unorm8>,
    pub fog_color: Signal<In, Unorm8>,
    pub fogged: Signal<Out, Unorm8>,
    lit: Saturate<9, 8>,
    operands: Operands,
    held: [DFF<Unorm8>; 4],
    mix: Mix,
    scale: Scale255,
    result: DFF<Unorm8>,
}

impl FogChannel {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 1 + Mix::LATENCY + 1;
}

impl Logic for FogChannel {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, result);
        clock!(self, clock, mix);
        self.lit.i.next = (self.color.val() + self.specular.val()).into();
        self.operands.color.next = self.lit.o.val();
        self.operands.fog_color.next = self.fog_color.val();
        self.operands.factor.next = self.factor.val();
        for index in 0..4 {
            self.held[index].clock.next = self.clock.val();
            self.held[index].d.next = self.operands.values[index].val();
        }

        self.mix.a.next = self.held[0].q.val();
        self.mix.b.next = self.held[1].q.val();
        self.mix.c.next = self.held[2].q.val();
        self.mix.d.next = self.held[3].q.val();
        self.scale.sum.next = self.mix.sum.val().to_bits().into();
        self.result.d.next = self.scale.channel.val();
        self.fogged.next = self.result.q.val();
    }
}

latency_tests! {
    fog: FogChannel, color, specular, factor, fog_color => fogged in FogChannel::LATENCY;
}
