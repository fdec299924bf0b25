//! Asks memory for each missing block, after its palette if that is missing too. It takes 4 clocks without a palette.

use hal6_blocks::prelude::*;
use hal6_protocol::state::Format;

use super::fill::Job;
use super::layout::{BlockSize, Line};
use crate::broadcast::StateWrite;
use crate::texture::tables::Locations;
use crate::texture::{Stage, StageNumber};

record! {
    /// Names a block of texels, as the cache holds it.
    pub struct BlockName {
        /// The line that it goes in.
        line: Line,
        /// Its column in its level.
        x: U<8>,
        /// Its row.
        y: U<8>,
        /// Its texels were compared with a colour key. If not, the stage's key may be anything.
        keyed: bool,
        /// False in the tag of an empty line.
        valid: bool,
        /// Half the address of its level; no block is smaller than two words.
        level: U<22>,
    }

    /// A block that has a line, and has yet to be fetched.
    pub struct Miss {
        /// The block.
        block: BlockName,
        /// The stage whose texture it is part of.
        stage: Stage,
        /// The log of the blocks in a row of its level.
        log_columns: U<4>,
    }
}

codes! {
    /// What the unit is doing.
    enum Step {
        Idle,
        /// Counting the blocks before this one.
        Count,
        /// Finding the block's address, and whether its palette is on the chip.
        Locate,
        /// Asking for the palette, 16 colours at a time.
        AskPalette,
        /// Asking for the block.
        AskBlock,
    }
}

/// Turns a miss into jobs for the fill unit, each with a burst.
#[derive(LogicBlock, Default)]
pub(super) struct Misses {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    pub invalidate: Signal<In, bool>,
    pub i: Rx<Miss>,
    pub jobs: Tx<Job>,
    pub bursts: Tx<Burst>,
    step: DFF<Step>,
    name: DFF<BlockName>,
    owner: DFF<Stage>,
    row_log: DFF<U<4>>,
    locations: Locations,
    texture_format: DFF<Format>,
    block_size: BlockSize,
    log_words: DFF<U<3>>,
    /// The block's number in its level, and then its offset in words.
    number: DFF<U<16>>,
    offset: DFF<U<20>>,
    /// Whose palettes are on the chip, one for the even stages and one for the odd: the texture's
    /// address, plus one so that it is never 0.
    even_palette: DFF<Address>,
    odd_palette: DFF<Address>,
    stage_number: Signal<Local, StageNumber>,
    palette_held: Signal<Local, Address>,
    palette_name: Signal<Local, Address>,
    /// The next sixteenth of the palette.
    part: DFF<U<4>>,
    /// The queue's length keeps the words asked for within the fill unit's room for them.
    queue: Fifo<Job, 4>,
    ask: Signal<Local, bool>,
    asking: DFF<bool>,
    burst: DFF<Burst>,
}

impl Logic for Misses {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, name, owner, row_log, texture_format, log_words, number, offset, part);
        dff_setup!(self, clock, asking, burst, even_palette, odd_palette);
        clock!(self, clock, locations, queue);
        self.i.ready.next = self.step.q.val() == Step::Idle;

        self.locations.state.next = self.state.val();
        self.locations.stage.next = self.owner.q.val();
        self.block_size.format.next = self.locations.value.val().format;
        self.texture_format.d.next = self.locations.value.val().format;
        self.log_words.d.next = self.block_size.log_words.val();
        self.number.d.next = ((self.name.q.val().y << self.row_log.q.val()) | self.name.q.val().x).into();
        self.offset.d.next = (self.number.q.val() << self.log_words.q.val()).into();

        self.palette_name.next = (self.locations.value.val().address | 1).into();
        self.stage_number.next = self.owner.q.val().number;
        self.palette_held.next = self.even_palette.q.val();
        if self.stage_number.val().get_bit(0) {
            self.palette_held.next = self.odd_palette.q.val();
        }
        if self.invalidate.val() {
            self.even_palette.d.next = 0.into();
            self.odd_palette.d.next = 0.into();
        }

        self.bursts.valid.next = self.asking.q.val();
        self.bursts.data.next = self.burst.q.val();
        if self.bursts.ready.val() {
            self.asking.d.next = false;
        }
        self.ask.next = (self.step.q.val() == Step::AskPalette || self.step.q.val() == Step::AskBlock)
            && self.queue.i.ready.val()
            && !self.asking.q.val();
        if self.ask.val() {
            self.asking.d.next = true;
        }
        self.queue.i.valid.next = self.ask.val();
        self.queue.i.data.next.line = self.name.q.val().line;
        self.queue.i.data.next.format = self.texture_format.q.val();
        self.queue.i.data.next.stage = self.owner.q.val();
        self.queue.i.data.next.palette = false;
        Tx::<Job>::link(&mut self.jobs, &mut self.queue.o);

        match self.step.q.val() {
            Step::Idle => {
                self.name.d.next = self.i.data.val().block;
                self.owner.d.next = self.i.data.val().stage;
                self.row_log.d.next = self.i.data.val().log_columns;
                self.locations.stage.next = self.i.data.val().stage;
                if self.i.valid.val() {
                    self.step.d.next = Step::Count;
                }
            }
            Step::Count => self.step.d.next = Step::Locate,
            Step::Locate => {
                self.step.d.next = Step::AskBlock;
                if self.texture_format.q.val() == Format::P8 && self.palette_held.val() != self.palette_name.val() {
                    self.step.d.next = Step::AskPalette;
                }
            }
            Step::AskPalette => {
                if self.stage_number.val().get_bit(0) {
                    self.odd_palette.d.next = self.palette_name.val();
                } else {
                    self.even_palette.d.next = self.palette_name.val();
                }
                // Sixteen colours are the same words as a block of 32-bit texels.
                self.queue.i.data.next.line = self.part.q.val().to_bits().into();
                self.queue.i.data.next.format = Format::A8R8G8B8;
                self.queue.i.data.next.palette = true;
                if self.ask.val() {
                    self.burst.d.next.address =
                        (self.locations.value.val().address - 256 + (self.part.q.val() << 4)).into();
                    self.burst.d.next.last = 15.into();
                    self.part.d.next = (self.part.q.val() + 1).into();
                    if self.part.q.val().all() {
                        self.step.d.next = Step::AskBlock;
                    }
                }
            }
            _ => {
                if self.ask.val() {
                    self.burst.d.next.address = ((self.name.q.val().level << 1) + self.offset.q.val()).into();
                    self.burst.d.next.last = (!(bits::<5>(31) << self.log_words.q.val())).into();
                    self.step.d.next = Step::Idle;
                }
            }
        }
    }
}
