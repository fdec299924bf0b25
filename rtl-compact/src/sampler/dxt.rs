//! Gathers a DXT block word by word, for the decoder.

use hal6_blocks::prelude::*;
use hal6_blocks::texture::texel::DxtDecoder;
use hal6_protocol::state::Format;

#[derive(LogicBlock, Default)]
pub struct DxtBlock {
    pub clock: Signal<In, Clock>,
    pub format: Signal<In, Format>,
    /// The texel's number in the block.
    pub index: Signal<In, U<4>>,
    /// Which word is next: two of alpha, which `Dxt1` lacks, then the colours, then their codes.
    pub wanted: Signal<Out, U<2>>,
    /// A pulse, with that word.
    pub arrived: Signal<In, bool>,
    pub word: Signal<In, Word>,
    /// The word of colours, which the sampler keeps.
    pub ends: Signal<In, Word>,
    pub color: Signal<Out, Word>,
    next_word: DFF<U<2>>,
    alphas: [DFF<Word>; 2],
    code: DFF<U<2>>,
    decoder: DxtDecoder,
}

impl Logic for DxtBlock {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, next_word, code);
        clock!(self, clock, decoder);
        self.wanted.next = self.next_word.q.val();
        if self.format.val() == Format::Dxt1 {
            self.wanted.next = (self.next_word.q.val() | 2).into();
        }
        if self.arrived.val() {
            self.next_word.d.next = (self.wanted.val() + 1).into();
            self.code.d.next = self.word.val().get_bits::<2>(self.index.val().index() * 2);
        }
        for half in 0..2 {
            self.alphas[half].clock.next = self.clock.val();
            self.alphas[half].d.next = self.alphas[half].q.val();
            if self.arrived.val() && self.wanted.val() == half {
                self.alphas[half].d.next = self.word.val();
            }
        }

        self.decoder.format.next = self.format.val();
        self.decoder.alphas.next = ((self.alphas[1].q.val() << 32) | self.alphas[0].q.val()).into();
        self.decoder.ends.next = self.ends.val();
        self.decoder.index.next = self.index.val();
        self.decoder.code.next = self.code.q.val();
        self.color.next = self.decoder.color.val();
    }
}
