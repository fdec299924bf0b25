//! Every change of state that a device takes, as typed values.

use glam::Mat4;

use crate::{
    Address, Antialias, Argument, Blend, Color, ColorModel, Compare, Cull, DepthBuffer, Fill, FogMode, LegacyFilter,
    Light, MagFilter, Material, MinFilter, MipFilter, PixelOrder, Rop2, Shade, StencilOp, TextureBlend, TextureHandle,
    TextureOp, Transform, Viewport,
};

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

/// `D3DRENDERSTATETYPE`, with the state's value.
///
/// `TEXTUREHANDLE` is [`Change::Texture`] on stage 0. A value that is not supported may be set, and is an error at a
/// draw that it would affect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum RenderState {
    /// `ANTIALIAS`: a wish for quality, which is ignored with a warning.
    Antialias(Antialias),
    /// `ADDRESS` of stage 0.
    TextureAddress(Address),
    /// `TEXTUREPERSPECTIVE`.
    TexturePerspective(bool),
    /// `WRAPU`: the U flag of `WRAP0`.
    WrapU(bool),
    /// `WRAPV`: the V flag of `WRAP0`.
    WrapV(bool),
    /// `ZENABLE`.
    ZEnable(DepthBuffer),
    /// `FILLMODE`.
    FillMode(Fill),
    /// `SHADEMODE`.
    ShadeMode(Shade),
    /// `LINEPATTERN`.
    LinePattern(LinePattern),
    /// `MONOENABLE`: only `false` is supported.
    MonoEnable(bool),
    /// `ROP2`: only `COPYPEN` is supported.
    Rop2(Rop2),
    /// `PLANEMASK`: only all ones is supported.
    PlaneMask(u32),
    /// `ZWRITEENABLE`.
    ZWriteEnable(bool),
    /// `ALPHATESTENABLE`.
    AlphaTestEnable(bool),
    /// `LASTPIXEL`: whether a line draws its end pixel.
    LastPixel(bool),
    /// `MAGFILTER` of stage 0; `NEAREST` or `LINEAR`.
    TextureMag(LegacyFilter),
    /// `MINFILTER` and `MIPFILTER` of stage 0.
    TextureMin(LegacyFilter),
    /// `SRCBLEND`.
    SrcBlend(Blend),
    /// `DESTBLEND`.
    DestBlend(Blend),
    /// `TEXTUREMAPBLEND`: sets up stage 0, if the value differs from the last one.
    TextureMapBlend(TextureBlend),
    /// `CULLMODE`.
    CullMode(Cull),
    /// `ZFUNC`.
    ZFunc(Compare),
    /// `ALPHAREF`: only the low 8 bits count.
    AlphaRef(u32),
    /// `ALPHAFUNC`.
    AlphaFunc(Compare),
    /// `DITHERENABLE`.
    DitherEnable(bool),
    /// `ALPHABLENDENABLE`.
    AlphaBlendEnable(bool),
    /// `FOGENABLE`.
    FogEnable(bool),
    /// `SPECULARENABLE`.
    SpecularEnable(bool),
    /// `ZVISIBLE`: only `false` is supported.
    ZVisible(bool),
    /// `SUBPIXEL`: a hint; drawing is always accurate to a sub-pixel.
    Subpixel(bool),
    /// `SUBPIXELX`: a hint, like `SUBPIXEL`.
    SubpixelX(bool),
    /// `STIPPLEDALPHA`.
    StippledAlpha(bool),
    /// `FOGCOLOR`.
    FogColor(Color),
    /// `FOGTABLEMODE`.
    FogTableMode(FogMode),
    /// `FOGTABLESTART`.
    FogTableStart(f32),
    /// `FOGTABLEEND`.
    FogTableEnd(f32),
    /// `FOGTABLEDENSITY`.
    FogTableDensity(f32),
    /// `STIPPLEENABLE`.
    StippleEnable(bool),
    /// `EDGEANTIALIAS`: a wish for quality, which is ignored with a warning.
    EdgeAntialias(bool),
    /// `COLORKEYENABLE`.
    ColorKeyEnable(bool),
    /// `BORDERCOLOR`: that of stage 0.
    BorderColor(Color),
    /// `ADDRESSU` of stage 0.
    TextureAddressU(Address),
    /// `ADDRESSV` of stage 0.
    TextureAddressV(Address),
    /// `MIPMAPLODBIAS`: that of stage 0.
    MipMapLodBias(f32),
    /// `ZBIAS`: 0 to 16; larger is nearer.
    ZBias(u32),
    /// `RANGEFOGENABLE`.
    RangeFogEnable(bool),
    /// `ANISOTROPY`: a wish for quality, which is ignored with a warning.
    Anisotropy(u32),
    /// `FLUSHBATCH`: a hint that has no effect on the picture.
    FlushBatch(bool),
    /// `TRANSLUCENTSORTINDEPENDENT`: a wish for quality, which is ignored with a warning.
    TranslucentSortIndependent(bool),
    /// `STENCILENABLE`.
    StencilEnable(bool),
    /// `STENCILFAIL`.
    StencilFail(StencilOp),
    /// `STENCILZFAIL`.
    StencilZFail(StencilOp),
    /// `STENCILPASS`.
    StencilPass(StencilOp),
    /// `STENCILFUNC`.
    StencilFunc(Compare),
    /// `STENCILREF`: only the low 8 bits count.
    StencilRef(u32),
    /// `STENCILMASK`: only the low 8 bits count.
    StencilMask(u32),
    /// `STENCILWRITEMASK`: only the low 8 bits count.
    StencilWriteMask(u32),
    /// `TEXTUREFACTOR`.
    TextureFactor(Color),
    /// `STIPPLEPATTERN00` to `31`: a row's number and its bits.
    StipplePattern(usize, u32),
    /// `WRAP0` to `7`: a coordinate set's number and its flags.
    Wrap(usize, Wrap),
    /// `PIXELORDER`: an addition to Direct3D 6.
    PixelOrder(PixelOrder),
}

