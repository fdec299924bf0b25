//! Adds the specular colour to a colour, then mixes in the fog by the specular colour's alpha.

use hal6_blocks::pixel::fog::FogChannel;
use hal6_blocks::prelude::*;
use hal6_protocol::state::PixelState;

/// Specular and fog on red, green and blue; alpha stays.
#[derive(LogicBlock, Default)]
pub struct SpecularAndFog {
    pub clock: Signal<In, Clock>,
    pub pixel: Signal<In, PixelState>,
    pub fog_color: Signal<In, Word>,
    pub color: Signal<In, Argb>,
    pub specular: Signal<In, Argb>,
    pub fogged: Signal<Out, Argb>,
    held: DFF<Word>,
    highlight: DFF<Word>,
    factor: DFF<Unorm8>,
    channels: [FogChannel; 3],
    alpha: Delay<Unorm8, { SpecularAndFog::LATENCY }>,
}

impl SpecularAndFog {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 1 + FogChannel::LATENCY;
}

impl Logic for SpecularAndFog {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held, highlight, factor);
        clock!(self, clock, alpha);
        self.held.d.next = unsigned_cast(self.color.val());
        self.highlight.d.next = 0.into();
        if self.pixel.val().specular {
            self.highlight.d.next = unsigned_cast(self.specular.val());
        }
        self.factor.d.next = 255.into();
        if self.pixel.val().fog {
            self.factor.d.next = self.specular.val().a;
        }

        for channel in 0..3 {
            self.channels[channel].clock.next = self.clock.val();
            self.channels[channel].color.next = self.held.q.val().get_bits::<8>(8 * channel);
            self.channels[channel].specular.next = self.highlight.q.val().get_bits::<8>(8 * channel);
            self.channels[channel].factor.next = self.factor.q.val();
            self.channels[channel].fog_color.next = self.fog_color.val().get_bits::<8>(8 * channel);
        }
        self.alpha.i.next = self.color.val().a;
        self.fogged.next.b = self.channels[0].fogged.val();
        self.fogged.next.g = self.channels[1].fogged.val();
        self.fogged.next.r = self.channels[2].fogged.val();
        self.fogged.next.a = self.alpha.o.val();
    }
}
