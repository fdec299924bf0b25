//! The mixer: Gouraud shading, the combiner, specular, fog, the blend and dither, on one multiplier.
//!
//! Each of those is a sum of products for each channel. The *recipe* lists the terms that the draw's
//! state calls for, and the mixer goes through it once for each fragment, a term each clock. It has
//! no branch and no interlock: the recipe leaves time between a sum and its first use.

mod recipe;
mod sums;

use hal6_protocol::compact::{Barycentric, Operand, ShaderInput, ShaderOutput, Store, Term};
use hal6_rtl::pixel::Bayer;
use hal6_rtl::prelude::*;

use crate::interpolator::Fragment;
use crate::load::Load;
use crate::sampler::Texel;
use recipe::Recipe;
use sums::{Purpose, Sums};

record! {
    /// A channel that leaves the mixer, shown for one clock.
    pub struct Mixed {
        value: U<8>,
        channel: U<2>,
        drain: ShaderOutput,
        /// It is the fragment's last.
        ends: bool,
        /// Apart from that: a texel of the fragment is the colour key.
        keyed: bool,
    }
}

/// A copy of the registers, for one of a term's two numbers. Latency 1.
#[derive(LogicBlock, Default)]
struct RegisterFile {
    clock: Signal<In, Clock>,
    write: Signal<In, bool>,
    write_address: Signal<In, U<9>>,
    write_data: Signal<In, U<8>>,
    ingredient: Signal<In, Operand>,
    channel: Signal<In, U<2>>,
    /// The register's channel, and which that is.
    stored: Signal<Out, U<8>>,
    lane: Signal<Out, U<2>>,
    /// The name is no register's, but this code.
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

        self.name.next = self.ingredient.val().name;
        self.was_lane.d.next = self.channel.val();
        if self.ingredient.val().alpha {
            self.was_lane.d.next = 3.into();
        }
        self.registers.read_address.next = ((self.name.val() << 2) | self.was_lane.d.val()).into();
        self.was_special.d.next = self.name.val().get_bits::<4>(3).all();
        self.was_code.d.next = self.name.val().get_bits::<3>(0);
        self.was_complement.d.next = bits::<1>(self.ingredient.val().complement).into();

        self.stored.next = self.registers.read_data.val();
        self.lane.next = self.was_lane.q.val();
        self.special.next = self.was_special.q.val();
        self.code.next = self.was_code.q.val();
        self.flip.next = signed_cast(self.was_complement.q.val()).into();
    }
}

#[derive(LogicBlock, Default)]
pub struct Mixer {
    pub clock: Signal<In, Clock>,
    pub load: Signal<In, Load>,
    /// A fragment, which stays until `mixed` ends it.
    pub offered: Signal<In, bool>,
    pub fragment: Signal<In, Fragment>,
    /// What the feeds give. A texel is read a clock after it is taken.
    pub texels: Rx<Texel>,
    pub target: Signal<In, Word>,
    pub luminance: Signal<In, U<8>>,
    pub mixed: Signal<Out, Mixed>,
    /// It has a fragment, and is not waiting for a texel.
    pub busy: Signal<Out, bool>,
    recipe: Recipe,
    term: Signal<Local, Term>,
    operands: [RegisterFile; 2],
    purpose: DFF<Purpose>,
    store: Signal<Local, Store>,
    feed: Signal<Local, ShaderInput>,
    texel: Signal<Local, Word>,
    bayer: Bayer,
    value: Signal<Local, U<8>>,
    share: Signal<Local, Barycentric>,
    first_share: DFF<U<12>>,
    sums: Sums,
    result: Signal<Local, U<7>>,
    drain: Signal<Local, ShaderOutput>,
}

impl Logic for Mixer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, purpose, first_share);
        clock!(self, clock, recipe, sums);

        // Clock 0: a term, and its registers' addresses.
        self.recipe.load.next = self.load.val();
        self.recipe.offered.next = self.offered.val();
        self.recipe.texel_waits.next = self.texels.valid.val();
        self.texels.ready.next = self.recipe.texel_taken.val();
        self.busy.next = self.offered.val() && !self.recipe.starved.val();
        self.term.next = self.recipe.term.val();
        self.operands[0].ingredient.next = self.term.val().value;
        self.operands[1].ingredient.next = self.term.val().factor;
        self.purpose.d.next = self.recipe.purpose.val();

        // Clock 1: its two numbers.
        self.texel.next = self.texels.data.val().color;
        self.bayer.place.next = self.fragment.val().place;
        self.feed.next = unsigned_cast(self.operands[0].code.val());
        self.value.next = self.operands[0].stored.val();
        if self.operands[0].special.val() {
            match self.feed.val() {
                ShaderInput::Texel => {
                    self.value.next = self.texel.val().get_bits::<8>(self.operands[0].lane.val().index() * 8)
                }
                ShaderInput::Target => {
                    self.value.next = self.target.val().get_bits::<8>(self.operands[0].lane.val().index() * 8)
                }
                ShaderInput::Luminance => self.value.next = self.luminance.val(),
                ShaderInput::Fog => self.value.next = self.fragment.val().fog,
                _ => self.value.next = ((self.bayer.rank.val() << 4) | 8).into(),
            }
        }
        self.sums.value.next = (self.value.val() ^ self.operands[0].flip.val()).into();

        // A share is the middle of the range that its 12 bits stand for, and the three add up to 2^13.
        self.first_share.d.next = (!(self.fragment.val().b1 + self.fragment.val().b2)).into();
        self.share.next = unsigned_cast(self.operands[1].code.val());
        self.sums.factor.next = (self.operands[1].stored.val() ^ self.operands[1].flip.val()).into();
        if self.operands[1].special.val() {
            match self.share.val() {
                Barycentric::First => self.sums.factor.next = (self.first_share.q.val() << 1).into(),
                Barycentric::Second => self.sums.factor.next = ((self.fragment.val().b1 << 1) | 1).into(),
                _ => self.sums.factor.next = ((self.fragment.val().b2 << 1) | 1).into(),
            }
        }
        self.sums.i.next = self.purpose.q.val();

        // Clock 5: a finished sum goes to its register, or leaves.
        self.result.next = self.sums.o.val().result;
        self.drain.next = ShaderOutput::Nowhere;
        if self.sums.o.val().finishes && self.result.val().get_bits::<4>(3).all() {
            self.drain.next = unsigned_cast(self.result.val());
        }
        self.mixed.next.drain = self.drain.val();
        self.mixed.next.value = self.sums.channel.val();
        self.mixed.next.channel = self.sums.o.val().channel;
        self.mixed.next.ends = self.sums.o.val().ends;
        self.mixed.next.keyed = self.texels.ready.val() && self.texels.data.val().keyed;

        self.store.next = self.load.val().store;
        for side in 0..2 {
            self.operands[side].clock.next = self.clock.val();
            self.operands[side].channel.next = self.recipe.channel.val();
            self.operands[side].write.next = self.sums.o.val().finishes || self.store.val() == Store::Colors;
            self.operands[side].write_address.next = self.load.val().address.to_bits().into();
            self.operands[side].write_data.next = self.load.val().value.to_bits().into();
            if self.sums.o.val().finishes {
                self.operands[side].write_address.next = ((self.result.val() << 2) | self.sums.o.val().channel).into();
                self.operands[side].write_data.next = self.sums.channel.val();
            }
        }
    }
}
