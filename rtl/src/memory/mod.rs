//! Memories on the chip, and the way to the one outside it.

mod arbiter;
mod port;
mod ram;
mod tile;

pub use arbiter::Arbiter;
pub use port::{Burst, MemoryClient, MemoryServer, ReadClient, ReadServer, WriteClient, WriteServer};
pub use ram::{Ram, SmallRam};
pub(crate) use tile::TileBuffer;
