//! What is done to a fragment after it is textured: the colour key, stipple and the alpha test;
//! specular, fog and the blend; and the write to the tile. Latency 16, a fragment each clock.

use hal6_protocol::state::{GlobalWord, PixelState, References};

use super::Verdict;
use super::compare::Comparison;
use super::finish::Finish;
use super::output::Output;
use super::stipple::Stipple;
use crate::broadcast::{Global, StateWrite};
use crate::fragment::StageResult;
use crate::prelude::*;
use crate::raster::Ticket;

record! {
    /// Which of its pixel's two words a fragment writes.
    struct Writes {
        color: bool,
        depth_stencil: bool,
    }
}

/// Joins each fragment's colour to its verdict, and writes what is left of it.
#[derive(LogicBlock, Default)]
pub struct WriteBack {
    pub clock: Signal<In, Clock>,
    /// Pixel state, written only while no fragment is in flight.
    pub state: Signal<In, StateWrite>,
    /// The verdicts on all fragments.
    pub verdicts: Rx<Verdict>,
    /// The colours of those that are not hidden.
    pub results: Rx<StageResult>,
    /// A fragment that is finished, whether or not it writes its pixel.
    pub retired: Signal<Out, Ticket>,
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
    ticket: DFF<Ticket>,
    textured: DFF<StageResult>,
    /// The writes that are left after the early tests and the colour key.
    wanted: Delay<Writes, 3>,
    stipple: Stipple,
    alpha_test: Comparison<8>,
    alpha_passed: DFF<bool>,
    /// The writes that are left after every test.
    granted: Delay<Writes, 13>,
    finish: Finish,
    finishing: Delay<Ticket, 11>,
    format: Output,
    formatting: Delay<Ticket, 4>,
    depths: Delay<DepthStencil, 16>,
    unkeyed: Signal<Local, bool>,
    survives: Signal<Local, bool>,
    source: Signal<Local, Argb>,
}

impl Logic for WriteBack {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, ticket, textured, alpha_passed);
        clock!(self, clock, wanted, stipple, alpha_test, granted, finish, finishing, format, formatting, depths);
        clock!(self, clock, pixel, references, fog_color);
        self.pixel.state.next = self.state.val();
        self.references.state.next = self.state.val();
        self.fog_color.state.next = self.state.val();

        // 1: a hidden fragment has no colour to wait for.
        self.verdicts.ready.next = self.verdicts.data.val().hidden || self.results.valid.val();
        self.results.ready.next = self.verdicts.valid.val() && !self.verdicts.data.val().hidden;
        self.ticket.d.next = self.verdicts.data.val().ticket;
        self.ticket.d.next.valid =
            self.verdicts.valid.val() && (self.verdicts.data.val().hidden || self.results.valid.val());
        self.textured.d.next = self.results.data.val();
        self.unkeyed.next = self.verdicts.valid.val()
            && !self.verdicts.data.val().hidden
            && self.results.valid.val()
            && !self.results.data.val().keyed_out;
        self.wanted.i.next.depth_stencil = self.unkeyed.val();
        self.wanted.i.next.color = self.unkeyed.val() && self.verdicts.data.val().drawn;
        self.depths.i.next = self.verdicts.data.val().depth_stencil;

        // 2 to 4: a fragment that fails either of these tests changes no buffer.
        self.source.next = self.textured.q.val().color;
        self.stipple.state.next = self.state.val();
        self.stipple.pixel.next = self.pixel.value.val();
        self.stipple.place.next = self.ticket.q.val().place;
        self.stipple.alpha.next = self.source.val().a;
        self.alpha_test.func.next = self.pixel.value.val().alpha_func;
        self.alpha_test.incoming.next = self.source.val().a;
        self.alpha_test.stored.next = self.references.value.val().alpha;
        self.alpha_passed.d.next = self.alpha_test.passes.val();
        self.survives.next = self.stipple.passes.val() && self.alpha_passed.q.val();
        self.granted.i.next.color = self.wanted.o.val().color && self.survives.val();
        self.granted.i.next.depth_stencil = self.wanted.o.val().depth_stencil && self.survives.val();

        // 2 to 12: specular, fog and the blend.
        self.finish.pixel.next = self.pixel.value.val();
        self.finish.fog_color.next = self.fog_color.value.val();
        self.finish.textured.next = self.textured.q.val();
        self.finishing.i.next = self.ticket.q.val();

        // 13 to 16: the target's format.
        self.format.pixel.next = self.pixel.value.val();
        self.format.place.next = self.finishing.o.val().place;
        self.format.color.next = self.finish.color.val();
        self.formatting.i.next = self.finishing.o.val();

        self.retired.next = self.formatting.o.val();
        self.color.next = self.format.stored.val();
        self.color_enable.next = self.granted.o.val().color;
        self.depth_stencil.next = self.depths.o.val();
        self.depth_stencil_enable.next = self.granted.o.val().depth_stencil;
    }
}
