//! All the state of a device as plain data, and what it means for a draw.

mod apply;
mod legacy;
mod unsupported;

use glam::Mat4;

use self::unsupported::Unsupported;
use crate::{
    Blend, Color, Compare, Cull, DepthBuffer, DrawFlags, Fill, FogMode, Light, LinePattern, MAX_STAGES, MAX_UV_SETS,
    Material, PixelOrder, Shade, Source, Stage, StencilOp, Target, TextureBlend, TextureHandle, TextureOp,
    VertexFormat, Viewport, Wrap,
};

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

/// Everything that a device remembers between calls, apart from its resources and pixels.
///
/// Read the fields freely; change them through [`State::apply`], which checks each value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// The render target.
    pub target: Target,
    /// The viewport, which lies inside the target.
    pub viewport: Viewport,
    /// From model space to world space.
    pub world: Mat4,
    /// From world space to camera space.
    pub view: Mat4,
    /// From camera space to clip space.
    pub projection: Mat4,

    /// The selected material.
    pub material: Option<Material>,
    /// The lights that [shine](Light::shines), in the order given.
    pub lights: Vec<Light>,
    /// `AMBIENT`.
    pub ambient: Color,
    /// `COLORVERTEX`.
    pub color_vertex: bool,
    /// `SPECULARENABLE`.
    pub specular_enable: bool,

    /// `FOGENABLE`.
    pub fog_enable: bool,
    /// `FOGCOLOR`.
    pub fog_color: Color,
    /// The light states `FOGMODE`, `FOGSTART`, `FOGEND` and `FOGDENSITY`.
    pub vertex_fog: Fog,
    /// `FOGTABLEMODE`, `FOGTABLESTART`, `FOGTABLEEND` and `FOGTABLEDENSITY`.
    pub table_fog: Fog,
    /// `RANGEFOGENABLE`.
    pub range_fog_enable: bool,

    /// `CULLMODE`.
    pub cull_mode: Cull,
    /// `FILLMODE`.
    pub fill_mode: Fill,
    /// `SHADEMODE`.
    pub shade_mode: Shade,
    /// `LASTPIXEL`.
    pub last_pixel: bool,
    /// `LINEPATTERN`.
    pub line_pattern: LinePattern,
    /// `TEXTUREPERSPECTIVE`.
    pub texture_perspective: bool,
    /// `WRAP0` to `WRAP7`, by coordinate set.
    pub wrap: [Wrap; MAX_UV_SETS],

    /// `ZENABLE`.
    pub z_enable: DepthBuffer,
    /// `ZWRITEENABLE`.
    pub z_write_enable: bool,
    /// `ZFUNC`.
    pub z_func: Compare,
    /// `ZBIAS`, 0 to 16.
    pub z_bias: u8,
    /// The stencil states.
    pub stencil: Stencil,
    /// `STIPPLEENABLE`.
    pub stipple_enable: bool,
    /// `STIPPLEDALPHA`.
    pub stippled_alpha: bool,
    /// `STIPPLEPATTERN00` to `31`: bit x mod 32 of row y mod 32; 1 draws.
    pub stipple_pattern: [u32; 32],

    /// The stages as they were set. To draw, use [`State::live_stages`].
    pub stages: [Stage; MAX_STAGES],
    /// `TEXTUREFACTOR`.
    pub texture_factor: Color,
    /// `COLORKEYENABLE`.
    pub color_key_enable: bool,

    /// `ALPHATESTENABLE`.
    pub alpha_test_enable: bool,
    /// `ALPHAFUNC`.
    pub alpha_func: Compare,
    /// `ALPHAREF`.
    pub alpha_ref: u8,
    /// `ALPHABLENDENABLE`.
    pub alpha_blend_enable: bool,
    /// `SRCBLEND` as it was set. To draw, use [`State::blend_factors`].
    pub src_blend: Blend,
    /// `DESTBLEND` as it was set.
    pub dest_blend: Blend,
    /// `PIXELORDER`.
    pub pixel_order: PixelOrder,
    /// `DITHERENABLE`.
    pub dither_enable: bool,

    /// The last `TEXTUREMAPBLEND`.
    texture_map_blend: TextureBlend,
    /// Whether stage 0 still takes its alpha by the rule of legacy `MODULATE`.
    legacy_modulate: bool,
    unsupported: Unsupported,
}

