//! Packets, a byte each clock. These blocks know nothing of commands, and serve both profiles.

mod buffer;
mod crc;
mod deframer;
mod identity;
mod transmitter;

pub use buffer::ReceiveBuffer;
pub use deframer::{Deframer, Token};
pub use identity::Identity;
pub use transmitter::{PacketByte, Transmitter};

use hal6_protocol::packet::{ESCAPE, FLAG, FLIP};

use crate::prelude::*;

/// The bytes that framing gives a meaning to.
#[derive(LogicBlock)]
struct Framing {
    flag: Signal<Out, U<8>>,
    escape: Signal<Out, U<8>>,
    flip: Signal<Out, U<8>>,
    bytes: [Constant<U<8>>; 3],
}

impl Default for Framing {
    fn default() -> Self {
        let bytes = [FLAG, ESCAPE, FLIP].map(|byte| Constant::new(U::new(byte.into())));
        Self { flag: Signal::default(), escape: Signal::default(), flip: Signal::default(), bytes }
    }
}

impl Logic for Framing {
    #[hdl_gen]
    fn update(&mut self) {
        self.flag.next = self.bytes[0].val();
        self.escape.next = self.bytes[1].val();
        self.flip.next = self.bytes[2].val();
    }
}
