//! Pixel state. The driver stores a state block for each distinct draw state, and the rasterizer loads a block when a
//! tile's next primitive uses a different one.
//!
//! A block is the words of [`GlobalWord`], then those of [`StageWord`] for each live stage (there
//! is at least one), then the 32 rows of the stipple pattern if it is in use.
//! Codes are in the order of Direct3D's own, but count from 0.

use crate::prelude::*;

codes! {
    /// The words that start a state block. Set-up reads the first three.
    pub enum GlobalWord {
        /// A `Corner`: the first pixel that may be drawn.
        ScissorMin,
        /// A `SetupState`.
        Setup,
        /// A `TextureSetup`.
        TextureSetup,
        /// A `PixelState`.
        Pixel,
        /// A `StencilState`.
        Stencil,
        /// A `References`.
        References,
        /// `TEXTUREFACTOR`.
        TextureFactor,
        /// `FOGCOLOR`.
        FogColor,
        /// The distance at which table fog starts: signed, and in the same units as the fog distance, z or w.
        FogStart,
        /// Signed. Table fog's argument x, in Q.12, is (distance − start) × this >> 20. `Linear` gives f = 1 − x, `Exp`
        /// 2^−x and `Exp2` 2^−x², with a negative x first clamped to 0.
        FogScale,
        /// `LINEPATTERN`'s mask in the low half; all ones for a solid line and for other primitives.
        LinePattern,
    }

    /// The words of one live stage in a state block.
    pub enum StageWord {
        /// A `CombinerState`.
        Combiner,
        /// A `TextureShape`.
        Shape,
        /// A `TexturePlace`.
        Place,
        /// A `SamplerState`.
        Sampler,
        /// `BORDERCOLOR`.
        Border,
        /// The colour key, as a raw texel. A format's unused (X) bits are zero here and in the texture.
        Key,
        /// A `BumpRow`: the coefficients of du, `BUMPENVMAT00` and `01`.
        BumpU,
        /// A `BumpRow`: the coefficients of dv, `BUMPENVMAT10` and `11`.
        BumpV,
        /// A `Luminance`.
        Luminance,
    }

    /// A comparison function. Bits 0, 1 and 2 of its code make it pass on less, equal and greater.
    pub enum Compare {
        Never,
        Less,
        Equal,
        LessEqual,
        Greater,
        NotEqual,
        GreaterEqual,
        Always,
    }

    /// A stencil operation.
    pub enum StencilOp {
        Keep,
        Zero,
        Replace,
        IncrSat,
        DecrSat,
        Invert,
        Incr,
        Decr,
    }

    /// A blend factor. Blending off is `One` and `Zero`; the driver expands the `BOTH` factors.
    pub enum Blend {
        Zero,
        One,
        SrcColor,
        InvSrcColor,
        SrcAlpha,
        InvSrcAlpha,
        DestAlpha,
        InvDestAlpha,
        DestColor,
        InvDestColor,
        SrcAlphaSat,
    }

    /// How table fog falls with distance. With `None` the factor is interpolated specular alpha.
    pub enum FogMode {
        None,
        Exp,
        Exp2,
        Linear,
    }

    /// The precision of a target's colours.
    pub enum TargetFormat {
        A8R8G8B8,
        X8R8G8B8,
        R5G6B5,
    }

    /// A stage's operation. `Disable` never reaches the hardware.
    pub enum TextureOp {
        Disable,
        SelectArg1,
        SelectArg2,
        Modulate,
        Modulate2x,
        Modulate4x,
        Add,
        AddSigned,
        AddSigned2x,
        Subtract,
        AddSmooth,
        BlendDiffuseAlpha,
        BlendTextureAlpha,
        BlendFactorAlpha,
        BlendTextureAlphaPm,
        BlendCurrentAlpha,
        Premodulate,
        ModulateAlphaAddColor,
        ModulateColorAddAlpha,
        ModulateInvAlphaAddColor,
        ModulateInvColorAddAlpha,
        BumpEnvMap,
        BumpEnvMapLuminance,
        DotProduct3,
    }

    /// Where a stage's argument comes from.
    pub enum Source {
        Diffuse,
        Current,
        Texture,
        TFactor,
        Specular,
        Current2,
        FBuffer,
        FogColor,
    }

    /// The texture addressing mode.
    pub enum Addressing {
        Wrap,
        Mirror,
        Clamp,
        Border,
    }

    /// How mip levels are chosen.
    pub enum MipFilter {
        None,
        Point,
        Linear,
    }

    /// A texel format.
    pub enum Format {
        A8R8G8B8,
        X8R8G8B8,
        R5G6B5,
        X1R5G5B5,
        A1R5G5B5,
        A4R4G4B4,
        R3G3B2,
        P8,
        L8,
        A8L8,
        V8U8,
        L6V5U5,
        X8L8V8U8,
        Dxt1,
        /// Also DXT2.
        Dxt3,
        /// Also DXT4.
        Dxt5,
    }
}

record! {
    /// A pixel's position.
    pub struct Corner {
        /// Its column.
        x: U<16>,
        /// Its row.
        y: U<16>,
    }

    /// The state that set-up reads.
    pub struct SetupState {
        /// 2^23 over `LINEPATTERN`'s repeat count, rounded up.
        pattern_step: U<24>,
        /// Colours come from the first vertex.
        flat: bool,
        /// The W buffer or table fog needs w.
        needs_w: bool,
        /// The number of stages that have a texture.
        textures: U<4>,
    }

