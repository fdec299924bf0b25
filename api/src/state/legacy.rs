//! The render states from before texture stages, as settings of stage 0.

use super::table::State;
use crate::{Error, LegacyFilter, MagFilter, MinFilter, MipFilter, Operation, Result, TextureBlend, TextureOp};

impl State {
    pub(super) fn set_texture_mag(&mut self, filter: LegacyFilter) -> Result<()> {
        self.stages[0].mag_filter = match filter {
            LegacyFilter::Nearest => MagFilter::Point,
            LegacyFilter::Linear => MagFilter::Linear,
            _ => {
                return Err(Error::Invalid(format!("TEXTUREMAG is NEAREST or LINEAR, not {filter}")));
            }
        };
        Ok(())
    }

    pub(super) fn set_texture_min(&mut self, filter: LegacyFilter) {
        let stage = &mut self.stages[0];
        (stage.min_filter, stage.mip_filter) = match filter {
            LegacyFilter::Nearest => (MinFilter::Point, MipFilter::None),
            LegacyFilter::Linear => (MinFilter::Linear, MipFilter::None),
            LegacyFilter::MipNearest => (MinFilter::Point, MipFilter::Point),
            LegacyFilter::MipLinear => (MinFilter::Linear, MipFilter::Point),
            LegacyFilter::LinearMipNearest => (MinFilter::Point, MipFilter::Linear),
            LegacyFilter::LinearMipLinear => (MinFilter::Linear, MipFilter::Linear),
        };
    }

    /// As on Windows, setting the value that the state already has leaves the stage alone.
    pub(super) fn set_texture_map_blend(&mut self, mode: TextureBlend) {
        if mode == self.texture_map_blend {
            return;
        }
        let (color, alpha) = match mode {
            TextureBlend::Decal | TextureBlend::DecalMask | TextureBlend::Copy => {
                (TextureOp::SelectArg1, TextureOp::SelectArg1)
            }
            TextureBlend::Modulate | TextureBlend::ModulateMask => (TextureOp::Modulate, TextureOp::SelectArg1),
            TextureBlend::DecalAlpha => (TextureOp::BlendTextureAlpha, TextureOp::SelectArg2),
            TextureBlend::ModulateAlpha => (TextureOp::Modulate, TextureOp::Modulate),
            TextureBlend::Add => (TextureOp::Add, TextureOp::SelectArg2),
        };
        self.stages[0].color = Operation::on_texture(color);
        self.stages[0].alpha = Operation::on_texture(alpha);
        self.texture_map_blend = mode;
        self.legacy_modulate = mode == TextureBlend::Modulate;
        self.unsupported.mask_blend =
            matches!(mode, TextureBlend::DecalMask | TextureBlend::ModulateMask).then_some(mode);
    }
}
