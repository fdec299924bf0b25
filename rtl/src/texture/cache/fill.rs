//! Decodes a block's words for the line buffer, a texel each clock. Once the words have come, a
//! block takes 21 clocks, or up to 26 if it is compressed.

use hal6_blocks::prelude::*;
use hal6_blocks::texture::texel::{DxtDecoder, TexelDecoder};
use hal6_protocol::state::Format;

use super::CachedTexel;
use super::layout::{BlockSize, Line};
use crate::broadcast::StateWrite;
use crate::texture::Stage;
use crate::texture::tables::Keys;

/// The clocks in which an uncompressed texel is decoded. A look-up in the palette takes longest.
const DECODE_LATENCY: usize = RAM_LATENCY + 1;

record! {
    /// What to do with the next words from memory.
    pub struct Job {
        /// The line to fill, or the sixteenth of the palette.
        line: Line,
        /// The words' format.
        format: Format,
        /// The stage whose key and palette apply.
        stage: Stage,
        /// The words are part of that palette.
        palette: bool,
    }

    /// A texel in the pipeline.
    struct Progress {
        /// There is one.
        valid: bool,
        /// Its number in the block, row by row.
        index: U<4>,
    }
}

codes! {
    /// What the unit is doing.
    enum Step {
        Idle,
        /// Taking the words that come before a DXT block's colour codes.
        Header,
        /// Cutting words into texels, or colour codes.
        Texels,
        /// Waiting for the last to be decoded.
        Drain,
    }
}

/// Does the jobs in order, each when it is enabled.
#[derive(LogicBlock, Default)]
pub(super) struct Fill {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    /// The words of the jobs, as they come from memory.
    pub arrived: Signal<In, bool>,
    pub word: Signal<In, Word>,
    pub jobs: Rx<Job>,
    /// The job on offer may start.
    pub enable: Signal<In, bool>,
    /// A decoded texel, and a bit for its bank.
    pub texel: Signal<Out, CachedTexel>,
    pub banks: Signal<Out, U<4>>,
    /// It is the last of the block for `line`.
    pub complete: Signal<Out, bool>,
    pub line: Signal<Out, Line>,
    words: DeepFifo<Word, 9, NO_BACKPRESSURE>,
    step: DFF<Step>,
    job: DFF<Job>,
    format: Signal<Local, Format>,
    stage: Signal<Local, Stage>,
    is_dxt: Signal<Local, bool>,
    block_size: BlockSize,
    compressed: DFF<bool>,
    header_left: DFF<U<2>>,
    alphas: DFF<U<64>>,
    ends: DFF<Word>,
    /// The bits of a texel or code less one, and where the next starts and ends in its word.
    span: DFF<U<5>>,
    offset: DFF<U<5>>,
    last_bit: Signal<Local, U<5>>,
    shifted: Signal<Local, Word>,
    index: DFF<U<4>>,
    raw: DFF<Word>,
    keys: Keys,
    is_key: Delay<bool, DECODE_LATENCY>,
    decoder: TexelDecoder,
    decoded: Delay<Word, DECODE_LATENCY>,
    palettes: Ram<Word, 9>,
    from_palette: DFF<Word>,
    dxt: DxtDecoder,

    at_decode: Delay<Progress, 1>,
    at_decoded: Delay<Progress, DECODE_LATENCY>,
    at_dxt_decoded: Delay<Progress, { DxtDecoder::LATENCY - DECODE_LATENCY }>,
    finished: Signal<Local, Progress>,
    finished_index: Signal<Local, U<4>>,
    written_banks: DFF<U<4>>,
    written: DFF<CachedTexel>,
    /// The block's last texel has been decoded.
    ending: DFF<bool>,
}

