//! What the pixel pipeline hands to the texture stages, and what it gets back.

use crate::broadcast::Slot;
use crate::prelude::*;

record! {
    /// A fragment's place in its primitive, from which texture coordinates follow.
    pub struct Barycentrics {
        /// The primitive.
        slot: Slot,
        /// The second vertex's share, Q0.24.
        b1: U<24>,
        /// The third vertex's share. The two add to less than 1.
        b2: U<24>,
        /// The log of the weights' sum, as `math::Log2` gives it.
        log_sum: U<14>,
    }

    /// The colours that a fragment brings to the texture stages.
    pub struct StageInputs {
        /// The diffuse colour.
        diffuse: Argb,
        /// The specular colour, with the fog factor as its alpha.
        specular: Argb,
        /// The target's pixel.
        fbuffer: Argb,
    }

    /// A fragment on its way into the texture stages.
    pub struct StageWork {
        /// Where it is.
        place: Barycentrics,
        /// Its colours.
        inputs: StageInputs,
    }

    /// What the texture stages make of a fragment.
    pub struct StageResult {
        /// The last stage's result.
        color: Argb,
        /// The specular colour, unchanged.
        specular: Argb,
        /// The target's pixel, unchanged.
        fbuffer: Argb,
        /// A colour key matched.
        keyed_out: bool,
    }
}
