//! The alpha test, and the blend with the frame buffer: source × its factor + destination × its factor.

use hal6_protocol::formula::{self, BlendInput, Operand};
use hal6_protocol::state::{Blend, PixelState, References};

use super::depth::{COMPARISON_LATENCY, Comparison};
use crate::math::{Mix, Scale255};
use crate::memory::Lookup;
use crate::prelude::*;

/// Whether a fragment passes the alpha test.
#[derive(LogicBlock, Default)]
pub struct AlphaTest {
    pub clock: Signal<In, Clock>,
    pub pixel: Signal<In, PixelState>,
    pub references: Signal<In, References>,
    pub alpha: Signal<In, Unorm8>,
    pub passes: Signal<Out, bool>,
    comparison: Comparison<8>,
}

impl AlphaTest {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = COMPARISON_LATENCY;
}

impl Logic for AlphaTest {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, comparison);
        self.comparison.func.next = self.pixel.val().alpha_func;
        self.comparison.incoming.next = self.alpha.val();
        self.comparison.stored.next = self.references.val().alpha;
        self.passes.next = self.comparison.passes.val();
    }
}

record! {
    /// What one channel's factors are made from.
    pub struct Operands {
        source: Unorm8,
        dest: Unorm8,
        source_alpha: Unorm8,
        dest_alpha: Unorm8,
        /// From [`SaturatedAlpha`], or 1 in the alpha channel.
        saturated: Unorm8,
    }

    /// The multiplexer settings that give a factor.
    pub struct FactorSelect {
        from: BlendInput,
        complement: bool,
    }
}

impl From<Blend> for FactorSelect {
    fn from(factor: Blend) -> Self {
        let Operand { input, complement } = formula::blend_factor(factor);
        Self { from: input, complement }
    }
}

/// Decodes `SRCBLEND` or `DESTBLEND`.
pub type FactorDecoder = Lookup<Blend, FactorSelect, { Blend::ALL.len() }>;

/// `SRCALPHASAT`: min(source alpha, 1 − destination alpha).
#[derive(LogicBlock, Default)]
pub struct SaturatedAlpha {
    pub source_alpha: Signal<In, Unorm8>,
    pub dest_alpha: Signal<In, Unorm8>,
    pub value: Signal<Out, Unorm8>,
    uncovered: Signal<Local, Unorm8>,
}

impl Logic for SaturatedAlpha {
    #[hdl_gen]
    fn update(&mut self) {
        self.uncovered.next = (!self.dest_alpha.val()).into();
        self.value.next = self.source_alpha.val();
        if self.uncovered.val() < self.source_alpha.val() {
            self.value.next = self.uncovered.val();
        }
    }
}

/// A factor's value in one channel.
#[derive(LogicBlock, Default)]
struct Factor {
    select: Signal<In, FactorSelect>,
    operands: Signal<In, Operands>,
    value: Signal<Out, Unorm8>,
    from: Signal<Local, BlendInput>,
    plain: Signal<Local, Unorm8>,
}

impl Logic for Factor {
    #[hdl_gen]
    fn update(&mut self) {
        self.from.next = self.select.val().from;
        match self.from.val() {
            BlendInput::Source => self.plain.next = self.operands.val().source,
            BlendInput::Dest => self.plain.next = self.operands.val().dest,
            BlendInput::SourceAlpha => self.plain.next = self.operands.val().source_alpha,
            BlendInput::DestAlpha => self.plain.next = self.operands.val().dest_alpha,
            BlendInput::SaturatedAlpha => self.plain.next = self.operands.val().saturated,
            _ => self.plain.next = 0.into(),
        }
        self.value.next = self.plain.val();
        if self.select.val().complement {
            self.value.next = (!self.plain.val()).into();
        }
    }
}

/// One channel, rounded once.
#[derive(LogicBlock, Default)]
pub struct BlendChannel {
    pub clock: Signal<In, Clock>,
    /// Steady during a draw.
    pub source_select: Signal<In, FactorSelect>,
    pub dest_select: Signal<In, FactorSelect>,
    pub operands: Signal<In, Operands>,
    pub blended: Signal<Out, Unorm8>,
    held: DFF<Operands>,
    of_source: Factor,
    of_dest: Factor,
    source: DFF<Unorm8>,
    source_factor: DFF<Unorm8>,
    dest: DFF<Unorm8>,
    dest_factor: DFF<Unorm8>,
    mix: Mix,
    scale: Scale255,
    result: DFF<Unorm8>,
}

impl BlendChannel {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 2 + Mix::LATENCY + 1;
}

impl Logic for BlendChannel {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held, source, source_factor, dest, dest_factor, result);
        clock!(self, clock, mix);
        self.held.d.next = self.operands.val();

        self.of_source.select.next = self.source_select.val();
        self.of_source.operands.next = self.held.q.val();
        self.of_dest.select.next = self.dest_select.val();
        self.of_dest.operands.next = self.held.q.val();
        self.source.d.next = self.held.q.val().source;
        self.source_factor.d.next = self.of_source.value.val();
        self.dest.d.next = self.held.q.val().dest;
        self.dest_factor.d.next = self.of_dest.value.val();

        self.mix.a.next = self.source.q.val();
        self.mix.b.next = self.source_factor.q.val();
        self.mix.c.next = self.dest.q.val();
        self.mix.d.next = self.dest_factor.q.val();
        self.scale.sum.next = self.mix.sum.val().to_bits().into();
        self.result.d.next = self.scale.channel.val();
        self.blended.next = self.result.q.val();
    }
}

latency_tests! {
    alpha_test: AlphaTest, pixel, references, alpha => passes in AlphaTest::LATENCY;
    blend: BlendChannel, source_select, dest_select, operands => blended in BlendChannel::LATENCY;
}
