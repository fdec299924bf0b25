//! What a design must have to be simulated.

use hal6_blocks::prelude::*;

/// The ports of a [`Top`]. In its Verilog they must have these names.
pub struct Pins<'a> {
    /// The clock.
    pub clock: &'a mut Signal<In, Clock>,
    /// Bytes from the host. One is offered in every clock while there are any.
    pub rx: &'a mut Rx<U<8>>,
    /// Bytes to the host, which is always ready.
    pub tx: &'a mut Tx<U<8>>,
    /// The design has work. Once this has been low for 16 clocks, it is not clocked until a byte comes.
    pub busy: &'a Signal<Out, bool>,
    /// A code that ends the run, unless it is 0.
    pub fault: &'a Signal<Out, U<8>>,
}

/// A design with a byte stream in place of its UART, and models of the chips around it.
pub trait Top: Block + Send + 'static {
    /// Its ports.
    fn pins(&mut self) -> Pins<'_>;

    /// What a code on `fault` means.
    fn explain(fault: u8) -> String
    where
        Self: Sized;
}
