//! How bins lie in memory.
//!
//! The arena fills from both ends: TL records from the bottom up, and chunks of bins from the top
//! down. A tile's bin is a chain of chunks of 32 words: seven entries, then the next chunk's number.

use hal6_blocks::prelude::*;
use hal6_protocol::port::{Bounds, Shape};

/// A tile: its row times 32, plus its column.
pub type Tile = U<10>;

/// The words of an [`Entry`].
pub const ENTRY_WORDS: usize = 4;

record! {
    /// A column or a row of the screen, as a column or a row of tiles and the offset within one.
    pub struct Coordinate {
        offset: TileOffset,
        tile: U<5>,
    }

    /// A primitive in a tile's bin: four words.
    pub struct Entry {
        /// The address of its state block, over 8.
        state: U<20>,
        /// The block's length.
        state_words: U<7>,
        /// The length of its records.
        record_words: U<5>,
        /// Their addresses.
        corner0: Address,
        corner1: Address,
        corner2: Address,
        /// Its box, within the tile.
        bounds: Bounds,
        shape: Shape,
    }

    /// The two ends of a tile's bin. These stay on the chip.
    pub struct Bin {
        /// The first chunk.
        head: U<18>,
        /// The last chunk.
        tail: U<18>,
        /// The entries in the last chunk; 0 if the bin is empty.
        filled: U<3>,
    }
}
