//! The programs that hal6 runs. Like `hal6-protocol`, this crate is the inside of hal6.
//!
//! - `programs` has the geometry engine's: transform, lighting, clipping, culling and set-up. They are written through
//!   a small builder, one engine instruction to a line, and become the contents of the engine's block RAM.
//! - `pixel` compiles the compact profile's pixel program for each draw.

mod builder;
mod interpreter;
mod overlay;
#[doc(hidden)]
pub mod pixel;
mod programs;

use hal6_protocol::engine::{Instruction, Program};

pub use interpreter::Interpreter;
pub use overlay::Overlay;

/// The assembled programs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Microcode {
    /// The instructions. Each [`Program`] starts at the one of its own number.
    pub code: Vec<Instruction>,
    /// The numbers that they use: the constants from `FIRST_LITERAL` up.
    pub literals: Vec<i64>,
}

impl Microcode {
    /// Assembles every program.
    pub fn assemble() -> Self {
        let mut p = builder::Builder::default();
        let entries: Vec<_> = Program::ALL.iter().map(|_| p.label()).collect();
        entries.iter().for_each(|&entry| p.goto(entry));
        for (&program, entry) in Program::ALL.iter().zip(entries) {
            p.bind(entry);
            p.scope(|p| programs::write(p, program));
        }
        p.finish()
    }
}
