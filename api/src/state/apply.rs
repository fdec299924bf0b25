//! Checks each change of state and carries it out.

use super::State;
use crate::error::{check_finite, check_limit, finite, not_negative};
use crate::{
    Blend, Change, Error, Light, LightState, MAX_LIGHTS, MAX_STAGES, MAX_UV_SETS, RenderState, Result, Stage,
    StageState, Transform,
};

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

    fn apply_render_state(&mut self, state: RenderState) -> Result<()> {
        use RenderState as R;
        match state {
            R::SpecularEnable(on) => self.specular_enable = on,
            R::FogEnable(on) => self.fog_enable = on,
            R::FogColor(color) => self.fog_color = color,
            R::FogTableMode(mode) => self.table_fog.mode = mode,
            R::FogTableStart(start) => self.table_fog.start = finite("FOGTABLESTART", start)?,
            R::FogTableEnd(end) => self.table_fog.end = finite("FOGTABLEEND", end)?,
            R::FogTableDensity(density) => self.table_fog.density = not_negative("FOGTABLEDENSITY", density)?,
            R::RangeFogEnable(on) => self.range_fog_enable = on,

            R::CullMode(mode) => self.cull_mode = mode,
            R::FillMode(mode) => self.fill_mode = mode,
            R::ShadeMode(mode) => self.shade_mode = mode,
            R::LastPixel(on) => self.last_pixel = on,
            R::LinePattern(pattern) => self.line_pattern = pattern,
            R::TexturePerspective(on) => self.texture_perspective = on,
            R::Wrap(set, wrap) => {
                check_limit("the coordinate set of WRAP", set, MAX_UV_SETS - 1)?;
                self.wrap[set] = wrap;
            }

            R::ZEnable(buffer) => self.z_enable = buffer,
            R::ZWriteEnable(on) => self.z_write_enable = on,
            R::ZFunc(func) => self.z_func = func,
            R::ZBias(bias) => {
                check_limit("ZBIAS", bias as usize, 16)?;
                self.z_bias = bias as u8;
            }
            R::StencilEnable(on) => self.stencil.enable = on,
            R::StencilFail(op) => self.stencil.fail = op,
            R::StencilZFail(op) => self.stencil.z_fail = op,
            R::StencilPass(op) => self.stencil.pass = op,
            R::StencilFunc(func) => self.stencil.func = func,
            R::StencilRef(value) => self.stencil.reference = value as u8,
            R::StencilMask(mask) => self.stencil.mask = mask as u8,
            R::StencilWriteMask(mask) => self.stencil.write_mask = mask as u8,
            R::StippleEnable(on) => self.stipple_enable = on,
            R::StippledAlpha(on) => self.stippled_alpha = on,
            R::StipplePattern(row, bits) => {
                check_limit("the row of STIPPLEPATTERN", row, self.stipple_pattern.len() - 1)?;
                self.stipple_pattern[row] = bits;
            }

            R::TextureFactor(color) => self.texture_factor = color,
            R::ColorKeyEnable(on) => self.color_key_enable = on,

            R::AlphaTestEnable(on) => self.alpha_test_enable = on,
            R::AlphaFunc(func) => self.alpha_func = func,
            R::AlphaRef(value) => self.alpha_ref = value as u8,
            R::AlphaBlendEnable(on) => self.alpha_blend_enable = on,
            R::SrcBlend(factor) => self.src_blend = factor,
            R::DestBlend(factor @ (Blend::BothSrcAlpha | Blend::BothInvSrcAlpha)) => {
                return Err(Error::Invalid(format!("DESTBLEND cannot be {factor}, which is for SRCBLEND only")));
            }
            R::DestBlend(factor) => self.dest_blend = factor,
            R::PixelOrder(order) => self.pixel_order = order,
            R::DitherEnable(on) => self.dither_enable = on,

            // Older names for the states of stage 0 and coordinate set 0.
            R::WrapU(on) => self.wrap[0].u = on,
            R::WrapV(on) => self.wrap[0].v = on,
            R::TextureAddress(mode) => self.stages[0].apply(StageState::Address(mode))?,
            R::TextureAddressU(mode) => self.stages[0].address_u = mode,
            R::TextureAddressV(mode) => self.stages[0].address_v = mode,
            R::BorderColor(color) => self.stages[0].border_color = color,
            R::MipMapLodBias(bias) => self.stages[0].apply(StageState::MipMapLodBias(bias))?,
            R::TextureMag(filter) => self.set_texture_mag(filter)?,
            R::TextureMin(filter) => self.set_texture_min(filter),
            R::TextureMapBlend(mode) => self.set_texture_map_blend(mode),

            // States of which a draw can honour only the default.
            R::MonoEnable(on) => self.unsupported.mono_enable = on,
            R::Rop2(op) => self.unsupported.rop2 = op,
            R::PlaneMask(mask) => self.unsupported.plane_mask = mask,
            R::ZVisible(on) => self.unsupported.z_visible = on,

            // Wishes for quality, which a card without the capability ignores.
            R::Antialias(_) | R::EdgeAntialias(_) | R::Anisotropy(_) | R::TranslucentSortIndependent(_) => {}

            // Hints, which allow a device to be less exact or tell it when to start work.
            R::Subpixel(_) | R::SubpixelX(_) | R::FlushBatch(_) => {}
        }
        Ok(())
    }
}
