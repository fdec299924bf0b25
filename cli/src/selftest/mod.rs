//! The layers of `hal6 selftest`. Each relies only on those before it, so the first to fail holds the cause.

pub mod diagnosis;
pub mod identity;
pub mod link;
pub mod memory;
pub mod phase;
pub mod plant;
pub mod units;
