//! Decides when a task has ended.

use hal6_blocks::prelude::*;

/// A task ends once its units have all been idle for 16 clocks, since they are a few clocks late in saying otherwise.
#[derive(LogicBlock, Default)]
pub struct Completion {
    pub clock: Signal<In, Clock>,
    /// A pulse: the task starts.
    pub start: Signal<In, bool>,
    pub idle: Signal<In, bool>,
    /// From the clock after `start` until the pulse `done`.
    pub running: Signal<Out, bool>,
    pub done: Signal<Out, bool>,
    was_idle: DFF<bool>,
    idle_for: DFF<U<5>>,
    busy: DFF<bool>,
    finished: DFF<bool>,
}

impl Logic for Completion {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, was_idle, idle_for, busy, finished);
        self.was_idle.d.next = self.idle.val();
        self.idle_for.d.next = 0.into();
        if self.busy.q.val() && self.was_idle.q.val() {
            self.idle_for.d.next = (self.idle_for.q.val() + 1).into();
        }
        self.finished.d.next = self.busy.q.val() && self.idle_for.q.val().get_bit(4);
        self.busy.d.next = self.start.val() || (self.busy.q.val() && !self.idle_for.q.val().get_bit(4));
        self.running.next = self.busy.q.val();
        self.done.next = self.finished.q.val();
    }
}
