//! Several engines that act as one: jobs are dispatched round robin, and their results collected in the same order.

use hal6_blocks::prelude::*;
use hal6_microcode::Microcode;
use hal6_protocol::port::{Port, PortWord};

use super::{Engine, JobWord};
use crate::activity::Activity;
use crate::broadcast::ConstantWrite;

/// `N` engines, at most 8. A word each clock, in and out.
#[derive(LogicBlock)]
pub struct Engines<const N: usize> {
    pub clock: Signal<In, Clock>,
    /// A write to a constant, while no job runs.
    pub constant: Signal<In, ConstantWrite>,
    /// The jobs.
    pub i: Rx<JobWord>,
    /// What they send.
    pub o: Tx<PortWord>,
    /// Busy while the first engine starts an instruction.
    pub activity: Signal<Out, Activity>,
    engines: [Engine; N],
    dispatched: Skid<JobWord>,
    /// Deep, so that a run of visible triangles and a run of culled ones even out.
    gathered: DeepFifo<PortWord, 9>,
    /// The engine that gets the next job, and the one that gives the next result.
    dispatching: DFF<U<3>>,
    gathering: DFF<U<3>>,
    last: Constant<U<3>>,
    offered: Signal<Local, PortWord>,
    port: Signal<Local, Port>,
    /// The word on offer ends its job. Each engine's is decoded before the multiplexer, which shortens the path.
    ends: Signal<Local, bool>,
    doing: DFF<Activity>,
}

impl<const N: usize> Default for Engines<N> {
    fn default() -> Self {
        let microcode = Microcode::assemble();
        Self {
            clock: Signal::default(),
            constant: Signal::default(),
            i: Rx::default(),
            o: Tx::default(),
            activity: Signal::default(),
            engines: std::array::from_fn(|_| Engine::new(&microcode)),
            dispatched: Skid::default(),
            gathered: DeepFifo::default(),
            dispatching: DFF::default(),
            gathering: DFF::default(),
            last: Constant::new((N - 1).into()),
            offered: Signal::default(),
            port: Signal::default(),
            ends: Signal::default(),
            doing: DFF::default(),
        }
    }
}

impl<const N: usize> Logic for Engines<N> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, dispatching, gathering, doing);
        clock!(self, clock, dispatched, gathered);
        Rx::<JobWord>::link(&mut self.i, &mut self.dispatched.i);
        Tx::<PortWord>::link(&mut self.o, &mut self.gathered.o);

        self.dispatched.o.ready.next = false;
        self.gathered.i.valid.next = false;
        self.gathered.i.data.next = self.engines[0].o.data.val();
        self.ends.next = false;
        for n in 0..N {
            self.engines[n].clock.next = self.clock.val();
            self.engines[n].constant.next = self.constant.val();
            self.engines[n].i.data.next = self.dispatched.o.data.val();
            self.engines[n].i.valid.next = self.dispatched.o.valid.val() && self.dispatching.q.val() == n;
            self.engines[n].o.ready.next = self.gathered.i.ready.val() && self.gathering.q.val() == n;
            if self.dispatching.q.val() == n {
                self.dispatched.o.ready.next = self.engines[n].i.ready.val();
            }
            self.offered.next = self.engines[n].o.data.val();
            self.port.next = self.offered.val().port;
            self.ends.next = self.ends.val()
                || (self.gathering.q.val() == n && self.engines[n].o.valid.val() && self.port.val() == Port::End);
            if self.gathering.q.val() == n {
                self.gathered.i.valid.next = self.engines[n].o.valid.val();
                self.gathered.i.data.next = self.engines[n].o.data.val();
            }
        }

        if self.dispatched.o.valid.val() && self.dispatched.o.ready.val() && self.dispatched.o.data.val().ends {
            self.dispatching.d.next = (self.dispatching.q.val() + 1).into();
            if self.dispatching.q.val() == self.last.val() {
                self.dispatching.d.next = 0.into();
            }
        }
        if self.ends.val() && self.gathered.i.ready.val() {
            self.gathering.d.next = (self.gathering.q.val() + 1).into();
            if self.gathering.q.val() == self.last.val() {
                self.gathering.d.next = 0.into();
            }
        }

        self.doing.d.next.busy = self.engines[0].working.val();
        self.doing.d.next.blocked = !self.engines[0].working.val() && !self.gathered.i.ready.val();
        self.activity.next = self.doing.q.val();
    }
}
