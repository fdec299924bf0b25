//! Copies each drawn tile to memory, at up to a word each clock.
//!
//! It asks for one burst at a time, so another unit never waits behind two. The next is read from
//! the tile while this one is taken.

use hal6_blocks::prelude::*;
use hal6_protocol::command::Frame;

use super::walk::{Buffers, Cursor, Walk};
use super::{TileBuffer, TileCount};

record! {
    /// A read of the tile, on its way.
    struct Fetch {
        valid: bool,
        depth: bool,
        /// It makes no word of its own: it is the first of two 16-bit pixels, or the fourth of a packed group, which is
        /// read first.
        spare: bool,
        ends_run: bool,
    }
}

/// Stores the tiles of a frame, one after another.
#[derive(LogicBlock, Default)]
pub struct Store {
    pub clock: Signal<In, Clock>,
    pub frame: Signal<In, Frame>,
    pub buffers: Signal<In, Buffers>,
    pub start: Signal<In, bool>,
    pub idle: Signal<Out, bool>,
    pub drawn: Signal<In, TileCount>,
    /// How far it has read: whole tiles, and rows of the next.
    pub stored: Signal<Out, TileCount>,
    pub stored_rows: Signal<Out, TileOffset>,
    /// It is reading `address` in that next tile; `color` and `depth` follow after the tile buffer's latency.
    pub active: Signal<Out, bool>,
    pub address: Signal<Out, TileAddress>,
    pub color: Signal<In, Word>,
    pub depth: Signal<In, Word>,
    pub writes: WriteClient,
    walk: Walk,
    cursor: Cursor,
    fetches: Delay<Fetch, { TileBuffer::READ_LATENCY }>,
    /// The bytes of that pixel that no word has taken yet.
    spare: DFF<U<24>>,
    words: DeepFifo<Word, 7, { margin(TileBuffer::READ_LATENCY) + 1 }>, // 1 of headroom
    /// The whole of the unsent burst is in `words`.
    queued: DFF<bool>,
    tiles: DFF<TileCount>,
    rows: DFF<TileOffset>,
    begin_run: DFF<bool>,
    /// The cursor's burst has not been accepted yet.
    unsent: DFF<bool>,
    asking: DFF<bool>,
    /// The words of the accepted burst that are still to be taken.
    outstanding: DFF<U<6>>,
    in_frame: DFF<bool>,
    in_last_run: DFF<bool>,
    burst: Signal<Local, Burst>,
    all_taken: Signal<Local, bool>,
    narrowed: Signal<Local, U<16>>,
}

impl Logic for Store {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            tiles,
            rows,
            begin_run,
            unsent,
            asking,
            outstanding,
            in_frame,
            in_last_run,
            spare,
            queued
        );
        clock!(self, clock, walk, cursor, fetches, words);
        self.idle.next = !self.in_frame.q.val();
        self.stored.next = self.tiles.q.val();
        self.stored_rows.next = self.rows.q.val();
        self.walk.frame.next = self.frame.val();
        self.walk.buffers.next = self.buffers.val();
        self.walk.start.next = self.start.val();

        self.begin_run.d.next = self.walk.runs.valid.val()
            && self.drawn.val() != self.tiles.q.val()
            && !self.cursor.active.val()
            && !self.unsent.q.val()
            && !self.begin_run.q.val();
        self.walk.runs.ready.next = self.begin_run.q.val();
        self.cursor.load.next = self.begin_run.q.val();
        self.cursor.offered.next = self.walk.runs.data.val();
        if self.begin_run.q.val() {
            self.unsent.d.next = true;
            self.in_last_run.d.next = self.walk.runs.data.val().ends_frame;
        }

        self.active.next = self.cursor.active.val();
        self.address.next = self.cursor.run.val().address;
        if self.buffers.val().packed {
            self.address.next =
                (((self.cursor.run.val().address >> 2) << 2) | bits::<2>(self.cursor.run.val().address - 1)).into();
        }
        self.cursor.step.next = self.cursor.active.val() && !self.words.almost_full.val();
        self.fetches.i.next.valid = self.cursor.active.val() && !self.words.almost_full.val();
        self.fetches.i.next.depth = self.cursor.run.val().depth;
        self.fetches.i.next.spare = (self.buffers.val().packed && bits::<2>(self.cursor.run.val().address) == 0)
            || (self.buffers.val().rgb565 && bits::<1>(self.cursor.run.val().address) == 0);
        self.fetches.i.next.ends_run = self.cursor.ending.val();
        if self.cursor.ending.val() && self.cursor.run.val().ends_row {
            self.rows.d.next = (self.rows.q.val() + 1).into();
            if self.cursor.run.val().ends_tile {
                self.rows.d.next = 0.into();
                self.tiles.d.next = (self.tiles.q.val() + 1).into();
            }
        }
        self.words.i.valid.next = self.fetches.o.val().valid && !self.fetches.o.val().spare;
        self.narrowed.next = ((self.color.val().get_bits::<5>(19) << 11)
            | (self.color.val().get_bits::<6>(10) << 5)
            | self.color.val().get_bits::<5>(3))
        .into();
        self.words.i.data.next = self.color.val();
        if self.fetches.o.val().depth {
            self.words.i.data.next = self.depth.val();
        } else if self.buffers.val().packed {
            self.words.i.data.next = ((self.spare.q.val() << 24) | self.color.val().get_bits::<24>(0)).into();
        } else if self.buffers.val().rgb565 {
            self.words.i.data.next = ((self.narrowed.val() << 16) | self.spare.q.val().get_bits::<16>(0)).into();
        }
        if self.words.i.valid.val() {
            self.spare.d.next = (self.spare.q.val() >> 8).into();
        } else if self.fetches.o.val().valid {
            self.spare.d.next = self.color.val().get_bits::<24>(0);
            if self.buffers.val().rgb565 {
                self.spare.d.next = self.narrowed.val().to_bits().into();
            }
        }
        self.queued.d.next = self.queued.q.val() || self.fetches.o.val().ends_run;

        self.burst.next = self.cursor.run.val().burst;
        self.all_taken.next = !self.outstanding.q.val().any();
        self.writes.burst.next = self.burst.val();
        self.writes.request.next = self.asking.q.val();
        self.writes.data.next = self.words.o.data.val();
        self.words.o.ready.next = self.writes.take.val();
        self.asking.d.next = self.queued.q.val() && self.all_taken.val() && self.words.o.valid.val();
        if self.asking.q.val() && self.writes.accept.val() {
            self.asking.d.next = false;
            self.unsent.d.next = false;
            self.queued.d.next = false;
            self.outstanding.d.next = (self.burst.val().last + 1).into();
        } else if self.writes.take.val() {
            self.outstanding.d.next = (self.outstanding.q.val() - 1).into();
        }

        if self.start.val() {
            self.in_frame.d.next = true;
        } else if self.in_last_run.q.val() && !self.unsent.q.val() && self.all_taken.val() {
            self.in_frame.d.next = false;
            self.in_last_run.d.next = false;
        }
    }
}
