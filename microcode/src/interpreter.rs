//! What the instructions mean, as plain Rust, for tests. The engine's RTL is held to this, and the
//! programs run on it against the golden model, far faster than in a simulator of hardware.

use hal6_protocol::constants::FIRST_LITERAL;
use hal6_protocol::engine::{CONSTANT_FLAG, Destination, Instruction, LOW_REGISTERS, Operation, Program, REGISTERS};
use hal6_protocol::layout::Packed;
use hal6_protocol::port::{Port, PortWord, Value};

use crate::Microcode;

/// No job comes near this many instructions, unless it will never end.
const MOST_STEPS: usize = 100_000;

/// One thread of an engine. As in the hardware, a job finds whatever the last one left behind.
#[derive(Clone, Debug)]
pub struct Interpreter {
    code: Vec<Instruction>,
    constants: Vec<i64>,
    /// The registers, then the inbox.
    registers: Vec<i64>,
    index: usize,
    shift: u64,
}

impl Interpreter {
    /// A thread that has just been powered up.
    pub fn new(microcode: &Microcode) -> Self {
        let mut constants = [&[0; FIRST_LITERAL][..], &microcode.literals].concat();
        constants.resize(CONSTANT_FLAG, 0);
        let mut registers = vec![0; 2 * REGISTERS];
        registers[0] = 1;
        Self { code: microcode.code.clone(), constants, registers, index: 0, shift: 0 }
    }

    /// Writes a constant.
    pub fn set_constant(&mut self, number: usize, value: i64) {
        self.constants[number] = Value::new(value).signed_value();
    }

    /// Puts words in the inbox, from `address` up.
    pub fn give(&mut self, address: usize, words: &[u32]) {
        for (offset, &word) in words.iter().enumerate() {
            self.registers[REGISTERS + address + offset] = word.cast_signed().into();
        }
    }

    /// Runs a job, and gives all that it sends.
    ///
    /// # Panics
    ///
    /// If it does not end.
    pub fn run(&mut self, program: Program) -> Vec<PortWord> {
        let (mut sent, mut address) = (Vec::new(), program as usize);
        for _ in 0..MOST_STEPS {
            let instruction = self.code[address];
            let (value, next) = self.compute(instruction);
            address = next.unwrap_or(address + 1);
            let d = instruction.d.index();
            match instruction.destination {
                Destination::None => {}
                Destination::Register => self.registers[d] = value.signed_value(),
                Destination::Indexed => self.registers[(d + self.index) % REGISTERS] = value.signed_value(),
                Destination::Index => self.index = value.index() % 256,
                Destination::Shift => self.shift = value.value() % 256,
                Destination::Port => sent.push(PortWord { value, port: Port::unpack(d as u128) }),
            }
            if sent.last().is_some_and(|word| word.port == Port::End) {
                return sent;
            }
        }
        panic!("{program:?} does not end; it is at instruction {address}");
    }

    /// An instruction's result, and where it goes if not to the next.
    fn compute(&self, instruction: Instruction) -> (Value, Option<usize>) {
        let Instruction { operation, negate, .. } = instruction;
        let address = |field: usize, indexed: bool| field + if indexed { self.index } else { 0 };
        let shared = |address: usize| match address & CONSTANT_FLAG {
            0 => self.registers[address % LOW_REGISTERS],
            _ => self.constants[address % CONSTANT_FLAG],
        };
        let a = self.registers[address(instruction.a.index(), instruction.index_a) % (2 * REGISTERS)];
        let b = shared(address(instruction.b.index(), instruction.index_b));
        let c = shared(address(instruction.c.index(), instruction.index_c));

        let shift = instruction.shift.value() + if instruction.more_shift { self.shift } else { 0 };
        let length = |value: i64| i64::from(64 - (value ^ (value >> 63)).leading_zeros());
        let plus = |term: i64| Value::new(if negate { c.wrapping_sub(term) } else { c.wrapping_add(term) });
        let branch = |holds: bool| (Value::new(c), (holds != negate).then(|| instruction.c.index()));
        match operation {
            Operation::Product if shift >= 64 => (Value::new(c), None),
            Operation::Product => {
                let half = if instruction.round { (1 << shift) / 2 } else { 0 };
                (plus(((i128::from(a) * i128::from(b) + half) >> shift) as i64), None)
            }
            Operation::Clamp => (Value::new(if a < b { b } else { a.min(c) }), None),
            Operation::Mask => (plus(a & b), None),
            Operation::Length => (plus(length(a).max(length(b))), None),
            Operation::IfLess => branch(a < b),
            Operation::IfEqual => branch(a == b),
            Operation::IfAny => branch(a & b != 0),
            Operation::Jump => (Value::new(c), Some(b as usize)),
        }
    }
}
