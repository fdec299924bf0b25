//! The light states, as the values that set them.

use crate::state_enum::state_enum;
use crate::{Color, ColorModel, FogMode};

state_enum! {
    /// `D3DLIGHTSTATETYPE`, with the state's value. `MATERIAL` is [`Change::Material`](crate::Change::Material).
    LightState "light state" {
        Ambient(Color) = 2 "AMBIENT";
        /// Only `RGB` is supported.
        ColorModel(ColorModel) = 3 "COLORMODEL";
        /// The mode of vertex fog.
        FogMode(FogMode) = 4 "FOGMODE";
        FogStart(f32) = 5 "FOGSTART";
        FogEnd(f32) = 6 "FOGEND";
        FogDensity(f32) = 7 "FOGDENSITY";
        /// Whether a vertex's colours stand in for the material's.
        ColorVertex(bool) = 8 "COLORVERTEX";
    }
}
