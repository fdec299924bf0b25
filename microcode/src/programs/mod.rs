//! The programs, in the order of the pipeline. `golden-model` has the same stages in floating point.

mod bin;
mod clip;
mod fog;
mod lighting;
mod math;
mod polygon;
mod setup;
mod transform;
mod vertex;

use hal6_protocol::engine::Program;
use hal6_protocol::port::Port;

use crate::builder::Builder;

/// What every program needs in scope.
mod prelude {
    pub use hal6_protocol::constants::{DrawConstant, Switches};
    pub use hal6_protocol::engine::inbox;
    pub use hal6_protocol::layout::Packed;
    pub use hal6_protocol::port::Port;
    pub use hal6_protocol::vertex::{RecordWord, UNIT_FRACTION};

    pub use crate::builder::*;

    /// 1, in the format of unit vectors.
    pub const UNIT: i64 = 1 << UNIT_FRACTION;

    /// The alpha of a packed colour.
    pub const ALPHA: i64 = 0xff00_0000;

    /// Its red, green and blue.
    pub const RGB: i64 = 0x00ff_ffff;

    /// A run of the draw's constants.
    pub fn constants<const N: usize>(run: DrawConstant) -> [Value; N] {
        assert_eq!(run.places().len(), N);
        std::array::from_fn(|offset| Value::at(Location::Constant(run.places().start + offset)))
    }

    /// One of the draw's constants.
    pub fn constant(run: DrawConstant) -> Value {
        constants::<1>(run)[0]
    }

    /// A word of the inbox.
    pub fn given(address: usize) -> Value {
        Value::at(Location::Inbox(address))
    }

    /// The same word of each corner in the inbox.
    pub fn of_corners(word: usize) -> [Value; 3] {
        [0, 1, 2].map(|corner| given(corner * inbox::CORNER + word))
    }

    /// The bits of the named fields of a record.
    macro_rules! mask {
        ($Record:ident: $($field:ident)|+) => {{
            let mut record = $Record::unpack(0);
            $(record.$field = Packed::unpack(u128::MAX);)+
            record.pack() as i64
        }};
    }

    /// Tests whether any of the named `Switches` is on in a register.
    macro_rules! on {
        ($switches:expr, $($field:ident)|+) => { any($switches, mask!(Switches: $($field)|+)) };
    }
    pub(crate) use {mask, on};
}

pub fn write(p: &mut Builder, program: Program) {
    match program {
        Program::Vertex => vertex::program(p),
        Program::Triangle => bin::program(p),
        Program::Clip => clip::program(p),
        Program::Setup => setup::program(p),
        Program::TileEnd => {
            p.set(Port::TileEnd, 0);
            p.set(Port::End, 0);
        }
    }
}
