//! What is done to a fragment after it is textured: the colour key, stipple and the alpha test;
//! specular, fog and the blend; and the write to the tile. A fragment each clock.

use hal6_blocks::pixel::blend::AlphaTest;
use hal6_blocks::prelude::*;
use hal6_protocol::state::{GlobalWord, PixelState, References};

use super::TestResult;
use super::finish::Finish;
use super::output::Output;
use super::stipple::Stipple;
use crate::broadcast::{Global, StateWrite};
use crate::fragment::StageResult;
use crate::raster::PixelLock;

/// The clocks from the inputs to the results of stipple and the alpha test.
const TESTED: usize = 1 + Stipple::LATENCY;

record! {
    /// Which of its pixel's two words a fragment writes.
    struct Writes {
        color: bool,
        depth_stencil: bool,
    }
}

/// Joins each fragment's colour to the result of its early tests, and writes it if it survives.
#[derive(LogicBlock, Default)]
pub struct WriteBack {
    pub clock: Signal<In, Clock>,
    /// Pixel state. The words that it uses change only while no fragment is in flight.
    pub state: Signal<In, StateWrite>,
    /// The results of the early tests, for all fragments.
    pub test_results: Rx<TestResult>,
    /// The colours of those that are not hidden.
    pub results: Rx<StageResult>,
    /// A fragment that is finished, whether or not it writes its pixel.
    pub retired: Signal<Out, PixelLock>,
    /// The pixel's new colour.
    pub color: Signal<Out, Argb>,
    /// Write it.
    pub color_enable: Signal<Out, bool>,
    /// The pixel's new depth and stencil.
    pub depth_stencil: Signal<Out, DepthStencil>,
    /// Write them.
    pub depth_stencil_enable: Signal<Out, bool>,
    pixel: Global<PixelState, { GlobalWord::Pixel as usize }>,
    references: Global<References, { GlobalWord::References as usize }>,
    fog_color: Global<Word, { GlobalWord::FogColor as usize }>,
    lock: DFF<PixelLock>,
    textured: DFF<StageResult>,
    /// The writes that are left after the early tests and the colour key.
    wanted: Delay<Writes, TESTED>,
    stipple: Stipple,
    alpha_test: AlphaTest,
    alpha_passed: Delay<bool, { Stipple::LATENCY - AlphaTest::LATENCY }>,
    /// The writes that are left after every test.
    granted: Delay<Writes, { WriteBack::LATENCY - TESTED }>,
    finish: Finish,
    finishing: Delay<PixelLock, { Finish::LATENCY }>,
    format: Output,
    formatting: Delay<PixelLock, { Output::LATENCY }>,
    depths: Delay<DepthStencil, { WriteBack::LATENCY }>,
    unkeyed: Signal<Local, bool>,
    survives: Signal<Local, bool>,
    source: Signal<Local, Argb>,
}

impl WriteBack {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 1 + Finish::LATENCY + Output::LATENCY;
}

impl Logic for WriteBack {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, lock, textured);
        clock!(self, clock, wanted, stipple, alpha_test, granted, finish, finishing, format, formatting, depths);
        clock!(self, clock, alpha_passed, pixel, references, fog_color);
        self.pixel.state.next = self.state.val();
        self.references.state.next = self.state.val();
        self.fog_color.state.next = self.state.val();

        // A hidden fragment has no colour to wait for.
        self.test_results.ready.next = self.test_results.data.val().hidden || self.results.valid.val();
        self.results.ready.next = self.test_results.valid.val() && !self.test_results.data.val().hidden;
        self.lock.d.next = self.test_results.data.val().lock;
        self.lock.d.next.valid =
            self.test_results.valid.val() && (self.test_results.data.val().hidden || self.results.valid.val());
        self.textured.d.next = self.results.data.val();
        self.unkeyed.next = self.test_results.valid.val()
            && !self.test_results.data.val().hidden
            && self.results.valid.val()
            && !self.results.data.val().keyed_out;
        self.wanted.i.next.depth_stencil = self.unkeyed.val();
        self.wanted.i.next.color = self.unkeyed.val() && self.test_results.data.val().drawn;
        self.depths.i.next = self.test_results.data.val().depth_stencil;

        // A fragment that fails either of these tests changes no buffer.
        self.source.next = self.textured.q.val().color;
        self.stipple.state.next = self.state.val();
        self.stipple.pixel.next = self.pixel.value.val();
        self.stipple.position.next = self.lock.q.val().position;
        self.stipple.alpha.next = self.source.val().a;
        self.alpha_test.pixel.next = self.pixel.value.val();
        self.alpha_test.alpha.next = self.source.val().a;
        self.alpha_test.references.next = self.references.value.val();
        self.alpha_passed.i.next = self.alpha_test.passes.val();
        self.survives.next = self.stipple.passes.val() && self.alpha_passed.o.val();
        self.granted.i.next.color = self.wanted.o.val().color && self.survives.val();
        self.granted.i.next.depth_stencil = self.wanted.o.val().depth_stencil && self.survives.val();

        // Beside those tests: specular, fog and the blend.
        self.finish.pixel.next = self.pixel.value.val();
        self.finish.fog_color.next = self.fog_color.value.val();
        self.finish.textured.next = self.textured.q.val();
        self.finishing.i.next = self.lock.q.val();

        // The target's format.
        self.format.pixel.next = self.pixel.value.val();
        self.format.position.next = self.finishing.o.val().position;
        self.format.color.next = self.finish.color.val();
        self.formatting.i.next = self.finishing.o.val();

        self.retired.next = self.formatting.o.val();
        self.color.next = self.format.stored.val();
        self.color_enable.next = self.granted.o.val().color;
        self.depth_stencil.next = self.depths.o.val();
        self.depth_stencil_enable.next = self.granted.o.val().depth_stencil;
    }
}
