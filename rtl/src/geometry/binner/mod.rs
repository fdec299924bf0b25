//! The binner: stores TL records, and files each primitive under the tiles that its box touches.
//! A word of a record each clock, and an entry in ten.

pub mod bins;
pub mod writer;

use hal6_blocks::prelude::*;
use hal6_protocol::command::{Assembly, Register, StateBlock};
use hal6_protocol::extended::ArenaStart;
use hal6_protocol::port::{Bounds, BoxEnd, Port, PortWord, Reference};
use hal6_protocol::state::Corner;

use crate::activity::Activity;
use crate::broadcast::RegisterWrite;
use bins::{Bin, Coordinate, Entry, Tile};
use writer::{WordWrite, Writer};

codes! {
    enum Step {
        /// Taking words from the engine.
        Listen,
        /// Emptying the bins.
        Clear,
        /// Reading the next tile's bin, which takes three clocks.
        Ask,
        Wait,
        Read,
        /// Giving the bin a new chunk, if it needs one.
        Grow,
        /// Writing the entry, a word each clock.
        Write,
    }
}

/// Writes the arena.
#[derive(LogicBlock, Default)]
pub struct Binner {
    pub clock: Signal<In, Clock>,
    /// Writes to the registers.
    pub register: Signal<In, RegisterWrite>,
    /// A pulse: empty the bins and the arena.
    pub begin_frame: Signal<In, bool>,
    /// What the engine sends.
    pub i: Rx<PortWord>,
    /// Nothing more is coming for now.
    pub flush: Signal<In, bool>,
    /// Everything is in memory, as of a few clocks ago.
    pub idle: Signal<Out, bool>,
    /// The arena has run out, and nothing more is written to it.
    pub overflow: Signal<Out, bool>,
    /// The address of the next record.
    pub next_record: Signal<Out, Address>,
    /// A pulse: the frame that has been binned is now rendered, and the next may begin in the other half of the table.
    pub begin_render: Signal<In, bool>,
    /// A tile of the frame that is rendered.
    pub look_at: Signal<In, Tile>,
    /// The bin table's read port is free in this clock.
    pub granted: Signal<Out, bool>,
    /// If so, that tile's bin, two clocks later.
    pub bin: Signal<Out, Bin>,
    /// Writes records and bins.
    pub memory: WriteClient,
    /// Busy while it takes a word or files an entry.
    pub activity: Signal<Out, Activity>,

    named: Signal<Local, Register>,
    block: Signal<Local, StateBlock>,
    assembly: Signal<Local, Assembly>,
    arena_start: DFF<ArenaStart>,
    /// The frame that is binned, and the one that is rendered, have the upper half of the bin table.
    binning_upper: DFF<bool>,
    rendering_upper: DFF<bool>,
    arena_end: DFF<Address>,
    /// The first free word, and the last chunk that was given out.
    low: DFF<Address>,
    high: DFF<U<18>>,
    /// The free chunks, signed.
    room: DFF<U<19>>,
    full: DFF<bool>,

    step: DFF<Step>,
    words: Skid<PortWord>,
    has_room: DFF<bool>,
    port: Signal<Local, Port>,
    reference: Signal<Local, Reference>,
    record: Signal<Local, Address>,
    polygon: DFF<Address>,
    box_min: DFF<Corner>,
    box_max: DFF<BoxEnd>,
    /// The sides of that box.
    left: Signal<Local, Coordinate>,
    top: Signal<Local, Coordinate>,
    right: Signal<Local, Coordinate>,
    bottom: Signal<Local, Coordinate>,
    entry: DFF<Entry>,
    bounds: Signal<Local, Bounds>,
    entry_bits: Signal<Local, U<128>>,
    column: DFF<U<5>>,
    row: DFF<U<5>>,
    last_column: DFF<bool>,
    last_row: DFF<bool>,
    /// The bin table.
    ends: Ram<Bin, 10>,
    tile: Signal<Local, Tile>,
    found: DFF<Bin>,
    chosen: DFF<Bin>,
    word: DFF<U<2>>,
    write: DFF<WordWrite>,
    writer: Writer,
    doing: DFF<Activity>,
}

