//! The size of a mip level, and where it lies in memory. One each clock.

use hal6_blocks::prelude::*;
use hal6_blocks::texture::sampler::MipSide;
use hal6_protocol::state::{TexturePlace, TextureShape};

use crate::texture::cache::BlockSize;

/// The logs of one side of a texture.
#[derive(LogicBlock, Default)]
struct Side {
    clock: Signal<In, Clock>,
    log: Signal<In, U<4>>,
    level: Signal<In, U<4>>,
    /// In the level's texels, and in the first level's blocks. Latency 1.
    texels: Signal<Out, U<4>>,
    first_blocks: Signal<Out, U<4>>,
    /// In the level's blocks.
    blocks: Signal<Out, U<4>>,
    halves: [MipSide; 3],
    results: [DFF<U<4>>; 3],
}

impl Side {
    /// The clocks from the inputs to `blocks`.
    pub const LATENCY: usize = 2;
}

impl Logic for Side {
    #[hdl_gen]
    fn update(&mut self) {
        for index in 0..3 {
            self.results[index].clock.next = self.clock.val();
            self.results[index].d.next = self.halves[index].halved.val();
        }
        self.halves[0].log.next = self.log.val();
        self.halves[0].times.next = self.level.val();
        self.texels.next = self.results[0].q.val();
        self.halves[1].log.next = self.log.val();
        self.halves[1].times.next = 2.into();
        self.first_blocks.next = self.results[1].q.val();
        self.halves[2].log.next = self.results[0].q.val();
        self.halves[2].times.next = 2.into();
        self.blocks.next = self.results[2].q.val();
    }
}

record! {
    /// Where a mip level is.
    pub struct LevelLocation {
        /// The address of its first block.
        address: Address,
        /// That address over the size of a block, modulo the lines of the cache.
        line: U<9>,
        /// The log of the blocks in a row.
        log_columns: U<4>,
    }
}

/// Finds a level without a table.
///
/// Each level has 2^n blocks. n falls by two from level to level, then by one once the shorter side
/// is a single block, and then stays 0. So the levels before this one add up, with no carry, to a
/// pattern of bits, plus one for each single block.
#[derive(LogicBlock, Default)]
pub struct MipLevel {
    pub clock: Signal<In, Clock>,
    pub shape: Signal<In, TextureShape>,
    pub level: Signal<In, U<4>>,
    /// Where the texture is, [`Self::TEXTURE_DELAY`] clocks after the others.
    pub texture: Signal<In, TexturePlace>,
    /// The logs of the level's sides.
    pub log_width: Signal<Out, U<4>>,
    pub log_height: Signal<Out, U<4>>,

    pub location: Signal<Out, LevelLocation>,
    across: Side,
    down: Side,
    number: Delay<U<4>, { Side::LATENCY }>,
    /// n for the first level and for this one, and n below which it falls by one.
    first_n: DFF<U<5>>,
    this_n: Signal<Local, U<5>>,
    thin_n: DFF<U<4>>,
    /// The first level that is a single block.
    first_single: DFF<U<4>>,
    singles: MipSide,
    chain: Signal<Local, U<17>>,
    /// Every level's bit, this level's n, and the single blocks before it.
    all_levels: DFF<U<17>>,
    level_n: DFF<U<5>>,
    single_blocks: DFF<U<2>>,
    block_size: BlockSize,
    log_words: Delay<U<3>, { MipLevel::LATENCY - 1 - MipLevel::TEXTURE_DELAY }>,
    /// In blocks: the texture's address, the level's offset, and their sum.
    texture_block: DFF<U<22>>,
    earlier_blocks: DFF<U<17>>,
    later_singles: DFF<U<2>>,
    level_block: DFF<U<22>>,
    log_columns: Delay<U<4>, { MipLevel::LATENCY - 1 - Side::LATENCY }>,
    found: DFF<LevelLocation>,
}

impl MipLevel {
    /// The clocks from `level` to `location`.
    pub const LATENCY: usize = Self::TEXTURE_DELAY + 3;
    /// The clocks from `level` to `texture`.
    pub const TEXTURE_DELAY: usize = Side::LATENCY + 1;
    /// The clocks from `level` to the logs of the sides.
    pub const SIZE_LATENCY: usize = 1;
}

impl Logic for MipLevel {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, first_n, thin_n, first_single, all_levels, level_n, single_blocks);
        dff_setup!(self, clock, texture_block, earlier_blocks, later_singles, level_block, found);
        clock!(self, clock, across, down, number, log_words, log_columns);
        self.across.log.next = self.shape.val().log_width;
        self.across.level.next = self.level.val();
        self.down.log.next = self.shape.val().log_height;
        self.down.level.next = self.level.val();
        self.number.i.next = self.level.val();
        self.log_width.next = self.across.texels.val();
        self.log_height.next = self.down.texels.val();

        // Clock 1: the shape of the chain.
        self.first_n.d.next = (self.across.first_blocks.val() + self.down.first_blocks.val()).into();
        self.thin_n.d.next = (self.down.first_blocks.val() - self.across.first_blocks.val()).into();
        self.first_single.d.next = self.down.first_blocks.val();
        if self.across.first_blocks.val() > self.down.first_blocks.val() {
            self.thin_n.d.next = (self.across.first_blocks.val() - self.down.first_blocks.val()).into();
            self.first_single.d.next = self.across.first_blocks.val();
        }

        // Clock 2: its pattern of bits.
        self.chain.next = (bits::<17>(0x15555) >> self.first_n.q.val().get_bits::<1>(0)).into();
        self.chain.next = (self.chain.val() | !(bits::<17>(0x1ffff) << self.thin_n.q.val())).into();
        self.all_levels.d.next = (self.chain.val() & !(bits::<17>(0x1fffe) << self.first_n.q.val())).into();
        self.this_n.next = (self.across.blocks.val() + self.down.blocks.val()).into();
        self.level_n.d.next = self.this_n.val();
        self.singles.log.next = self.number.o.val();
        self.singles.times.next = self.first_single.q.val();
        self.single_blocks.d.next = self.singles.halved.val().get_bits::<2>(0);
        self.log_columns.i.next = self.across.blocks.val();

        // Clock 3: keep the bits of the earlier levels.
        self.earlier_blocks.d.next = (self.all_levels.q.val() & (bits::<17>(0x1fffe) << self.level_n.q.val())).into();
        self.later_singles.d.next = self.single_blocks.q.val();
        self.block_size.format.next = self.texture.val().format;
        self.log_words.i.next = self.block_size.log_words.val();
        self.texture_block.d.next = (self.texture.val().address >> self.block_size.log_words.val()).into();

        // Clocks 4 and 5: add, and turn blocks into words.
        self.level_block.d.next =
            (self.texture_block.q.val() + self.earlier_blocks.q.val() + self.later_singles.q.val()).into();
        self.found.d.next.address = (self.level_block.q.val() << self.log_words.o.val()).into();
        self.found.d.next.line = self.level_block.q.val().get_bits::<9>(0);
        self.found.d.next.log_columns = self.log_columns.o.val();
        self.location.next = self.found.q.val();
    }
}

latency_tests! {
    side: Side, log, level => blocks in Side::LATENCY;
    location: MipLevel, shape, level => location in MipLevel::LATENCY;
    size: MipLevel, shape, level => log_width in MipLevel::SIZE_LATENCY;
}
