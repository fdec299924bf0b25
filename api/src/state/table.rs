//! Every render state, declared once. [`RenderState`], the fields and defaults of [`State`], and [`State::apply`]
//! are made from this table. Scene files, random scenes, coverage and `hal6 explain` follow it at run time.
//!
//! A new state is normally one row of `plain`:
//!
//! ```text
//! /// What it does.
//! Variant(ValueType) = number "NAME" => field: FieldType = default, check;
//! ```
//!
//! - `ValueType` is `bool`, `u32`, `f32`, `Color`, or an enumeration of `enums.rs`.
//! - `number` is the SDK's `D3DRENDERSTATETYPE`. A state that Direct3D does not have leaves out `= number`.
//! - `check` is optional. It is a function from the name and the value to what the field stores, or to an error.

use glam::Mat4;

use super::groups::{Fog, Stencil, Unsupported};
use super::table_macro::state_table;
use crate::error::{check_limit, finite, not_negative};
use crate::{
    Address, Antialias, Blend, Color, Compare, Cull, DepthBuffer, Error, Fill, FogMode, LegacyFilter, Light,
    LinePattern, MAX_STAGES, MAX_UV_SETS, Material, PixelOrder, Result, Rop2, Shade, Stage, StageState, StencilOp,
    Target, TextureBlend, Viewport, Wrap,
};

