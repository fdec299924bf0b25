//! The one handshake that units use, and the buffers that use it.
//!
//! An item moves in a clock when `valid` and `ready` are both high. Until then the sender keeps
//! `valid` high and `data` steady, and `valid` never waits for `ready`.

mod crossing;
mod delay;
mod fifo;
mod overflow;
mod replay;
mod skid;

pub use crossing::{AsyncFifo, SYNCHRONIZER_STAGES};
pub use delay::Delay;
pub use fifo::{DeepFifo, Fifo, NO_BACKPRESSURE, margin};
pub use overflow::settle;
pub use replay::{REPLAY_LATENCY, Replay};
pub use skid::Skid;

use crate::prelude::*;

/// The sending end of a stream.
#[derive(LogicInterface, Default)]
#[join = "Rx"]
pub struct Tx<T: Synth> {
    /// The item on offer.
    pub data: Signal<Out, T>,
    /// An item is on offer.
    pub valid: Signal<Out, bool>,
    /// The receiver would take an item.
    pub ready: Signal<In, bool>,
}

/// The receiving end of a stream.
#[derive(LogicInterface, Default)]
#[join = "Tx"]
pub struct Rx<T: Synth> {
    /// The item on offer.
    pub data: Signal<In, T>,
    /// An item is on offer.
    pub valid: Signal<In, bool>,
    /// The receiver would take an item.
    pub ready: Signal<Out, bool>,
}

#[cfg(test)]
mod tests {
    use crate::bench::{Bench, Sink, Source};
    use crate::prelude::*;

    macro_rules! keeps_order {
        ($($test:ident: $Buffer:ty,)*) => {$(
            #[test]
            fn $test() {
                let items: Vec<U<16>> = (0..2000).map(U::new).collect();
                for (offer, take, most_clocks) in [(1.0, 1.0, 2008), (0.9, 0.3, 9000), (0.3, 0.9, 9000)] {
                    let mut bench = Bench::new(<$Buffer>::default(), |buffer| &mut buffer.clock);
                    let (mut source, mut sink) = (Source::new(items.clone(), offer), Sink::new(take));
                    while sink.items.len() < items.len() {
                        source.drive(&mut bench.i);
                        sink.drive(&mut bench.o);
                        bench.settle();
                        source.observe(&bench.i);
                        sink.observe(&bench.o);
                        bench.tick();
                        assert!(bench.clocks() < most_clocks);
                    }
                    assert_eq!(sink.items, items);
                }
            }
        )*};
    }

    keeps_order! {
        a_skid_buffer_keeps_order_and_rate: Skid<U<16>>,
        a_fifo_keeps_order_and_rate: Fifo<U<16>, 3>,
        a_deep_fifo_keeps_order_and_rate: DeepFifo<U<16>, 6>,
    }
}
