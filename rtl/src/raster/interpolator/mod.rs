//! The interpolator gives a covered pixel its barycentrics, depth and colours. It never stops:
//! latency 33, a fragment each clock.
//!
//! It divides once for each pixel, to get perspective-correct barycentrics. Every attribute but z is
//! then a weighted mean of the vertices' values, here and in the texture stages.

mod divider;
mod eye_depth;
mod gouraud;
mod perspective;

use hal6_protocol::port::{Port, Value};
use hal6_protocol::state::{GlobalWord, PixelState};

use super::{Coverage, Interpolated, Ticket};
use crate::broadcast::{AttributeWrite, Global, StateWrite};
use crate::fragment::Barycentrics;
use crate::prelude::*;
pub use divider::DivideStep;
use eye_depth::EyeDepth;
use gouraud::Gouraud;
use perspective::Perspective;

/// The depth code of the z plane: the top 24 bits of its fraction, once it is clamped to 0..1. No latency.
#[derive(LogicBlock, Default)]
pub struct ClampZ {
    /// Signed Q3.32, or Q11.24 if `coarse`.
    pub z: Signal<In, Value>,
    pub coarse: Signal<In, bool>,
    pub code: Signal<Out, U<24>>,
}

impl Logic for ClampZ {
    #[hdl_gen]
    fn update(&mut self) {
        self.code.next = self.z.val().get_bits::<24>(8);
        if self.coarse.val() {
            self.code.next = self.z.val().get_bits::<24>(0);
        }
        if self.z.val().get_bit(35) {
            self.code.next = 0.into();
        } else if self.z.val().get_bits::<3>(32).any() || (self.coarse.val() && self.z.val().get_bits::<8>(24).any()) {
            self.code.next = 0xff_ffff.into();
        }
    }
}

/// Turns covered pixels into fragments.
#[derive(LogicBlock, Default)]
pub struct Interpolator {
    pub clock: Signal<In, Clock>,
    /// The primitives' colours and w.
    pub attribute: Signal<In, AttributeWrite>,
    /// Pixel state, written only while no fragment is in flight.
    pub state: Signal<In, StateWrite>,
    /// A covered pixel.
    pub admitted: Signal<In, Ticket>,
    /// Its planes.
    pub coverage: Signal<In, Coverage>,
    /// A fragment.
    pub ticket: Signal<Out, Ticket>,
    /// Its place in its primitive.
    pub barycentrics: Signal<Out, Barycentrics>,
    /// Its values.
    pub values: Signal<Out, Interpolated>,
    pixel: Global<PixelState, { GlobalWord::Pixel as usize }>,
    clamp: ClampZ,
    z: Delay<U<24>, 33>,
    perspective: Perspective,
    dividing: Delay<Ticket, 27>,
    place: Signal<Local, Barycentrics>,
    diffuse: Gouraud<{ Port::Diffuse0 as usize }>,
    specular: Gouraud<{ Port::Specular0 as usize }>,
    w: EyeDepth,
    weighing: Delay<Ticket, 6>,
    weighing_place: Delay<Barycentrics, 6>,
}

impl Logic for Interpolator {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, pixel, z, perspective, dividing, diffuse, specular, w, weighing, weighing_place);

        // z has been divided by w already, so its plane gives it directly.
        self.clamp.z.next = self.coverage.val().depth;
        self.pixel.state.next = self.state.val();
        self.clamp.coarse.next = self.pixel.value.val().coarse_z;
        self.z.i.next = self.clamp.code.val();

        // 1 to 27: the barycentrics.
        self.perspective.weights[0].next = self.coverage.val().weight0;
        self.perspective.weights[1].next = self.coverage.val().weight1;
        self.perspective.weights[2].next = self.coverage.val().weight2;
        self.dividing.i.next = self.admitted.val();
        self.place.next.slot = self.dividing.o.val().slot;
        self.place.next.b1 = self.perspective.b1.val();
        self.place.next.b2 = self.perspective.b2.val();
        self.place.next.log_sum = self.perspective.log_sum.val();

        // 28 to 33: the weighted means.
        self.diffuse.attribute.next = self.attribute.val();
        self.diffuse.place.next = self.place.val();
        self.specular.attribute.next = self.attribute.val();
        self.specular.place.next = self.place.val();
        self.w.attribute.next = self.attribute.val();
        self.w.place.next = self.place.val();
        self.weighing.i.next = self.dividing.o.val();
        self.weighing_place.i.next = self.place.val();

        self.ticket.next = self.weighing.o.val();
        self.barycentrics.next = self.weighing_place.o.val();
        self.values.next.z = self.z.o.val();
        self.values.next.w = self.w.w.val();
        self.values.next.diffuse = self.diffuse.color.val();
        self.values.next.specular = self.specular.color.val();
    }
}
