//! Keeps the `Status` up to date, from which the host tells a long task from a stalled one.

use hal6_blocks::prelude::*;
use hal6_protocol::command::Counter;
use hal6_protocol::packet::{Status, TIME_STEP_LOG};

use super::counters::{Events, Reading, UNITS};
use crate::activity::Activity;

#[derive(LogicBlock, Default)]
pub struct Monitor {
    pub clock: Signal<In, Clock>,
    pub events: Signal<In, Events>,
    pub activity: [Signal<In, Activity>; UNITS],
    pub reading: Signal<In, Reading>,
    pub done: Signal<In, U<16>>,
    pub received: Signal<In, U<16>>,
    pub status: Signal<Out, Status>,
    /// The host is being told `worked` and `advanced`, so they start again.
    pub reported: Signal<In, bool>,
    fragments: DFF<Word>,
    worked: DFF<bool>,
    advanced: DFF<bool>,
    clocks: DFF<U<{ TIME_STEP_LOG + 12 }>>,
    flags: Signal<Local, Activity>,
    busy: Signal<Local, U<UNITS>>,
    blocked: Signal<Local, U<UNITS>>,
}

const _: () = assert!(Counter::Fragments as usize == 4 && TIME_STEP_LOG == 16);

impl Logic for Monitor {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, fragments, worked, advanced, clocks);
        self.busy.next = 0.into();
        self.blocked.next = 0.into();
        for unit in 0..UNITS {
            self.flags.next = self.activity[unit].val();
            self.busy.next = (self.busy.val() | (bits::<UNITS>(self.flags.val().busy) << unit)).into();
            self.blocked.next = (self.blocked.val() | (bits::<UNITS>(self.flags.val().blocked) << unit)).into();
        }
        if self.reading.val().index == 4 {
            self.fragments.d.next = self.reading.val().value;
        }
        self.worked.d.next = (self.worked.q.val() && !self.reported.val()) || self.busy.val().any();
        self.advanced.d.next = (self.advanced.q.val() && !self.reported.val())
            || self.events.val().vertex
            || self.events.val().primitive
            || self.events.val().fragment
            || self.events.val().texture_missed
            || self.events.val().vertex_missed;
        self.clocks.d.next = (self.clocks.q.val() + 1).into();

        self.status.next.done = self.done.val();
        self.status.next.received = self.received.val();
        self.status.next.fragments = self.fragments.q.val();
        self.status.next.busy = self.busy.val();
        self.status.next.blocked = self.blocked.val();
        self.status.next.worked = self.worked.q.val();
        self.status.next.advanced = self.advanced.q.val();
        self.status.next.time = self.clocks.q.val().get_bits::<12>(16);
    }
}
