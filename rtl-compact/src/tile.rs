//! The tile, and the tests that guard it: depth, stencil, the colour key and alpha.
//!
//! A fragment stays for the whole recipe, and so does its pixel on the memories' outputs. The
//! verdicts of depth and stencil are there after 4 clocks, before the mixer can give anything.

use hal6_protocol::compact::{Control, ShaderOutput, Store};
use hal6_protocol::state::{PixelState, References, StencilState};
use hal6_rtl::pixel::{Bayer, Comparison, StencilTest};
use hal6_rtl::prelude::*;
use hal6_rtl::raster::Place;

use crate::interpolator::Fragment;
use crate::load::{Load, Register};
use crate::mixer::Mixed;

/// 512 words, whose bytes can be written singly.
#[derive(LogicBlock, Default)]
struct Buffer {
    clock: Signal<In, Clock>,
    address: Signal<In, U<9>>,
    word: Signal<Out, Word>,
    /// A bit for each byte of `written` that is to be stored.
    writes: Signal<In, U<4>>,
    written: Signal<In, Word>,
    lanes: [Ram<U<8>, 9>; 4],
    joined: Signal<Local, Word>,
}

impl Logic for Buffer {
    #[hdl_gen]
    fn update(&mut self) {
        self.joined.next = 0.into();
        for lane in 0..4 {
            self.lanes[lane].clock.next = self.clock.val();
            self.lanes[lane].read_address.next = self.address.val();
            self.lanes[lane].write_address.next = self.address.val();
            self.lanes[lane].write_enable.next = self.writes.val().get_bit(lane);
            self.lanes[lane].write_data.next = self.written.val().get_bits::<8>(8 * lane);
            self.joined.next = (self.joined.val() | (self.lanes[lane].read_data.val() << (8 * lane))).into();
        }
        self.word.next = self.joined.val();
    }
}

#[derive(LogicBlock, Default)]
pub struct Tile {
    pub clock: Signal<In, Clock>,
    pub load: Signal<In, Load>,
    pub pixel: Signal<In, PixelState>,
    /// While there is no fragment: the address that is loaded or read, and a clock later its word.
    pub address: Signal<In, U<10>>,
    pub word: Signal<Out, Word>,
    /// A fragment, its pixel's colour, and what the mixer makes of them.
    pub offered: Signal<In, bool>,
    pub fragment: Signal<In, Fragment>,
    pub color: Signal<Out, Word>,
    pub mixed: Signal<In, Mixed>,
    stencil: Register<StencilState, { Control::Stencil as usize }>,
    references: Register<References, { Control::References as usize }>,
    colors: Buffer,
    depths: Buffer,
    read_depth: DFF<bool>,
    store: Signal<Local, Store>,
    drain: Signal<Local, ShaderOutput>,
    place: Signal<Local, Place>,
    value: Signal<Local, U<8>>,
    difference: Signal<Local, U<25>>,
    biased: DFF<U<24>>,
    depth_test: Comparison<24>,
    stencil_test: StencilTest,
    drawn: DFF<bool>,
    alpha_test: Comparison<8>,
    bayer: Bayer,
    alpha_tested: DFF<bool>,
    /// The fragment changes no buffer.
    discarded: DFF<bool>,
}

impl Logic for Tile {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, read_depth, biased, drawn, alpha_tested, discarded);
        clock!(self, clock, stencil, references, colors, depths, depth_test, stencil_test, alpha_test);
        self.stencil.load.next = self.load.val();
        self.references.load.next = self.load.val();
        self.store.next = self.load.val().store;
        self.drain.next = self.mixed.val().drain;
        self.value.next = self.mixed.val().value;
        self.place.next = self.fragment.val().place;

        self.color.next = self.colors.word.val();
        self.read_depth.d.next = self.address.val().get_bit(9);
        self.word.next = self.colors.word.val();
        if self.read_depth.q.val() {
            self.word.next = self.depths.word.val();
        }

        // Depth and stencil.
        self.difference.next = (self.fragment.val().depth - (self.references.value.val().depth_bias << 8)).into();
        self.biased.d.next = self.difference.val().get_bits::<24>(0);
        if self.difference.val().get_bit(24) {
            self.biased.d.next = 0.into();
        }
        self.depth_test.func.next = self.pixel.val().depth_func;
        self.depth_test.incoming.next = self.biased.q.val();
        self.depth_test.stored.next = self.depths.word.val().get_bits::<24>(0);
        self.stencil_test.stencil.next = self.stencil.value.val();
        self.stencil_test.reference.next = self.references.value.val().stencil;
        self.stencil_test.stored.next = self.depths.word.val().get_bits::<8>(24);
        self.stencil_test.depth_passed.next = self.depth_test.passes.val();
        self.drawn.d.next = self.depth_test.passes.val() && self.stencil_test.passes.val();

        // The colour key and alpha.
        self.alpha_test.func.next = self.pixel.val().alpha_func;
        self.alpha_test.incoming.next = self.value.val();
        self.alpha_test.stored.next = self.references.value.val().alpha;
        self.alpha_tested.d.next = self.drain.val() == ShaderOutput::Test;
        self.bayer.place.next = self.place.val();
        if !self.offered.val() {
            self.discarded.d.next = false;
        } else if self.mixed.val().keyed
            || (self.alpha_tested.q.val() && !self.alpha_test.passes.val())
            || (self.drain.val() == ShaderOutput::Test
                && self.pixel.val().stippled_alpha
                && self.value.val() <= bits::<8>((self.bayer.rank.val() << 4) | 7))
        {
            self.discarded.d.next = true;
        }

        // The writes.
        self.colors.address.next = self.address.val().get_bits::<9>(0);
        self.colors.written.next = self.load.val().value.to_bits().into();
        self.depths.written.next = self.load.val().value.to_bits().into();
        self.colors.writes.next = 0.into();
        self.depths.writes.next = 0.into();
        if self.offered.val() {
            self.colors.address.next =
                ((self.place.val().get_bits::<4>(6) << 5) | self.place.val().get_bits::<5>(0)).into();
            self.colors.written.next =
                ((self.value.val() << 24) | (self.value.val() << 16) | (self.value.val() << 8) | self.value.val())
                    .into();
            self.depths.written.next = ((self.stencil_test.updated.val() << 24) | self.biased.q.val()).into();
        }
        self.depths.address.next = self.colors.address.val();
        if self.store.val() == Store::Tile && self.address.val().get_bit(9) {
            self.depths.writes.next = 15.into();
        } else if self.store.val() == Store::Tile {
            self.colors.writes.next = 15.into();
        } else if !self.discarded.q.val() {
            if self.drain.val() == ShaderOutput::Tile && self.drawn.q.val() {
                self.colors.writes.next = (bits::<4>(1) << self.mixed.val().channel).into();
            }
            if self.mixed.val().ends && self.drawn.q.val() && self.pixel.val().depth_write {
                self.depths.writes.next = 15.into();
            } else if self.mixed.val().ends {
                self.depths.writes.next = 8.into();
            }
        }
    }
}
