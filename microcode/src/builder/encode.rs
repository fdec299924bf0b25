//! Turns the builder's lines into instructions, and gathers their literals.

use hal6_protocol::constants::FIRST_LITERAL;
use hal6_protocol::engine::{CODE_WORDS, CONSTANT_FLAG, Destination, Instruction, LOW_REGISTERS, REGISTERS};
use hal6_protocol::number::U;

use super::value::{Location, Target, Value};
use super::{Label, Line};
use crate::Microcode;

struct Encoder {
    /// The instruction that each label stands before.
    addresses: Vec<Option<usize>>,
    literals: Vec<i64>,
}

pub(super) fn encode(lines: &[Line], labels: usize) -> Microcode {
    let mut encoder = Encoder { addresses: vec![None; labels], literals: Vec::new() };
    let mut count = 0;
    for line in lines {
        match line {
            Line::Label(label) => encoder.addresses[label.0] = Some(count),
            Line::Step { .. } => count += 1,
        }
    }
    let code: Vec<_> = lines.iter().filter_map(|line| encoder.instruction(line)).collect();
    assert!(code.len() <= CODE_WORDS, "{} instructions do not fit", code.len());
    assert!(FIRST_LITERAL + encoder.literals.len() <= CONSTANT_FLAG, "the literals do not fit");
    Microcode { code, literals: encoder.literals }
}

impl Encoder {
    fn address(&self, label: Label) -> usize {
        self.addresses[label.0].expect("a label was never placed")
    }

    fn instruction(&mut self, line: &Line) -> Option<Instruction> {
        let &Line::Step { expression, target, branch } = line else { return None };
        let (destination, d) = match target {
            None => (Destination::None, 0),
            Some(Target::Port(port)) => (Destination::Port, port as usize),
            Some(Target::Index) => (Destination::Index, 0),
            Some(Target::Shift) => (Destination::Shift, 0),
            Some(Target::Register(Value { location: Location::Register(number @ 1..), indexed })) => {
                (if indexed { Destination::Indexed } else { Destination::Register }, number)
            }
            Some(Target::Register(value)) => panic!("{value:?} cannot be written"),
        };
        let a = match expression.a.location {
            Location::Register(number) => number,
            Location::Inbox(location) => REGISTERS + location,
            location => panic!("{location:?} cannot be operand a, in {expression:?}"),
        };
        let c = match branch {
            Some(label) => self.address(label),
            None => self.shared(expression.c),
        };
        assert!(expression.shift < 64);
        Some(Instruction {
            operation: expression.operation,
            a: a.into(),
            b: self.shared(expression.b).into(),
            c: c.into(),
            index_a: expression.a.indexed,
            index_b: expression.b.indexed,
            index_c: expression.c.indexed,
            destination,
            d: d.into(),
            shift: U::from(expression.shift),
            more_shift: expression.more_shift,
            negate: expression.negate,
            round: expression.round,
        })
    }

    /// The field for a value as operand `b` or `c`.
    fn shared(&mut self, value: Value) -> usize {
        match value.location {
            Location::Register(number) if number < LOW_REGISTERS && !value.indexed => number,
            Location::Constant(number) => CONSTANT_FLAG + number,
            Location::Address(label) => self.shared((self.address(label) as i64).into()),
            Location::Literal(number) => {
                let location = self.literals.iter().position(|&literal| literal == number).unwrap_or_else(|| {
                    self.literals.push(number);
                    self.literals.len() - 1
                });
                CONSTANT_FLAG + FIRST_LITERAL + location
            }
            _ => panic!("{value:?} can be operand a only"),
        }
    }
}
