//! What the pixel pipeline hands to the texture stages, and what it gets back.

use hal6_blocks::prelude::*;

use crate::broadcast::Slot;

record! {
    /// A fragment's position in its primitive, from which texture coordinates follow.
    pub struct Barycentrics {
        /// The primitive.
        slot: Slot,
        /// The second vertex's weight.
        b1: BarycentricWeight,
        /// The third vertex's weight. The two add to less than 1.
        b2: BarycentricWeight,
        /// The log of the weights' sum before they were normalized.
        log_sum: Logarithm,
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
        barycentrics: Barycentrics,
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
