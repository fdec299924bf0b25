//! The engine against the microcode's interpreter: every word that it sends is exact.

use hal6_blocks::bench::{Bench, Sink, rng};
use hal6_blocks::prelude::*;
use hal6_microcode::{Interpreter, Microcode};
use hal6_protocol::engine::{CONSTANT_FLAG, Destination, Instruction, Operation, Program};
use hal6_protocol::port::{Port, Value};
use rand::Rng;

use super::Engine;
use crate::tests::{any, signed};

/// The address of the first constant in the engine's memory. The registers come before it.
const CONSTANTS: usize = 256;
/// The constants below this are a test's operands. From here on they are the numbers from 0 up.
const OPERANDS: usize = 12;
const BRANCHES: [Operation; 3] = [Operation::IfLess, Operation::IfEqual, Operation::IfAny];

fn operand(index: usize) -> usize {
    CONSTANT_FLAG + index
}

fn number(value: usize) -> usize {
    operand(OPERANDS + value)
}

/// Copies a low register or a constant.
fn copy(c: usize, destination: Destination, d: usize) -> Instruction {
    let (operation, b) = (Operation::Mask, number(0).into());
    Instruction { operation, b, c: c.into(), destination, d: d.into(), ..Instruction::default() }
}

fn send(c: usize, port: Port) -> Instruction {
    copy(c, Destination::Port, port as usize)
}

/// Any instruction with this operation. If it branches or jumps, that is to `target`.
fn instruction(rng: &mut impl Rng, operation: Operation, fields: Instruction, target: usize) -> Instruction {
    // A clamp has no term to negate.
    let negate = operation != Operation::Clamp && rng.random();
    let plain = Instruction { operation, negate, round: rng.random(), shift: rng.random_range(0..64).into(), ..fields };
    match operation {
        Operation::Jump => Instruction { b: number(target).into(), index_b: false, ..plain },
        _ if BRANCHES.contains(&operation) => Instruction { c: target.into(), destination: Destination::None, ..plain },
        _ => plain,
    }
}

struct Rig {
    bench: Bench<Engine>,
    microcode: Microcode,
}

impl Rig {
    fn new() -> Self {
        Self { bench: Bench::new(Engine::default(), |engine| &mut engine.clock), microcode: Microcode::assemble() }
    }

    /// Runs a program on both, and compares what they send. Gives the clocks spent at each instruction.
    fn check(&mut self, code: &[Instruction], operands: &[i64], take: f64) -> Vec<usize> {
        self.microcode.code = code.to_vec();
        let mut interpreter = Interpreter::new(&self.microcode);
        let mut data = [Value::default(); 512];
        data[0] = 1.into();
        for (index, value) in operands.iter().copied().enumerate().chain((OPERANDS..).zip(0..200)) {
            interpreter.set_constant(index, value);
            data[CONSTANTS + index] = U::new(value);
        }
        let relocate = |field: usize| field.checked_sub(CONSTANT_FLAG).map_or(field, |index| CONSTANTS + index);
        let fetch = |address: usize| {
            let found = code.get(address).copied().unwrap_or_default();
            Instruction { b: relocate(found.b.index()).into(), c: relocate(found.c.index()).into(), ..found }
        };

        let (bench, mut sink, mut clocks) = (&mut self.bench, Sink::new(take), vec![0; code.len()]);
        // The address returns to 0 in the first idle clock.
        bench.tick();
        bench.start.next = true;
        bench.tick();
        bench.start.next = false;
        while bench.busy.val() {
            sink.drive(&mut bench.o);
            bench.settle();
            sink.observe(&bench.o);
            let (address, read) = (bench.code_address.val().index(), data[bench.read_address.val().index()]);
            if bench.write.val() {
                data[bench.write_address.val().index()] = bench.o.data.val().value;
            }
            bench.tick();
            (bench.instruction.next, bench.operand.next) = (fetch(address), read);
            clocks[address] += 1;
            assert!(clocks[address] < 200, "the engine hangs at instruction {address}");
        }
        let found = Vec::from_iter(sink.items.iter().map(|sent| (sent.port.index(), sent.value)));
        let expected = interpreter.run(Program::Vertex);
        let expected = Vec::from_iter(expected.iter().map(|word| (word.port as usize, word.value)));
        assert_eq!(found, expected, "{code:?} on {operands:?}");
        clocks
    }
}

#[test]
fn every_operation_is_exact_and_takes_its_stated_clocks() {
    let (mut rig, mut rng) = (Rig::new(), rng());
    for &operation in Operation::ALL {
        for _ in 0..if operation == Operation::Product { 150 } else { 30 } {
            let mut operands = [(); 3].map(|()| {
                let width = rng.random_range(0..36);
                let choices = [signed(&mut rng, 35), signed(&mut rng, width), -1 << 35, (1 << 35) - 1, -1, 0];
                choices[any(&mut rng, &[0, 0, 0, 1, 1, 1, 2, 3, 4, 5])]
            });
            if rng.random_bool(0.2) {
                operands[1] = operands[0];
            }
            let fields = Instruction { a: 1.into(), b: operand(1).into(), ..send(operand(2), Port::Store) };
            let tested = instruction(&mut rng, operation, fields, 3);
            let skipped = send(number(7), Port::Store);
            let code = [copy(operand(0), Destination::Register, 1), tested, skipped, send(0, Port::End)];
            let stated = match operation {
                Operation::Product => 24 + tested.shift.index() / 2,
                Operation::Clamp => 8,
                Operation::Length => 6,
                _ => 5,
            };
            assert_eq!(rig.check(&code, &operands, 1.0)[1], stated, "{tested:?}");
        }
    }
}

#[test]
fn random_programs_see_each_result_index_and_shift_at_once() {
    let (mut rig, mut rng) = (Rig::new(), rng());
    for _ in 0..4 {
        let mut code = vec![copy(number(0), Destination::Index, 0), copy(number(0), Destination::Shift, 0)];
        code.extend((1..OPERANDS).map(|register| copy(operand(register), Destination::Register, register)));
        while code.len() < 120 {
            let [b, c] = [(); 2].map(|()| rng.random_range(0..8) + any(&mut rng, &[0, CONSTANT_FLAG]));
            let destination = any(&mut rng, &[Destination::Port, Destination::Register, Destination::Indexed]);
            let fields = Instruction {
                a: rng.random_range(0..8).into(),
                b: b.into(),
                c: c.into(),
                destination,
                d: rng.random_range(1..8).into(),
                ..Instruction::unpack(rng.random())
            };
            let operation = if rng.random_bool(0.3) { Operation::Product } else { any(&mut rng, Operation::ALL) };
            let target = code.len() + rng.random_range(1..4);
            code.push(match rng.random_range(0..12) {
                0 => copy(number(rng.random_range(0..4)), Destination::Index, 0),
                1 => copy(number(rng.random_range(0..40)), Destination::Shift, 0),
                _ => instruction(&mut rng, operation, fields, target),
            });
        }
        code.extend([send(0, Port::Store); 2]);
        code.extend((1..OPERANDS).map(|register| send(register, Port::Store)).chain([send(0, Port::End)]));
        rig.check(&code, &[(); OPERANDS].map(|()| signed(&mut rng, 35)), 0.4);
    }
}
