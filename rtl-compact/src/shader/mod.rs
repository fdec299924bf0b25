//! The shader: Gouraud shading, the combiner, specular, fog, the blend and dither, on one multiplier.
//!
//! Each of those is a sum of products for each channel. The pixel program, which `hal6-microcode` compiles from the
//! draw's state, lists the terms. The shader runs it once for each fragment, a term each clock. There is no branch and
//! no interlock: the compiler leaves time between a sum and its first use.

mod accumulator;
mod sequencer;

use hal6_blocks::pixel::output::Threshold;
use hal6_blocks::prelude::*;
use hal6_protocol::compact::{Barycentric, Operand, SHADER_LATENCY, ShaderInput, ShaderOutput, Store, Term};

use crate::interpolator::Fragment;
use crate::load::Load;
use crate::sampler::Texel;
use accumulator::{Accumulator, TermControl};
use sequencer::Sequencer;

// A term reads its registers, passes the accumulator, and is written back.
const _: () = assert!(SHADER_LATENCY == RAM_LATENCY + Accumulator::LATENCY + 1);

record! {
    /// A channel that leaves the shader, shown for one clock.
    pub struct Shaded {
        value: U<8>,
        channel: U<2>,
        destination: ShaderOutput,
        /// It is the fragment's last channel.
        ends: bool,
        /// A texel of the fragment matches the colour key. This pulse is independent of the other fields.
        keyed: bool,
    }
}

/// A copy of the registers, for one of a term's two operands. A read takes `RAM_LATENCY`.
#[derive(LogicBlock, Default)]
struct RegisterFile {
    clock: Signal<In, Clock>,
    write: Signal<In, bool>,
    write_address: Signal<In, U<9>>,
    write_data: Signal<In, U<8>>,
    operand: Signal<In, Operand>,
    channel: Signal<In, U<2>>,
    /// The register's channel, and which that is.
    stored: Signal<Out, U<8>>,
    lane: Signal<Out, U<2>>,
    /// The operand is not a register, but the `ShaderInput` or `Barycentric` with this code.
    special: Signal<Out, bool>,
    code: Signal<Out, U<3>>,
    /// All ones if the number is to be complemented.
    flip: Signal<Out, U<8>>,
    name: Signal<Local, U<7>>,
    registers: Ram<U<8>, 9>,
    was_lane: DFF<U<2>>,
    was_special: DFF<bool>,
    was_code: DFF<U<3>>,
    was_complement: DFF<U<1>>,
}

impl Logic for RegisterFile {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, was_lane, was_special, was_code, was_complement);
        clock!(self, clock, registers);
        self.registers.write_enable.next = self.write.val();
        self.registers.write_address.next = self.write_address.val();
        self.registers.write_data.next = self.write_data.val();

        self.name.next = self.operand.val().name;
        self.was_lane.d.next = self.channel.val();
        if self.operand.val().alpha {
            self.was_lane.d.next = 3.into();
        }
        self.registers.read_address.next = ((self.name.val() << 2) | self.was_lane.d.val()).into();
        self.was_special.d.next = self.name.val().get_bits::<4>(3).all();
        self.was_code.d.next = self.name.val().get_bits::<3>(0);
        self.was_complement.d.next = bits::<1>(self.operand.val().complement).into();

        self.stored.next = self.registers.read_data.val();
        self.lane.next = self.was_lane.q.val();
        self.special.next = self.was_special.q.val();
        self.code.next = self.was_code.q.val();
        self.flip.next = signed_cast(self.was_complement.q.val()).into();
    }
}

#[derive(LogicBlock, Default)]
pub struct Shader {
    pub clock: Signal<In, Clock>,
    pub load: Signal<In, Load>,
    /// A fragment, which stays until `shaded` ends it.
    pub offered: Signal<In, bool>,
    pub fragment: Signal<In, Fragment>,
    /// Each `ShaderInput`. A texel is read a clock after it is taken.
    pub texels: Rx<Texel>,
    pub target: Signal<In, Word>,
    pub luminance: Signal<In, U<8>>,
    pub shaded: Signal<Out, Shaded>,
    /// It has a fragment, and is not waiting for a texel.
    pub busy: Signal<Out, bool>,
    sequencer: Sequencer,
    term: Signal<Local, Term>,
    operands: [RegisterFile; 2],
    control: DFF<TermControl>,
    store: Signal<Local, Store>,
    fed: Signal<Local, ShaderInput>,
    texel: Signal<Local, Word>,
    dither: Threshold,
    value: Signal<Local, U<8>>,
    vertex: Signal<Local, Barycentric>,
    first_weight: DFF<U<12>>,
    accumulator: Accumulator,
    result: Signal<Local, U<7>>,
    destination: Signal<Local, ShaderOutput>,
}

