//! Hands tasks to the pipeline and flips to the display. A task starts a clock after it is asked for.
//!
//! The front end waits for an ordinary task to end. It does not wait for work in the background: a render, and
//! then a flip. The display takes one flip at a time, so with a frame on the screen and one waiting for the
//! vertical sync, a third can be drawn before the pipeline has to stop. A geometry task (`Begin`, `Transform` or
//! `Assemble`) may run beside that work.

use hal6_blocks::prelude::*;
use hal6_protocol::command::Task;
use hal6_protocol::extended::{Frames, Work};

codes! {
    enum Phase {
        Idle,
        Rendering,
        /// A frame is ready, and waits for the display to finish the flip before.
        Flipping,
        /// The task `Flip` waits for its own flip.
        Showing,
    }
}

#[derive(LogicBlock, Default)]
pub struct Scheduler {
    pub clock: Signal<In, Clock>,
    /// As on [`FrontEnd`](crate::link::FrontEnd).
    pub run: Signal<In, bool>,
    pub to_run: Signal<In, Task>,
    pub done: Signal<Out, bool>,
    pub background: Signal<In, Work>,
    pub in_background: Signal<Out, bool>,
    pub rendering: Signal<Out, bool>,
    pub frames: Signal<Out, Frames>,
    /// A pulse: the pipeline is to start the geometry task `current`, which is steady until the pulse `ended`.
    pub start: Signal<Out, bool>,
    pub current: Signal<Out, Task>,
    pub ended: Signal<In, bool>,
    /// The same pulses for a render.
    pub start_render: Signal<Out, bool>,
    pub render_ended: Signal<In, bool>,
    /// The arena has run out, so a render draws nothing.
    pub overflow: Signal<In, bool>,
    /// As on [`Core`](crate::Core).
    pub flip: Signal<Out, bool>,
    pub flipped: Signal<In, bool>,
    phase: DFF<Phase>,
    chosen: DFF<Task>,
    /// The front end has gone on, and a flip follows the render.
    detached: DFF<bool>,
    then_flip: DFF<bool>,
    starting: DFF<bool>,
    starting_render: DFF<bool>,
    finished: DFF<bool>,
    flipping: DFF<bool>,
    /// The display has a flip that it has not finished, and that flip came from the background.
    pending: DFF<bool>,
    pending_frame: DFF<bool>,
    progress: DFF<Frames>,
    /// A frame of the background becomes ready to show in this clock.
    ready: Signal<Local, bool>,
}

impl Logic for Scheduler {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, chosen, detached, then_flip, starting, finished, flipping);
        dff_setup!(self, clock, starting_render, pending, pending_frame, progress);
        self.done.next = self.finished.q.val();
        self.in_background.next = self.detached.q.val();
        self.rendering.next = self.detached.q.val() && self.phase.q.val() == Phase::Rendering;
        self.frames.next = self.progress.q.val();
        self.start.next = self.starting.q.val();
        self.start_render.next = self.starting_render.q.val();
        self.current.next = self.chosen.q.val();
        self.flip.next = self.flipping.q.val();

        self.starting.d.next = self.run.val() && self.to_run.val() != Task::Render && self.to_run.val() != Task::Flip;
        if self.run.val() {
            self.chosen.d.next = self.to_run.val();
        }
        self.finished.d.next = self.ended.val();

        self.starting_render.d.next = false;
        self.flipping.d.next = false;
        self.ready.next = false;
        if self.flipped.val() {
            self.pending.d.next = false;
        }
        match self.phase.q.val() {
            Phase::Idle => {
                self.detached.d.next = self.background.val().render || self.background.val().flip;
                self.then_flip.d.next = self.background.val().flip && !self.overflow.val();
                if self.background.val().render || (self.run.val() && self.to_run.val() == Task::Render) {
                    self.starting_render.d.next = true;
                    self.phase.d.next = Phase::Rendering;
                } else if self.background.val().flip || (self.run.val() && self.to_run.val() == Task::Flip) {
                    self.ready.next = self.background.val().flip;
                    self.phase.d.next = Phase::Flipping;
                }
            }
            Phase::Rendering => {
                if self.render_ended.val() {
                    self.finished.d.next = self.ended.val() || !self.detached.q.val();
                    self.phase.d.next = Phase::Idle;
                    if self.then_flip.q.val() {
                        self.ready.next = true;
                        self.phase.d.next = Phase::Flipping;
                    }
                }
            }
            Phase::Flipping => {
                if !self.pending.q.val() {
                    self.flipping.d.next = true;
                    self.pending.d.next = true;
                    self.pending_frame.d.next = self.detached.q.val();
                    self.phase.d.next = Phase::Showing;
                    if self.detached.q.val() {
                        self.phase.d.next = Phase::Idle;
                    }
                }
            }
            Phase::Showing => {
                if self.flipped.val() {
                    self.finished.d.next = true;
                    self.phase.d.next = Phase::Idle;
                }
            }
        }
        self.progress.d.next.drawn = (self.progress.q.val().drawn + bits::<1>(self.ready.val())).into();
        self.progress.d.next.waiting = (self.progress.q.val().waiting + bits::<1>(self.ready.val())
            - bits::<1>(self.flipped.val() && self.pending.q.val() && self.pending_frame.q.val()))
        .into();
    }
}
