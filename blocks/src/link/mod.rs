//! The link to the host, below the level of commands.

pub mod packet;
mod uart;

pub use uart::Uart;
