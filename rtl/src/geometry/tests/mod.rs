//! The units around the engine, each under random stalls. They only move words, so all is exact.

mod assembler;
mod bins;
mod gather;
mod writer;

use hal6_protocol::command::Register;

use super::gather::Piece;
use crate::broadcast::RegisterWrite;

/// What the register bus shows, clock by clock, to make these writes.
fn writes(values: &[(Register, u32)]) -> impl Iterator<Item = RegisterWrite> {
    let write = |&(register, value): &(Register, u32)| RegisterWrite { valid: true, register, value: value.into() };
    values.iter().map(write).chain([RegisterWrite::default(); 2])
}

/// A piece of so many words from memory.
fn fetched(place: usize, address: usize, words: usize) -> Piece {
    Piece { value: address.into(), last: (words - 1).into(), place: place.into(), ..Piece::default() }
}

/// A piece that is its own word.
fn literal(place: usize, word: usize) -> Piece {
    Piece { literal: true, ..fetched(place, word, 1) }
}

/// Marks pieces as one job.
fn job(program: hal6_protocol::engine::Program, pieces: Vec<Piece>) -> impl Iterator<Item = Piece> {
    let count = pieces.len();
    (1..).zip(pieces).map(move |(number, piece)| Piece { program, ends: number == count, ..piece })
}
