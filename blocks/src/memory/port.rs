//! A unit's connection to the board's memory, which it reads or writes in bursts.

use crate::prelude::*;

/// The words in the longest [`Burst`].
pub const BURST_WORDS: usize = 32;

record! {
    /// A run of words. It may start anywhere and cross anything.
    pub struct Burst {
        /// The first word.
        address: Address,
        /// The number of words less one.
        last: U<5>,
    }
}

/// A unit that reads. Words come back in order, and cannot be refused.
#[derive(LogicInterface, Default)]
#[join = "ReadServer"]
pub struct ReadClient {
    /// The words wanted; steady while `request` waits for `accept`.
    pub burst: Signal<Out, Burst>,
    /// A burst is wanted.
    pub request: Signal<Out, bool>,
    /// With `request`, the burst is taken. Another may be asked for at once.
    pub accept: Signal<In, bool>,
    /// A word that was read.
    pub data: Signal<In, Word>,
    /// `data` holds the next word.
    pub arrived: Signal<In, bool>,
}

/// The memory's side of a [`ReadClient`].
#[derive(LogicInterface, Default)]
#[join = "ReadClient"]
pub struct ReadServer {
    pub burst: Signal<In, Burst>,
    pub request: Signal<In, bool>,
    pub accept: Signal<Out, bool>,
    pub data: Signal<Out, Word>,
    pub arrived: Signal<Out, bool>,
}

/// A unit that writes. It asks only once it holds the whole burst. A read that is asked for after
/// the last word is taken sees the burst.
#[derive(LogicInterface, Default)]
#[join = "WriteServer"]
pub struct WriteClient {
    /// The words to write; steady while `request` waits for `accept`.
    pub burst: Signal<Out, Burst>,
    /// A burst is ready.
    pub request: Signal<Out, bool>,
    /// With `request`, the burst is taken. Another may be asked for at once.
    pub accept: Signal<In, bool>,
    /// The next word of the bursts taken.
    pub data: Signal<Out, Word>,
    /// `data` is taken; the word after it must be there in the next clock.
    pub take: Signal<In, bool>,
}

/// The memory's side of a [`WriteClient`].
#[derive(LogicInterface, Default)]
#[join = "WriteClient"]
pub struct WriteServer {
    pub burst: Signal<In, Burst>,
    pub request: Signal<In, bool>,
    pub accept: Signal<Out, bool>,
    pub data: Signal<In, Word>,
    pub take: Signal<Out, bool>,
}

/// The core's one memory port: a stream of bursts, a stream of words to write, and the words read.
/// Bursts take effect in the order that they are accepted.
#[derive(LogicInterface, Default)]
#[join = "MemoryServer"]
pub struct MemoryClient {
    /// The words to move; steady while `request` waits for `accept`.
    pub burst: Signal<Out, Burst>,
    /// The burst is a write.
    pub write: Signal<Out, bool>,
    /// A burst is on offer.
    pub request: Signal<Out, bool>,
    /// With `request`, the burst is taken.
    pub accept: Signal<In, bool>,
    /// The next word to write. It may be offered before its burst is taken, and is never more than
    /// a few clocks late after that, so a memory may put off its refresh until the burst ends.
    pub write_data: Signal<Out, Word>,
    /// `write_data` is on offer.
    pub write_valid: Signal<Out, bool>,
    /// With `write_valid`, the word is taken.
    pub write_ready: Signal<In, bool>,
    /// A word that was read, a clock or more after its burst was taken. It cannot be refused.
    pub read_data: Signal<In, Word>,
    /// `read_data` holds the next word.
    pub read_valid: Signal<In, bool>,
}

/// The memory's side of a [`MemoryClient`].
#[derive(LogicInterface, Default)]
#[join = "MemoryClient"]
pub struct MemoryServer {
    pub burst: Signal<In, Burst>,
    pub write: Signal<In, bool>,
    pub request: Signal<In, bool>,
    pub accept: Signal<Out, bool>,
    pub write_data: Signal<In, Word>,
    pub write_valid: Signal<In, bool>,
    pub write_ready: Signal<Out, bool>,
    pub read_data: Signal<Out, Word>,
    pub read_valid: Signal<Out, bool>,
}
