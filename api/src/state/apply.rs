//! Checks each change of state and carries it out.

use super::table::State;
use crate::error::{check_finite, check_limit, finite, not_negative};
use crate::{Change, Light, LightState, MAX_LIGHTS, MAX_STAGES, Result, Stage, StageState, Transform};

impl State {
    /// Carries out a change, or refuses it and changes nothing.
    ///
    /// Whether a texture's handle is stale is for the device to check.
    pub fn apply(&mut self, change: Change) -> Result<()> {
        match change {
            Change::Render(state) => self.apply_render_state(state)?,
            Change::Light(state) => self.apply_light_state(state)?,
            Change::Stage(index, state) => self.apply_stage_state(index, state)?,
            Change::Texture(index, texture) => self.stage_mut(index)?.texture = texture,
            Change::Transform(which, matrix) => {
                check_finite(which.name(), matrix.as_ref())?;
                match which {
                    Transform::World => self.world = matrix,
                    Transform::View => self.view = matrix,
                    Transform::Projection => self.projection = matrix,
                }
            }
            Change::Viewport(viewport) => self.viewport = viewport.resolve(self.target)?,
            Change::Material(material) => {
                material.iter().try_for_each(|material| material.validate())?;
                self.material = material;
            }
            Change::Lights(mut lights) => {
                lights.iter().enumerate().try_for_each(|(index, light)| light.validate(index))?;
                lights.retain(Light::shines);
                check_limit("the number of lights that shine", lights.len(), MAX_LIGHTS)?;
                self.lights = lights;
            }
        }
        Ok(())
    }

    fn stage_mut(&mut self, index: usize) -> Result<&mut Stage> {
        check_limit("the stage's index", index, MAX_STAGES - 1)?;
        Ok(&mut self.stages[index])
    }

    fn apply_stage_state(&mut self, index: usize, state: StageState) -> Result<()> {
        let alpha_before = self.stages[0].alpha;
        self.stage_mut(index)?.apply(state)?;
        self.legacy_modulate &= self.stages[0].alpha == alpha_before;
        if let (0, StageState::ColorOp(_)) = (index, state) {
            self.unsupported.mask_blend = None;
        }
        Ok(())
    }

    fn apply_light_state(&mut self, state: LightState) -> Result<()> {
        match state {
            LightState::Ambient(color) => self.ambient = color,
            LightState::ColorModel(model) => self.unsupported.color_model = model,
            LightState::FogMode(mode) => self.vertex_fog.mode = mode,
            LightState::FogStart(start) => self.vertex_fog.start = finite("FOGSTART", start)?,
            LightState::FogEnd(end) => self.vertex_fog.end = finite("FOGEND", end)?,
            LightState::FogDensity(density) => self.vertex_fog.density = not_negative("FOGDENSITY", density)?,
            LightState::ColorVertex(on) => self.color_vertex = on,
        }
        Ok(())
    }
}
