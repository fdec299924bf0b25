//! Decides which phase of a frame each clock belongs to, for the performance counters.

use hal6_blocks::prelude::*;
use hal6_protocol::timeline::Phase;

use crate::activity::Activity;

record! {
    /// What the renderer may be waiting for. It means nothing outside `Render`.
    pub struct RenderStalls {
        /// The tile is not open for drawing.
        tile: bool,
        /// A state block is being loaded.
        state: bool,
        /// No word of set-up has come.
        setup: bool,
    }

    /// The tasks that are running.
    pub struct RunningTask {
        transform: bool,
        assemble: bool,
        render: bool,
    }
}

/// Its inputs come from all over the chip, so they go to registers first.
#[derive(LogicBlock, Default)]
pub struct Timeline {
    pub clock: Signal<In, Clock>,
    pub running: Signal<In, RunningTask>,
    pub walker: Signal<In, Activity>,
    pub sampler: Signal<In, Activity>,
    pub stalls: Signal<In, RenderStalls>,
    /// A bit for each [`Phase`], of which at most one is set.
    pub phases: Signal<Out, U<{ Phase::ALL.len() }>>,
    running_1: DFF<RunningTask>,
    walker_1: DFF<Activity>,
    sampler_1: DFF<Activity>,
    stalls_1: DFF<RenderStalls>,
    phase: Signal<Local, Phase>,
    code: Signal<Local, U<{ Phase::WIDTH }>>,
    phases_2: DFF<U<{ Phase::ALL.len() }>>,
}

impl Logic for Timeline {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, running_1, walker_1, sampler_1, stalls_1, phases_2);
        self.running_1.d.next = self.running.val();
        self.walker_1.d.next = self.walker.val();
        self.sampler_1.d.next = self.sampler.val();
        self.stalls_1.d.next = self.stalls.val();

        self.phase.next = Phase::Draining;
        if !self.running_1.q.val().render {
            self.phase.next = Phase::Assemble;
            if self.running_1.q.val().transform {
                self.phase.next = Phase::Transform;
            }
        } else if self.sampler_1.q.val().busy {
            self.phase.next = Phase::Sampling;
        } else if self.sampler_1.q.val().blocked {
            self.phase.next = Phase::TexelStall;
        } else if self.walker_1.q.val().busy {
            self.phase.next = Phase::Walking;
        } else if self.stalls_1.q.val().tile {
            self.phase.next = Phase::TileStall;
        } else if self.stalls_1.q.val().state {
            self.phase.next = Phase::StateStall;
        } else if self.stalls_1.q.val().setup {
            self.phase.next = Phase::SetupStall;
        }
        self.code.next = unsigned_cast(self.phase.val());
        self.phases_2.d.next = 0.into();
        if self.running_1.q.val().transform || self.running_1.q.val().assemble || self.running_1.q.val().render {
            self.phases_2.d.next = (bits::<9>(1) << self.code.val()).into();
        }
        self.phases.next = self.phases_2.q.val();
    }
}

const _: () = assert!(Phase::ALL.len() == 9);
