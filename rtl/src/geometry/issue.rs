//! Issues the assembler's jobs and the sequencer's to gather, and counts those that are in flight.
//!
//! While a frame is binned beside a render, the two kinds share gather, which delivers words in order. A job that had
//! to wait there for a thread would block the other kind. So each kind has credits for the threads of its own engines.

use hal6_blocks::math::Code;
use hal6_blocks::prelude::*;

use super::ENGINES;
use super::engine::{SPLIT_ENGINES, THREADS};
use super::gather::Descriptor;

/// One thread is kept spare, since the first descriptors of a job can pass before the count has caught up.
const SETUP_CREDITS: usize = (ENGINES - SPLIT_ENGINES) * THREADS - 1;
const GEOMETRY_CREDITS: usize = SPLIT_ENGINES * THREADS;

/// Enough for all the jobs that the FIFOs on the way can hold.
type JobCount = U<11>;

/// Merges two streams of descriptors, and decides when the pool of engines is split.
#[derive(LogicBlock, Default)]
pub struct Issue {
    pub clock: Signal<In, Clock>,
    /// The jobs of `Transform` and `Assemble`, and those of `Render`.
    pub geometry: Rx<Descriptor>,
    pub setup: Rx<Descriptor>,
    pub o: Tx<Descriptor>,
    /// A pulse for each job of that kind that has left its engine.
    pub geometry_ended: Signal<In, bool>,
    pub setup_ended: Signal<In, bool>,
    /// Jobs of that kind are in flight.
    pub geometry_in_flight: Signal<Out, bool>,
    pub setup_in_flight: Signal<Out, bool>,
    /// A geometry task is running; a render is; and a pulse as a render starts.
    pub geometry_running: Signal<In, bool>,
    pub rendering: Signal<In, bool>,
    pub render_starts: Signal<In, bool>,
    /// A geometry task may yet start during this render.
    pub may_overlap: Signal<In, bool>,
    /// For the pool of engines.
    pub split: Signal<Out, bool>,
    grants_geometry: DFF<bool>,
    grants_setup: DFF<bool>,
    geometry_began: DFF<bool>,
    setup_began: DFF<bool>,
    geometry_jobs: DFF<JobCount>,
    setup_jobs: DFF<JobCount>,
    geometry_credits: Code<JobCount, GEOMETRY_CREDITS>,
    setup_credits: Code<JobCount, SETUP_CREDITS>,
    is_split: DFF<bool>,
    /// The split is still of use. If not, no set-up job is issued until the pool is empty and can be joined.
    stays_split: DFF<bool>,
}

impl Logic for Issue {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, grants_geometry, grants_setup, geometry_began, setup_began, geometry_jobs, setup_jobs);
        dff_setup!(self, clock, is_split, stays_split);
        self.o.data.next = self.geometry.data.val();
        if self.grants_setup.q.val() {
            self.o.data.next = self.setup.data.val();
        }
        self.o.valid.next = (self.grants_geometry.q.val() && self.geometry.valid.val())
            || (self.grants_setup.q.val() && self.setup.valid.val());
        self.geometry.ready.next = self.grants_geometry.q.val() && self.o.ready.val();
        self.setup.ready.next = self.grants_setup.q.val() && self.o.ready.val();

        self.geometry_began.d.next =
            self.geometry.valid.val() && self.geometry.ready.val() && self.geometry.data.val().ends;
        self.setup_began.d.next = self.setup.valid.val() && self.setup.ready.val() && self.setup.data.val().ends;
        self.geometry_jobs.d.next = (self.geometry_jobs.q.val() + bits::<1>(self.geometry_began.q.val())
            - bits::<1>(self.geometry_ended.val()))
        .into();
        self.setup_jobs.d.next =
            (self.setup_jobs.q.val() + bits::<1>(self.setup_began.q.val()) - bits::<1>(self.setup_ended.val())).into();
        self.geometry_in_flight.next = self.geometry_jobs.q.val().any();
        self.setup_in_flight.next = self.setup_jobs.q.val().any();

        // Set-up has priority.
        self.grants_setup.d.next = self.rendering.val();
        if self.is_split.q.val() {
            self.grants_setup.d.next = self.stays_split.q.val()
                && self.setup.valid.val()
                && self.setup_jobs.q.val() < self.setup_credits.code.val();
        }
        self.grants_geometry.d.next = !self.grants_setup.d.val()
            && (!self.rendering.val() || self.geometry_jobs.q.val() < self.geometry_credits.code.val());

        self.stays_split.d.next = self.may_overlap.val() && self.rendering.val();
        if self.render_starts.val() {
            self.is_split.d.next = self.may_overlap.val();
        } else if !self.stays_split.q.val() && !self.setup_in_flight.val() && !self.geometry_running.val() {
            self.is_split.d.next = false;
        }
        self.split.next = self.is_split.q.val();
    }
}
