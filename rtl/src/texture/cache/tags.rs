//! Makes sure that a line is claimed for each texel of a footprint. One each clock.
//!
//! Look-ups are issued without waiting for their answers. On a miss those in flight are dropped, and
//! issued again 8 clocks later, when the block has been asked for.

use hal6_blocks::prelude::*;
use hal6_blocks::stream::REPLAY_LATENCY;

use super::fill::Job;
use super::layout::TexelAddress;
use super::miss::{BlockName, Misses};
use super::{Footprint, Read};
use crate::broadcast::StateWrite;

/// A copy of the tags, for one bank's look-ups.
#[derive(LogicBlock, Default)]
struct Directory {
    clock: Signal<In, Clock>,
    /// The texel, as in a [`Footprint`].
    column: Signal<In, U<9>>,
    row: Signal<In, U<9>>,
    row_address: Signal<In, U<10>>,
    level: Signal<In, Address>,
    keyed: Signal<In, bool>,
    /// The texel is needed; a clock before `missing`.
    wanted: Signal<In, bool>,
    /// It is needed, and its line holds another block than `sought`.
    missing: Signal<Out, bool>,
    sought: Signal<Out, BlockName>,
    /// Gives a block its line.
    claiming: Signal<In, bool>,
    claim: Signal<In, BlockName>,
    texel: TexelAddress,
    /// A tag is the part of a block's name that does not follow from its line: the top 36 bits.
    tags: Ram<U<36>, 9>,
    name: Signal<Local, U<49>>,
    stored: DFF<U<36>>,
    at_compare: Delay<BlockName, { Directory::LATENCY - 1 }>,
    at_result: DFF<BlockName>,
    differs: DFF<bool>,
}

impl Directory {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = RAM_LATENCY + 2;
}

impl Logic for Directory {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, stored, at_result, differs);
        clock!(self, clock, tags, at_compare);
        self.name.next = unsigned_cast(self.claim.val());
        self.tags.write_enable.next = self.claiming.val();
        self.tags.write_address.next = self.claim.val().line;
        self.tags.write_data.next = self.name.val().get_bits::<36>(13);

        self.texel.column.next = self.column.val().get_bits::<6>(0);
        self.texel.row.next = self.row_address.val();
        self.tags.read_address.next = self.texel.address.val().get_bits::<9>(2);
        self.at_compare.i.next.line = self.texel.address.val().get_bits::<9>(2);
        self.at_compare.i.next.x = self.column.val().get_bits::<8>(1);
        self.at_compare.i.next.y = self.row.val().get_bits::<8>(1);
        self.at_compare.i.next.keyed = self.keyed.val();
        self.at_compare.i.next.valid = true;
        self.at_compare.i.next.level = (self.level.val() >> 1).into();
        self.stored.d.next = self.tags.read_data.val();

        self.name.next = unsigned_cast(self.at_compare.o.val());
        self.differs.d.next = self.wanted.val() && self.stored.q.val() != self.name.val().get_bits::<36>(13);
        self.at_result.d.next = self.at_compare.o.val();
        self.missing.next = self.differs.q.val();
        self.sought.next = self.at_result.q.val();
    }
}

/// Turns footprints into reads, with a marker, a job and a burst for each block that is missing.
#[derive(LogicBlock, Default)]
pub(super) struct Tags {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    pub invalidate: Signal<In, bool>,
    pub i: Rx<Footprint>,
    pub o: Tx<Read>,
    pub jobs: Tx<Job>,
    pub bursts: Tx<Burst>,
    pub missed: Signal<Out, bool>,
    replay: Replay<Footprint>,
    directories: [Directory; 4],
    misses: Misses,
    at_compare: Delay<Footprint, { Directory::LATENCY - 1 }>,
    at_result: DFF<Footprint>,
    /// A bit for each clock of a look-up, and the last of those bits.
    in_flight: DFF<U<{ Directory::LATENCY }>>,
    answered: Signal<Local, bool>,
    columns: Signal<Local, U<18>>,
    rows: Signal<Local, U<18>>,
    row_addresses: Signal<Local, U<20>>,
    wanted: Signal<Local, U<4>>,
    missing: Signal<Local, bool>,
    hit: Signal<Local, bool>,
    miss: Signal<Local, bool>,
    reads: DeepFifo<Read, 7, { margin(REPLAY_LATENCY + Directory::LATENCY) + 3 }>, // 3 of headroom
}