impl Logic for Fill {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, job, compressed, header_left, alphas, ends, span, offset, index, raw);
        dff_setup!(self, clock, from_palette, written_banks, written, ending);
        clock!(self, clock, words, keys, is_key, decoded, palettes, dxt, at_decode, at_decoded, at_dxt_decoded);
        self.words.i.valid.next = self.arrived.val();
        self.words.i.data.next = self.word.val();
        self.words.o.ready.next = false;
        self.jobs.ready.next = false;
        self.format.next = self.jobs.data.val().format;
        self.block_size.format.next = self.format.val();
        self.is_dxt.next =
            self.format.val() == Format::Dxt1 || self.format.val() == Format::Dxt3 || self.format.val() == Format::Dxt5;
        self.last_bit.next = (self.offset.q.val() | self.span.q.val()).into();
        self.at_decode.i.next.valid = false;
        self.at_decode.i.next.index = self.index.q.val();

        match self.step.q.val() {
            Step::Idle => {
                self.job.d.next = self.jobs.data.val();
                self.compressed.d.next = self.is_dxt.val();
                self.span.d.next = (!(bits::<5>(30) << self.block_size.log_words.val())).into();
                self.header_left.d.next = (!(bits::<2>(3) << self.block_size.log_words.val())).into();
                self.jobs.ready.next = self.enable.val();
                if self.enable.val() && self.jobs.valid.val() {
                    self.step.d.next = Step::Texels;
                    if self.is_dxt.val() {
                        self.step.d.next = Step::Header;
                    }
                }
            }
            Step::Header => {
                self.span.d.next = 1.into();
                self.words.o.ready.next = true;
                if self.words.o.valid.val() {
                    self.alphas.d.next = ((self.ends.q.val() << 32) | self.alphas.q.val().get_bits::<32>(32)).into();
                    self.ends.d.next = self.words.o.data.val();
                    self.header_left.d.next = (self.header_left.q.val() - 1).into();
                    if self.header_left.q.val() == 1 {
                        self.step.d.next = Step::Texels;
                    }
                }
            }
            Step::Texels => {
                self.words.o.ready.next = self.last_bit.val().all();
                if self.words.o.valid.val() {
                    self.at_decode.i.next.valid = true;
                    self.offset.d.next = (self.last_bit.val() + 1).into();
                    self.index.d.next = (self.index.q.val() + 1).into();
                    if self.index.q.val().all() {
                        self.step.d.next = Step::Drain;
                    }
                }
            }
            _ => {
                if self.ending.q.val() {
                    self.step.d.next = Step::Idle;
                }
            }
        }

        // Cut the texel out of its word.
        self.shifted.next = (self.words.o.data.val() >> bits::<5>(self.offset.q.val() & 30)).into();
        self.raw.d.next = self.words.o.data.val();
        if !self.span.q.val().get_bit(3) {
            self.raw.d.next = self.shifted.val().get_bits::<8>(0).to_bits().into();
        } else if !self.span.q.val().get_bit(4) {
            self.raw.d.next = self.shifted.val().get_bits::<16>(0).to_bits().into();
        }
        self.at_decoded.i.next = self.at_decode.o.val();
        self.at_dxt_decoded.i.next.valid = self.at_decoded.o.val().valid && self.compressed.q.val();
        self.at_dxt_decoded.i.next.index = self.at_decoded.o.val().index;

        // Decode it in each way. DXT takes longest.
        self.keys.state.next = self.state.val();
        self.stage.next = self.job.q.val().stage;
        self.keys.stage.next = self.stage.val();
        self.is_key.i.next = self.raw.q.val() == self.keys.value.val();
        self.decoder.format.next = self.job.q.val().format;
        self.decoder.raw.next = self.raw.q.val();
        self.decoded.i.next = self.decoder.color.val();
        self.palettes.write_enable.next = self.at_decode.o.val().valid && self.job.q.val().palette;
        self.palettes.write_address.next =
            ((self.stage.val().number << 8) | (self.job.q.val().line << 4) | self.at_decode.o.val().index).into();
        self.palettes.write_data.next = self.raw.q.val();
        self.palettes.read_address.next = ((self.stage.val().number << 8) | self.raw.q.val().get_bits::<8>(0)).into();
        self.from_palette.d.next = self.palettes.read_data.val();
        self.dxt.format.next = self.job.q.val().format;
        self.dxt.alphas.next = self.alphas.q.val();
        self.dxt.ends.next = self.ends.q.val();
        self.dxt.index.next = self.index.q.val();
        self.dxt.code.next = self.raw.q.val().get_bits::<2>(0);

        // Pick the right one, and its bank.
        self.finished.next = self.at_decoded.o.val();
        self.written.d.next.key = self.is_key.o.val();
        self.written.d.next.color = self.decoded.o.val();
        if self.compressed.q.val() {
            self.finished.next = self.at_dxt_decoded.o.val();
            self.written.d.next.color = self.dxt.color.val();
        } else if self.job.q.val().format == Format::P8 {
            self.written.d.next.color = self.from_palette.q.val();
        }
        self.finished_index.next = self.finished.val().index;
        self.written_banks.d.next = 0.into();
        if self.finished.val().valid && !self.job.q.val().palette {
            self.written_banks.d.next = (bits::<4>(1)
                << bits::<2>(
                    (self.finished_index.val().get_bits::<1>(2) << 1) | self.finished_index.val().get_bits::<1>(0),
                ))
            .into();
        }
        self.ending.d.next = self.finished.val().valid && self.finished_index.val().all();
        self.complete.next = self.ending.q.val() && !self.job.q.val().palette;
        self.banks.next = self.written_banks.q.val();
        self.line.next = self.job.q.val().line;
        self.texel.next = self.written.q.val();
    }
}
