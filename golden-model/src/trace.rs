//! What happened to one pixel: each fragment that fell on it, with its values after each stage.

use glam::{DVec2, DVec4};
use hal6_api::{Color, DepthStencil};

/// One fragment on the [watched](crate::GoldenModel::watch) pixel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FragmentTrace {
    /// The number of the draw call since the main target was set, from 0.
    pub draw: usize,
    /// The number of the primitive in its draw call, from 0.
    pub primitive: usize,
    /// What the pipeline did, in order. The list ends at a test that fails.
    pub steps: Vec<Step>,
}

/// The result of one stage. Colours are red, green, blue and alpha, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Step {
    /// The interpolator's values.
    Interpolated {
        /// The depth, before it is clamped.
        z: f64,
        /// 1/rhw.
        w: f64,
        /// The diffuse colour.
        diffuse: DVec4,
        /// The specular colour, with the vertices' fog factor in its alpha.
        specular: DVec4,
    },
    /// The fog factor, from the table or from the vertices. 1 is no fog.
    FogFactor(f64),
    /// A stage read its texture.
    Sampled {
        /// The stage's number.
        stage: usize,
        /// The coordinates, with any bump offset.
        uv: DVec2,
        /// The level of detail, with its bias.
        lod: f64,
        /// The filtered texel, with any luminance factor.
        texel: DVec4,
    },
    /// A stage's result.
    Combined {
        /// The stage's number.
        stage: usize,
        /// Its output, which is the next stage's `CURRENT`.
        color: DVec4,
    },
    /// Whether the fragment survived the colour key.
    ColorKey(bool),
    /// Whether the fragment survived the stipple pattern or `STIPPLEDALPHA`.
    Stipple(bool),
    /// Whether the fragment survived the alpha test.
    AlphaTest(bool),
    /// The stencil and depth tests.
    DepthStencil {
        /// The fragment's depth code.
        depth: u32,
        /// What the buffers held.
        stored: DepthStencil,
        /// Whether the stencil test passed.
        stencil_passed: bool,
        /// Whether the depth test passed.
        depth_passed: bool,
    },
    /// The colour after specular and fog.
    Fogged(DVec4),
    /// The colour after the blend.
    Blended(DVec4),
    /// What the buffers hold afterwards.
    Written {
        /// The colour, as it reads back.
        color: Color,
        /// Depth and stencil.
        depth_stencil: DepthStencil,
    },
}
