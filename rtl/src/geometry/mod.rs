//! Geometry: transform, lighting, clipping, culling, binning and set-up.
//!
//! ```text
//! assembler ─┐                    ┌─ binner ─ records and bins, in memory
//!            ├─ gather ─ engines ─┤
//! sequencer ─┘                    └─ planes, to the renderer
//! ```
//!
//! The same engines do all the arithmetic. `Transform` and `Assemble` take the upper path, once for
//! each draw; `Render` takes the lower path, once for the frame.

mod assembler;
mod binner;
mod engine;
mod gather;
mod sequencer;
#[cfg(test)]
mod tests;

use hal6_blocks::prelude::*;
use hal6_protocol::command::Task;
use hal6_protocol::port::{Port, PortWord, Transformed};

use crate::activity::Activity;
use crate::broadcast::{ConstantWrite, RegisterWrite};
use crate::timeline::RunningTask;
use assembler::Assembler;
use binner::Binner;
use engine::{Engines, JobWord};
use gather::Gather;
use sequencer::Sequencer;

/// Carries out `Begin`, `Transform` and `Assemble`, and the first half of `Render`.
#[derive(LogicBlock, Default)]
pub struct Geometry {
    pub clock: Signal<In, Clock>,
    /// Writes to the registers.
    pub register: Signal<In, RegisterWrite>,
    /// Writes to the constants.
    pub constant: Signal<In, ConstantWrite>,
    /// A pulse: start the task.
    pub run: Signal<In, bool>,
    /// The task, steady until `done`.
    pub to_run: Signal<In, Task>,
    /// A pulse: it has ended.
    pub done: Signal<Out, bool>,
    /// The arena has run out.
    pub overflow: Signal<Out, bool>,
    /// A pulse: the renderer is to start a frame.
    pub render: Signal<Out, bool>,
    /// The renderer has nothing left to do.
    pub rendered: Signal<In, bool>,
    /// The planes of each tile's primitives.
    pub o: Tx<PortWord>,
    /// Reads indices.
    pub index_memory: ReadClient,
    /// Reads vertices and records.
    pub vertex_memory: ReadClient,
    /// Reads bins.
    pub bin_memory: ReadClient,
    /// Writes records and bins.
    pub arena_memory: WriteClient,
    /// What the assembler, gather, the engines and the binner are doing.
    pub activity: [Signal<Out, Activity>; 4],
    /// The task that is running.
    pub running_task: Signal<Out, RunningTask>,
    /// A pulse for each vertex.
    pub vertex: Signal<Out, bool>,
    /// A pulse for each primitive.
    pub assembled: Signal<Out, bool>,
    /// A pulse for each miss of the vertex cache.
    pub vertex_missed: Signal<Out, bool>,

    assembler: Assembler,
    sequencer: Sequencer,
    gather: Gather,
    engines: Box<Engines<5>>,
    binner: Binner,
    planes: Skid<PortWord>,

    registered: DFF<RegisterWrite>,
    transforming: DFF<bool>,
    assembling: DFF<bool>,
    rendering: DFF<bool>,
    starts_frame: DFF<bool>,
    starts_draw: DFF<bool>,
    starts_render: DFF<bool>,
    records: DFF<Address>,
    port: Signal<Local, Port>,
    job_began: DFF<bool>,
    job_ended: DFF<bool>,
    transformed: DFF<Transformed>,
    jobs: DFF<U<9>>,
    /// No job is left to make or to finish.
    drained: DFF<bool>,
    quiet: DFF<bool>,
    /// The clocks for which all has been quiet. Units are a few clocks late in saying otherwise.
    quiet_for: DFF<U<5>>,
    running: DFF<bool>,
    finished: DFF<bool>,
}

