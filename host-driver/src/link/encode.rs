//! Commands as words, for the link or for a list in the board's memory.

use hal6_protocol::command::{Header, MAX_COUNT, Opcode, Register, Task};
use hal6_protocol::extended::{Column, Extended};
use hal6_protocol::layout::Packed;

/// A header, and the words that it announces.
pub type Command = Vec<u32>;

pub fn header(opcode: Opcode, first: usize, count: usize) -> u32 {
    Header { opcode, first: first.into(), count: count.into() }.word()
}

/// The high four bits of one of the engine's constants.
fn high(value: i64) -> u32 {
    (value >> 32) as u32 & 15
}

pub fn write_registers(first: Register, values: &[u32]) -> Command {
    [&[header(Opcode::WriteRegisters, first as usize, values.len())], values].concat()
}

pub fn write_constants(first: usize, values: &[i64]) -> impl Iterator<Item = Command> {
    (first..).step_by(MAX_COUNT / 2).zip(values.chunks(MAX_COUNT / 2)).map(|(first, values)| {
        let words = values.iter().flat_map(|&value| [value as u32, high(value)]);
        [header(Opcode::WriteConstants, first, 2 * values.len())].into_iter().chain(words).collect()
    })
}

pub fn write_column(column: usize, values: [i64; 4]) -> Command {
    let high = values.iter().rev().fold(0, |bits, &value| bits << 4 | high(value));
    let header = Extended::WriteColumn.header(Column { high: high.into(), column: column.into() }.word());
    [header].into_iter().chain(values.map(|value| value as u32)).collect()
}

pub fn run(task: Task) -> Command {
    vec![header(Opcode::Run, task as usize, 0)]
}
