//! The units around the engine, each under random stalls. They only move words, so all is exact.

mod assembler;
mod bins;
mod gather;
mod writer;

use hal6_protocol::command::Register;

use super::gather::Descriptor;
use crate::broadcast::RegisterWrite;

/// What the register bus shows, clock by clock, to make these writes.
fn writes(values: &[(Register, u32)]) -> impl Iterator<Item = RegisterWrite> {
    let write = |&(register, value): &(Register, u32)| RegisterWrite { valid: true, register, value: value.into() };
    values.iter().map(write).chain([RegisterWrite::default(); 2])
}

/// A descriptor of so many words from memory.
fn fetched(index: usize, address: usize, words: usize) -> Descriptor {
    Descriptor { value: address.into(), last: (words - 1).into(), index: index.into(), ..Descriptor::default() }
}

/// A descriptor that is its own word.
fn literal(index: usize, word: usize) -> Descriptor {
    Descriptor { literal: true, ..fetched(index, word, 1) }
}

/// Marks descriptors as one job.
fn job(program: hal6_protocol::engine::Program, descriptors: Vec<Descriptor>) -> impl Iterator<Item = Descriptor> {
    let count = descriptors.len();
    (1..).zip(descriptors).map(move |(number, descriptor)| Descriptor { program, ends: number == count, ..descriptor })
}