    /// The state that set-up reads for the stages that have a texture.
    pub struct TextureSetup {
        /// Three bits for each such stage, with the first in the lowest bits: wrap u, wrap v, and whether it needs a
        /// level of detail.
        flags: U<24>,
    }

    /// The control bits of the pixel pipeline.
    pub struct PixelState {
        /// The number of live stages minus one.
        last_stage: U<3>,
        /// `ZFUNC`; `Always` with depth off.
        depth_func: Compare,
        /// Depth is on, and so is `ZWRITEENABLE`.
        depth_write: bool,
        /// Depth is w, not z.
        depth_is_w: bool,
        /// The z plane has 24 fraction bits, not 32.
        coarse_z: bool,
        /// `ALPHAFUNC`; `Always` with the test off.
        alpha_func: Compare,
        /// The stipple pattern applies.
        stipple: bool,
        /// `STIPPLEDALPHA`.
        stippled_alpha: bool,
        /// `SPECULARENABLE`.
        specular: bool,
        /// `FOGENABLE`.
        fog: bool,
        /// Table fog, whose factor replaces specular alpha.
        fog_table: FogMode,
        /// Table fog's distance is w, not z as a depth code.
        fog_by_w: bool,
        /// `SRCBLEND`.
        source_blend: Blend,
        /// `DESTBLEND`.
        dest_blend: Blend,
        /// `PIXELORDER` is `BLENDFIRST`.
        blend_first: bool,
        /// The target's format. Without alpha, 255 is stored.
        target: TargetFormat,
        /// `DITHERENABLE`.
        dither: bool,
    }

    /// The stencil test. With the test off it is `Always`, with a write mask of 0.
    pub struct StencilState {
        /// `STENCILFUNC`.
        func: Compare,
        /// `STENCILFAIL`.
        fail: StencilOp,
        /// `STENCILZFAIL`.
        depth_fail: StencilOp,
        /// `STENCILPASS`.
        pass: StencilOp,
        /// `STENCILMASK`.
        mask: U<8>,
        /// `STENCILWRITEMASK`.
        write_mask: U<8>,
    }

    /// The reference values of the stencil and alpha tests, and the depth bias.
    pub struct References {
        /// `STENCILREF`.
        stencil: U<8>,
        /// `ALPHAREF`.
        alpha: U<8>,
        /// `ZBIAS`, in units of 256 depth codes.
        depth_bias: U<5>,
    }

    /// A stage's argument.
    pub struct Argument {
        /// Where it comes from.
        source: Source,
        /// `COMPLEMENT`.
        complement: bool,
        /// `ALPHAREPLICATE`.
        alpha_replicate: bool,
    }

    /// A stage's operations. A bump stage's alpha operation outputs `Current` unchanged.
    pub struct CombinerState {
        /// `COLOROP`.
        color_op: TextureOp,
        /// `COLORARG1`.
        color_arg1: Argument,
        /// `COLORARG2`.
        color_arg2: Argument,
        /// `ALPHAOP`.
        alpha_op: TextureOp,
        /// `ALPHAARG1`.
        alpha_arg1: Argument,
        /// `ALPHAARG2`.
        alpha_arg2: Argument,
        /// The previous stage's `COLOROP` is `PREMODULATE`, and this one has a texture.
        premodulate_color: bool,
        /// The same for `ALPHAOP`.
        premodulate_alpha: bool,
    }

    /// The size of a stage's texture, and the stage's role in bump mapping.
    pub struct TextureShape {
        /// The stage has a texture. If not, its texel's alpha is `Current`'s.
        textured: bool,
        /// Which of the primitive's coordinate pairs it samples at.
        pair: U<3>,
        /// log2 of the first level's width.
        log_width: U<4>,
        /// log2 of its height.
        log_height: U<4>,
        /// Its texel perturbs the next stage, which has a texture.
        bumps_next: bool,
        /// The previous stage perturbs this one, by this stage's `BumpU` and `BumpV`.
        bumped: bool,
        /// The previous stage also scales this one's texel, by this stage's `Luminance`.
        luminance: bool,
    }

    /// The address and format of a stage's texture.
    pub struct TexturePlace {
        /// The address of its first level: a multiple of 16.
        address: U<23>,
        /// Its format.
        format: Format,
        /// The texture has a colour key, and `COLORKEYENABLE` is on.
        keyed: bool,
    }

    /// How a stage samples.
    pub struct SamplerState {
        /// `ADDRESSU`.
        address_u: Addressing,
        /// `ADDRESSV`.
        address_v: Addressing,
        /// `MAGFILTER` is `LINEAR`.
        mag_linear: bool,
        /// `MINFILTER` is `LINEAR`.
        min_linear: bool,
        /// `MIPFILTER`. With `None` both level limits are 0.
        mip: MipFilter,
        /// The finest level allowed.
        first_level: U<4>,
        /// The coarsest level.
        last_level: U<4>,
        /// `MIPMAPLODBIAS`, signed Q5.8.
        lod_bias: U<14>,
    }

    /// A row of the bump matrix.
    pub struct BumpRow {
        /// The coefficient for u, signed Q4.11.
        u: U<16>,
        /// The coefficient for v.
        v: U<16>,
    }

    /// The luminance of a bump map: sat(L × scale + offset).
    pub struct Luminance {
        /// `BUMPENVLSCALE`, signed Q9.8.
        scale: U<18>,
        /// `BUMPENVLOFFSET`, signed Q5.8.
        offset: U<14>,
    }
}
