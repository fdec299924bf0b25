//! Specular, fog and the blend, in the order that `PIXELORDER` asks for.
//!
//! There is one unit of each kind. The two take equally long, so either can feed the other.

use hal6_blocks::prelude::*;
use hal6_protocol::state::PixelState;

use super::blend::Blender;
use super::fog::SpecularAndFog;
use crate::fragment::StageResult;

const _: () = assert!(SpecularAndFog::LATENCY == Blender::LATENCY);

/// From the result of the texture stages to the pixel's new colour.
#[derive(LogicBlock, Default)]
pub struct Finish {
    pub clock: Signal<In, Clock>,
    pub pixel: Signal<In, PixelState>,
    pub fog_color: Signal<In, Word>,
    pub textured: Signal<In, StageResult>,
    pub color: Signal<Out, Argb>,
    fog: SpecularAndFog,
    blender: Blender,
    /// The other operand of whichever unit is second.
    waiting: Delay<Argb, { Blender::LATENCY }>,
    finished: DFF<Argb>,
}

impl Finish {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = SpecularAndFog::LATENCY + Blender::LATENCY + 1;
}

impl Logic for Finish {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, finished);
        clock!(self, clock, fog, blender, waiting);
        self.fog.pixel.next = self.pixel.val();
        self.fog.fog_color.next = self.fog_color.val();
        self.blender.pixel.next = self.pixel.val();
        if self.pixel.val().blend_first {
            self.blender.source.next = self.textured.val().color;
            self.blender.dest.next = self.textured.val().fbuffer;
            self.waiting.i.next = self.textured.val().specular;
            self.fog.color.next = self.blender.blended.val();
            self.fog.specular.next = self.waiting.o.val();
            self.finished.d.next = self.fog.fogged.val();
        } else {
            self.fog.color.next = self.textured.val().color;
            self.fog.specular.next = self.textured.val().specular;
            self.waiting.i.next = self.textured.val().fbuffer;
            self.blender.source.next = self.fog.fogged.val();
            self.blender.dest.next = self.waiting.o.val();
            self.finished.d.next = self.blender.blended.val();
        }
        self.color.next = self.finished.q.val();
    }
}

latency_tests! {
    finish: Finish, pixel, textured => color in Finish::LATENCY;
}
