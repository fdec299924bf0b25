//! Handles a miss: claims the line, and asks for the block, after its palette if that is missing
//! too. It takes 3 clocks without a palette. It also empties the cache, which takes 512.

use hal6_blocks::prelude::*;
use hal6_protocol::state::Format;

use super::fill::Job;
use super::layout::{BlockSize, Line};
use crate::broadcast::StateWrite;
use crate::texture::Stage;
use crate::texture::tables::Locations;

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
}

codes! {
    /// What the unit is doing.
    enum Step {
        Idle,
        /// Emptying a line each clock.
        Clear,
        /// Claiming the line, and counting the blocks before this one.
        Claim,
        /// Finding the block's address, and whether its palette is on the chip.
        Locate,
        /// Asking for the palette, 16 colours at a time.
        AskPalette,
        /// Asking for the block.
        AskBlock,
    }
}

/// Turns a miss into jobs for the fill unit, each with a burst and a marker.
#[derive(LogicBlock, Default)]
pub(super) struct Misses {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    pub invalidate: Signal<In, bool>,
    pub idle: Signal<Out, bool>,
    /// While idle: this block, of this stage's texture, is missing.
    pub start: Signal<In, bool>,
    pub block: Signal<In, BlockName>,
    pub stage: Signal<In, Stage>,
    pub log_columns: Signal<In, U<4>>,
    /// Write the tag of `claim`.
    pub claiming: Signal<Out, bool>,
    pub claim: Signal<Out, BlockName>,
    /// There is room for a marker.
    pub enable: Signal<In, bool>,
    pub marker: Signal<Out, bool>,
    pub jobs: Tx<Job>,
    pub bursts: Tx<Burst>,
    pub missed: Signal<Out, bool>,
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
    palettes: SmallRam<Address, 1>,
    palette_name: Signal<Local, Address>,
    /// The next sixteenth of the palette.
    part: DFF<U<4>>,
    /// The queue's length keeps the words asked for within the fill unit's room for them.
    queue: Fifo<Job, 4>,
    ask: Signal<Local, bool>,
    asking: DFF<bool>,
    burst: DFF<Burst>,
    claimed: DFF<bool>,
}

impl Logic for Misses {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, name, owner, row_log, texture_format, log_words, number, offset, part);
        dff_setup!(self, clock, asking, burst, claimed);
        clock!(self, clock, locations, palettes, queue);
        self.idle.next = self.step.q.val() == Step::Idle;
        self.claiming.next = self.step.q.val() == Step::Claim || self.step.q.val() == Step::Clear;
        self.claim.next = self.name.q.val();
        self.claimed.d.next = self.step.q.val() == Step::Claim;
        self.missed.next = self.claimed.q.val();

        self.locations.state.next = self.state.val();
        self.locations.stage.next = self.owner.q.val();
        self.block_size.format.next = self.locations.value.val().format;
        self.texture_format.d.next = self.locations.value.val().format;
        self.log_words.d.next = self.block_size.log_words.val();
        self.number.d.next = ((self.name.q.val().y << self.row_log.q.val()) | self.name.q.val().x).into();
        self.offset.d.next = (self.number.q.val() << self.log_words.q.val()).into();

        self.palette_name.next = (self.locations.value.val().address | 1).into();
        self.palettes.read_address.next = self.owner.q.val().get_bits::<1>(0);
        self.palettes.write_enable.next = self.step.q.val() == Step::AskPalette;
        self.palettes.write_address.next = self.owner.q.val().get_bits::<1>(0);
        self.palettes.write_data.next = self.palette_name.val();

        self.bursts.valid.next = self.asking.q.val();
        self.bursts.data.next = self.burst.q.val();
        if self.bursts.ready.val() {
            self.asking.d.next = false;
        }
        self.ask.next = (self.step.q.val() == Step::AskPalette || self.step.q.val() == Step::AskBlock)
            && self.enable.val()
            && self.queue.i.ready.val()
            && !self.asking.q.val();
        if self.ask.val() {
            self.asking.d.next = true;
        }
        self.marker.next = self.ask.val();
        self.queue.i.valid.next = self.ask.val();
        self.queue.i.data.next.line = self.name.q.val().line;
        self.queue.i.data.next.format = self.texture_format.q.val();
        self.queue.i.data.next.stage = self.owner.q.val();
        self.queue.i.data.next.palette = false;
        Tx::<Job>::link(&mut self.jobs, &mut self.queue.o);

        match self.step.q.val() {
            Step::Idle => {
                self.name.d.next = self.block.val();
                self.owner.d.next = self.stage.val();
                self.row_log.d.next = self.log_columns.val();
                self.locations.stage.next = self.stage.val();
                if self.invalidate.val() {
                    self.name.d.next.line = 0.into();
                    self.name.d.next.valid = false;
                    self.step.d.next = Step::Clear;
                } else if self.start.val() {
                    self.step.d.next = Step::Claim;
                }
            }
            Step::Clear => {
                self.palettes.write_enable.next = true;
                self.palettes.write_address.next = self.name.q.val().line.to_bits().into();
                self.palettes.write_data.next = 0.into();
                self.name.d.next.line = (self.name.q.val().line + 1).into();
                if self.name.q.val().line.all() {
                    self.step.d.next = Step::Idle;
                }
            }
            Step::Claim => self.step.d.next = Step::Locate,
            Step::Locate => {
                self.step.d.next = Step::AskBlock;
                if self.texture_format.q.val() == Format::P8 && self.palettes.read_data.val() != self.palette_name.val()
                {
                    self.step.d.next = Step::AskPalette;
                }
            }
            Step::AskPalette => {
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
