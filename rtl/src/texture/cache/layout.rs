//! Where blocks lie in memory and in the cache. Nothing here has latency.
//!
//! Levels up to 64 texels wide take lines in the order that they lie in memory, so small textures
//! that are neighbours there do not evict each other. A wider level wraps every 16 blocks, onto the
//! other half of the cache, so that any 64×128 or 128×64 texels of it fit together. The blocks of
//! one footprint never share a line.

use hal6_blocks::prelude::*;
use hal6_protocol::state::Format;

/// The number of a line of the cache.
pub type Line = U<9>;

/// The size of a 4×4 block in memory.
#[derive(LogicBlock, Default)]
pub struct BlockSize {
    pub format: Signal<In, Format>,
    /// The log of its words.
    pub log_words: Signal<Out, U<3>>,
}

impl Logic for BlockSize {
    #[hdl_gen]
    fn update(&mut self) {
        match self.format.val() {
            Format::Dxt1 => self.log_words.next = 1.into(),
            Format::Dxt3 => self.log_words.next = 2.into(),
            Format::Dxt5 => self.log_words.next = 2.into(),
            Format::R3G3B2 => self.log_words.next = 2.into(),
            Format::P8 => self.log_words.next = 2.into(),
            Format::L8 => self.log_words.next = 2.into(),
            Format::A8R8G8B8 => self.log_words.next = 4.into(),
            Format::X8R8G8B8 => self.log_words.next = 4.into(),
            Format::X8L8V8U8 => self.log_words.next = 4.into(),
            _ => self.log_words.next = 3.into(),
        }
    }
}

/// A row's part in the address of its texels.
#[derive(LogicBlock, Default)]
pub struct RowAddress {
    /// Half the row's number.
    pub pair: Signal<In, U<9>>,
    /// The line of the level's first block, and the log of the blocks in a row.
    pub first_line: Signal<In, Line>,
    pub log_columns: Signal<In, U<4>>,
    /// The line of the row's first block, then which half of the block the row is in.
    pub address: Signal<Out, U<10>>,
    lines: Signal<Local, Line>,
}

impl Logic for RowAddress {
    #[hdl_gen]
    fn update(&mut self) {
        self.lines.next = (self.pair.val().get_bits::<8>(1) << self.log_columns.val().get_bits::<2>(0)).into();
        if self.log_columns.val().get_bits::<2>(2).any() {
            self.lines.next = (self.pair.val().get_bits::<8>(1) << 4).into();
        }
        self.address.next =
            (((self.first_line.val() + self.lines.val()) << 1) | self.pair.val().get_bits::<1>(0)).into();
    }
}

/// A texel's address in its bank.
#[derive(LogicBlock, Default)]
pub struct TexelAddress {
    /// The low bits of half the column's number.
    pub column: Signal<In, U<6>>,
    /// The [`RowAddress`].
    pub row: Signal<In, U<10>>,
    /// The line, then the half of the block in y and in x.
    pub address: Signal<Out, U<11>>,
}

impl Logic for TexelAddress {
    #[hdl_gen]
    fn update(&mut self) {
        self.address.next = ((self.row.val() << 1)
            ^ (self.column.val().get_bits::<1>(5) << 10)
            ^ (self.column.val().get_bits::<4>(1) << 2)
            ^ self.column.val().get_bits::<1>(0))
        .into();
    }
}
