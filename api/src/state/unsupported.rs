//! States that hal6 cannot honour. They may be set, and are an error at a call that they would affect.

use super::groups::Unsupported;
use super::table::State;
use crate::error::refuse_if;
use crate::{ColorModel, DrawFlags, Result, Rop2, TargetFormat, VertexFormat};

impl State {
    /// Refuses a state that cannot be honoured, if it would affect a draw of such vertices.
    pub fn check_draw(&self, format: VertexFormat, flags: DrawFlags) -> Result<()> {
        let Unsupported { mono_enable, rop2, plane_mask, z_visible, mask_blend, .. } = self.unsupported;
        let planes = match self.target.format {
            TargetFormat::A8R8G8B8 => u32::MAX,
            TargetFormat::X8R8G8B8 => 0xff_ffff,
            TargetFormat::R5G6B5 => 0xffff,
        };
        refuse_if(mono_enable, "MONOENABLE")?;
        refuse_if(rop2 != Rop2::CopyPen, format_args!("ROP2 {rop2}"))?;
        refuse_if(plane_mask & planes != planes, format_args!("PLANEMASK {plane_mask:#x}"))?;
        refuse_if(z_visible, "ZVISIBLE")?;
        if let Some(mode) = mask_blend {
            refuse_if(self.stages[0].texture.is_some(), format_args!("TEXTUREMAPBLEND {mode}"))?;
        }
        self.check_lighting(format, flags)
    }

    /// The same for lighting alone, as in `ProcessVertices`.
    pub fn check_lighting(&self, format: VertexFormat, flags: DrawFlags) -> Result<()> {
        let lit = self.lit_material(format, flags).is_some();
        refuse_if(lit && self.unsupported.color_model != ColorModel::Rgb, "COLORMODEL MONO")
    }
}
