//! Output: what the target's format keeps of a colour, and dither.

use hal6_blocks::pixel::output::{Narrow, Threshold};
use hal6_blocks::prelude::*;
use hal6_protocol::state::{PixelState, TargetFormat};

/// A colour as it reads back once it has been stored.
#[derive(LogicBlock, Default)]
pub struct Output {
    pub clock: Signal<In, Clock>,
    pub pixel: Signal<In, PixelState>,
    pub position: Signal<In, TilePixel>,
    pub color: Signal<In, Argb>,
    pub stored: Signal<Out, Argb>,
    threshold: Threshold,
    dither: DFF<U<8>>,
    narrow: [Narrow; 3],
    whole: Delay<Argb, { Narrow::LATENCY }>,
    result: DFF<Argb>,
    word: Signal<Local, Word>,
}

impl Output {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = Narrow::LATENCY + 1;
}

impl Logic for Output {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, dither, result);
        clock!(self, clock, whole);

        // Rounding to nearest already adds 127 of the threshold.
        self.threshold.position.next = self.position.val();
        self.dither.d.next = 0.into();
        if self.pixel.val().dither {
            self.dither.d.next = (self.threshold.threshold.val() - 127).into();
        }
        self.word.next = unsigned_cast(self.color.val());
        self.narrow[0].width.next = 5.into();
        self.narrow[1].width.next = 6.into();
        self.narrow[2].width.next = 5.into();
        for channel in 0..3 {
            self.narrow[channel].clock.next = self.clock.val();
            self.narrow[channel].channel.next = self.word.val().get_bits::<8>(8 * channel);
            self.narrow[channel].dither.next = self.dither.q.val();
        }
        self.whole.i.next = self.color.val();

        self.result.d.next = self.whole.o.val();
        if self.pixel.val().target != TargetFormat::A8R8G8B8 {
            self.result.d.next.a = 255.into();
        }
        if self.pixel.val().target == TargetFormat::R5G6B5 {
            self.result.d.next.b = self.narrow[0].narrowed.val();
            self.result.d.next.g = self.narrow[1].narrowed.val();
            self.result.d.next.r = self.narrow[2].narrowed.val();
        }
        self.stored.next = self.result.q.val();
    }
}

latency_tests! {
    output: Output, pixel, position, color => stored in Output::LATENCY;
}