impl State {
    /// Direct3D 6's defaults for a target, which the caller has [checked](Target::validate).
    pub fn new(target: Target) -> Self {
        Self {
            target,
            viewport: Viewport::new(0, 0, target.width, target.height),
            world: Mat4::IDENTITY,
            view: Mat4::IDENTITY,
            projection: Mat4::IDENTITY,
            material: None,
            lights: Vec::new(),
            ambient: Color(0),
            color_vertex: true,
            specular_enable: false,
            fog_enable: false,
            fog_color: Color(0),
            vertex_fog: Fog { mode: FogMode::None, start: 1.0, end: 100.0, density: 1.0 },
            table_fog: Fog { mode: FogMode::None, start: 0.0, end: 1.0, density: 1.0 },
            range_fog_enable: false,
            cull_mode: Cull::Ccw,
            fill_mode: Fill::Solid,
            shade_mode: Shade::Gouraud,
            last_pixel: true,
            line_pattern: LinePattern::default(),
            texture_perspective: true,
            wrap: [Wrap::default(); MAX_UV_SETS],
            z_enable: DepthBuffer::Z,
            z_write_enable: true,
            z_func: Compare::LessEqual,
            z_bias: 0,
            stencil: Stencil {
                enable: false,
                func: Compare::Always,
                reference: 0,
                mask: 0xff,
                write_mask: 0xff,
                fail: StencilOp::Keep,
                z_fail: StencilOp::Keep,
                pass: StencilOp::Keep,
            },
            stipple_enable: false,
            stippled_alpha: false,
            stipple_pattern: [0; 32],
            stages: std::array::from_fn(Stage::new),
            texture_factor: Color::WHITE,
            color_key_enable: false,
            alpha_test_enable: false,
            alpha_func: Compare::Always,
            alpha_ref: 0,
            alpha_blend_enable: false,
            src_blend: Blend::One,
            dest_blend: Blend::Zero,
            pixel_order: PixelOrder::Direct3D,
            dither_enable: false,
            texture_map_blend: TextureBlend::Modulate,
            legacy_modulate: true,
            unsupported: Unsupported::DEFAULTS,
        }
    }

    /// Takes a texture off every stage that it is bound to.
    pub fn unbind(&mut self, texture: TextureHandle) {
        for stage in &mut self.stages {
            stage.texture.take_if(|bound| *bound == texture);
        }
    }

    /// The stages that a draw runs, from stage 0 on, with the special cases written out.
    ///
    /// - The list ends before the first `COLOROP` of `DISABLE`. If it is empty, the result is diffuse.
    /// - Legacy `MODULATE` takes alpha from the texture if it `has_alpha`, and from diffuse if not.
    /// - An `ALPHAOP` of `DISABLE`, and the alpha half of a bump stage, hand `CURRENT` on.
    /// - Without a texture, a bump operation or one that names `TEXTURE` hands `CURRENT` on.
    ///
    /// One case is left to the device: in a stage without a texture, `BLENDTEXTUREALPHA` and
    /// `BLENDTEXTUREALPHAPM` blend by the alpha of `CURRENT`.
    pub fn live_stages(&self, has_alpha: impl Fn(TextureHandle) -> bool) -> Vec<Stage> {
        let mut stages = self.stages;
        if self.legacy_modulate && stages[0].texture.is_some_and(|texture| !has_alpha(texture)) {
            stages[0].alpha.op = TextureOp::SelectArg2;
        }
        let resolve = |mut stage: Stage| {
            if stage.color.op.is_bump() {
                stage.alpha.op = TextureOp::Disable;
            }
            stage.color = stage.color.resolve(stage.texture.is_some());
            stage.alpha = stage.alpha.resolve(stage.texture.is_some());
            stage
        };
        let enabled = |stage: &Stage| stage.color.op != TextureOp::Disable;
        stages.into_iter().take_while(enabled).map(resolve).collect()
    }

    /// Whether lighting must compute highlights: `SPECULARENABLE` is on or a live stage names `SPECULAR`.
    pub fn needs_specular(&self) -> bool {
        self.specular_enable || self.stages_name_specular()
    }

    /// Whether the fog factor must be computed: `FOGENABLE` is on or a live stage names `SPECULAR`.
    pub fn needs_fog_factor(&self) -> bool {
        self.fog_enable || self.stages_name_specular()
    }

    fn stages_name_specular(&self) -> bool {
        // Whether a texture has alpha only chooses between TEXTURE and CURRENT.
        self.live_stages(|_| true).iter().any(|stage| stage.names(Source::Specular))
    }

    /// The material that lights vertices of this format, or `None` if they keep their own colours.
    pub fn lit_material(&self, format: VertexFormat, flags: DrawFlags) -> Option<&Material> {
        self.material.as_ref().filter(|_| format.normal && !flags.do_not_light)
    }

    /// The source and destination factors, with the two `BOTH` factors written out.
    pub fn blend_factors(&self) -> (Blend, Blend) {
        match self.src_blend {
            Blend::BothSrcAlpha => (Blend::SrcAlpha, Blend::InvSrcAlpha),
            Blend::BothInvSrcAlpha => (Blend::InvSrcAlpha, Blend::SrcAlpha),
            source => (source, self.dest_blend),
        }
    }
}
