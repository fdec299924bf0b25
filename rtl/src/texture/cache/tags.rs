//! Makes sure that a line is claimed for each texel of a footprint. Latency 8, one each clock.
//!
//! Look-ups are issued without waiting for their answers. On a miss those in flight are dropped, and
//! issued again 8 clocks later, when the block has been asked for.

use super::fill::Job;
use super::layout::TexelPlace;
use super::miss::{BlockName, Misses};
use super::{Footprint, Read};
use crate::broadcast::StateWrite;
use crate::prelude::*;

/// A copy of the tags, for one bank's look-ups. Latency 3.
#[derive(LogicBlock, Default)]
struct Directory {
    clock: Signal<In, Clock>,
    /// The texel, as in a [`Footprint`].
    column: Signal<In, U<9>>,
    row: Signal<In, U<9>>,
    row_place: Signal<In, U<10>>,
    level: Signal<In, Address>,
    keyed: Signal<In, bool>,
    /// The texel is needed; two clocks after the others.
    wanted: Signal<In, bool>,
    /// It is needed, and its line holds another block than `sought`.
    missing: Signal<Out, bool>,
    sought: Signal<Out, BlockName>,
    /// Gives a block its line.
    claiming: Signal<In, bool>,
    claim: Signal<In, BlockName>,
    place: TexelPlace,
    /// A tag is the part of a block's name that does not follow from its line: the top 36 bits.
    tags: Ram<U<36>, 9>,
    name: Signal<Local, U<49>>,
    stored: DFF<U<36>>,
    block_2: Delay<BlockName, 2>,
    block_3: DFF<BlockName>,
    differs: DFF<bool>,
}

impl Logic for Directory {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, stored, block_3, differs);
        clock!(self, clock, tags, block_2);
        self.name.next = unsigned_cast(self.claim.val());
        self.tags.write_enable.next = self.claiming.val();
        self.tags.write_address.next = self.claim.val().line;
        self.tags.write_data.next = self.name.val().get_bits::<36>(13);

        self.place.column.next = self.column.val().get_bits::<6>(0);
        self.place.row.next = self.row_place.val();
        self.tags.read_address.next = self.place.place.val().get_bits::<9>(2);
        self.block_2.i.next.line = self.place.place.val().get_bits::<9>(2);
        self.block_2.i.next.x = self.column.val().get_bits::<8>(1);
        self.block_2.i.next.y = self.row.val().get_bits::<8>(1);
        self.block_2.i.next.keyed = self.keyed.val();
        self.block_2.i.next.valid = true;
        self.block_2.i.next.level = (self.level.val() >> 1).into();
        self.stored.d.next = self.tags.read_data.val();

        self.name.next = unsigned_cast(self.block_2.o.val());
        self.differs.d.next = self.wanted.val() && self.stored.q.val() != self.name.val().get_bits::<36>(13);
        self.block_3.d.next = self.block_2.o.val();
        self.missing.next = self.differs.q.val();
        self.sought.next = self.block_3.q.val();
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
    footprint_2: Delay<Footprint, 2>,
    footprint_3: DFF<Footprint>,
    /// A bit for each of the three clocks in which there is a look-up.
    in_flight: DFF<U<3>>,
    columns: Signal<Local, U<18>>,
    rows: Signal<Local, U<18>>,
    row_places: Signal<Local, U<20>>,
    wanted: Signal<Local, U<4>>,
    missing: Signal<Local, bool>,
    hit: Signal<Local, bool>,
    miss: Signal<Local, bool>,
    reads: DeepFifo<Read, 7, 8>,
}

impl Logic for Tags {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, footprint_3, in_flight);
        clock!(self, clock, replay, misses, footprint_2, reads);
        Rx::<Footprint>::link(&mut self.i, &mut self.replay.i);
        self.replay.go.next = self.misses.idle.val() && self.reads.roomy.val();
        self.footprint_2.i.next = self.replay.item.val();
        self.footprint_3.d.next = self.footprint_2.o.val();

        // Clocks 0 to 2: look up.
        self.columns.next = self.replay.item.val().columns;
        self.rows.next = self.replay.item.val().rows;
        self.row_places.next = self.replay.item.val().row_places;
        self.wanted.next = self.footprint_2.o.val().wanted;
        for row in 0..2 {
            for column in 0..2 {
                self.directories[2 * row + column].column.next = self.columns.val().get_bits::<9>(9 * column);
                self.directories[2 * row + column].row.next = self.rows.val().get_bits::<9>(9 * row);
                self.directories[2 * row + column].row_place.next = self.row_places.val().get_bits::<10>(10 * row);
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

        // Clock 3: pass the footprint on, or fetch one of its missing blocks and try again.
        self.hit.next = self.in_flight.q.val().get_bit(2) && !self.missing.val();
        self.miss.next = self.in_flight.q.val().get_bit(2) && self.missing.val();
        self.replay.commit.next = self.hit.val();
        self.replay.rewind.next = self.miss.val();
        self.in_flight.d.next = ((self.in_flight.q.val() << 1) | bits::<1>(self.replay.issued.val())).into();
        if self.miss.val() {
            self.in_flight.d.next = 0.into();
        }
        self.misses.state.next = self.state.val();
        self.misses.invalidate.next = self.invalidate.val();
        self.misses.start.next = self.miss.val();
        self.misses.stage.next = self.footprint_3.q.val().stage;
        self.misses.log_columns.next = self.footprint_3.q.val().log_columns;
        self.misses.enable.next = self.reads.roomy.val();
        self.missed.next = self.misses.missed.val();
        Tx::<Job>::link(&mut self.jobs, &mut self.misses.jobs);
        Tx::<Burst>::link(&mut self.bursts, &mut self.misses.bursts);

        self.columns.next = self.footprint_3.q.val().columns;
        self.reads.i.valid.next = self.hit.val() || self.misses.marker.val();
        self.reads.i.data.next.marker = self.misses.marker.val();
        self.reads.i.data.next.row_places = self.footprint_3.q.val().row_places;
        self.reads.i.data.next.columns =
            ((self.columns.val().get_bits::<6>(9) << 6) | self.columns.val().get_bits::<6>(0)).into();
        Tx::<Read>::link(&mut self.o, &mut self.reads.o);
    }
}
