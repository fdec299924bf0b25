//! From the words of set-up to fragments: the loader, the edge-walker, the hazard guard and the
//! interpolator, in that order.

mod guard;
mod interpolator;
mod loader;
mod walker;

pub(crate) use guard::HazardGuard;
pub(crate) use interpolator::Interpolator;
pub use interpolator::{ClampZ, DivideStep};
pub(crate) use loader::Loader;
pub(crate) use walker::EdgeWalker;
pub use walker::{Move, Route};

use hal6_protocol::port::Value;

use crate::broadcast::Slot;
use crate::prelude::*;

/// A pixel of the tile, as `y * 64 + x`.
pub type Place = U<12>;

record! {
    /// A pixel that a primitive covers, and the primitive's planes there.
    pub(crate) struct Coverage {
        /// The pixel.
        place: Place,
        /// The primitive.
        slot: Slot,
        /// z, not yet clamped.
        depth: Value,
        /// The first vertex's weight over its w.
        weight0: Value,
        /// The second's.
        weight1: Value,
        /// The third's.
        weight2: Value,
    }

    /// A fragment's sole right to its pixel. The guard issues it, and write-back returns it.
    pub(crate) struct Ticket {
        /// There is a fragment in this clock.
        valid: bool,
        /// Its pixel.
        place: Place,
        /// Its primitive.
        slot: Slot,
        /// Whether an odd number of tickets have been issued for the pixel, this one included.
        odd: bool,
    }

    /// A fragment's interpolated values.
    pub(crate) struct Interpolated {
        /// z, as a depth code.
        z: U<24>,
        /// w, in the units of `WBase`.
        w: U<32>,
        /// The diffuse colour.
        diffuse: Argb,
        /// The specular colour, with the vertices' fog factor as its alpha.
        specular: Argb,
    }
}

#[cfg(test)]
pub(crate) mod tests;