state_table! {
    // States that have a field of `State` to themselves.
    plain {
        /// Which winding is culled.
        CullMode(Cull) = 22 "CULLMODE" => cull_mode: Cull = Cull::Ccw;
        /// Whether triangles are drawn solid, as their edges or as their vertices.
        FillMode(Fill) = 8 "FILLMODE" => fill_mode: Fill = Fill::Solid;
        /// Flat or Gouraud shading.
        ShadeMode(Shade) = 9 "SHADEMODE" => shade_mode: Shade = Shade::Gouraud;
        /// Whether a line draws its end pixel.
        LastPixel(bool) = 16 "LASTPIXEL" => last_pixel: bool = true;
        /// The dashes of a line.
        LinePattern(LinePattern) = 10 "LINEPATTERN" => line_pattern: LinePattern = LinePattern::default();
        /// Whether interpolation is perspective-correct.
        TexturePerspective(bool) = 4 "TEXTUREPERSPECTIVE" => texture_perspective: bool = true;

        /// Whether the depth test is off, compares z or compares w.
        ZEnable(DepthBuffer) = 7 "ZENABLE" => z_enable: DepthBuffer = DepthBuffer::Z;
        /// Whether a fragment that is drawn writes its depth.
        ZWriteEnable(bool) = 14 "ZWRITEENABLE" => z_write_enable: bool = true;
        /// The comparison of the depth test.
        ZFunc(Compare) = 23 "ZFUNC" => z_func: Compare = Compare::LessEqual;
        /// The depth bias, 0 to 16; larger is nearer.
        ZBias(u32) = 47 "ZBIAS" => z_bias: u8 = 0, at_most_16;

        /// Whether the stipple pattern masks pixels.
        StippleEnable(bool) = 39 "STIPPLEENABLE" => stipple_enable: bool = false;
        /// Screen-door transparency: alpha is tested against an ordered pattern.
        StippledAlpha(bool) = 33 "STIPPLEDALPHA" => stippled_alpha: bool = false;

        /// The colour that a texture stage calls `TFACTOR`.
        TextureFactor(Color) = 60 "TEXTUREFACTOR" => texture_factor: Color = Color::WHITE;
        /// Whether a texel that equals its texture's colour key discards the fragment.
        ColorKeyEnable(bool) = 41 "COLORKEYENABLE" => color_key_enable: bool = false;

        /// Whether the alpha test is on.
        AlphaTestEnable(bool) = 15 "ALPHATESTENABLE" => alpha_test_enable: bool = false;
        /// The comparison of the alpha test.
        AlphaFunc(Compare) = 25 "ALPHAFUNC" => alpha_func: Compare = Compare::Always;
        /// The reference of the alpha test. Only the low 8 bits count.
        AlphaRef(u32) = 24 "ALPHAREF" => alpha_ref: u8 = 0, low_byte;

        /// Whether the specular colour is added after the texture stages.
        SpecularEnable(bool) = 29 "SPECULARENABLE" => specular_enable: bool = false;
        /// Whether fog is applied.
        FogEnable(bool) = 28 "FOGENABLE" => fog_enable: bool = false;
        /// The colour of fog.
        FogColor(Color) = 34 "FOGCOLOR" => fog_color: Color = Color(0);
        /// Whether vertex fog uses the distance from the eye instead of the depth.
        RangeFogEnable(bool) = 48 "RANGEFOGENABLE" => range_fog_enable: bool = false;

        /// Whether a fragment is blended with the target.
        AlphaBlendEnable(bool) = 27 "ALPHABLENDENABLE" => alpha_blend_enable: bool = false;
        /// The source blend factor, as it was set. To draw, use [`State::blend_factors`].
        SrcBlend(Blend) = 19 "SRCBLEND" => src_blend: Blend = Blend::One;
        /// The destination blend factor, as it was set.
        DestBlend(Blend) = 20 "DESTBLEND" => dest_blend: Blend = Blend::Zero, dest_factor;
        /// The order of specular, fog and blend. An addition to Direct3D 6.
        PixelOrder(PixelOrder) "PIXELORDER" => pixel_order: PixelOrder = PixelOrder::Direct3D;
        /// Whether colours are dithered on a 16-bit target.
        DitherEnable(bool) = 26 "DITHERENABLE" => dither_enable: bool = false;
    }

    // States that are members of a structure in `other_fields`, which gives their defaults.
    grouped {
        FogTableMode(FogMode) = 35 "FOGTABLEMODE" => table_fog.mode;
        FogTableStart(f32) = 36 "FOGTABLESTART" => table_fog.start, finite;
        FogTableEnd(f32) = 37 "FOGTABLEEND" => table_fog.end, finite;
        FogTableDensity(f32) = 38 "FOGTABLEDENSITY" => table_fog.density, not_negative;

        StencilEnable(bool) = 52 "STENCILENABLE" => stencil.enable;
        StencilFail(StencilOp) = 53 "STENCILFAIL" => stencil.fail;
        StencilZFail(StencilOp) = 54 "STENCILZFAIL" => stencil.z_fail;
        StencilPass(StencilOp) = 55 "STENCILPASS" => stencil.pass;
        StencilFunc(Compare) = 56 "STENCILFUNC" => stencil.func;
        /// Only the low 8 bits count.
        StencilRef(u32) = 57 "STENCILREF" => stencil.reference, low_byte;
        /// Only the low 8 bits count.
        StencilMask(u32) = 58 "STENCILMASK" => stencil.mask, low_byte;
        /// Only the low 8 bits count.
        StencilWriteMask(u32) = 59 "STENCILWRITEMASK" => stencil.write_mask, low_byte;
    }

    // Numbered states, stored in an array in `other_fields`. The last string is what an error calls the index.
    arrays {
        /// `STIPPLEPATTERN00` to `31`: a row's number and its bits.
        StipplePattern[32](u32) = 64 "STIPPLEPATTERN{:02}" => stipple_pattern, "the row of STIPPLEPATTERN";
        /// `WRAP0` to `7`: a coordinate set's number and its flags.
        Wrap[MAX_UV_SETS](Wrap) = 128 "WRAP{}" => wrap, "the coordinate set of WRAP";
    }

    // States whose effect is written out: the older aliases, and those of which only the default can be drawn.
    special {
        /// The U flag of `WRAP0`.
        WrapU(bool) = 5 "WRAPU" => |state, on| state.wrap[0].u = on;
        /// The V flag of `WRAP0`.
        WrapV(bool) = 6 "WRAPV" => |state, on| state.wrap[0].v = on;
        /// `ADDRESS` of stage 0.
        TextureAddress(Address) = 3 "TEXTUREADDRESS" => |state, mode| state.stages[0].apply(StageState::Address(mode))?;
        /// `ADDRESSU` of stage 0.
        TextureAddressU(Address) = 44 "TEXTUREADDRESSU" => |state, mode| state.stages[0].address_u = mode;
        /// `ADDRESSV` of stage 0.
        TextureAddressV(Address) = 45 "TEXTUREADDRESSV" => |state, mode| state.stages[0].address_v = mode;
        /// The border colour of stage 0.
        BorderColor(Color) = 43 "BORDERCOLOR" => |state, color| state.stages[0].border_color = color;
        /// The level-of-detail bias of stage 0.
        MipMapLodBias(f32) = 46 "MIPMAPLODBIAS" => |state, by| state.stages[0].apply(StageState::MipMapLodBias(by))?;
        /// `MAGFILTER` of stage 0; `NEAREST` or `LINEAR`.
        TextureMag(LegacyFilter) = 17 "TEXTUREMAG" => |state, filter| state.set_texture_mag(filter)?;
        /// `MINFILTER` and `MIPFILTER` of stage 0.
        TextureMin(LegacyFilter) = 18 "TEXTUREMIN" => |state, filter| state.set_texture_min(filter);
        /// Sets up stage 0, if the value differs from the last one.
        TextureMapBlend(TextureBlend) = 21 "TEXTUREMAPBLEND" => |state, mode| state.set_texture_map_blend(mode);

        /// Only `false` is supported.
        MonoEnable(bool) = 11 "MONOENABLE" => |state, on| state.unsupported.mono_enable = on;
        /// Only `COPYPEN` is supported.
        Rop2(Rop2) = 12 "ROP2" => |state, op| state.unsupported.rop2 = op;
        /// Only all ones is supported.
        PlaneMask(u32) = 13 "PLANEMASK" => |state, mask| state.unsupported.plane_mask = mask;
        /// Only `false` is supported.
        ZVisible(bool) = 30 "ZVISIBLE" => |state, on| state.unsupported.z_visible = on;
    }

    // Hints, which are accepted and change nothing.
    ignored {
        /// A quality hint, which is ignored with a warning.
        Antialias(Antialias) = 2 "ANTIALIAS";
        /// A quality hint, which is ignored with a warning.
        EdgeAntialias(bool) = 40 "EDGEANTIALIAS";
        /// A quality hint, which is ignored with a warning.
        Anisotropy(u32) = 49 "ANISOTROPY";
        /// A quality hint, which is ignored with a warning.
        TranslucentSortIndependent(bool) = 51 "TRANSLUCENTSORTINDEPENDENT";
        /// A hint; drawing is always accurate to a sub-pixel.
        Subpixel(bool) = 31 "SUBPIXEL";
        /// A hint, like `SUBPIXEL`.
        SubpixelX(bool) = 32 "SUBPIXELX";
        /// A hint that has no effect on the picture.
        FlushBatch(bool) = 50 "FLUSHBATCH";
    }

    // The other fields of `State`, each with its default for a target.
    other_fields(target) {
        /// The render target.
        pub target: Target = target;
        /// The viewport, which lies inside the target.
        pub viewport: Viewport = Viewport::new(0, 0, target.width, target.height);
        /// From model space to world space.
        pub world: Mat4 = Mat4::IDENTITY;
        /// From world space to camera space.
        pub view: Mat4 = Mat4::IDENTITY;
        /// From camera space to clip space.
        pub projection: Mat4 = Mat4::IDENTITY;

        /// The selected material.
        pub material: Option<Material> = None;
        /// The lights that [shine](Light::shines), in the order given.
        pub lights: Vec<Light> = Vec::new();
        /// The light state `AMBIENT`.
        pub ambient: Color = Color(0);
        /// The light state `COLORVERTEX`.
        pub color_vertex: bool = true;
        /// The light states `FOGMODE`, `FOGSTART`, `FOGEND` and `FOGDENSITY`.
        pub vertex_fog: Fog = Fog { mode: FogMode::None, start: 1.0, end: 100.0, density: 1.0 };

        /// `FOGTABLEMODE`, `FOGTABLESTART`, `FOGTABLEEND` and `FOGTABLEDENSITY`.
        pub table_fog: Fog = Fog { mode: FogMode::None, start: 0.0, end: 1.0, density: 1.0 };
        /// The stencil states.
        pub stencil: Stencil = Stencil {
            enable: false,
            func: Compare::Always,
            reference: 0,
            mask: 0xff,
            write_mask: 0xff,
            fail: StencilOp::Keep,
            z_fail: StencilOp::Keep,
            pass: StencilOp::Keep,
        };
        /// `STIPPLEPATTERN00` to `31`: bit x mod 32 of row y mod 32; 1 draws.
        pub stipple_pattern: [u32; 32] = [0; 32];
        /// `WRAP0` to `WRAP7`, by coordinate set.
        pub wrap: [Wrap; MAX_UV_SETS] = [Wrap::default(); MAX_UV_SETS];
        /// The stages as they were set. To draw, use [`State::live_stages`].
        pub stages: [Stage; MAX_STAGES] = std::array::from_fn(Stage::new);

        /// The last `TEXTUREMAPBLEND`.
        pub(super) texture_map_blend: TextureBlend = TextureBlend::Modulate;
        /// Whether stage 0 still chooses its alpha as `TEXTUREMAPBLEND` = `MODULATE` does.
        pub(super) legacy_modulate: bool = true;
        pub(super) unsupported: Unsupported = Unsupported::DEFAULTS;
    }
}

fn low_byte(_name: &str, value: u32) -> Result<u8> {
    Ok(value as u8)
}

fn at_most_16(name: &'static str, value: u32) -> Result<u8> {
    check_limit(name, value as usize, 16).map(|()| value as u8)
}

fn dest_factor(name: &str, factor: Blend) -> Result<Blend> {
    if matches!(factor, Blend::BothSrcAlpha | Blend::BothInvSrcAlpha) {
        return Err(Error::Invalid(format!("{name} cannot be {factor}, which is for SRCBLEND only")));
    }
    Ok(factor)
}
