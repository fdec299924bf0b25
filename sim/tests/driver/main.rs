//! The driver on the simulated board, against the golden model.

mod calls;
mod changes;
mod ft232h;
mod growth;
mod limits;
mod memory;
mod overlap;
mod pair;
mod tap;
mod traffic;
