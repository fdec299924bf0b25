//! The SDK's enumerations, with its names and numeric values.

/// An enumeration of the SDK, for code that treats them all alike.
pub trait SdkEnum: Copy + Eq + 'static {
    /// Every value, in the SDK's order.
    const ALL: &'static [Self];

    /// The SDK's name for the value, without its prefix.
    fn name(self) -> &'static str;
}

/// Declares an enumeration with `ALL`, `name`, `Display`, [`SdkEnum`] and [`StateValue`](crate::StateValue).
macro_rules! sdk_enum {
    ($(#[$meta:meta])* $Enum:ident {
        $($(#[$doc:meta])* $Variant:ident = $value:literal $name:literal,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum $Enum {
            $(#[doc = concat!("`", $name, "`.")] $(#[$doc])* $Variant = $value,)*
        }

        impl $Enum {
            /// Every value, in the SDK's order.
            pub const ALL: &'static [Self] = &[$(Self::$Variant),*];

            /// The SDK's name for the value, without its prefix.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$Variant => $name,)*
                }
            }
        }

        impl $crate::SdkEnum for $Enum {
            const ALL: &'static [Self] = Self::ALL;

            fn name(self) -> &'static str {
                self.name()
            }
        }

        impl $crate::StateValue for $Enum {
            const TYPE: $crate::ValueType = $crate::ValueType::Enum(&[$(($name, $value)),*]);

            fn from_dword(dword: u32) -> Option<Self> {
                Self::ALL.iter().copied().find(|&value| value as u32 == dword)
            }

            fn to_dword(self) -> u32 {
                self as u32
            }
        }

        impl std::fmt::Display for $Enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
pub(crate) use sdk_enum;

sdk_enum! {
    /// `D3DPRIMITIVETYPE`: how vertices make points, lines or triangles.
    Primitive {
        PointList = 1 "POINTLIST",
        LineList = 2 "LINELIST",
        LineStrip = 3 "LINESTRIP",
        TriangleList = 4 "TRIANGLELIST",
        TriangleStrip = 5 "TRIANGLESTRIP",
        TriangleFan = 6 "TRIANGLEFAN",
    }
}

sdk_enum! {
    /// `D3DTRANSFORMSTATETYPE`: one of the three matrices.
    Transform {
        World = 1 "WORLD",
        View = 2 "VIEW",
        Projection = 3 "PROJECTION",
    }
}

sdk_enum! {
    /// `D3DLIGHTTYPE`.
    LightType {
        Point = 1 "POINT",
        Spot = 2 "SPOT",
        Directional = 3 "DIRECTIONAL",
        /// Shines from its position towards the mesh's origin, alike on every vertex.
        ParallelPoint = 4 "PARALLELPOINT",
    }
}

sdk_enum! {
    /// `D3DCOLORMODEL`.
    ColorModel {
        /// Not supported.
        Mono = 1 "MONO",
        Rgb = 2 "RGB",
    }
}

sdk_enum! {
    /// `D3DFOGMODE`: how the fog factor falls with distance.
    FogMode {
        None = 0 "NONE",
        Exp = 1 "EXP",
        Exp2 = 2 "EXP2",
        Linear = 3 "LINEAR",
    }
}

sdk_enum! {
    /// `D3DCULL`: the on-screen winding that is removed.
    Cull {
        None = 1 "NONE",
        Cw = 2 "CW",
        Ccw = 3 "CCW",
    }
}

sdk_enum! {
    /// `D3DFILLMODE`.
    Fill {
        Point = 1 "POINT",
        Wireframe = 2 "WIREFRAME",
        Solid = 3 "SOLID",
    }
}

sdk_enum! {
    /// `D3DSHADEMODE`.
    Shade {
        Flat = 1 "FLAT",
        Gouraud = 2 "GOURAUD",
        /// Acts as Gouraud.
        Phong = 3 "PHONG",
    }
}

sdk_enum! {
    /// `D3DZBUFFERTYPE`: what the depth test compares.
    DepthBuffer {
        /// No test and no write.
        Off = 0 "FALSE",
        Z = 1 "TRUE",
        W = 2 "USEW",
    }
}

sdk_enum! {
    /// `D3DCMPFUNC`: a pixel survives when `incoming FUNC stored` holds.
    Compare {
        Never = 1 "NEVER",
        Less = 2 "LESS",
        Equal = 3 "EQUAL",
        LessEqual = 4 "LESSEQUAL",
        Greater = 5 "GREATER",
        NotEqual = 6 "NOTEQUAL",
        GreaterEqual = 7 "GREATEREQUAL",
        Always = 8 "ALWAYS",
    }
}

sdk_enum! {
    /// `D3DSTENCILOP`.
    StencilOp {
        Keep = 1 "KEEP",
        Zero = 2 "ZERO",
        Replace = 3 "REPLACE",
        IncrSat = 4 "INCRSAT",
        DecrSat = 5 "DECRSAT",
        Invert = 6 "INVERT",
        /// Wraps.
        Incr = 7 "INCR",
        /// Wraps.
        Decr = 8 "DECR",
    }
}

sdk_enum! {
    /// `D3DBLEND`: a factor of the frame-buffer blend.
    Blend {
        Zero = 1 "ZERO",
        One = 2 "ONE",
        SrcColor = 3 "SRCCOLOR",
        InvSrcColor = 4 "INVSRCCOLOR",
        SrcAlpha = 5 "SRCALPHA",
        InvSrcAlpha = 6 "INVSRCALPHA",
        DestAlpha = 7 "DESTALPHA",
        InvDestAlpha = 8 "INVDESTALPHA",
        DestColor = 9 "DESTCOLOR",
        InvDestColor = 10 "INVDESTCOLOR",
        SrcAlphaSat = 11 "SRCALPHASAT",
        /// A source factor that sets both factors.
        BothSrcAlpha = 12 "BOTHSRCALPHA",
        /// A source factor that sets both factors.
        BothInvSrcAlpha = 13 "BOTHINVSRCALPHA",
    }
}

sdk_enum! {
    /// The order of the last three steps of a pixel. An addition to Direct3D 6.
    PixelOrder {
        /// Specular, fog, blend.
        Direct3D = 0 "DIRECT3D",
        /// Blend, specular, fog.
        BlendFirst = 1 "BLENDFIRST",
    }
}

sdk_enum! {
    /// `D3DANTIALIASMODE`. All act as `NONE`.
    Antialias {
        None = 0 "NONE",
        SortDependent = 1 "SORTDEPENDENT",
        SortIndependent = 2 "SORTINDEPENDENT",
    }
}

sdk_enum! {
    /// The raster operations of GDI. Only `COPYPEN` is supported.
    Rop2 {
        Black = 1 "BLACK",
        NotMergePen = 2 "NOTMERGEPEN",
        MaskNotPen = 3 "MASKNOTPEN",
        NotCopyPen = 4 "NOTCOPYPEN",
        MaskPenNot = 5 "MASKPENNOT",
        Not = 6 "NOT",
        XorPen = 7 "XORPEN",
        NotMaskPen = 8 "NOTMASKPEN",
        MaskPen = 9 "MASKPEN",
        NotXorPen = 10 "NOTXORPEN",
        Nop = 11 "NOP",
        MergeNotPen = 12 "MERGENOTPEN",
        CopyPen = 13 "COPYPEN",
        MergePenNot = 14 "MERGEPENNOT",
        MergePen = 15 "MERGEPEN",
        White = 16 "WHITE",
    }
}

sdk_enum! {
    /// `D3DTEXTUREOP`: what a stage does with its two arguments.
    TextureOp {
        Disable = 1 "DISABLE",
        SelectArg1 = 2 "SELECTARG1",
        SelectArg2 = 3 "SELECTARG2",
        Modulate = 4 "MODULATE",
        Modulate2x = 5 "MODULATE2X",
        Modulate4x = 6 "MODULATE4X",
        Add = 7 "ADD",
        AddSigned = 8 "ADDSIGNED",
        AddSigned2x = 9 "ADDSIGNED2X",
        Subtract = 10 "SUBTRACT",
        AddSmooth = 11 "ADDSMOOTH",
        BlendDiffuseAlpha = 12 "BLENDDIFFUSEALPHA",
        BlendTextureAlpha = 13 "BLENDTEXTUREALPHA",
        BlendFactorAlpha = 14 "BLENDFACTORALPHA",
        BlendTextureAlphaPm = 15 "BLENDTEXTUREALPHAPM",
        BlendCurrentAlpha = 16 "BLENDCURRENTALPHA",
        Premodulate = 17 "PREMODULATE",
        ModulateAlphaAddColor = 18 "MODULATEALPHA_ADDCOLOR",
        ModulateColorAddAlpha = 19 "MODULATECOLOR_ADDALPHA",
        ModulateInvAlphaAddColor = 20 "MODULATEINVALPHA_ADDCOLOR",
        ModulateInvColorAddAlpha = 21 "MODULATEINVCOLOR_ADDALPHA",
        BumpEnvMap = 22 "BUMPENVMAP",
        BumpEnvMapLuminance = 23 "BUMPENVMAPLUMINANCE",
        /// As a colour operation it writes alpha too.
        DotProduct3 = 24 "DOTPRODUCT3",
    }
}

sdk_enum! {
    /// `D3DTA`: where an argument of a stage comes from. The last four go beyond Direct3D 6.
    Source {
        Diffuse = 0 "DIFFUSE",
        /// The previous stage's result; the diffuse colour in stage 0.
        Current = 1 "CURRENT",
        Texture = 2 "TEXTURE",
        TFactor = 3 "TFACTOR",
        /// The interpolated specular colour; its alpha is the fog factor.
        Specular = 4 "SPECULAR",
        /// The result of the stage before the previous one; diffuse in stages 0 and 1.
        Current2 = 5 "CURRENT2",
        /// The target's pixel; alpha 1 if the target has none.
        FBuffer = 6 "FBUFFER",
        FogColor = 7 "FOGCOLOR",
    }
}

sdk_enum! {
    /// `D3DTEXTUREADDRESS`: what lies outside 0..1.
    Address {
        Wrap = 1 "WRAP",
        Mirror = 2 "MIRROR",
        Clamp = 3 "CLAMP",
        Border = 4 "BORDER",
    }
}

sdk_enum! {
    /// `D3DTEXTUREMAGFILTER`. The last three act as `LINEAR`.
    MagFilter {
        Point = 1 "POINT",
        Linear = 2 "LINEAR",
        FlatCubic = 3 "FLATCUBIC",
        GaussianCubic = 4 "GAUSSIANCUBIC",
        Anisotropic = 5 "ANISOTROPIC",
    }
}

sdk_enum! {
    /// `D3DTEXTUREMINFILTER`. `ANISOTROPIC` acts as `LINEAR`.
    MinFilter {
        Point = 1 "POINT",
        Linear = 2 "LINEAR",
        Anisotropic = 3 "ANISOTROPIC",
    }
}

sdk_enum! {
    /// `D3DTEXTUREMIPFILTER`.
    MipFilter {
        None = 1 "NONE",
        Point = 2 "POINT",
        Linear = 3 "LINEAR",
    }
}

sdk_enum! {
    /// `D3DTEXTUREFILTER`: the filters of `TEXTUREMAG` and `TEXTUREMIN`.
    LegacyFilter {
        Nearest = 1 "NEAREST",
        Linear = 2 "LINEAR",
        MipNearest = 3 "MIPNEAREST",
        MipLinear = 4 "MIPLINEAR",
        LinearMipNearest = 5 "LINEARMIPNEAREST",
        LinearMipLinear = 6 "LINEARMIPLINEAR",
    }
}

sdk_enum! {
    /// `D3DTEXTUREBLEND`: the ready-made set-ups of stage 0.
    TextureBlend {
        Decal = 1 "DECAL",
        Modulate = 2 "MODULATE",
        DecalAlpha = 3 "DECALALPHA",
        ModulateAlpha = 4 "MODULATEALPHA",
        /// Not supported.
        DecalMask = 5 "DECALMASK",
        /// Not supported.
        ModulateMask = 6 "MODULATEMASK",
        Copy = 7 "COPY",
        Add = 8 "ADD",
    }
}
