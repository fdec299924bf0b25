//! Fetches the pixel program: each sum's terms for one channel, and then again for the next.

use hal6_blocks::math::Code;
use hal6_blocks::prelude::*;
use hal6_protocol::compact::{Operand, SHADER_REGISTERS, ShaderInput, Span, Store, Term};

use super::accumulator::TermControl;
use crate::load::Load;

#[derive(LogicBlock, Default)]
pub struct Sequencer {
    pub clock: Signal<In, Clock>,
    pub load: Signal<In, Load>,
    /// There is a fragment. This falls for a clock or more before the next.
    pub offered: Signal<In, bool>,
    pub texel_waits: Signal<In, bool>,
    pub texel_taken: Signal<Out, bool>,
    /// This clock's term, the channel that it is for, and what becomes of it.
    pub term: Signal<Out, Term>,
    pub channel: Signal<Out, U<2>>,
    pub control: Signal<Out, TermControl>,
    /// The next term reads a texel that the sampler has not delivered yet.
    pub starved: Signal<Out, bool>,
    terms: Ram<Term, 8>,
    store: Signal<Local, Store>,
    /// The address of this term, and of the first term of its sum.
    address: DFF<U<8>>,
    first: DFF<U<8>>,
    /// The channels that are done.
    count: DFF<U<2>>,
    /// The fragment's last term has gone.
    spent: DFF<bool>,
    span: Signal<Local, Span>,
    value: Signal<Local, Operand>,
    texel: Code<U<7>, SHADER_REGISTERS, { ShaderInput::Texel as usize }>,
    wants_texel: Signal<Local, bool>,
    goes: Signal<Local, bool>,
    last_channel: Signal<Local, bool>,
}

impl Logic for Sequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, address, first, count, spent);
        clock!(self, clock, terms);
        self.store.next = self.load.val().store;
        self.terms.write_enable.next = self.store.val() == Store::Recipe;
        self.terms.write_address.next = self.load.val().address.to_bits().into();
        self.terms.write_data.next = unsigned_cast(self.load.val().value);

        self.term.next = self.terms.read_data.val();
        self.span.next = self.term.val().span;
        self.value.next = self.term.val().value;
        self.channel.next = self.count.q.val();
        self.last_channel.next = self.count.q.val() == 2;
        if self.span.val() == Span::Alpha {
            self.channel.next = 3.into();
            self.last_channel.next = true;
        } else if self.span.val() == Span::All {
            self.last_channel.next = self.count.q.val() == 3;
        }

        self.wants_texel.next = self.value.val().name == self.texel.code.val();
        self.starved.next = self.wants_texel.val() && !self.texel_waits.val();
        self.goes.next = self.offered.val() && !self.spent.q.val() && !self.starved.val();
        self.texel_taken.next = self.wants_texel.val() && self.count.q.val() == 3;

        self.control.next.valid = self.goes.val();
        self.control.next.subtract = self.goes.val() && self.term.val().subtract;
        self.control.next.finishes =
            self.goes.val() && self.term.val().last && (self.last_channel.val() || self.span.val() != Span::Across);
        self.control.next.ends = self.goes.val() && self.term.val().ends && self.last_channel.val();
        self.control.next.scale = self.term.val().scale;
        self.control.next.result = self.term.val().result;
        self.control.next.channel = self.channel.val();
        if self.span.val() == Span::Across {
            self.control.next.channel = 3.into();
        }

        if self.goes.val() {
            self.address.d.next = (self.address.q.val() + 1).into();
            if self.term.val().last && self.last_channel.val() {
                self.first.d.next = (self.address.q.val() + 1).into();
                self.count.d.next = 0.into();
                self.spent.d.next = self.term.val().ends;
            } else if self.term.val().last {
                self.address.d.next = self.first.q.val();
                self.count.d.next = (self.count.q.val() + 1).into();
            }
        }
        if !self.offered.val() {
            self.address.d.next = 0.into();
            self.first.d.next = 0.into();
            self.spent.d.next = false;
        }
        self.terms.read_address.next = self.address.d.val();
    }
}
