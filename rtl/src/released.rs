//! The paths and port names of the first release, for programs that use them. The blocks are now in `hal6-blocks`, and
//! the core does not use this module.

use hal6_blocks::prelude::*;
use hal6_protocol::port::Bounds;

pub mod bench {
    pub use hal6_blocks::bench::{Bench, Memory, Sink, Source, rng};
}

pub mod math {
    pub use hal6_blocks::math::{BitLength, Code, Log2, Scale255};
}

pub mod prelude {
    pub use hal6_blocks::prelude::*;

    pub use super::stream::{DeepFifo, Fifo};
}

pub mod stream {
    use hal6_blocks::prelude::*;
    pub use hal6_blocks::stream::{Delay, Replay, Rx, Skid, Tx};

    macro_rules! with_roomy {
        ($($Fifo:ident: $($clock:ident)*;)*) => {$(
            /// The FIFO of that name in `hal6-blocks`, with `almost_full` inverted.
            #[derive(LogicBlock, Default)]
            pub struct $Fifo<T: Synth, const A: usize, const SLACK: usize = 0> {
                $(pub $clock: Signal<In, Clock>,)*
                pub i: Rx<T>,
                pub o: Tx<T>,
                /// `SLACK` more items would fit, counting one that comes in this clock.
                pub roomy: Signal<Out, bool>,
                fifo: hal6_blocks::stream::$Fifo<T, A, SLACK>,
            }

            impl<T: Synth, const A: usize, const SLACK: usize> Logic for $Fifo<T, A, SLACK> {
                #[hdl_gen]
                fn update(&mut self) {
                    $(self.fifo.$clock.next = self.$clock.val();)*
                    self.roomy.next = !self.fifo.almost_full.val();
                    self.i.ready.next = self.fifo.i.ready.val();
                    // A word that does not fit is refused, and the simulation goes on.
                    self.fifo.i.valid.next = self.i.valid.val() && self.fifo.i.ready.val();
                    self.fifo.i.data.next = self.i.data.val();
                    Tx::<T>::link(&mut self.o, &mut self.fifo.o);
                }
            }
        )*};
    }

    with_roomy! {
        Fifo: clock;
        DeepFifo: clock;
        AsyncFifo: i_clock o_clock;
    }
}

/// A pixel of the tile, as `y * 64 + x`.
pub type Place = TileAddress;

/// The rank of a pixel, 0 to 15, in Bayer's 4×4 ordered pattern.
#[derive(LogicBlock, Default)]
pub struct Bayer {
    pub place: Signal<In, Place>,
    pub rank: Signal<Out, U<4>>,
    bayer: hal6_blocks::pixel::stipple::Bayer,
}

impl Logic for Bayer {
    #[hdl_gen]
    fn update(&mut self) {
        self.bayer.position.next = unsigned_cast(self.place.val());
        self.rank.next = self.bayer.rank.val();
    }
}

/// The `Traversal` of `hal6-blocks`.
#[derive(LogicBlock, Default)]
pub struct Route {
    pub clock: Signal<In, Clock>,
    pub begin_walk: Signal<In, bool>,
    pub bounds: Signal<In, Bounds>,
    pub go: Signal<In, bool>,
    pub bars_left: Signal<In, bool>,
    pub bars_right: Signal<In, bool>,
    pub bars_rest: Signal<In, bool>,
    pub active: Signal<Out, bool>,
    pub moving: Signal<Out, crate::raster::Move>,
    pub place: Signal<Out, Place>,
    pub covered: Signal<Out, bool>,
    pub at_left: Signal<Out, bool>,
    pub at_right: Signal<Out, bool>,
    traversal: hal6_blocks::raster::traversal::Traversal,
}

impl Logic for Route {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, traversal);
        self.traversal.begin_walk.next = self.begin_walk.val();
        self.traversal.bounds.next = self.bounds.val();
        self.traversal.go.next = self.go.val();
        self.traversal.outside_left.next = self.bars_left.val();
        self.traversal.outside_right.next = self.bars_right.val();
        self.traversal.outside_below.next = self.bars_rest.val();
        self.active.next = self.traversal.active.val();
        self.moving.next = self.traversal.moving.val();
        self.place.next = unsigned_cast(self.traversal.position.val());
        self.covered.next = self.traversal.covered.val();
        self.at_left.next = self.traversal.at_left.val();
        self.at_right.next = self.traversal.at_right.val();
    }
}
