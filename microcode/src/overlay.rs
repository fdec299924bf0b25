//! One program as the compact profile runs it, with all its operands in one memory of 512 words.
//!
//! | | Registers | Inbox | Literals | Constants | Zero |
//! |---|---|---|---|---|---|
//! | `Vertex` | 0 | 64 | 96 | 223, with the lights | 511 |
//! | the others | 0 | 128 | 232 | 415 | 511 |

use hal6_protocol::constants::{FIRST_LIGHT, FIRST_LITERAL};
use hal6_protocol::engine::{
    CONSTANT_FLAG, Destination, Instruction, LOW_REGISTERS, Operation, Program, REGISTERS, inbox,
};
use hal6_protocol::port::Port;
use hal6_protocol::state::GlobalWord;

use crate::builder::Builder;
use crate::{Microcode, programs};

const CODE_WORDS: usize = 1024;
const ZERO: usize = 511;

/// A program that starts at instruction 0, and has the engine to itself.
#[derive(Clone, Debug)]
pub struct Overlay {
    microcode: Microcode,
    inbox: usize,
    /// A word of all ones, which the literals follow.
    ones: usize,
    constants: usize,
}

impl Overlay {
    /// Assembles a program.
    pub fn new(program: Program) -> Self {
        let (inbox, inbox_words, constants) = match program {
            Program::Vertex => (LOW_REGISTERS, inbox::CORNER, FIRST_LITERAL),
            _ => (REGISTERS, inbox::STATE_WORDS + GlobalWord::Pixel as usize, FIRST_LIGHT),
        };
        let mut p = Builder::default();
        programs::write(&mut p, program);
        let (microcode, ones, constants) = (p.finish(), inbox + inbox_words, ZERO - constants);
        assert!(microcode.code.len() <= CODE_WORDS && ones + microcode.literals.len() < constants, "{program:?}");
        Self { microcode, inbox, ones, constants }
    }

    /// The instructions.
    pub fn code(&self) -> impl Iterator<Item = Instruction> {
        self.microcode.code.iter().map(|&instruction| self.relocate(instruction))
    }

    /// The numbers that they use, each with its address.
    pub fn literals(&self) -> impl Iterator<Item = (usize, i64)> {
        let literals = (self.ones + 1..).zip(self.microcode.literals.iter().copied());
        [(0, 1), (self.ones, -1), (ZERO, 0)].into_iter().chain(literals)
    }

    /// The address of one of the draw's constants, if the program has it.
    pub fn constant(&self, index: usize) -> Option<usize> {
        Some(self.constants + index).filter(|&address| address < ZERO)
    }

    /// The address of a word of the inbox.
    pub fn inbox(&self, address: usize) -> usize {
        self.inbox + address
    }

    fn relocate(&self, instruction: Instruction) -> Instruction {
        let literal = |field: usize| field.checked_sub(CONSTANT_FLAG + FIRST_LITERAL);
        let shared = |field: usize| match (literal(field), field.checked_sub(CONSTANT_FLAG)) {
            (Some(literal), _) => self.ones + 1 + literal,
            (_, Some(constant)) => self.constants + constant,
            _ => field,
        };
        let Instruction { operation, a, b, c, .. } = instruction;
        let mut moved = Instruction { b: shared(b.index()).into(), ..instruction };
        if let Some(address) = a.index().checked_sub(REGISTERS) {
            moved.a = self.inbox(address).into();
        }
        if !matches!(operation, Operation::IfLess | Operation::IfEqual | Operation::IfAny) {
            moved.c = shared(c.index()).into();
        }
        if instruction.destination == Destination::Port {
            moved.d = instruction.d.index().min(Port::State as usize).into();
            // The host knows these without being told.
            if matches!(Port::ALL[instruction.d.index()], Port::Polygon | Port::State | Port::Bounds | Port::Draw) {
                moved.destination = Destination::None;
            }
        }

        // Most products are sums and copies, with a factor of 1. A mask of all ones is quicker.
        if operation == Operation::Product && instruction.shift == 0 && !instruction.more_shift {
            if literal(b.index()).is_some_and(|literal| self.microcode.literals[literal] == 1) {
                (moved.operation, moved.b) = (Operation::Mask, self.ones.into());
            } else if a == 0 && !instruction.index_a {
                (moved.operation, moved.a) = (Operation::Mask, self.ones.into());
            }
        }
        moved
    }
}
