//! Makes sure that a line is claimed for each texel of a footprint. One each clock.
//!
//! Look-ups are issued without waiting for their answers. On a miss those in flight are dropped, and
//! issued again as soon as the line has been claimed, which costs 5 clocks. Emptying the cache takes 512.

use hal6_blocks::prelude::*;
use hal6_blocks::stream::REPLAY_LATENCY;

use super::layout::{Line, TexelAddress};
use super::miss::{BlockName, Miss};
use super::{Footprint, Read};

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

/// Turns footprints into reads, with a marker and a miss for each block that is missing.
#[derive(LogicBlock, Default)]
pub(super) struct Tags {
    pub clock: Signal<In, Clock>,
    pub invalidate: Signal<In, bool>,
    pub i: Rx<Footprint>,
    pub o: Tx<Read>,
    pub misses: Tx<Miss>,
    pub missed: Signal<Out, bool>,
    replay: Replay<Footprint>,
    directories: [Directory; 4],
    /// The tag to write, for a miss of the last clock or to empty a line.
    claim: DFF<Miss>,
    claiming: DFF<bool>,
    fetching: DFF<bool>,
    emptying: DFF<bool>,
    next_empty: DFF<Line>,
    sought: Signal<Local, BlockName>,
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
    reads: DeepFifo<Read, 8, { margin(REPLAY_LATENCY + Directory::LATENCY) + 1 }>, // 1 of headroom
    unfetched: Fifo<Miss, 4, { margin(REPLAY_LATENCY + Directory::LATENCY + 1) }>,
}

impl Logic for Tags {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, at_result, in_flight, claim, claiming, fetching, emptying, next_empty);
        clock!(self, clock, replay, at_compare, reads, unfetched);
        Rx::<Footprint>::link(&mut self.i, &mut self.replay.i);
        self.replay.go.next =
            !self.emptying.q.val() && !self.reads.almost_full.val() && !self.unfetched.almost_full.val();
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
        self.sought.next = self.directories[0].sought.val();
        for bank in 0..4 {
            self.directories[bank].clock.next = self.clock.val();
            self.directories[bank].level.next = self.replay.item.val().level;
            self.directories[bank].keyed.next = self.replay.item.val().keyed;
            self.directories[bank].wanted.next = self.wanted.val().get_bit(bank);
            self.directories[bank].claiming.next = self.claiming.q.val();
            self.directories[bank].claim.next = self.claim.q.val().block;
            if self.directories[bank].missing.val() {
                self.missing.next = true;
                self.sought.next = self.directories[bank].sought.val();
            }
        }

        // Pass the footprint on, or claim a line for one of its missing blocks and try again.
        self.answered.next = signed_cast(self.in_flight.q.val()) < 0.to_signed_bits();
        self.hit.next = self.answered.val() && !self.missing.val();
        self.miss.next = self.answered.val() && self.missing.val();
        self.replay.commit.next = self.hit.val();
        self.replay.rewind.next = self.miss.val();
        self.in_flight.d.next = ((self.in_flight.q.val() << 1) | bits::<1>(self.replay.issued.val())).into();
        if self.miss.val() {
            self.in_flight.d.next = 0.into();
        }
        self.claiming.d.next = self.miss.val() || self.emptying.q.val();
        self.claim.d.next.block = self.sought.val();
        self.claim.d.next.stage = self.at_result.q.val().stage;
        self.claim.d.next.log_columns = self.at_result.q.val().log_columns;
        if self.emptying.q.val() {
            self.sought.next.line = self.next_empty.q.val();
            self.sought.next.valid = false;
            self.claim.d.next.block = self.sought.val();
            self.next_empty.d.next = (self.next_empty.q.val() + 1).into();
        }
        self.emptying.d.next = self.invalidate.val() || (self.emptying.q.val() && !self.next_empty.q.val().all());
        self.fetching.d.next = self.miss.val();
        self.unfetched.i.valid.next = self.fetching.q.val();
        self.unfetched.i.data.next = self.claim.q.val();
        Tx::<Miss>::link(&mut self.misses, &mut self.unfetched.o);
        self.missed.next = self.fetching.q.val();

        self.columns.next = self.at_result.q.val().columns;
        self.reads.i.valid.next = self.answered.val();
        self.reads.i.data.next.marker = self.missing.val();
        self.reads.i.data.next.row_addresses = self.at_result.q.val().row_addresses;
        self.reads.i.data.next.columns =
            ((self.columns.val().get_bits::<6>(9) << 6) | self.columns.val().get_bits::<6>(0)).into();
        Tx::<Read>::link(&mut self.o, &mut self.reads.o);
    }
}

latency_tests! {
    directory: Directory, column, row, level => sought in Directory::LATENCY;
}
