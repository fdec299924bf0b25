//! The methods of [`Board`], which read its description, and the macro that declares the type.

use std::fmt;
use std::str::FromStr;

use crate::{Board, Error};

/// Declares [`Board`] from a list of `Variant => DESCRIPTION`.
macro_rules! boards {
    ($($(#[$attribute:meta])* $Variant:ident => $description:expr,)*) => {
        /// A board.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Board {
            $($(#[$attribute])* $Variant,)*
        }

        impl Board {
            /// Every board.
            pub const ALL: &'static [Self] = &[$(Self::$Variant),*];

            /// Everything that is known about it.
            #[doc(hidden)]
            pub const fn description(self) -> &'static $crate::description::Description {
                match self {
                    $(Self::$Variant => &$description,)*
                }
            }
        }
    };
}
pub(crate) use boards;

impl Board {
    /// Its name on the command line, which [`FromStr`] reads.
    pub const fn name(self) -> &'static str {
        self.description().name
    }

    /// The core's clock.
    pub const fn clock_hz(self) -> u32 {
        self.description().rates.clock_hz
    }

    /// The UART's baud rate.
    pub const fn baud(self) -> u32 {
        self.description().rates.baud
    }

    /// The name of the bitstream that [`synthesize`](crate::synthesize) writes.
    pub const fn bitstream_name(self) -> &'static str {
        self.description().fpga.family.bitstream_name()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|board| board.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| Error::UnknownBoard(name.into()))
    }
}
