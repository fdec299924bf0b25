//! An argument of a texture stage.

use crate::{Source, StateValue, ValueType};

/// `D3DTA`: an argument of a stage, with its modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    /// Where the value comes from.
    pub source: Source,
    /// `COMPLEMENT`: take 1 − x.
    pub complement: bool,
    /// `ALPHAREPLICATE`: copy alpha into red, green and blue.
    pub alpha_replicate: bool,
}

impl Argument {
    /// The diffuse colour.
    pub const DIFFUSE: Self = Self::new(Source::Diffuse);
    /// The previous stage's result.
    pub const CURRENT: Self = Self::new(Source::Current);
    /// This stage's texel.
    pub const TEXTURE: Self = Self::new(Source::Texture);
    /// `TEXTUREFACTOR`.
    pub const TFACTOR: Self = Self::new(Source::TFactor);
    /// The specular colour and the fog factor.
    pub const SPECULAR: Self = Self::new(Source::Specular);
    /// The result of the stage before the previous one.
    pub const CURRENT2: Self = Self::new(Source::Current2);
    /// The target's pixel.
    pub const FBUFFER: Self = Self::new(Source::FBuffer);
    /// The fog colour.
    pub const FOGCOLOR: Self = Self::new(Source::FogColor);

    /// An argument with no modifier.
    pub const fn new(source: Source) -> Self {
        Self { source, complement: false, alpha_replicate: false }
    }

    /// The same argument with `COMPLEMENT`.
    pub const fn complemented(self) -> Self {
        Self { complement: true, ..self }
    }

    /// The same argument with `ALPHAREPLICATE`.
    pub const fn alpha_replicated(self) -> Self {
        Self { alpha_replicate: true, ..self }
    }

    /// The SDK's number for it.
    pub const fn bits(self) -> u8 {
        self.source as u8 | (self.complement as u8) << 4 | (self.alpha_replicate as u8) << 5
    }
}

impl From<Source> for Argument {
    fn from(source: Source) -> Self {
        Self::new(source)
    }
}

impl StateValue for Argument {
    const TYPE: ValueType = ValueType::Argument;

    fn from_dword(dword: u32) -> Option<Self> {
        let source = Source::from_dword(dword & !0x30)?;
        Some(Self { source, complement: dword & 0x10 != 0, alpha_replicate: dword & 0x20 != 0 })
    }

    fn to_dword(self) -> u32 {
        self.bits().into()
    }
}
