//! What the hal6 driver and hardware agree on: commands, registers, memory layouts and number
//! formats. Each is declared once, here; the driver packs it and the RTL reads it by field name.
//!
//! This crate is the inside of hal6. It changes with [`VERSION`], and programs should draw through
//! `hal6-driver` instead.

// The methods that rust-hdl derives for a record have no documentation.
#![allow(missing_docs)]

pub mod command;
pub mod compact;
pub mod constants;
pub mod diagnostics;
pub mod engine;
pub mod extended;
#[doc(hidden)]
pub mod formula;
pub mod layout;
pub mod memory;
pub mod number;
pub mod packet;
pub mod port;
pub mod state;
pub mod timeline;
pub mod vertex;

/// The version of the protocol. A driver talks only to hardware of its own version. [`extended::REVISION`] numbers the
/// additions within this version.
pub const VERSION: u32 = 1;

/// What every module of declarations needs in scope.
mod prelude {
    pub use crate::number::U;
    pub use crate::{codes, record};
    #[cfg(feature = "hdl")]
    pub use rust_hdl_core::prelude::*;
}
