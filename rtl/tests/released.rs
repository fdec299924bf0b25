//! A program that was written against the first release still builds and works.

#![allow(unused_imports)]

use hal6_rtl::bench::{Bench, Memory, Sink, Source, rng};
use hal6_rtl::link::packet::{Deframer, Identity, PacketByte, ReceiveBuffer, Token, Transmitter};
use hal6_rtl::link::{FrontEnd, Uart};
use hal6_rtl::math::{BitLength, Code, Log2, Scale255};
use hal6_rtl::memory::{
    Arbiter, Burst, MemoryClient, MemoryServer, Ram, ReadClient, ReadServer, SmallRam, WriteClient, WriteServer,
};
use hal6_rtl::pixel::{Bayer, Comparison, Decay, StencilTest};
use hal6_rtl::prelude::*;
use hal6_rtl::raster::{ClampZ, DivideStep, Move, Place, Route};
use hal6_rtl::stream::{DeepFifo, Delay, Fifo, Replay, Rx, Skid, Tx};
use hal6_rtl::texture::{Axis, DxtDecoder, Fold, Lerp, LevelChoice, Levels, Lod, Taps, TexelDecoder};

#[test]
fn a_fifo_says_whether_it_is_roomy_and_refuses_what_does_not_fit() {
    let mut bench = Bench::new(Fifo::<U<8>, 3, 2>::default(), |fifo| &mut fifo.clock);
    assert!(bench.roomy.val());
    for word in 0..20 {
        (bench.i.valid.next, bench.i.data.next) = (true, word.into());
        bench.tick();
    }
    assert!(!bench.roomy.val() && !bench.i.ready.val());
    assert!(bench.o.valid.val() && bench.o.data.val() == 0);
}

#[test]
fn a_place_is_a_row_times_64_and_a_column() {
    let mut bayer = Bayer::default();
    bayer.place.next = Place::new(3 * 64 + 1);
    assert!(rust_hdl_core::prelude::simulate(&mut bayer, 10));
    assert_eq!(bayer.rank.val().value(), hal6_golden_model::stages::pixel::stipple::bayer(1, 3) as u64);

    let mut bench = Bench::new(Route::default(), |route| &mut route.clock);
    (bench.bounds.next.min_x, bench.bounds.next.min_y, bench.begin_walk.next) = (5.into(), 2.into(), true);
    (bench.bars_left.next, bench.bars_right.next, bench.bars_rest.next) = (false, false, false);
    bench.tick();
    assert_eq!(bench.place.val(), Place::new(2 * 64 + 5));
}
