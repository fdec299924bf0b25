//! Every change of state that a device takes, as typed values.

use glam::Mat4;

use crate::{Light, LightState, Material, RenderState, StageState, TextureHandle, Transform, Viewport};

/// One change of state. [`State::apply`](crate::State::apply) checks it and carries it out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// Sets a render state.
    Render(RenderState),
    /// Sets a light state.
    Light(LightState),
    /// Sets a state of the numbered texture stage.
    Stage(usize, StageState),
    /// Binds a texture, or none, to the numbered stage.
    Texture(usize, Option<TextureHandle>),
    /// Sets a matrix.
    Transform(Transform, Mat4),
    /// Sets the viewport.
    Viewport(Viewport),
    /// Selects a material. Without one, nothing is lit.
    Material(Option<Material>),
    /// Replaces all lights.
    Lights(Vec<Light>),
}
