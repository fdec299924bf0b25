//! The outputs of the engine's programs to the units after them: 36-bit words, each sent to a port.
//!
//! A *plane* is a value that is linear in screen space. It is sent as its step for a pixel to the right, its step for a
//! pixel down, and then its value at the first pixel of `Bounds`. Planes are stepped modulo 2^36, so one may wrap
//! outside its primitive. The edge planes never wrap.

use crate::prelude::*;

/// The engine's word: 36 bits, signed.
pub type Value = U<36>;

/// The fraction bits of a texture coordinate.
pub const UV_FRACTION: u32 = 18;

codes! {
    /// Where a word from the engine goes.
    pub enum Port {
        /// The last word of every job. After a vertex, it is a `Transformed`.
        End,
        /// To the binner: the next word of a TL record.
        Store,
        /// To the binner: the TL records that follow are a clipped polygon's.
        Polygon,
        /// To the binner: a primitive's first vertex, as a `Reference`.
        Corner0,
        /// Its second vertex.
        Corner1,
        /// Its third vertex.
        Corner2,
        /// To the binner: the first pixel of the primitive's box, as a `Corner`.
        BoxMin,
        /// To the binner: a `BoxEnd`. Adds the primitive to the bin of each tile that its bounding box touches.
        Bin,
        /// To the rasterizer: the `StateBlock` of the primitives that follow.
        State,
        /// The tile has no more primitives.
        TileEnd,
        /// A `Bounds`. Starts a primitive, which `Draw` always ends.
        Bounds,
        /// An edge's plane. A pixel is inside if the value is above 0, or is 0 on a top or left edge:
        /// one whose x step is positive, or is 0 with a positive y step.
        Edge0StepX,
        Edge0StepY,
        Edge0,
        Edge1StepX,
        Edge1StepY,
        Edge1,
        Edge2StepX,
        Edge2StepY,
        /// Bits 23 to 26 of this edge also pick the bit of the line pattern.
        Edge2,
        DepthStepX,
        DepthStepY,
        /// The plane of z: signed Q3.32, or Q11.24 with `coarse_z`.
        Depth,
        Weight0StepX,
        Weight0StepY,
        /// The plane of a vertex's barycentric weight divided by its w, signed. With negative values clamped to 0, the
        /// three weights sum to less than 2^35. Each divided by that sum is the vertex's barycentric, b0 to b2.
        Weight0,
        Weight1StepX,
        Weight1StepY,
        Weight1,
        Weight2StepX,
        Weight2StepY,
        Weight2,
        /// The first vertex's diffuse colour.
        Diffuse0,
        Diffuse1,
        Diffuse2,
        /// The first vertex's specular colour and fog factor.
        Specular0,
        Specular1,
        Specular2,
        /// Only with `needs_w`: w = `WBase` + b1 × `WDelta1` + b2 × `WDelta2`, from 0 to 2^31. The W buffer stores this
        /// value, clamped to 2^24 − 1.
        WBase,
        WDelta1,
        WDelta2,
        /// Only if a stage needs a level of detail: the x slope of the weights' sum, rescaled.
        SlopeX,
        /// Its y slope.
        SlopeY,
        /// A whole number, from −128 to 127, to add to the level of detail.
        LodOffset,
        /// Starts the next coordinate pair: u = `UBase` + b1 × `UDelta1` + b2 × `UDelta2`, in Q.18.
        /// The three fit 33 bits, signed.
        UBase,
        UDelta1,
        UDelta2,
        VBase,
        VDelta1,
        VDelta2,
        /// Only if the pair needs a level of detail. With G = this − ((u − `UBase`) × `SlopeX` >> 33),
        /// log2 |du/dx| = log2 |G| − log2 (the weights' sum) + `LodOffset`, for u in textures.
        USlopeX,
        USlopeY,
        VSlopeX,
        VSlopeY,
        /// The primitive is complete.
        Draw,
    }

    /// What a bin entry draws.
    pub enum Shape {
        /// Its three corners, which wind clockwise.
        Triangle,
        /// From its first corner to its second.
        Line,
        /// Its first corner.
        Point,
    }
}

record! {
    /// A word from the engine.
    pub struct PortWord {
        /// The word.
        value: Value,
        /// Where it goes.
        port: Port,
    }

    /// A primitive's bounding box within a tile, with both ends included.
    pub struct Bounds {
        /// The first column.
        min_x: U<6>,
        /// The first row.
        min_y: U<6>,
        /// The last column.
        max_x: U<6>,
        /// The last row.
        max_y: U<6>,
    }

    /// What the assembler stores for each transformed vertex.
    pub struct Transformed {
        /// It needs clipping.
        outside: bool,
        /// The first word of its record.
        place: U<32>,
    }

    /// A TL record.
    pub struct Reference {
        /// Its address.
        address: U<23>,
        /// The address counts from the start of the last `Polygon`.
        in_polygon: bool,
    }

    /// The last pixel of a primitive's box.
    pub struct BoxEnd {
        /// Its column.
        x: U<16>,
        /// Its row.
        y: U<16>,
        /// What to draw.
        shape: Shape,
    }
}
