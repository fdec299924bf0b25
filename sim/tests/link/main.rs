//! The driver's link and the RTL's front end, tested against each other through the simulators.

mod backends;
mod board;
mod calibration;
mod commands;
mod faults;
mod rig;
#[cfg(unix)]
mod serial;
#[path = "../common/transcript.rs"]
mod transcript;
mod workload;
