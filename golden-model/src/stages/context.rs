//! Everything that stays the same during one draw call.

use hal6_api::{DrawFlags, HandleTable, Result, Stage, State, Texture, TextureHandle, Vertices};

use super::geometry::light::CameraLight;
use super::geometry::matrices::Matrices;
use super::raster::Scissor;

/// A draw call's state and resources, and what follows from them.
#[derive(Clone, Debug)]
pub struct Context {
    /// The device's state.
    pub state: State,
    /// The call's flags.
    pub flags: DrawFlags,
    /// The call's vertex buffer.
    pub vertices: Vertices,
    /// The live (enabled) texture stages, each with its texture.
    pub stages: Vec<(Stage, Option<Texture>)>,
    /// The products of the world, view and projection matrices.
    pub matrices: Matrices,
    /// The lights, in camera space.
    pub lights: Vec<CameraLight>,
    /// The pixels that may be drawn.
    pub scissor: Scissor,
    /// Whether lighting computes highlights.
    pub needs_specular: bool,
    /// Whether the vertices' fog factor must be computed.
    pub needs_fog_factor: bool,
}

impl Context {
    /// Gathers what a draw of `vertices` reads.
    pub fn new(
        state: &State,
        textures: &HandleTable<TextureHandle, Texture>,
        vertices: &Vertices,
        flags: DrawFlags,
    ) -> Result<Self> {
        Self::with_textures(state, |handle| textures.get(handle), vertices, flags)
    }

    /// Like [`Context::new`], but `find` looks up the textures.
    pub fn with_textures<'a>(
        state: &State,
        find: impl Fn(TextureHandle) -> Result<&'a Texture>,
        vertices: &Vertices,
        flags: DrawFlags,
    ) -> Result<Self> {
        let mut stages = Vec::new();
        for stage in state.live_stages(|handle| find(handle).is_ok_and(Texture::has_alpha)) {
            let texture = stage.texture.map(&find).transpose()?;
            stages.push((stage, texture.cloned()));
        }
        let matrices = Matrices::new(state);
        Ok(Self {
            state: state.clone(),
            flags,
            vertices: vertices.clone(),
            stages,
            lights: state.lights.iter().map(|light| CameraLight::new(light, &matrices)).collect(),
            matrices,
            scissor: if flags.do_not_clip {
                Scissor::of_target(state.target)
            } else {
                Scissor::of_viewport(&state.viewport)
            },
            needs_specular: state.needs_specular(),
            needs_fog_factor: state.needs_fog_factor(),
        })
    }

    /// Refuses a texture whose sides are not powers of two, unless its stage clamps the coordinates.
    pub fn check_sampling(&self) -> Result<()> {
        for (number, (stage, texture)) in self.stages.iter().enumerate() {
            if let Some(texture) = texture {
                texture.check_sampling(number, stage, &self.state)?;
            }
        }
        Ok(())
    }
}
