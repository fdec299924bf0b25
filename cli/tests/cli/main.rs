//! Runs the `hal6` binary as its users do, in a folder away from the checkout.

mod board;
mod failures;
mod hardware;
mod icarus;
mod refusals;
mod render;
mod selftest;
mod support;
mod view;