impl Logic for Shader {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, control, first_weight);
        clock!(self, clock, sequencer, accumulator);

        // Clock 0: a term, and its registers' addresses.
        self.sequencer.load.next = self.load.val();
        self.sequencer.offered.next = self.offered.val();
        self.sequencer.texel_waits.next = self.texels.valid.val();
        self.texels.ready.next = self.sequencer.texel_taken.val();
        self.busy.next = self.offered.val() && !self.sequencer.starved.val();
        self.term.next = self.sequencer.term.val();
        self.operands[0].operand.next = self.term.val().value;
        self.operands[1].operand.next = self.term.val().factor;
        self.control.d.next = self.sequencer.control.val();

        // Clock 1: its two operands.
        self.texel.next = self.texels.data.val().color;
        self.dither.position.next = self.fragment.val().position;
        self.fed.next = unsigned_cast(self.operands[0].code.val());
        self.value.next = self.operands[0].stored.val();
        if self.operands[0].special.val() {
            match self.fed.val() {
                ShaderInput::Texel => {
                    self.value.next = self.texel.val().get_bits::<8>(self.operands[0].lane.val().index() * 8)
                }
                ShaderInput::Target => {
                    self.value.next = self.target.val().get_bits::<8>(self.operands[0].lane.val().index() * 8)
                }
                ShaderInput::Luminance => self.value.next = self.luminance.val(),
                ShaderInput::Fog => self.value.next = self.fragment.val().fog,
                _ => self.value.next = self.dither.threshold.val(),
            }
        }
        self.accumulator.value.next = (self.value.val() ^ self.operands[0].flip.val()).into();

        // A weight is the middle of the range that its 12 bits stand for, and the three add up to 2^13.
        self.first_weight.d.next = (!(self.fragment.val().b1 + self.fragment.val().b2)).into();
        self.vertex.next = unsigned_cast(self.operands[1].code.val());
        self.accumulator.factor.next = (self.operands[1].stored.val() ^ self.operands[1].flip.val()).into();
        if self.operands[1].special.val() {
            match self.vertex.val() {
                Barycentric::First => self.accumulator.factor.next = (self.first_weight.q.val() << 1).into(),
                Barycentric::Second => self.accumulator.factor.next = ((self.fragment.val().b1 << 1) | 1).into(),
                _ => self.accumulator.factor.next = ((self.fragment.val().b2 << 1) | 1).into(),
            }
        }
        self.accumulator.i.next = self.control.q.val();

        // Clock 5: a finished sum goes to its register, or leaves.
        self.result.next = self.accumulator.o.val().result;
        self.destination.next = ShaderOutput::Nowhere;
        if self.accumulator.o.val().finishes && self.result.val().get_bits::<4>(3).all() {
            self.destination.next = unsigned_cast(self.result.val());
        }
        self.shaded.next.destination = self.destination.val();
        self.shaded.next.value = self.accumulator.channel.val();
        self.shaded.next.channel = self.accumulator.o.val().channel;
        self.shaded.next.ends = self.accumulator.o.val().ends;
        self.shaded.next.keyed = self.texels.ready.val() && self.texels.data.val().keyed;

        self.store.next = self.load.val().store;
        for side in 0..2 {
            self.operands[side].clock.next = self.clock.val();
            self.operands[side].channel.next = self.sequencer.channel.val();
            self.operands[side].write.next = self.accumulator.o.val().finishes || self.store.val() == Store::Colors;
            self.operands[side].write_address.next = self.load.val().address.to_bits().into();
            self.operands[side].write_data.next = self.load.val().value.to_bits().into();
            if self.accumulator.o.val().finishes {
                self.operands[side].write_address.next =
                    ((self.result.val() << 2) | self.accumulator.o.val().channel).into();
                self.operands[side].write_data.next = self.accumulator.channel.val();
            }
        }
    }
}

#[cfg(test)]
mod tests;
