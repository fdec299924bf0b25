//! The whole GPU, between a byte stream and a memory port. It only connects.
//!
//! ```text
//! bytes ─ front end ─ scheduler ─ geometry ─ renderer
//!             └──────────────────────┴───────────┴─ arbiter ─ memory
//! ```

use hal6_blocks::memory::MemoryClient;
use hal6_blocks::prelude::*;
use hal6_protocol::diagnostics::MemoryReport;
use hal6_protocol::packet::BoardInfo;
use hal6_protocol::port::PortWord;

use crate::broadcast::RegisterWrite;
use crate::geometry::Geometry;
use crate::link::FrontEnd;
use crate::memory::Arbiter;
use crate::renderer::Renderer;
use crate::scheduler::Scheduler;
use crate::timeline::Timeline;

/// The wide profile's core.
#[derive(LogicBlock)]
pub struct Core {
    pub clock: Signal<In, Clock>,
    /// Bytes from the host. None is ever refused.
    pub rx: Rx<U<8>>,
    /// Bytes to the host.
    pub tx: Tx<U<8>>,
    /// The memory.
    pub memory: MemoryClient,
    /// Writes to the registers, for a display that needs `Screen` and `Frame`.
    pub register_write: Signal<Out, RegisterWrite>,
    /// A pulse: show the colour buffer at `Screen`.
    pub flip: Signal<Out, bool>,
    /// A pulse: it is shown, and the one before is free.
    pub flipped: Signal<In, bool>,
    /// A pulse for each screen pixel that came late.
    pub underrun: Signal<In, bool>,
    /// There is a command to work on, or a byte to send.
    pub busy: Signal<Out, bool>,
    /// A link that can hold bytes back should do so while this is low.
    pub rx_room: Signal<Out, bool>,
    /// What the board found when it tested its memory. The core only passes it on to the host.
    pub memory_report: Signal<In, MemoryReport>,
    // Boxed, since together they would not fit on a stack.
    front_end: Box<FrontEnd>,
    geometry: Box<Geometry>,
    renderer: Box<Renderer>,
    /// Tile stores give way: the pipeline waits for a read at once, but for a store only a whole tile later.
    arbiter: Arbiter<8, 4, { 1 << 2 }>,
    scheduler: Scheduler,
    timeline: Timeline,
}

impl Core {
    /// A core that greets the host with `info`.
    pub fn new(info: BoardInfo) -> Self {
        Self::for_display(info, false)
    }

    /// The same, and tells the host that the display controller can show 16-bit colour buffers.
    pub fn with_rgb565_display(info: BoardInfo) -> Self {
        Self::for_display(info, true)
    }

    fn for_display(info: BoardInfo, rgb565_display: bool) -> Self {
        // A board that does not test its memory may leave this open.
        let mut memory_report = Signal::default();
        memory_report.connect();
        Self {
            memory_report,
            clock: Signal::default(),
            rx: Rx::default(),
            rx_room: Signal::default(),
            tx: Tx::default(),
            memory: MemoryClient::default(),
            register_write: Signal::default(),
            flip: Signal::default(),
            flipped: Signal::default(),
            underrun: Signal::default(),
            busy: Signal::default(),
            front_end: Box::new(FrontEnd::for_display(info, rgb565_display)),
            geometry: Box::default(),
            renderer: Box::default(),
            arbiter: Arbiter::default(),
            scheduler: Scheduler::default(),
            timeline: Timeline::default(),
        }
    }
}

