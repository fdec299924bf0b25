//! The value of a state as the 32-bit `DWORD` that Direct3D passes, for code that treats all states alike.

use crate::Color;

/// How to read a state's `DWORD`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    /// 0 is false, and anything else is true.
    Bool,
    /// A whole number, or a bit mask.
    Integer,
    /// The bits of an `f32`.
    Float,
    /// A [`Color`].
    Color,
    /// One of these values, each with its name.
    Enum(&'static [(&'static str, u32)]),
    /// [`Wrap`] flags.
    Wrap,
    /// An [`Argument`](crate::Argument) of a texture stage.
    Argument,
}

/// A type that a state can have. Every enumeration that `sdk_enum!` declares is one.
#[doc(hidden)]
pub trait StateValue: Copy {
    /// How to read its `DWORD`.
    const TYPE: ValueType;

    /// The value of a `DWORD`, or `None` if the type has no such value.
    fn from_dword(dword: u32) -> Option<Self>;

    /// The `DWORD` of a value.
    fn to_dword(self) -> u32;
}

/// `D3DLINEPATTERN`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LinePattern {
    /// How many pixels each bit covers. 0 draws solid lines.
    pub repeat: u16,
    /// The mask, from its lowest bit on; 1 draws.
    pub pattern: u16,
}

/// `D3DWRAP` flags: the coordinates that interpolate the short way round, as if 0 and 1 were the same point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Wrap {
    /// `D3DWRAP_U`.
    pub u: bool,
    /// `D3DWRAP_V`.
    pub v: bool,
}

macro_rules! state_value {
    ($Type:ty, $value_type:ident, $from_dword:expr, $to_dword:expr) => {
        impl StateValue for $Type {
            const TYPE: ValueType = ValueType::$value_type;

            fn from_dword(dword: u32) -> Option<Self> {
                $from_dword(dword)
            }

            fn to_dword(self) -> u32 {
                $to_dword(self)
            }
        }
    };
}
state_value!(bool, Bool, |dword| Some(dword != 0), u32::from);
state_value!(u32, Integer, Some, std::convert::identity);
state_value!(usize, Integer, |dword| usize::try_from(dword).ok(), |number| u32::try_from(number).unwrap_or(u32::MAX));
state_value!(f32, Float, |dword| Some(f32::from_bits(dword)), f32::to_bits);
state_value!(Color, Color, |dword| Some(Color(dword)), |color: Color| color.0);
state_value!(
    LinePattern,
    Integer,
    |dword| Some(LinePattern { repeat: dword as u16, pattern: (dword >> 16) as u16 }),
    |line: LinePattern| u32::from(line.pattern) << 16 | u32::from(line.repeat)
);
state_value!(Wrap, Wrap, |dword| (dword < 4).then_some(Wrap { u: dword & 1 != 0, v: dword & 2 != 0 }), |wrap: Wrap| {
    u32::from(wrap.u) | u32::from(wrap.v) << 1
});
