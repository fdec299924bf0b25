//! The interpolator gives a covered pixel its barycentrics, depth and colours. It never stalls, and takes a
//! fragment each clock.
//!
//! It divides once for each pixel, to get perspective-correct barycentrics. Every attribute but z is
//! then a weighted mean of the vertices' values, here and in the texture stages.

mod divider;
mod eye_depth;
mod gouraud;
mod perspective;

use hal6_blocks::prelude::*;
use hal6_blocks::raster::interpolate::ClampZ;
use hal6_protocol::port::Port;
use hal6_protocol::state::{GlobalWord, PixelState};

use super::{Coverage, Interpolated, PixelLock};
use crate::broadcast::{AttributeWrite, Global, StateWrite};
use crate::fragment::Barycentrics;
use eye_depth::EyeDepth;
use gouraud::{GOURAUD_LATENCY, Gouraud};
use perspective::Perspective;

const _: () = assert!(EyeDepth::LATENCY == GOURAUD_LATENCY);

/// Turns covered pixels into fragments.
#[derive(LogicBlock, Default)]
pub struct Interpolator {
    pub clock: Signal<In, Clock>,
    /// The primitives' colours and w.
    pub attribute: Signal<In, AttributeWrite>,
    /// Pixel state. The words that it uses change only while no fragment is in flight.
    pub state: Signal<In, StateWrite>,
    /// A covered pixel.
    pub admitted: Signal<In, PixelLock>,
    /// Its planes.
    pub coverage: Signal<In, Coverage>,
    /// A fragment.
    pub lock: Signal<Out, PixelLock>,
    /// Its position in its primitive.
    pub barycentrics: Signal<Out, Barycentrics>,
    /// Its values.
    pub values: Signal<Out, Interpolated>,
    pixel: Global<PixelState, { GlobalWord::Pixel as usize }>,
    clamp: ClampZ,
    z: Delay<DepthCode, { Interpolator::LATENCY }>,
    perspective: Perspective,
    dividing: Delay<PixelLock, { Perspective::LATENCY }>,
    corrected: Signal<Local, Barycentrics>,
    diffuse: Gouraud<{ Port::Diffuse0 as usize }>,
    specular: Gouraud<{ Port::Specular0 as usize }>,
    w: EyeDepth,
    weighing: Delay<PixelLock, GOURAUD_LATENCY>,
    weighing_barycentrics: Delay<Barycentrics, GOURAUD_LATENCY>,
}

impl Interpolator {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = Perspective::LATENCY + GOURAUD_LATENCY;
}

impl Logic for Interpolator {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, pixel, z, perspective, dividing, diffuse, specular, w, weighing, weighing_barycentrics);

        // z has been divided by w already, so its plane gives it directly.
        self.clamp.z.next = self.coverage.val().depth;
        self.pixel.state.next = self.state.val();
        self.clamp.coarse.next = self.pixel.value.val().coarse_z;
        self.z.i.next = self.clamp.code.val();

        // The barycentrics.
        self.perspective.weights[0].next = self.coverage.val().weight0;
        self.perspective.weights[1].next = self.coverage.val().weight1;
        self.perspective.weights[2].next = self.coverage.val().weight2;
        self.dividing.i.next = self.admitted.val();
        self.corrected.next.slot = self.dividing.o.val().slot;
        self.corrected.next.b1 = self.perspective.b1.val();
        self.corrected.next.b2 = self.perspective.b2.val();
        self.corrected.next.log_sum = self.perspective.log_sum.val();

        // The weighted means.
        self.diffuse.attribute.next = self.attribute.val();
        self.diffuse.barycentrics.next = self.corrected.val();
        self.specular.attribute.next = self.attribute.val();
        self.specular.barycentrics.next = self.corrected.val();
        self.w.attribute.next = self.attribute.val();
        self.w.barycentrics.next = self.corrected.val();
        self.weighing.i.next = self.dividing.o.val();
        self.weighing_barycentrics.i.next = self.corrected.val();

        self.lock.next = self.weighing.o.val();
        self.barycentrics.next = self.weighing_barycentrics.o.val();
        self.values.next.z = self.z.o.val();
        self.values.next.w = self.w.w.val();
        self.values.next.diffuse = self.diffuse.color.val();
        self.values.next.specular = self.specular.color.val();
    }
}

latency_tests! {
    interpolator: Interpolator, coverage => barycentrics in Interpolator::LATENCY;
}