impl Logic for Core {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, front_end, scheduler, geometry, renderer, arbiter, timeline);
        Rx::<U<8>>::link(&mut self.rx, &mut self.front_end.rx);
        Tx::<U<8>>::link(&mut self.tx, &mut self.front_end.tx);
        self.rx_room.next = self.front_end.rx_room.val();
        self.busy.next = self.front_end.busy.val();

        // Commands.
        self.register_write.next = self.front_end.register.val();
        self.geometry.register.next = self.front_end.register.val();
        self.renderer.register.next = self.front_end.register.val();
        self.geometry.constant.next = self.front_end.constant.val();

        // Tasks and flips.
        self.scheduler.run.next = self.front_end.run.val();
        self.scheduler.to_run.next = self.front_end.to_run.val();
        self.scheduler.background.next = self.front_end.background.val();
        self.front_end.done.next = self.scheduler.done.val();
        self.front_end.in_background.next = self.scheduler.in_background.val();
        self.front_end.rendering.next = self.scheduler.rendering.val();
        self.front_end.frames.next = self.scheduler.frames.val();
        self.geometry.run.next = self.scheduler.start.val();
        self.geometry.to_run.next = self.scheduler.current.val();
        self.scheduler.ended.next = self.geometry.done.val();
        self.geometry.start_render.next = self.scheduler.start_render.val();
        self.scheduler.render_ended.next = self.geometry.render_done.val();
        self.geometry.may_overlap.next = self.front_end.may_overlap.val();
        self.scheduler.overflow.next = self.geometry.overflow.val();
        self.flip.next = self.scheduler.flip.val();
        self.scheduler.flipped.next = self.flipped.val();

        // The pipeline.
        Tx::<PortWord>::join(&mut self.geometry.o, &mut self.renderer.i);
        self.renderer.start.next = self.geometry.render.val();
        self.geometry.rendered.next = self.renderer.idle.val();

        // Memory.
        MemoryClient::link(&mut self.memory, &mut self.arbiter.memory);
        ReadClient::join(&mut self.front_end.reads, &mut self.arbiter.readers[0]);
        ReadClient::join(&mut self.geometry.index_memory, &mut self.arbiter.readers[1]);
        ReadClient::join(&mut self.geometry.vertex_memory, &mut self.arbiter.readers[2]);
        ReadClient::join(&mut self.geometry.bin_memory, &mut self.arbiter.readers[3]);
        ReadClient::join(&mut self.renderer.state_memory, &mut self.arbiter.readers[4]);
        ReadClient::join(&mut self.renderer.texture_memory, &mut self.arbiter.readers[5]);
        ReadClient::join(&mut self.renderer.tile_reads, &mut self.arbiter.readers[6]);
        ReadClient::join(&mut self.front_end.list_reads, &mut self.arbiter.readers[7]);
        WriteClient::join(&mut self.front_end.writes, &mut self.arbiter.writers[0]);
        WriteClient::join(&mut self.geometry.arena_memory, &mut self.arbiter.writers[1]);
        WriteClient::join(&mut self.renderer.tile_writes, &mut self.arbiter.writers[2]);
        WriteClient::join(&mut self.front_end.copy_writes, &mut self.arbiter.writers[3]);

        // Counters, in the order of `Unit`.
        for unit in 0..4 {
            self.front_end.activity[unit].next = self.geometry.activity[unit].val();
        }
        self.front_end.activity[4].next = self.renderer.walker_activity.val();
        self.front_end.activity[5].next = self.renderer.interpolator_activity.val();
        self.front_end.activity[6].next = self.renderer.sampler_activity.val();
        self.front_end.activity[7].next = self.renderer.combiner_activity.val();
        self.front_end.activity[8].next = self.renderer.tiles_activity.val();
        self.front_end.overflow.next = self.geometry.overflow.val();
        self.front_end.vertex.next = self.geometry.vertex.val();
        self.front_end.assembled.next = self.geometry.assembled.val();
        self.front_end.vertex_missed.next = self.geometry.vertex_missed.val();
        self.front_end.fragment.next = self.renderer.fragment.val();
        self.front_end.texture_missed.next = self.renderer.texture_missed.val();
        self.front_end.memory_moved.next = self.arbiter.moved.val();
        self.front_end.underrun.next = self.underrun.val();
        self.front_end.memory_report.next = self.memory_report.val();

        // The timeline, and the words that each client of memory moves.
        self.timeline.running.next = self.geometry.running_task.val();
        self.timeline.walker.next = self.renderer.walker_activity.val();
        self.timeline.sampler.next = self.renderer.sampler_activity.val();
        self.timeline.stalls.next = self.renderer.stalls.val();
        self.front_end.phases.next = self.timeline.phases.val();
        self.front_end.words_moved.next.commands = self.arbiter.readers[0].arrived.val()
            || self.arbiter.readers[7].arrived.val()
            || self.arbiter.writers[0].take.val()
            || self.arbiter.writers[3].take.val();
        self.front_end.words_moved.next.indices = self.arbiter.readers[1].arrived.val();
        self.front_end.words_moved.next.vertices = self.arbiter.readers[2].arrived.val();
        self.front_end.words_moved.next.binning = self.arbiter.writers[1].take.val();
        self.front_end.words_moved.next.bins = self.arbiter.readers[3].arrived.val();
        self.front_end.words_moved.next.state = self.arbiter.readers[4].arrived.val();
        self.front_end.words_moved.next.textures = self.arbiter.readers[5].arrived.val();
        self.front_end.words_moved.next.tile_loads = self.arbiter.readers[6].arrived.val();
        self.front_end.words_moved.next.tile_stores = self.arbiter.writers[2].take.val();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use hal6_blocks::bench::Bench;

    #[test]
    fn the_core_is_wired_and_starts_idle() {
        let mut bench =
            Bench::new(crate::elaborate(|| Core::new(BoardInfo::wide(100_000_000, 3_000_000))), |core| &mut core.clock);
        bench.run(20);
        assert!(!bench.busy.val() && !bench.memory.request.val());
    }
}
