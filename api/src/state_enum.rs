//! The macro that declares a family of states (render, light or stage), and the run-time table that it makes.
//!
//! Scene files, random scenes and coverage work from that table, so none of them has a list of states of its own.

use crate::ValueType;

/// One state of the family `S`, without a value.
#[doc(hidden)]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StateInfo<S> {
    /// The SDK's name without its prefix, such as `DITHERENABLE` or `WRAP3`.
    pub name: String,
    /// The SDK's number, or `None` for a state that hal6 adds.
    pub number: Option<u32>,
    /// The type of its value.
    pub value_type: ValueType,
    /// Which one it is of an array of states, such as the 3 of `WRAP3`.
    pub(crate) index: usize,
    pub(crate) make: fn(usize, u32) -> Option<S>,
}

impl<S> StateInfo<S> {
    /// The state with this value, or `None` if its type has no such value.
    pub fn with_dword(&self, dword: u32) -> Option<S> {
        (self.make)(self.index, dword)
    }
}

/// A family of states: `RenderState`, `LightState` or `StageState`.
#[doc(hidden)]
pub trait StateEnum: Copy + 'static {
    /// What a message calls a member, such as "render state".
    const KIND: &'static str;

    /// Every state of the family.
    fn table() -> &'static [StateInfo<Self>];

    /// The state's row of the table and its value, or `None` for an index past the end of an array of states.
    fn info_and_dword(self) -> Option<(&'static StateInfo<Self>, u32)>;
}

/// Declares a family of states as an enumeration that implements [`StateEnum`].
///
/// A row is `Variant(ValueType) = number "NAME";`. A state that Direct3D does not have leaves out `= number`.
/// A row of `arrays` is `Variant[count](ValueType) = first_number "NAME{}";`, and its variant holds an index too.
macro_rules! state_enum {
    (
        $(#[$meta:meta])* $Enum:ident $kind:literal {
            $($(#[$doc:meta])* $Variant:ident($Value:ty) $(= $number:literal)? $name:literal;)*
        }
        $(arrays {
            $($(#[$array_doc:meta])* $Array:ident[$count:expr]($Element:ty) = $first:literal $format:literal;)*
        })?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum $Enum {
            $(#[doc = concat!("`", $name, "`.")] $(#[$doc])* $Variant($Value),)*
            $($($(#[$array_doc])* $Array(usize, $Element),)*)?
        }

        impl $crate::StateEnum for $Enum {
            const KIND: &'static str = $kind;

            fn table() -> &'static [$crate::StateInfo<Self>] {
                use $crate::{StateInfo, StateValue};
                static TABLE: std::sync::LazyLock<Vec<StateInfo<$Enum>>> = std::sync::LazyLock::new(|| {
                    let single = [$(StateInfo {
                        name: $name.into(),
                        number: [$(Some($number),)? None][0],
                        value_type: <$Value>::TYPE,
                        index: 0,
                        make: |_, dword| <$Value>::from_dword(dword).map($Enum::$Variant),
                    }),*];
                    let all = single.into_iter()$($(.chain((0..$count).map(|index| StateInfo {
                        name: format!($format, index),
                        number: Some($first + index as u32),
                        value_type: <$Element>::TYPE,
                        index,
                        make: |index, dword| Some($Enum::$Array(index, <$Element>::from_dword(dword)?)),
                    })))*)?;
                    all.collect()
                });
                &TABLE
            }

            fn info_and_dword(self) -> Option<(&'static $crate::StateInfo<Self>, u32)> {
                use $crate::StateValue;
                let named = |name: &str| Self::table().iter().find(|info| info.name == name);
                match self {
                    $(Self::$Variant(value) => Some((named($name)?, value.to_dword())),)*
                    $($(Self::$Array(index, value) => Some((named(&format!($format, index))?, value.to_dword())),)*)?
                }
            }
        }
    };
}
pub(crate) use state_enum;