/// `D3DLIGHTSTATETYPE`, with the state's value. `MATERIAL` is [`Change::Material`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightState {
    /// `AMBIENT`.
    Ambient(Color),
    /// `COLORMODEL`: only `RGB` is supported.
    ColorModel(ColorModel),
    /// `FOGMODE`: the mode of vertex fog.
    FogMode(FogMode),
    /// `FOGSTART`.
    FogStart(f32),
    /// `FOGEND`.
    FogEnd(f32),
    /// `FOGDENSITY`.
    FogDensity(f32),
    /// `COLORVERTEX`: whether a vertex's colours stand in for the material's.
    ColorVertex(bool),
}

/// `D3DTEXTURESTAGESTATETYPE`, with the state's value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum StageState {
    /// `COLOROP`.
    ColorOp(TextureOp),
    /// `COLORARG1`.
    ColorArg1(Argument),
    /// `COLORARG2`.
    ColorArg2(Argument),
    /// `ALPHAOP`.
    AlphaOp(TextureOp),
    /// `ALPHAARG1`.
    AlphaArg1(Argument),
    /// `ALPHAARG2`.
    AlphaArg2(Argument),
    /// `BUMPENVMAT00`: −8 to 8.
    BumpEnvMat00(f32),
    /// `BUMPENVMAT01`: −8 to 8.
    BumpEnvMat01(f32),
    /// `BUMPENVMAT10`: −8 to 8.
    BumpEnvMat10(f32),
    /// `BUMPENVMAT11`: −8 to 8.
    BumpEnvMat11(f32),
    /// `TEXCOORDINDEX`: the coordinate set that the stage samples at.
    TexCoordIndex(usize),
    /// `ADDRESS`: both `ADDRESSU` and `ADDRESSV`.
    Address(Address),
    /// `ADDRESSU`.
    AddressU(Address),
    /// `ADDRESSV`.
    AddressV(Address),
    /// `BORDERCOLOR`.
    BorderColor(Color),
    /// `MAGFILTER`.
    MagFilter(MagFilter),
    /// `MINFILTER`.
    MinFilter(MinFilter),
    /// `MIPFILTER`.
    MipFilter(MipFilter),
    /// `MIPMAPLODBIAS`.
    MipMapLodBias(f32),
    /// `MAXMIPLEVEL`: the finest level that may be sampled.
    MaxMipLevel(u32),
    /// `MAXANISOTROPY`: a wish for quality, which is ignored with a warning.
    MaxAnisotropy(u32),
    /// `BUMPENVLSCALE`.
    BumpEnvLScale(f32),
    /// `BUMPENVLOFFSET`.
    BumpEnvLOffset(f32),
}

/// `D3DLINEPATTERN`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LinePattern {
    /// How many pixels each bit covers. 0 draws solid lines.
    pub repeat: u16,
    /// The mask, from its lowest bit on; 1 draws.
    pub pattern: u16,
}

/// `D3DWRAP` flags: the coordinates that interpolate the short way round, taking 0 and 1 as one place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Wrap {
    /// `D3DWRAP_U`.
    pub u: bool,
    /// `D3DWRAP_V`.
    pub v: bool,
}
