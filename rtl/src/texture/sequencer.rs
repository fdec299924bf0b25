//! Issues a pass for each fragment and each live stage, one each clock.
//!
//! A stage needs the result of the one before, which is many clocks down the pipeline. So fragments
//! go in groups: all take stage 0, then all take stage 1, by which time the first one's result has
//! come round. A group ends at every 64th fragment, or when there are no more fragments to be had.

use hal6_blocks::prelude::*;
use hal6_protocol::state::{GlobalWord, PixelState};

use super::{FragmentId, Stage, StageNumber};
use crate::broadcast::{Global, SlotContexts, StateWrite};
use crate::fragment::Barycentrics;

record! {
    /// A slot of the pipeline, which a pass may occupy.
    pub struct Pass {
        /// It is occupied.
        valid: bool,
        /// The pass's stage.
        stage: Stage,
    }
}

/// Admits fragments and issues their passes.
#[derive(LogicBlock, Default)]
pub struct Sequencer {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    pub slot_contexts: Signal<In, SlotContexts>,
    pub i: Rx<Barycentrics>,
    /// The number of the fragment on offer.
    pub id: Signal<Out, FragmentId>,
    /// A fragment leaves the texture stages.
    pub retire: Signal<In, bool>,
    /// Passes may be issued.
    pub enable: Signal<In, bool>,
    pub pass: Signal<Out, Pass>,
    /// The barycentrics of the last clock's `pass`.
    pub barycentrics: Signal<Out, Barycentrics>,
    pub last_stage: Signal<Out, StageNumber>,
    pixel: Global<PixelState, { GlobalWord::Pixel as usize }>,
    waiting: Ram<Barycentrics, { FragmentId::WIDTH }>,
    /// Each fragment's context, which is needed a clock before its barycentrics.
    contexts: SmallRam<bool, { FragmentId::WIDTH }>,
    /// The next number to give out, the last one given out, and the oldest still in use.
    unused: DFF<FragmentId>,
    newest: DFF<FragmentId>,
    oldest: DFF<FragmentId>,
    not_full: DFF<bool>,
    /// The next pass.
    cursor: DFF<FragmentId>,
    stage: DFF<StageNumber>,
    /// The ends of the group. The last is known only once stage 0 has reached it.
    group_first: DFF<FragmentId>,
    group_last: DFF<FragmentId>,
    issued: DFF<Pass>,
    found: DFF<Barycentrics>,
    arriving: Signal<Local, bool>,
    next_stage: Signal<Local, Stage>,
    go: Signal<Local, bool>,
    ends_group: Signal<Local, bool>,
}

impl Sequencer {
    /// The clocks from `enable` to `barycentrics`.
    pub const LATENCY: usize = RAM_LATENCY + 1;
}

impl Logic for Sequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            unused,
            newest,
            oldest,
            not_full,
            cursor,
            stage,
            group_first,
            group_last,
            issued,
            found
        );
        clock!(self, clock, pixel, waiting, contexts);
        self.pixel.state.next = self.state.val();
        self.last_stage.next = self.pixel.value.val().last_stage;

        self.i.ready.next = self.not_full.q.val();
        self.id.next = self.unused.q.val();
        self.not_full.d.next = bits::<8>(self.unused.q.val() - self.oldest.q.val()) < 252;
        self.arriving.next = self.i.valid.val() && self.not_full.q.val();
        self.waiting.write_enable.next = self.arriving.val();
        self.waiting.write_address.next = self.unused.q.val();
        self.waiting.write_data.next = self.i.data.val();
        self.contexts.write_enable.next = self.arriving.val();
        self.contexts.write_address.next = self.unused.q.val();
        self.contexts.write_data.next = self.slot_contexts.val().get_bit(self.i.data.val().slot.index());
        if self.arriving.val() {
            self.unused.d.next = (self.unused.q.val() + 1).into();
            self.newest.d.next = self.unused.q.val();
        }
        if self.retire.val() {
            self.oldest.d.next = (self.oldest.q.val() + 1).into();
        }

        self.go.next = self.enable.val() && self.cursor.q.val() != self.unused.q.val();
        self.ends_group.next = self.cursor.q.val() == self.group_last.q.val();
        if self.stage.q.val() == 0 {
            self.ends_group.next = self.cursor.q.val().get_bits::<6>(0).all()
                || (self.cursor.q.val() == self.newest.q.val() && !self.arriving.val());
            self.group_last.d.next = self.cursor.q.val();
        }
        if self.go.val() {
            self.cursor.d.next = (self.cursor.q.val() + 1).into();
            if self.ends_group.val() && self.stage.q.val() == self.pixel.value.val().last_stage {
                self.stage.d.next = 0.into();
                self.group_first.d.next = (self.cursor.q.val() + 1).into();
            } else if self.ends_group.val() {
                self.stage.d.next = (self.stage.q.val() + 1).into();
                self.cursor.d.next = self.group_first.q.val();
            }
        }

        self.issued.d.next.valid = self.go.val();
        self.contexts.read_address.next = self.cursor.q.val();
        self.next_stage.next.number = self.stage.q.val();
        self.next_stage.next.context = self.contexts.read_data.val();
        self.issued.d.next.stage = self.next_stage.val();
        self.pass.next = self.issued.q.val();
        self.waiting.read_address.next = self.cursor.q.val();
        self.found.d.next = self.waiting.read_data.val();
        self.barycentrics.next = self.found.q.val();
    }
}

#[test]
fn the_latency_is_as_declared() {
    let mut bench = hal6_blocks::bench::Bench::new(Sequencer::default(), |unit| &mut unit.clock);
    bench.i.valid.next = true;
    bench.run(2);
    bench.i.data.next.b1 = 5.into();
    bench.run(4);
    bench.enable.next = true;
    // The first fragment has b1 = 0, and the second comes a clock after it.
    assert_eq!(bench.clocks_until(|unit| unit.barycentrics.val().b1 == 5), Sequencer::LATENCY + 1);
}
