//! The tile, and the tests that guard it: depth, stencil, the colour key and alpha.
//!
//! A fragment stays for the whole pixel program, and so does its pixel on the memories' outputs. The
//! results of the depth and stencil tests are ready before the shader's first output.

use hal6_blocks::pixel::blend::AlphaTest;
use hal6_blocks::pixel::depth::{Comparison, DepthBias};
use hal6_blocks::pixel::stencil::StencilTest;
use hal6_blocks::pixel::stipple::StippledAlphaTest;
use hal6_blocks::prelude::*;
use hal6_protocol::compact::{Control, SHADER_LATENCY, ShaderOutput, Store, TILE_HEIGHT, TILE_WIDTH};
use hal6_protocol::state::{PixelState, References, StencilState};

use crate::interpolator::Fragment;
use crate::load::{Load, Register};
use crate::shader::Shaded;

// The pixel is read and tested before the shader's first result can come.
const _: () = assert!(RAM_LATENCY + StencilTest::LATENCY < SHADER_LATENCY);

record! {
    /// A pixel's address in a [`Buffer`].
    struct BufferAddress {
        x: U<{ TILE_WIDTH.ilog2() as usize }>,
        y: U<{ TILE_HEIGHT.ilog2() as usize }>,
    }
}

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
    /// A fragment, its pixel's colour, and what the shader makes of them.
    pub fragment_valid: Signal<In, bool>,
    pub fragment: Signal<In, Fragment>,
    pub color: Signal<Out, Word>,
    pub shaded: Signal<In, Shaded>,
    stencil: Register<StencilState, { Control::Stencil as usize }>,
    references: Register<References, { Control::References as usize }>,
    colors: Buffer,
    depths: Buffer,
    read_depth: DFF<bool>,
    store: Signal<Local, Store>,
    destination: Signal<Local, ShaderOutput>,
    position: Signal<Local, TilePixel>,
    within_tile: Signal<Local, BufferAddress>,
    value: Signal<Local, Unorm8>,
    depth_bias: DepthBias,
    biased: DFF<DepthCode>,
    depth_test: Comparison<24>,
    stencil_test: StencilTest,
    drawn: DFF<bool>,
    alpha_test: AlphaTest,
    stippled_alpha: StippledAlphaTest,
    alpha_tested: Delay<bool, { AlphaTest::LATENCY }>,
    /// The fragment changes no buffer.
    discarded: DFF<bool>,
}

impl Logic for Tile {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, read_depth, biased, drawn, discarded);
        clock!(self, clock, stencil, references, colors, depths, depth_test, stencil_test, alpha_test, alpha_tested);
        self.stencil.load.next = self.load.val();
        self.references.load.next = self.load.val();
        self.store.next = self.load.val().store;
        self.destination.next = self.shaded.val().destination;
        self.value.next = self.shaded.val().value;
        self.position.next = self.fragment.val().position;

        self.within_tile.next.x = self.position.val().x.to_bits().into();
        self.within_tile.next.y = self.position.val().y.to_bits().into();
        self.color.next = self.colors.word.val();
        self.read_depth.d.next = self.address.val().get_bit(9);
        self.word.next = self.colors.word.val();
        if self.read_depth.q.val() {
            self.word.next = self.depths.word.val();
        }

        // Depth and stencil.
        self.depth_bias.depth.next = self.fragment.val().depth;
        self.depth_bias.bias.next = self.references.value.val().depth_bias;
        self.biased.d.next = self.depth_bias.biased.val();
        self.depth_test.func.next = self.pixel.val().depth_func;
        self.depth_test.incoming.next = self.biased.q.val();
        self.depth_test.stored.next = self.depths.word.val().get_bits::<24>(0);
        self.stencil_test.stencil.next = self.stencil.value.val();
        self.stencil_test.reference.next = self.references.value.val().stencil;
        self.stencil_test.stored.next = self.depths.word.val().get_bits::<8>(24);
        self.stencil_test.depth_passed.next = self.depth_test.passes.val();
        self.drawn.d.next = self.depth_test.passes.val() && self.stencil_test.passes.val();

        // The colour key and alpha.
        self.alpha_test.pixel.next = self.pixel.val();
        self.alpha_test.alpha.next = self.value.val();
        self.alpha_test.references.next = self.references.value.val();
        self.alpha_tested.i.next = self.destination.val() == ShaderOutput::Test;
        self.stippled_alpha.position.next = self.position.val();
        self.stippled_alpha.alpha.next = self.value.val();
        self.stippled_alpha.pixel.next = self.pixel.val();
        if !self.fragment_valid.val() {
            self.discarded.d.next = false;
        } else if self.shaded.val().keyed
            || (self.alpha_tested.o.val() && !self.alpha_test.passes.val())
            || (self.destination.val() == ShaderOutput::Test && !self.stippled_alpha.passes.val())
        {
            self.discarded.d.next = true;
        }

        // The writes, with an enable for each byte. The top byte of a depth word is the stencil.
        self.colors.address.next = self.address.val().get_bits::<9>(0);
        self.colors.written.next = self.load.val().value.to_bits().into();
        self.depths.written.next = self.load.val().value.to_bits().into();
        self.colors.writes.next = 0.into();
        self.depths.writes.next = 0.into();
        if self.fragment_valid.val() {
            self.colors.address.next = unsigned_cast(self.within_tile.val());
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
            if self.destination.val() == ShaderOutput::Tile && self.drawn.q.val() {
                self.colors.writes.next = (bits::<4>(1) << self.shaded.val().channel).into();
            }
            if self.shaded.val().ends && self.drawn.q.val() && self.pixel.val().depth_write {
                self.depths.writes.next = 15.into();
            } else if self.shaded.val().ends {
                self.depths.writes.next = 8.into();
            }
        }
    }
}

#[cfg(test)]
mod tests;