impl Logic for Binner {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            arena_start,
            arena_end,
            low,
            high,
            room,
            full,
            step,
            has_room,
            polygon,
            box_min,
            box_max
        );
        dff_setup!(self, clock, entry, column, row, last_column, last_row, found, chosen, word, write, doing);
        dff_setup!(self, clock, binning_upper, rendering_upper);
        clock!(self, clock, words, ends, writer);
        Rx::<PortWord>::link(&mut self.i, &mut self.words.i);
        WriteClient::link(&mut self.memory, &mut self.writer.memory);
        self.writer.i.next = self.write.q.val();
        self.writer.flush.next = self.flush.val();
        self.has_room.d.next = !self.writer.almost_full.val();
        self.idle.next = self.writer.idle.val() && (self.step.q.val() == Step::Listen) && !self.words.o.valid.val();
        self.overflow.next = self.full.q.val();
        self.next_record.next = self.low.q.val();

        self.named.next = self.register.val().register;
        self.block.next = unsigned_cast(self.register.val().value);
        self.assembly.next = unsigned_cast(self.register.val().value);
        if self.register.val().valid {
            match self.named.val() {
                Register::ArenaStart => self.arena_start.d.next = unsigned_cast(self.register.val().value),
                Register::ArenaEnd => self.arena_end.d.next = unsigned_cast(self.register.val().value),
                Register::Assembly => self.entry.d.next.record_words = self.assembly.val().record_words,
                Register::State => {
                    self.entry.d.next.state = (self.block.val().address >> 3).into();
                    self.entry.d.next.state_words = self.block.val().words;
                }
                _ => {}
            }
        }

        // The last chunk stays free, since this finds out late.
        self.room.d.next = (self.high.q.val() - self.low.q.val().get_bits::<18>(5) - 2).into();
        self.full.d.next = self.full.q.val() || self.room.q.val().get_bit(18);

        if self.begin_render.val() {
            self.rendering_upper.d.next = self.binning_upper.q.val();
        }
        self.tile.next =
            ((bits::<1>(self.binning_upper.q.val()) << 9) | (self.row.q.val() << 5) | self.column.q.val()).into();
        self.granted.next = self.step.q.val() != Step::Ask;
        self.ends.read_address.next = self.tile.val();
        if self.granted.val() {
            self.ends.read_address.next = ((bits::<1>(self.rendering_upper.q.val()) << 9) | self.look_at.val()).into();
        }
        self.ends.write_address.next = self.tile.val();
        self.ends.write_data.next = self.chosen.q.val();
        self.ends.write_enable.next = false;
        self.found.d.next = self.ends.read_data.val();
        self.bin.next = self.found.q.val();

        self.port.next = self.words.o.data.val().port;
        self.reference.next = unsigned_cast(self.words.o.data.val().value);
        self.record.next = self.reference.val().address;
        if self.reference.val().in_polygon {
            self.record.next = (self.reference.val().address + self.polygon.q.val()).into();
        }
        self.left.next = unsigned_cast(self.box_min.q.val().x);
        self.top.next = unsigned_cast(self.box_min.q.val().y);
        self.right.next = unsigned_cast(self.box_max.q.val().x);
        self.bottom.next = unsigned_cast(self.box_max.q.val().y);
        self.bounds.next = self.entry.q.val().bounds;
        self.entry_bits.next = unsigned_cast(self.entry.q.val());
        self.words.o.ready.next = (self.step.q.val() == Step::Listen) && self.has_room.q.val();
        self.write.d.next.valid = false;

        match self.step.q.val() {
            Step::Listen => {
                self.column.d.next = self.left.val().tile;
                self.row.d.next = self.top.val().tile;
                self.write.d.next.address = self.low.q.val();
                self.write.d.next.word = unsigned_cast(self.words.o.data.val().value);
                if self.words.o.valid.val() && self.has_room.q.val() && !self.full.q.val() {
                    match self.port.val() {
                        Port::Store => {
                            self.write.d.next.valid = true;
                            self.low.d.next = (self.low.q.val() + 1).into();
                        }
                        Port::Polygon => self.polygon.d.next = self.low.q.val(),
                        Port::Corner0 => self.entry.d.next.corner0 = self.record.val(),
                        Port::Corner1 => self.entry.d.next.corner1 = self.record.val(),
                        Port::Corner2 => self.entry.d.next.corner2 = self.record.val(),
                        Port::BoxMin => self.box_min.d.next = unsigned_cast(self.words.o.data.val().value),
                        Port::Bin => {
                            self.box_max.d.next = unsigned_cast(self.words.o.data.val().value);
                            self.step.d.next = Step::Ask;
                        }
                        _ => {}
                    }
                }
                if self.begin_frame.val() {
                    self.column.d.next = 0.into();
                    self.row.d.next = 0.into();
                    self.chosen.d.next.filled = 0.into();
                    self.binning_upper.d.next = self.arena_start.q.val().half && self.arena_start.q.val().upper;
                    self.step.d.next = Step::Clear;
                }
            }
            Step::Clear => {
                self.low.d.next = self.arena_start.q.val().address;
                self.high.d.next = self.arena_end.q.val().get_bits::<18>(5);
                self.full.d.next = false;
                self.ends.write_enable.next = true;
                self.column.d.next = (self.column.q.val() + 1).into();
                if self.column.q.val().all() {
                    self.row.d.next = (self.row.q.val() + 1).into();
                    if self.row.q.val().all() || (self.arena_start.q.val().half && self.row.q.val() == 15) {
                        self.step.d.next = Step::Listen;
                    }
                }
            }
            Step::Ask => {
                self.last_column.d.next = self.column.q.val() == self.right.val().tile;
                self.last_row.d.next = self.row.q.val() == self.bottom.val().tile;
                if self.full.q.val() {
                    self.step.d.next = Step::Listen;
                } else if self.has_room.q.val() {
                    self.step.d.next = Step::Wait;
                }
            }
            Step::Wait => {
                self.entry.d.next.shape = self.box_max.q.val().shape;
                self.bounds.next.min_x = 0.into();
                if self.column.q.val() == self.left.val().tile {
                    self.bounds.next.min_x = self.left.val().offset;
                }
                self.bounds.next.min_y = 0.into();
                if self.row.q.val() == self.top.val().tile {
                    self.bounds.next.min_y = self.top.val().offset;
                }
                self.bounds.next.max_x = (!bits::<TILE_BITS>(0)).into();
                if self.last_column.q.val() {
                    self.bounds.next.max_x = self.right.val().offset;
                }
                self.bounds.next.max_y = (!bits::<TILE_BITS>(0)).into();
                if self.last_row.q.val() {
                    self.bounds.next.max_y = self.bottom.val().offset;
                }
                self.entry.d.next.bounds = self.bounds.val();
                self.step.d.next = Step::Read;
            }
            Step::Read => {
                self.chosen.d.next = self.found.q.val();
                self.step.d.next = Step::Write;
                if self.found.q.val().filled == 0 || self.found.q.val().filled == 7 {
                    self.high.d.next = (self.high.q.val() - 1).into();
                    self.step.d.next = Step::Grow;
                }
            }
            Step::Grow => {
                self.write.d.next.valid = self.chosen.q.val().filled == 7;
                self.write.d.next.address = ((self.chosen.q.val().tail << 5) | 28).into();
                self.write.d.next.word = self.high.q.val().to_bits().into();
                if self.chosen.q.val().filled == 0 {
                    self.chosen.d.next.head = self.high.q.val();
                }
                self.chosen.d.next.tail = self.high.q.val();
                self.chosen.d.next.filled = 0.into();
                self.step.d.next = Step::Write;
            }
            Step::Write => {
                self.write.d.next.valid = true;
                self.write.d.next.address =
                    ((self.chosen.q.val().tail << 5) | (self.chosen.q.val().filled << 2) | self.word.q.val()).into();
                self.write.d.next.word = self.entry_bits.val().get_bits::<32>(self.word.q.val().index() * 32);
                self.word.d.next = (self.word.q.val() + 1).into();
                if self.word.q.val().all() {
                    self.ends.write_enable.next = true;
                    self.ends.write_data.next.filled = (self.chosen.q.val().filled + 1).into();
                    self.column.d.next = (self.column.q.val() + 1).into();
                    self.step.d.next = Step::Ask;
                    if self.last_column.q.val() {
                        self.column.d.next = self.left.val().tile;
                        self.row.d.next = (self.row.q.val() + 1).into();
                        if self.last_row.q.val() {
                            self.step.d.next = Step::Listen;
                        }
                    }
                }
            }
        }

        self.doing.d.next.busy =
            self.has_room.q.val() && (self.words.o.valid.val() || (self.step.q.val() != Step::Listen));
        self.doing.d.next.blocked = !self.has_room.q.val();
        self.activity.next = self.doing.q.val();
    }
}
