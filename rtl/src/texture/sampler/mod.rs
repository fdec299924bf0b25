//! The sampler: a filtered texel for each pass, in order. It reads four texels each clock.

mod bump;
mod coordinates;
mod filter;
mod footprint;
mod level;
mod lod;
mod request;

use filter::Filter;
pub use footprint::FOOTPRINT_LATENCY;
use footprint::Footprints;

use request::{Request, Requests};

use super::Texel;
use super::cache::Cache;
use super::sequencer::Pass;
use crate::activity::Activity;
use crate::broadcast::{AttributeWrite, StateWrite};
use crate::fragment::Barycentrics;
use hal6_blocks::prelude::*;

/// Connects the sampler's pipelines with the FIFOs that end them.
#[derive(LogicBlock, Default)]
pub struct Sampler {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    pub attribute: Signal<In, AttributeWrite>,
    pub invalidate: Signal<In, bool>,
    /// No more passes may be issued.
    pub almost_full: Signal<Out, bool>,
    pub pass: Signal<In, Pass>,
    /// The barycentrics of the last clock's `pass`.
    pub barycentrics: Signal<In, Barycentrics>,
    pub o: Tx<Texel>,
    pub memory: ReadClient,
    pub activity: Signal<Out, Activity>,
    pub missed: Signal<Out, bool>,
    requests: Requests,
    footprints: Footprints,
    cache: Cache,
    filter: Filter,
    /// The texels of a bump stage, until the next stage's pass. A whole group fits.
    bumps: DeepFifo<Argb, 7, NO_BACKPRESSURE>,
    texels: Fifo<Texel, 6, { margin(Cache::LATENCY + Filter::LATENCY) + 2 }>, // 2 of headroom
    doing: DFF<Activity>,
}

impl Logic for Sampler {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, doing);
        clock!(self, clock, requests, footprints, cache, filter, bumps, texels);
        self.almost_full.next = self.requests.almost_full.val();
        self.requests.state.next = self.state.val();
        self.requests.attribute.next = self.attribute.val();
        self.requests.pass.next = self.pass.val();
        self.requests.barycentrics.next = self.barycentrics.val();

        self.footprints.state.next = self.state.val();
        self.footprints.enable.next = !self.cache.almost_full.val();
        Tx::<Request>::join(&mut self.requests.o, &mut self.footprints.i);
        Tx::<Argb>::join(&mut self.bumps.o, &mut self.footprints.bumps);

        self.cache.state.next = self.state.val();
        self.cache.invalidate.next = self.invalidate.val();
        self.cache.valid.next = self.footprints.valid.val();
        self.cache.footprint.next = self.footprints.footprint.val();
        self.cache.enable.next = !self.texels.almost_full.val();
        self.missed.next = self.cache.missed.val();
        ReadClient::link(&mut self.memory, &mut self.cache.memory);

        self.filter.state.next = self.state.val();
        self.filter.weights_valid.next = self.footprints.valid.val();
        self.filter.weights.next = self.footprints.weights.val();
        self.filter.coming.next = self.cache.coming.val();
        self.filter.keys.next = self.cache.keys.val();
        for bank in 0..4 {
            self.filter.taps[bank].next = self.cache.colors[bank].val();
        }

        self.bumps.i.valid.next = self.filter.valid.val() && self.filter.bumps_next.val();
        self.bumps.i.data.next = unsigned_cast(self.filter.texel.val().color);
        self.texels.i.valid.next = self.filter.valid.val();
        self.texels.i.data.next = self.filter.texel.val();
        Tx::<Texel>::link(&mut self.o, &mut self.texels.o);

        self.doing.d.next.busy = self.cache.coming.val();
        self.doing.d.next.blocked = self.cache.blocked.val();
        self.activity.next = self.doing.q.val();
    }
}
