//! The whole GPU behind a byte stream. It connects the units, and lends the engine their memories.

use hal6_blocks::prelude::*;
use hal6_protocol::compact::{Control, Store};
use hal6_protocol::packet::BoardInfo;
use hal6_protocol::port::Value;
use hal6_protocol::state::PixelState;

use crate::engine::Engine;
use crate::interpolator::Interpolator;
use crate::link::Link;
use crate::load::{Load, Register};
use crate::raster::{Covered, Walker};
use crate::sampler::{Request, Sampler, Texel};
use crate::shader::Shader;
use crate::tile::Tile;

/// The compact profile's core.
#[derive(LogicBlock)]
pub struct Core {
    pub clock: Signal<In, Clock>,
    /// Bytes from the host. None is ever refused.
    pub rx: Rx<U<8>>,
    /// Bytes to the host.
    pub tx: Tx<U<8>>,
    /// There is an order to work on, or a byte to send.
    pub busy: Signal<Out, bool>,
    link: Box<Link>,
    engine: Box<Engine>,
    walker: Box<Walker>,
    interpolator: Box<Interpolator>,
    sampler: Box<Sampler>,
    shader: Box<Shader>,
    tile: Box<Tile>,
    data: Ram<Value, 9>,
    pixel: Register<PixelState, { Control::Pixel as usize }>,
    load: Signal<Local, Load>,
    store: Signal<Local, Store>,
    instruction: Signal<Local, U<64>>,
}

impl Core {
    /// A core that greets the host with `info`, which is a [`BoardInfo::compact`].
    pub fn new(info: BoardInfo) -> Self {
        Self {
            clock: Signal::default(),
            rx: Rx::default(),
            tx: Tx::default(),
            busy: Signal::default(),
            link: Box::new(Link::new(info)),
            engine: Box::default(),
            walker: Box::default(),
            interpolator: Box::default(),
            sampler: Box::default(),
            shader: Box::default(),
            tile: Box::default(),
            data: Ram::default(),
            pixel: Register::default(),
            load: Signal::default(),
            store: Signal::default(),
            instruction: Signal::default(),
        }
    }
}

impl Logic for Core {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, link, engine, walker, interpolator, sampler, shader, tile, data, pixel);
        Rx::<U<8>>::link(&mut self.rx, &mut self.link.rx);
        Tx::<U<8>>::link(&mut self.tx, &mut self.link.tx);
        self.busy.next = self.link.busy.val();

        // From the host.
        self.load.next = self.link.load.val();
        self.store.next = self.load.val().store;
        self.pixel.load.next = self.load.val();
        self.walker.load.next = self.load.val();
        self.sampler.load.next = self.load.val();
        self.shader.load.next = self.load.val();
        self.tile.load.next = self.load.val();
        self.engine.start.next = self.store.val() == Store::Job;
        self.walker.draw.next = self.store.val() == Store::Part;
        self.walker.pixel.next = self.pixel.value.val();
        self.interpolator.pixel.next = self.pixel.value.val();
        self.tile.pixel.next = self.pixel.value.val();

        // To the host.
        self.link.working.next = self.engine.busy.val() || self.walker.busy.val() || self.interpolator.busy.val();
        self.link.units.next.engine = self.engine.busy.val();
        self.link.units.next.interpolator = self.interpolator.busy.val();
        self.link.units.next.sampler = self.sampler.busy.val();
        self.link.units.next.shader = self.shader.busy.val();
        self.link.fragment.next = self.walker.fragment.val();
        self.link.word.next = self.tile.word.val();
        self.link.found.next = self.engine.o.valid.val() || self.sampler.misses.valid.val();
        self.link.sent.next = self.engine.o.data.val();
        self.link.miss.next = self.sampler.misses.data.val();
        self.engine.o.ready.next = self.link.taken.val();
        self.sampler.misses.ready.next = self.link.taken.val();

        // The pixel pipeline. The interpolator holds a fragment until the tile has it.
        Tx::<Covered>::join(&mut self.walker.o, &mut self.interpolator.i);
        Tx::<Request>::join(&mut self.interpolator.requests, &mut self.sampler.i);
        Tx::<Texel>::join(&mut self.sampler.o, &mut self.shader.texels);
        self.shader.offered.next = self.interpolator.o.valid.val();
        self.shader.fragment.next = self.interpolator.o.data.val();
        self.shader.luminance.next = self.interpolator.luminance.val();
        self.shader.target.next = self.tile.color.val();
        self.tile.fragment_valid.next = self.interpolator.o.valid.val();
        self.tile.fragment.next = self.interpolator.o.data.val();
        self.tile.shaded.next = self.shader.shaded.val();
        self.interpolator.shaded.next = self.shader.shaded.val();
        self.interpolator.o.ready.next = self.shader.shaded.val().ends;

        // The engine's instructions lie in the tile and the cache, and its operands where attributes do.
        self.tile.address.next = self.load.val().address;
        self.sampler.address.next = self.engine.code_address.val();
        self.data.read_address.next = unsigned_cast(self.interpolator.address.val());
        if self.engine.busy.val() {
            self.tile.address.next = self.engine.code_address.val();
            self.data.read_address.next = self.engine.read_address.val();
        }
        self.instruction.next = ((self.sampler.word.val() << 32) | self.tile.word.val()).into();
        self.engine.instruction.next = unsigned_cast(self.instruction.val());
        self.engine.operand.next = self.data.read_data.val();
        self.interpolator.word.next = self.data.read_data.val();

        self.data.write_enable.next = self.engine.write.val() || self.store.val() == Store::Data;
        self.data.write_address.next = self.load.val().address.to_bits().into();
        self.data.write_data.next = self.load.val().value;
        if self.engine.busy.val() {
            self.data.write_address.next = self.engine.write_address.val();
            self.data.write_data.next = self.engine.o.data.val().value;
        }
    }
}
