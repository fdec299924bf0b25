//! The macro behind `table.rs`, which describes its syntax.

/// Declares `RenderState`, `State`, the defaults, and the code that stores each render state and reads it back.
macro_rules! state_table {
    (
        plain {$(
            $(#[$doc:meta])* $Plain:ident($Value:ty) $(= $number:literal)? $name:literal
                => $field:ident: $Field:ty = $default:expr $(, $check:path)?;
        )*}
        grouped {$(
            $(#[$grouped_doc:meta])* $Grouped:ident($GroupedValue:ty) = $grouped_number:literal $grouped_name:literal
                => $group:ident.$member:ident $(, $grouped_check:path)?;
        )*}
        arrays {$(
            $(#[$array_doc:meta])* $Array:ident[$count:expr]($Element:ty) = $first:literal $format:literal
                => $array:ident, $index_name:literal;
        )*}
        special {$(
            $(#[$special_doc:meta])* $Special:ident($SpecialValue:ty) = $special_number:literal $special_name:literal
                => |$state:ident, $value:ident| $effect:expr;
        )*}
        ignored {$(
            $(#[$ignored_doc:meta])* $Ignored:ident($IgnoredValue:ty) = $ignored_number:literal $ignored_name:literal;
        )*}
        other_fields($target:ident) {$(
            $(#[$other_doc:meta])* $visibility:vis $other:ident: $Other:ty = $other_default:expr;
        )*}
    ) => {
        $crate::state_enum::state_enum! {
            /// `D3DRENDERSTATETYPE`, with the state's value.
            ///
            /// `TEXTUREHANDLE` is [`Change::Texture`](crate::Change::Texture) on stage 0. A value that is not supported
            /// may be set, and is an error at a draw that it would affect.
            RenderState "render state" {
                $($(#[$doc])* $Plain($Value) $(= $number)? $name;)*
                $($(#[$grouped_doc])* $Grouped($GroupedValue) = $grouped_number $grouped_name;)*
                $($(#[$special_doc])* $Special($SpecialValue) = $special_number $special_name;)*
                $($(#[$ignored_doc])* $Ignored($IgnoredValue) = $ignored_number $ignored_name;)*
            }
            arrays {
                $($(#[$array_doc])* $Array[$count]($Element) = $first $format;)*
            }
        }

        /// Everything that a device remembers between calls, apart from its resources and pixels.
        ///
        /// Read the fields freely; change them through [`State::apply`], which checks each value.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct State {
            $($(#[$other_doc])* $visibility $other: $Other,)*
            $(#[doc = concat!("`", $name, "`.")] $(#[$doc])* pub $field: $Field,)*
        }

        impl State {
            /// Direct3D 6's defaults for a target, which the caller has [checked](crate::Target::validate).
            pub fn new($target: $crate::Target) -> Self {
                Self { $($other: $other_default,)* $($field: $default,)* }
            }

            /// The present value of each render state that has a field to itself.
            #[doc(hidden)]
            pub fn plain_render_states(&self) -> Vec<RenderState> {
                vec![$(RenderState::$Plain(self.$field.into())),*]
            }

            /// The present value of each render state that a draw reads, apart from the aliases of stage 0's states.
            #[doc(hidden)]
            pub fn render_states(&self) -> Vec<RenderState> {
                let mut states = self.plain_render_states();
                states.extend([$(RenderState::$Grouped(self.$group.$member.into())),*]);
                $(states.extend((0..$count).map(|index| RenderState::$Array(index, self.$array[index])));)*
                states
            }

            pub(super) fn apply_render_state(&mut self, state: RenderState) -> $crate::Result<()> {
                match state {
                    $(RenderState::$Plain(value) => {
                        $(let value = $check($name, value)?;)?
                        self.$field = value;
                    })*
                    $(RenderState::$Grouped(value) => {
                        $(let value = $grouped_check($grouped_name, value)?;)?
                        self.$group.$member = value;
                    })*
                    $(RenderState::$Array(index, value) => {
                        $crate::error::check_limit($index_name, index, $count - 1)?;
                        self.$array[index] = value;
                    })*
                    $(RenderState::$Special($value) => {
                        let $state = &mut *self;
                        $effect;
                    })*
                    $(RenderState::$Ignored(_) => {})*
                }
                Ok(())
            }
        }
    };
}
pub(super) use state_table;
