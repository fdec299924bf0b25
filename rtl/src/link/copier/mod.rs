//! Carries out `Copy`: from rows of colours to the 4×4 blocks of a texture, a block at a time.
//!
//! For each block it reads four rows of four colours, and first the old block if some of its texels are to stay.
//! A block takes about 90 clocks, most of them the memory's.

mod buffer;

use hal6_blocks::prelude::*;
use hal6_protocol::extended::{CopyMode, CopySize};

use buffer::BlockBuffer;

codes! {
    enum CopyStep {
        /// Taking the command's three words.
        Source,
        Destination,
        Size,
        /// Starting a block.
        Begin,
        /// Asking for its old words, and for each row of its colours.
        AskOld,
        AskRow,
        /// Waiting for them.
        Fill,
        /// Asking to write the block, and giving its words.
        AskWrite,
        Write,
        /// Moving on to the next block.
        Advance,
    }
}

#[derive(LogicBlock, Default)]
pub struct Copier {
    pub clock: Signal<In, Clock>,
    /// The command's operand, steady from its first word until `idle`.
    pub mode: Signal<In, CopyMode>,
    /// With `load`, the command's next word. The third starts the copy.
    pub word: Signal<In, Word>,
    pub load: Signal<In, bool>,
    pub idle: Signal<Out, bool>,
    pub reads: ReadClient,
    pub writes: WriteClient,
    step: DFF<CopyStep>,
    kept_mode: DFF<CopyMode>,
    size: DFF<CopySize>,
    /// The blocks to the left of this one.
    column: DFF<U<8>>,
    ends_row: DFF<bool>,
    ends_copy: DFF<bool>,
    /// The first colour of this row of blocks, of this block, and of the block's next row.
    source_row: DFF<Address>,
    source: DFF<Address>,
    next_colors: DFF<Address>,
    rows_asked: DFF<U<2>>,
    /// The first word of this row of blocks, and of this block.
    destination_row: DFF<Address>,
    destination: DFF<Address>,
    read: DFF<Burst>,
    reading: DFF<bool>,
    writing: DFF<bool>,
    buffer: BlockBuffer,
    /// The word on offer to the memory, the index of the one after it, and the words still to give less one.
    front: DFF<Word>,
    index: DFF<U<4>>,
    outstanding: DFF<U<4>>,
}

impl Logic for Copier {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, kept_mode, size, column, ends_row, ends_copy, source_row, source, next_colors);
        dff_setup!(
            self,
            clock,
            rows_asked,
            destination_row,
            destination,
            read,
            reading,
            writing,
            front,
            index,
            outstanding
        );
        clock!(self, clock, buffer);
        self.idle.next = self.step.q.val() == CopyStep::Source;
        self.kept_mode.d.next = self.mode.val();
        self.reads.burst.next = self.read.q.val();
        self.reads.request.next = self.reading.q.val();
        self.writes.burst.next.address = self.destination.q.val();
        self.writes.burst.next.last = self.buffer.last.val().to_bits().into();
        self.writes.request.next = self.writing.q.val();
        self.writes.data.next = self.front.q.val();

        self.buffer.mode.next = self.kept_mode.q.val();
        self.buffer.start.next = self.step.q.val() == CopyStep::Begin;
        self.buffer.merging.next = !self.kept_mode.q.val().columns.all() || !self.kept_mode.q.val().rows.all();
        self.buffer.word.next = self.reads.data.val();
        self.buffer.arrived.next = self.reads.arrived.val();
        self.buffer.index.next = self.index.q.val();
        self.ends_row.d.next = self.column.q.val() == self.size.q.val().last_column;
        self.ends_copy.d.next = self.ends_row.q.val() && !self.size.q.val().last_row.any();

        if self.reads.accept.val() {
            self.reading.d.next = false;
        }
        if self.writes.take.val() || self.buffer.complete.val() {
            self.front.d.next = self.buffer.finished.val();
            self.index.d.next = (self.index.q.val() + 1).into();
        }

        match self.step.q.val() {
            CopyStep::Source => {
                self.source_row.d.next = self.word.val().get_bits::<23>(0);
                if self.load.val() {
                    self.step.d.next = CopyStep::Destination;
                }
            }
            CopyStep::Destination => {
                self.destination_row.d.next = self.word.val().get_bits::<23>(0);
                if self.load.val() {
                    self.step.d.next = CopyStep::Size;
                }
            }
            CopyStep::Size => {
                self.size.d.next = unsigned_cast(self.word.val());
                self.source.d.next = self.source_row.q.val();
                self.destination.d.next = self.destination_row.q.val();
                self.column.d.next = 0.into();
                if self.load.val() {
                    self.step.d.next = CopyStep::Begin;
                }
            }
            CopyStep::Begin => {
                self.next_colors.d.next = self.source.q.val();
                self.index.d.next = 0.into();
                self.step.d.next = CopyStep::AskOld;
            }
            CopyStep::AskOld => {
                self.read.d.next.address = self.destination.q.val();
                self.read.d.next.last = self.buffer.last.val().to_bits().into();
                self.reading.d.next = self.buffer.merging.val();
                self.step.d.next = CopyStep::AskRow;
            }
            CopyStep::AskRow => {
                if !self.reading.q.val() {
                    self.read.d.next.address = self.next_colors.q.val();
                    self.read.d.next.last = 3.into();
                    self.reading.d.next = true;
                    self.next_colors.d.next = (self.next_colors.q.val() + self.size.q.val().stride).into();
                    self.rows_asked.d.next = (self.rows_asked.q.val() + 1).into();
                    if self.rows_asked.q.val().all() {
                        self.step.d.next = CopyStep::Fill;
                    }
                }
            }
            CopyStep::Fill => {
                self.outstanding.d.next = self.buffer.last.val();
                if self.buffer.complete.val() {
                    self.writing.d.next = true;
                    self.step.d.next = CopyStep::AskWrite;
                }
            }
            CopyStep::AskWrite => {
                if self.writes.accept.val() {
                    self.writing.d.next = false;
                    self.step.d.next = CopyStep::Write;
                    // The next row of blocks is worked out while the words move.
                    if self.ends_row.q.val() {
                        self.source_row.d.next = (self.source_row.q.val() + (self.size.q.val().stride << 2)).into();
                        self.destination_row.d.next =
                            (self.destination_row.q.val() + self.kept_mode.q.val().stride).into();
                    }
                }
            }
            CopyStep::Write => {
                if self.writes.take.val() {
                    self.outstanding.d.next = (self.outstanding.q.val() - 1).into();
                    if !self.outstanding.q.val().any() {
                        self.step.d.next = CopyStep::Advance;
                    }
                }
            }
            CopyStep::Advance => {
                self.column.d.next = (self.column.q.val() + 1).into();
                self.destination.d.next = (self.destination.q.val() + self.buffer.last.val() + 1).into();
                if !self.kept_mode.q.val().repeat {
                    self.source.d.next = (self.source.q.val() + 4).into();
                }
                self.step.d.next = CopyStep::Begin;
                if self.ends_row.q.val() {
                    self.column.d.next = 0.into();
                    self.size.d.next.last_row = (self.size.q.val().last_row - 1).into();
                    self.source.d.next = self.source_row.q.val();
                    self.destination.d.next = self.destination_row.q.val();
                }
                if self.ends_copy.q.val() {
                    self.step.d.next = CopyStep::Source;
                }
            }
            _ => self.step.d.next = CopyStep::Source,
        }
    }
}
