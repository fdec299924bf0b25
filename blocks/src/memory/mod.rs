//! Memories on the chip, and the ports to the one outside it.

mod lookup;
mod port;
mod ram;

pub use lookup::Lookup;
pub use port::{BURST_WORDS, Burst, MemoryClient, MemoryServer, ReadClient, ReadServer, WriteClient, WriteServer};
pub use ram::{RAM_LATENCY, Ram, SmallRam};