impl Logic for Geometry {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, registered, transforming, assembling, rendering, records);
        dff_setup!(self, clock, starts_frame, starts_draw, starts_render);
        dff_setup!(self, clock, job_began, job_ended, transformed, jobs, drained, quiet, quiet_for, running, finished);
        clock!(self, clock, assembler, sequencer, gather, engines, binner, planes);
        self.registered.d.next = self.register.val();
        self.assembler.register.next = self.registered.q.val();
        self.sequencer.register.next = self.registered.q.val();
        self.binner.register.next = self.registered.q.val();
        self.engines.constant.next = self.constant.val();
        ReadClient::link(&mut self.index_memory, &mut self.assembler.memory);
        ReadClient::link(&mut self.vertex_memory, &mut self.gather.memory);
        ReadClient::link(&mut self.bin_memory, &mut self.sequencer.memory);
        WriteClient::link(&mut self.arena_memory, &mut self.binner.memory);

        // Starting. After an overflow the records cannot be trusted, so only `Begin` does anything.
        self.transforming.d.next = self.to_run.val() == Task::Transform;
        self.assembling.d.next = self.to_run.val() == Task::Assemble;
        self.rendering.d.next = self.to_run.val() == Task::Render;
        self.starts_frame.d.next = self.run.val() && (self.to_run.val() == Task::Begin);
        self.starts_render.d.next = self.run.val() && self.rendering.d.val() && !self.binner.overflow.val();
        self.starts_draw.d.next =
            self.run.val() && (self.transforming.d.val() || self.assembling.d.val()) && !self.binner.overflow.val();
        if self.starts_draw.q.val() && self.transforming.q.val() {
            self.records.d.next = self.binner.next_record.val();
        }
        self.binner.begin_frame.next = self.starts_frame.q.val();
        self.assembler.start.next = self.starts_draw.q.val();
        self.assembler.transforming.next = self.transforming.q.val();
        self.assembler.records.next = self.records.q.val();
        self.sequencer.start.next = self.starts_render.q.val();
        self.render.next = self.starts_render.q.val();
        self.gather.forget.next = self.starts_draw.q.val() || self.starts_render.q.val();

        // The jobs, from their sources through the engines.
        self.binner.look_at.next = self.sequencer.look_at.val();
        self.sequencer.bin.next = self.binner.bin.val();
        self.gather.i.valid.next = self.assembler.o.valid.val() || self.sequencer.o.valid.val();
        self.gather.i.data.next = self.assembler.o.data.val();
        if self.rendering.q.val() {
            self.gather.i.data.next = self.sequencer.o.data.val();
        }
        self.assembler.o.ready.next = self.gather.i.ready.val();
        self.sequencer.o.ready.next = self.gather.i.ready.val();
        Tx::<JobWord>::join(&mut self.gather.o, &mut self.engines.i);
        self.binner.i.data.next = self.engines.o.data.val();
        self.binner.i.valid.next = self.engines.o.valid.val() && !self.rendering.q.val();
        self.planes.i.data.next = self.engines.o.data.val();
        self.planes.i.valid.next = self.engines.o.valid.val() && self.rendering.q.val();
        self.engines.o.ready.next = self.binner.i.ready.val() && self.planes.i.ready.val();
        Tx::<PortWord>::link(&mut self.o, &mut self.planes.o);

        self.port.next = self.engines.o.data.val().port;
        self.job_began.d.next = self.gather.i.valid.val() && self.gather.i.ready.val() && self.gather.i.data.val().ends;
        self.job_ended.d.next =
            self.engines.o.valid.val() && self.engines.o.ready.val() && (self.port.val() == Port::End);
        self.transformed.d.next = unsigned_cast(self.engines.o.data.val().value);
        self.jobs.d.next =
            (self.jobs.q.val() + bits::<1>(self.job_began.q.val()) - bits::<1>(self.job_ended.q.val())).into();
        self.vertex.next = self.job_ended.q.val() && self.transforming.q.val();
        self.assembler.vertex_done.next = self.vertex.val();
        self.assembler.vertex.next = self.transformed.q.val();

        // Ending.
        self.drained.d.next = self.assembler.idle.val() && self.sequencer.idle.val() && !self.jobs.q.val().any();
        self.binner.flush.next = self.drained.q.val();
        self.quiet.d.next =
            self.drained.q.val() && self.binner.idle.val() && self.rendered.val() && !self.o.valid.val();
        self.quiet_for.d.next = 0.into();
        if self.running.q.val() && self.quiet.q.val() {
            self.quiet_for.d.next = (self.quiet_for.q.val() + 1).into();
        }
        self.finished.d.next = self.running.q.val() && self.quiet_for.q.val().get_bit(4);
        self.running.d.next = self.run.val() || (self.running.q.val() && !self.quiet_for.q.val().get_bit(4));
        self.done.next = self.finished.q.val();

        self.overflow.next = self.binner.overflow.val();
        self.running_task.next.transform = self.running.q.val() && self.transforming.q.val();
        self.running_task.next.assemble = self.running.q.val() && self.assembling.q.val();
        self.running_task.next.render = self.running.q.val() && self.rendering.q.val();
        self.assembled.next = self.assembler.assembled.val();
        self.vertex_missed.next = self.gather.missed.val();
        self.activity[0].next = self.assembler.activity.val();
        self.activity[1].next = self.gather.activity.val();
        self.activity[2].next = self.engines.activity.val();
        self.activity[3].next = self.binner.activity.val();
    }
}
