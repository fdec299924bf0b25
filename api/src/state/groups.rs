//! The structures in which a device's state keeps related values together.

use crate::{ColorModel, Compare, FogMode, Rop2, StencilOp, TextureBlend};

/// The settings of one kind of fog. Vertex fog and table fog each have their own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// How the fog factor falls with distance.
    pub mode: FogMode,
    /// Where linear fog begins.
    pub start: f32,
    /// Where linear fog hides everything.
    pub end: f32,
    /// The density of exponential fog; 0 or more.
    pub density: f32,
}

/// The stencil states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stencil {
    /// `STENCILENABLE`.
    pub enable: bool,
    /// `STENCILFUNC`.
    pub func: Compare,
    /// `STENCILREF`.
    pub reference: u8,
    /// `STENCILMASK`.
    pub mask: u8,
    /// `STENCILWRITEMASK`.
    pub write_mask: u8,
    /// `STENCILFAIL`.
    pub fail: StencilOp,
    /// `STENCILZFAIL`.
    pub z_fail: StencilOp,
    /// `STENCILPASS`.
    pub pass: StencilOp,
}

/// The states of which hal6 can draw only the default value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Unsupported {
    pub mono_enable: bool,
    pub rop2: Rop2,
    pub plane_mask: u32,
    pub z_visible: bool,
    pub color_model: ColorModel,
    /// `DECALMASK` or `MODULATEMASK`, until stage 0 is given another colour operation.
    pub mask_blend: Option<TextureBlend>,
}

impl Unsupported {
    pub const DEFAULTS: Self = Self {
        mono_enable: false,
        rop2: Rop2::CopyPen,
        plane_mask: u32::MAX,
        z_visible: false,
        color_model: ColorModel::Rgb,
        mask_blend: None,
    };
}
