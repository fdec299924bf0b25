//! The states of a texture stage, as the values that set them.

use crate::state_enum::state_enum;
use crate::{Address, Argument, Color, MagFilter, MinFilter, MipFilter, TextureOp};

state_enum! {
    /// `D3DTEXTURESTAGESTATETYPE`, with the state's value.
    StageState "stage state" {
        ColorOp(TextureOp) = 1 "COLOROP";
        ColorArg1(Argument) = 2 "COLORARG1";
        ColorArg2(Argument) = 3 "COLORARG2";
        AlphaOp(TextureOp) = 4 "ALPHAOP";
        AlphaArg1(Argument) = 5 "ALPHAARG1";
        AlphaArg2(Argument) = 6 "ALPHAARG2";
        /// −8 to 8.
        BumpEnvMat00(f32) = 7 "BUMPENVMAT00";
        /// −8 to 8.
        BumpEnvMat01(f32) = 8 "BUMPENVMAT01";
        /// −8 to 8.
        BumpEnvMat10(f32) = 9 "BUMPENVMAT10";
        /// −8 to 8.
        BumpEnvMat11(f32) = 10 "BUMPENVMAT11";
        /// The coordinate set that the stage samples at.
        TexCoordIndex(usize) = 11 "TEXCOORDINDEX";
        /// Both `ADDRESSU` and `ADDRESSV`.
        Address(Address) = 12 "ADDRESS";
        AddressU(Address) = 13 "ADDRESSU";
        AddressV(Address) = 14 "ADDRESSV";
        BorderColor(Color) = 15 "BORDERCOLOR";
        MagFilter(MagFilter) = 16 "MAGFILTER";
        MinFilter(MinFilter) = 17 "MINFILTER";
        MipFilter(MipFilter) = 18 "MIPFILTER";
        MipMapLodBias(f32) = 19 "MIPMAPLODBIAS";
        /// The finest level that may be sampled.
        MaxMipLevel(u32) = 20 "MAXMIPLEVEL";
        /// A quality hint, which is ignored with a warning.
        MaxAnisotropy(u32) = 21 "MAXANISOTROPY";
        BumpEnvLScale(f32) = 22 "BUMPENVLSCALE";
        BumpEnvLOffset(f32) = 23 "BUMPENVLOFFSET";
    }
}
