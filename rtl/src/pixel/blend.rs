//! The blend with the frame buffer, on four channels at once.

use hal6_blocks::pixel::blend::{BlendChannel, FactorDecoder, FactorSelect, Operands, SaturatedAlpha};
use hal6_blocks::prelude::*;
use hal6_protocol::state::PixelState;

/// The fragment's colour `source` over the target's colour `dest`.
#[derive(LogicBlock, Default)]
pub struct Blender {
    pub clock: Signal<In, Clock>,
    pub pixel: Signal<In, PixelState>,
    pub source: Signal<In, Argb>,
    pub dest: Signal<In, Argb>,
    pub blended: Signal<Out, Argb>,
    source_decoder: FactorDecoder,
    dest_decoder: FactorDecoder,
    source_select: DFF<FactorSelect>,
    dest_select: DFF<FactorSelect>,
    channels: [BlendChannel; 4],
    source_word: Signal<Local, Word>,
    dest_word: Signal<Local, Word>,
    operands: Signal<Local, Operands>,
    saturated: SaturatedAlpha,
    joined: Signal<Local, Word>,
}

impl Blender {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = BlendChannel::LATENCY;
}

impl Logic for Blender {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, source_select, dest_select);
        // State changes long before a draw's first fragment arrives, so it can be decoded into registers.
        self.source_decoder.key.next = self.pixel.val().source_blend;
        self.source_select.d.next = self.source_decoder.value.val();
        self.dest_decoder.key.next = self.pixel.val().dest_blend;
        self.dest_select.d.next = self.dest_decoder.value.val();

        self.source_word.next = unsigned_cast(self.source.val());
        self.dest_word.next = unsigned_cast(self.dest.val());
        self.operands.next.source_alpha = self.source.val().a;
        self.operands.next.dest_alpha = self.dest.val().a;
        self.saturated.source_alpha.next = self.source.val().a;
        self.saturated.dest_alpha.next = self.dest.val().a;
        self.operands.next.saturated = self.saturated.value.val();

        self.joined.next = 0.into();
        for channel in 0..4 {
            self.operands.next.source = self.source_word.val().get_bits::<8>(8 * channel);
            self.operands.next.dest = self.dest_word.val().get_bits::<8>(8 * channel);
            if channel == 3 {
                self.operands.next.saturated = 255.into();
            }
            self.channels[channel].clock.next = self.clock.val();
            self.channels[channel].source_select.next = self.source_select.q.val();
            self.channels[channel].dest_select.next = self.dest_select.q.val();
            self.channels[channel].operands.next = self.operands.val();
            self.joined.next = (self.joined.val() | (self.channels[channel].blended.val() << (8 * channel))).into();
        }
        self.blended.next = unsigned_cast(self.joined.val());
    }
}