impl Logic for Tags {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, at_result, in_flight);
        clock!(self, clock, replay, misses, at_compare, reads);
        Rx::<Footprint>::link(&mut self.i, &mut self.replay.i);
        self.replay.go.next = self.misses.idle.val() && !self.reads.almost_full.val();
        self.at_compare.i.next = self.replay.item.val();
        self.at_result.d.next = self.at_compare.o.val();

        // Look up.
        self.columns.next = self.replay.item.val().columns;
        self.rows.next = self.replay.item.val().rows;
        self.row_addresses.next = self.replay.item.val().row_addresses;
        self.wanted.next = self.at_compare.o.val().wanted;
        for row in 0..2 {
            for column in 0..2 {
                self.directories[2 * row + column].column.next = self.columns.val().get_bits::<9>(9 * column);
                self.directories[2 * row + column].row.next = self.rows.val().get_bits::<9>(9 * row);
                self.directories[2 * row + column].row_address.next = self.row_addresses.val().get_bits::<10>(10 * row);
            }
        }
        self.missing.next = false;
        self.misses.block.next = self.directories[0].sought.val();
        for bank in 0..4 {
            self.directories[bank].clock.next = self.clock.val();
            self.directories[bank].level.next = self.replay.item.val().level;
            self.directories[bank].keyed.next = self.replay.item.val().keyed;
            self.directories[bank].wanted.next = self.wanted.val().get_bit(bank);
            self.directories[bank].claiming.next = self.misses.claiming.val();
            self.directories[bank].claim.next = self.misses.claim.val();
            if self.directories[bank].missing.val() {
                self.missing.next = true;
                self.misses.block.next = self.directories[bank].sought.val();
            }
        }

        // Pass the footprint on, or fetch one of its missing blocks and try again.
        self.answered.next = signed_cast(self.in_flight.q.val()) < 0.to_signed_bits();
        self.hit.next = self.answered.val() && !self.missing.val();
        self.miss.next = self.answered.val() && self.missing.val();
        self.replay.commit.next = self.hit.val();
        self.replay.rewind.next = self.miss.val();
        self.in_flight.d.next = ((self.in_flight.q.val() << 1) | bits::<1>(self.replay.issued.val())).into();
        if self.miss.val() {
            self.in_flight.d.next = 0.into();
        }
        self.misses.state.next = self.state.val();
        self.misses.invalidate.next = self.invalidate.val();
        self.misses.start.next = self.miss.val();
        self.misses.stage.next = self.at_result.q.val().stage;
        self.misses.log_columns.next = self.at_result.q.val().log_columns;
        self.misses.enable.next = !self.reads.almost_full.val();
        self.missed.next = self.misses.missed.val();
        Tx::<Job>::link(&mut self.jobs, &mut self.misses.jobs);
        Tx::<Burst>::link(&mut self.bursts, &mut self.misses.bursts);

        self.columns.next = self.at_result.q.val().columns;
        self.reads.i.valid.next = self.hit.val() || self.misses.marker.val();
        self.reads.i.data.next.marker = self.misses.marker.val();
        self.reads.i.data.next.row_addresses = self.at_result.q.val().row_addresses;
        self.reads.i.data.next.columns =
            ((self.columns.val().get_bits::<6>(9) << 6) | self.columns.val().get_bits::<6>(0)).into();
        Tx::<Read>::link(&mut self.o, &mut self.reads.o);
    }
}

latency_tests! {
    directory: Directory, column, row, level => sought in Directory::LATENCY;
}
