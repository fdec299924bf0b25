//! The tile buffer, and the arbiter of the board's memory.

mod arbiter;

mod tile;

pub use arbiter::Arbiter;

pub(crate) use tile::TileBuffer;

// Paths of the first release.
pub use hal6_blocks::memory::{
    Burst, MemoryClient, MemoryServer, Ram, ReadClient, ReadServer, SmallRam, WriteClient, WriteServer,
};
