//! The depth test, by z or by w, and what a fragment leaves in the depth and stencil buffer.

use hal6_blocks::pixel::depth::{ClampW, Comparison, DepthBias};
use hal6_blocks::pixel::stencil::StencilTest;
use hal6_blocks::prelude::*;
use hal6_protocol::state::{PixelState, References, StencilState};

/// The code that a fragment is tested with and writes.
#[derive(LogicBlock, Default)]
pub struct FragmentDepth {
    pub clock: Signal<In, Clock>,
    pub by_w: Signal<In, bool>,
    /// `ZBIAS`, in units of 256 codes.
    pub bias: Signal<In, U<5>>,
    pub z: Signal<In, DepthCode>,
    pub w: Signal<In, EyeW>,
    pub code: Signal<Out, DepthCode>,
    clamp_w: ClampW,
    chosen: DFF<DepthCode>,
    depth_bias: DepthBias,
    biased: DFF<DepthCode>,
}

impl FragmentDepth {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 2;
}

impl Logic for FragmentDepth {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, chosen, biased);
        self.clamp_w.i.next = self.w.val();
        self.chosen.d.next = self.z.val();
        if self.by_w.val() {
            self.chosen.d.next = self.clamp_w.o.val();
        }
        self.depth_bias.depth.next = self.chosen.q.val();
        self.depth_bias.bias.next = self.bias.val();
        self.biased.d.next = self.depth_bias.biased.val();
        self.code.next = self.biased.q.val();
    }
}

/// Both tests, and the buffer's new value.
#[derive(LogicBlock, Default)]
pub struct DepthStencilTest {
    pub clock: Signal<In, Clock>,
    pub pixel: Signal<In, PixelState>,
    pub stencil: Signal<In, StencilState>,
    pub references: Signal<In, References>,
    pub incoming: Signal<In, DepthCode>,
    pub stored: Signal<In, DepthStencil>,
    pub updated: Signal<Out, DepthStencil>,
    /// Both tests passed.
    pub drawn: Signal<Out, bool>,
    /// One failed, and the stencil is kept.
    pub hidden: Signal<Out, bool>,
    depth_test: Comparison<24>,
    stencil_test: StencilTest,
    new_depth: Delay<DepthCode, { DepthStencilTest::LATENCY - 1 }>,
    old_depth: Delay<DepthCode, { DepthStencilTest::LATENCY - 1 }>,
    passed: DFF<bool>,
    depth: DFF<DepthCode>,
    draws: DFF<bool>,
    hides: DFF<bool>,
}

impl DepthStencilTest {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = StencilTest::LATENCY;
}

impl Logic for DepthStencilTest {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, passed, depth, draws, hides);
        clock!(self, clock, depth_test, stencil_test, new_depth, old_depth);

        // 1: the two comparisons.
        self.depth_test.func.next = self.pixel.val().depth_func;
        self.depth_test.incoming.next = self.incoming.val();
        self.depth_test.stored.next = self.stored.val().depth;
        self.stencil_test.stencil.next = self.stencil.val();
        self.stencil_test.reference.next = self.references.val().stencil;
        self.stencil_test.stored.next = self.stored.val().stencil;
        self.new_depth.i.next = self.incoming.val();
        self.old_depth.i.next = self.stored.val().depth;

        // 2: they choose the stencil operation.
        self.stencil_test.depth_passed.next = self.depth_test.passes.val();
        self.passed.d.next = self.depth_test.passes.val() && self.stencil_test.passes.val();

        // 3: the new values.
        self.depth.d.next = self.old_depth.o.val();
        if self.passed.q.val() && self.pixel.val().depth_write {
            self.depth.d.next = self.new_depth.o.val();
        }
        self.draws.d.next = self.passed.q.val();
        self.hides.d.next = !self.passed.q.val() && self.stencil_test.keeps.val();
        self.updated.next.depth = self.depth.q.val();
        self.updated.next.stencil = self.stencil_test.updated.val();
        self.drawn.next = self.draws.q.val();
        self.hidden.next = self.hides.q.val();
    }
}

latency_tests! {
    fragment_code: FragmentDepth, by_w, z, w => code in FragmentDepth::LATENCY;
    depth_stencil_test: DepthStencilTest, pixel, stencil, incoming, stored => drawn in DepthStencilTest::LATENCY;
}
