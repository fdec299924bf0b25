//! What is done to a fragment before it is textured: its pixel is read, depth and stencil are
//! tested, and table fog replaces its specular alpha. Latency 12 to the queues, a fragment each clock.
//!
//! The pipeline that starts at the hazard guard ends here, in two queues. Every fragment leaves a
//! [`Verdict`] in one; those that may change a buffer also go through the other to the texture stages.

use hal6_protocol::state::{FogMode, GlobalWord, PixelState, References, StencilState};

use super::Verdict;
use super::depth::{DepthCode, DepthStencilTest};
use super::table_fog::TableFog;
use crate::broadcast::{Global, StateWrite};
use crate::fragment::{Barycentrics, StageInputs, StageWork};
use crate::prelude::*;
use crate::raster::{Interpolated, Place, Ticket};

/// The most fragments between `roomy` and the queues: the latencies of `roomy` itself, the guard,
/// the interpolator and this unit.
const SLACK: usize = 2 + 4 + 33 + 12;

/// Tests depth and stencil, and gathers what the texture stages need.
#[derive(LogicBlock, Default)]
pub struct EarlyTests {
    pub clock: Signal<In, Clock>,
    /// Pixel state, written only while no fragment is in flight.
    pub state: Signal<In, StateWrite>,
    /// The guard may admit another fragment.
    pub roomy: Signal<Out, bool>,
    /// A fragment.
    pub ticket: Signal<In, Ticket>,
    /// Its place in its primitive.
    pub barycentrics: Signal<In, Barycentrics>,
    /// Its values.
    pub values: Signal<In, Interpolated>,
    /// The pixel to read from the tile.
    pub read_address: Signal<Out, Place>,
    /// Its colour, 3 clocks later.
    pub read_color: Signal<In, Argb>,
    /// Its depth and stencil, 3 clocks later.
    pub read_depth: Signal<In, DepthStencil>,
    /// The fragments that need a colour.
    pub work: Tx<StageWork>,
    /// The verdicts on all fragments.
    pub verdicts: Tx<Verdict>,
    pixel: Global<PixelState, { GlobalWord::Pixel as usize }>,
    stencil: Global<StencilState, { GlobalWord::Stencil as usize }>,
    references: Global<References, { GlobalWord::References as usize }>,
    fog_start: Global<Word, { GlobalWord::FogStart as usize }>,
    fog_scale: Global<Word, { GlobalWord::FogScale as usize }>,
    fog: TableFog,
    code: DepthCode,
    incoming: Delay<U<24>, 7>,
    until_read: Delay<Ticket, 6>,
    after_read: Delay<Ticket, 6>,
    test: DepthStencilTest,
    fbuffer: Delay<Argb, 3>,
    place: Delay<Barycentrics, 12>,
    diffuse: Delay<Argb, 12>,
    specular: Delay<Argb, 11>,
    fogged: DFF<Argb>,
    inputs: Signal<Local, StageInputs>,
    work_queue: DeepFifo<StageWork, 8, SLACK>,
    verdict_queue: DeepFifo<Verdict, 9, SLACK>,
    has_room: DFF<bool>,
}

impl Logic for EarlyTests {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, fogged, has_room);
        clock!(self, clock, fog, code, incoming, until_read, after_read, test, fbuffer);
        clock!(self, clock, place, diffuse, specular, work_queue, verdict_queue);
        clock!(self, clock, pixel, stencil, references, fog_start, fog_scale);
        self.pixel.state.next = self.state.val();
        self.stencil.state.next = self.state.val();
        self.references.state.next = self.state.val();
        self.fog_start.state.next = self.state.val();
        self.fog_scale.state.next = self.state.val();
        Tx::<StageWork>::link(&mut self.work, &mut self.work_queue.o);
        Tx::<Verdict>::link(&mut self.verdicts, &mut self.verdict_queue.o);
        self.has_room.d.next = self.work_queue.roomy.val() && self.verdict_queue.roomy.val();
        self.roomy.next = self.has_room.q.val();

        // 1 to 12: the fog factor.
        self.fog.mode.next = self.pixel.value.val().fog_table;
        self.fog.start.next = self.fog_start.value.val();
        self.fog.scale.next = self.fog_scale.value.val();
        self.fog.distance.next = self.values.val().z.to_bits().into();
        if self.pixel.value.val().fog_by_w {
            self.fog.distance.next = self.values.val().w;
        }
        self.specular.i.next = self.values.val().specular;
        self.fogged.d.next = self.specular.o.val();
        if self.pixel.value.val().fog_table != FogMode::None {
            self.fogged.d.next.a = self.fog.factor.val();
        }
        self.diffuse.i.next = self.values.val().diffuse;
        self.place.i.next = self.barycentrics.val();

        // 1, 2: the depth code. 7 to 9: the pixel is read. 10 to 12: the tests.
        self.code.by_w.next = self.pixel.value.val().depth_is_w;
        self.code.bias.next = self.references.value.val().depth_bias;
        self.code.z.next = self.values.val().z;
        self.code.w.next = self.values.val().w;
        self.incoming.i.next = self.code.code.val();
        self.until_read.i.next = self.ticket.val();
        self.after_read.i.next = self.until_read.o.val();
        self.read_address.next = self.until_read.o.val().place;
        self.test.pixel.next = self.pixel.value.val();
        self.test.stencil.next = self.stencil.value.val();
        self.test.references.next = self.references.value.val();
        self.test.incoming.next = self.incoming.o.val();
        self.test.stored.next = self.read_depth.val();
        self.fbuffer.i.next = self.read_color.val();

        self.verdict_queue.i.valid.next = self.after_read.o.val().valid;
        self.verdict_queue.i.data.next.ticket = self.after_read.o.val();
        self.verdict_queue.i.data.next.depth_stencil = self.test.updated.val();
        self.verdict_queue.i.data.next.drawn = self.test.drawn.val();
        self.verdict_queue.i.data.next.hidden = self.test.hidden.val();
        self.inputs.next.diffuse = self.diffuse.o.val();
        self.inputs.next.specular = self.fogged.q.val();
        self.inputs.next.fbuffer = self.fbuffer.o.val();
        self.work_queue.i.valid.next = self.after_read.o.val().valid && !self.test.hidden.val();
        self.work_queue.i.data.next.place = self.place.o.val();
        self.work_queue.i.data.next.inputs = self.inputs.val();
    }
}
