//! The engine's constants: the numbers that the driver works out once for each draw.
//!
//! *Lighting space* is the space of the source vertices, unless the draw is `skewed`.

use crate::prelude::*;

/// The index of the first light's first constant.
pub const FIRST_LIGHT: usize = 96;

/// The number of constants that are reserved for each light.
pub const LIGHT_WORDS: usize = 24;

/// The first constant that belongs to the programs, not to the driver.
pub const FIRST_LITERAL: usize = FIRST_LIGHT + 8 * LIGHT_WORDS;

/// The fraction bits of a colour channel during lighting. Full intensity is 255.
pub const LIGHT_FRACTION: u32 = 8;

/// The fraction bits of an exponent, and of the argument of vertex fog.
pub const EXPONENT_FRACTION: u32 = 16;

/// Declares runs of constants that lie one after another.
macro_rules! runs {
    ($($(#[doc = $doc:literal])* pub enum $Name:ident {
        $($(#[doc = $run_doc:literal])* $Run:ident[$length:literal],)*
    })*) => {$(
        codes! { $(#[doc = $doc])* pub enum $Name { $($(#[doc = $run_doc])* $Run,)* } }

        impl $Name {
            /// The number of constants in each run.
            pub const LENGTHS: &'static [usize] = &[$($length),*];

            /// The numbers of the run's constants.
            pub fn places(self) -> std::ops::Range<usize> {
                let first = Self::LENGTHS[..self as usize].iter().sum();
                first..first + Self::LENGTHS[self as usize]
            }
        }
    )*};
}

runs! {
    /// The constants of a draw, from 0 up.
    pub enum DrawConstant {
        /// Four rows, for clip x, y, z and w: three factors in Q.32 for the position, then an offset.
        ToClip[16],
        /// The `Switches`.
        Switches[1],
        /// The clip planes that are enabled, as `D3DCLIP` flags.
        Planes[1],
        /// The number of vertices in a primitive: 1, 2 or 3.
        Corners[1],
        /// The viewport's scale in x and y: pixels, in Q.40, for each unit of x/w in Q.33, or of a TL vertex's clip x.
        ScreenScale[2],
        /// The viewport's offset in x and y: the pixel position, in Q.20, at which x/w or y/w is 0.
        ScreenCentre[2],
        /// The first column and row that may be drawn.
        ScissorMin[2],
        /// The last column and row that may be drawn.
        ScissorMax[2],
        /// The words of a source vertex.
        SourceWords[1],
        /// The words of a record.
        RecordWords[1],
        /// The word offsets, in a source vertex, of the diffuse colour, the specular colour and the first u.
        Offsets[3],
        /// A bit for each coordinate set that is copied to the record as a (u, v) pair. A set that the vertex lacks is
        /// (0, 0).
        Sets[1],
        /// The flags of `TextureSetup`, one of whose uses is `WRAPn`.
        PairFlags[1],
        /// A factor from 2^28 to 2^29, and a shift, that convert w to a record's units.
        WScale[2],
        /// The default diffuse and specular colours, for a vertex that has none. If it is lit, only their alphas.
        Colors[2],
        /// A mask of the bits that a lit vertex keeps from its own specular colour: its alpha, or none.
        OwnFog[1],
        /// Red, green and blue of the emissive plus ambient light.
        Glow[3],
        /// The material's specular power.
        Power[1],
        /// The number of lights times `LIGHT_WORDS`.
        LightsEnd[1],
        /// The eye's position, in the same form as a light's `Position`.
        Eye[4],
        /// A row like those of `ToClip`, for camera z.
        FogDepth[4],
        /// The least and greatest distance at which the fog's argument changes.
        FogRange[2],
        /// The fog's argument at the least distance. For linear fog, the argument is the fog factor itself.
        FogStart[1],
        /// A factor and a shift that convert the distance beyond the least into the change in the argument.
        FogScale[2],
        /// Three matrix rows, in Q.32, that transform a position to lighting space.
        SkewPosition[9],
        /// The same for a normal.
        SkewNormal[9],
    }

    /// The constants of one light, in lighting space.
    pub enum LightConstant {
        /// Its `LightSwitches`.
        Switches[1],
        /// The unit vector opposite to the light's direction, or to a spot light's axis.
        Toward[3],
        /// Its colour times the material's diffuse colour, unless the vertex has its own.
        Diffuse[3],
        /// The same for specular.
        Specular[3],
        /// x, y, z and h. The vector to the light is (x, y, z) − (the vertex × h >> 32).
        Position[4],
        /// The greatest length of that vector at which the light has an effect.
        Range[1],
        /// A factor and a shift that make the distance to the light a fraction of its range.
        RangeScale[2],
        /// The three attenuation coefficients, scaled so that their sum is at most 1.
        Attenuation[3],
        /// The cosines of the inner and outer cones.
        Cones[2],
        /// One over their difference, in Q.12.
        ConeScale[1],
        /// The falloff.
        Falloff[1],
    }
}

record! {
    /// The flags that the engine's programs branch on for a draw.
    pub struct Switches {
        /// The vertices are TL vertices.
        transformed: bool,
        /// Records are for `ProcessVertices`.
        process: bool,
        /// `TEXTUREPERSPECTIVE` is off.
        affine: bool,
        /// A record ends with w.
        needs_w: bool,
        /// The vertices are lit.
        lit: bool,
        /// World·View is not rigid, so positions and normals must be transformed to lighting space.
        skewed: bool,
        /// Normals must be normalised.
        normalize: bool,
        /// The vertex's own diffuse colour is used.
        own_diffuse: bool,
        /// The vertex's own specular colour is used.
        own_specular: bool,
        /// The vertex's own specular alpha is used.
        own_fog: bool,
        /// Vertex fog is on.
        fog: bool,
        /// Fog is range-based: it uses the distance from the eye.
        range_fog: bool,
        /// The fog factor is 2^−argument.
        exp_fog: bool,
        /// The fog's argument is squared first.
        square_fog: bool,
        /// Clockwise triangles are removed.
        cull_cw: bool,
        /// Counter-clockwise triangles are removed.
        cull_ccw: bool,
        /// Shading is flat.
        flat: bool,
        /// Each vertex is drawn as a point.
        points: bool,
        /// Each edge is drawn as a line.
        lines: bool,
        /// `LASTPIXEL`.
        last_pixel: bool,
    }

    /// The flags of one light.
    pub struct LightSwitches {
        /// It has a position.
        local: bool,
        /// It has a cone.
        spot: bool,
        /// It contributes specular highlights.
        highlights: bool,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runs_fit_their_room() {
        assert!(DrawConstant::LENGTHS.iter().sum::<usize>() <= FIRST_LIGHT);
        assert_eq!(LightConstant::LENGTHS.iter().sum::<usize>(), LIGHT_WORDS);
    }
}
