//! The board's memory, in blocks.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Every block starts at a multiple of this many words, which suits textures, state and the arena.
const ALIGNMENT: u32 = 64;

/// What is free: the length of each gap, by its address. Clones share it.
#[derive(Clone, Debug)]
pub struct Heap(Arc<Mutex<BTreeMap<u32, u32>>>);

/// Words of the board's memory, which are free again once this is dropped. Commands run in order,
/// so that may be as soon as the last one that uses them has been queued.
#[derive(Debug)]
pub struct Block {
    pub address: u32,
    pub words: u32,
    heap: Heap,
}

impl Heap {
    pub fn new(words: u32) -> Self {
        Self(Arc::new(Mutex::new([(0, words / ALIGNMENT * ALIGNMENT)].into())))
    }

    fn gaps(&self) -> MutexGuard<'_, BTreeMap<u32, u32>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The first gap that is long enough, cut to length.
    pub fn allocate(&self, words: usize) -> Option<Block> {
        let words = u32::try_from(words.max(1)).ok()?.checked_next_multiple_of(ALIGNMENT)?;
        let mut gaps = self.gaps();
        let (&address, &length) = gaps.iter().find(|&(_, &length)| length >= words)?;
        gaps.remove(&address);
        if length > words {
            gaps.insert(address + words, length - words);
        }
        Some(Block { address, words, heap: self.clone() })
    }

    /// The whole of the longest gap.
    pub fn allocate_most(&self) -> Option<Block> {
        let longest = self.gaps().values().copied().max()?;
        self.allocate(longest as usize)
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let mut gaps = self.heap.gaps();
        let length = self.words + gaps.remove(&(self.address + self.words)).unwrap_or(0);
        match gaps.range_mut(..self.address).next_back() {
            Some((start, before)) if start + *before == self.address => *before += length,
            _ => _ = gaps.insert(self.address, length),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freed_blocks_join_their_neighbours() {
        let heap = Heap::new(64 * 4);
        let [a, b, c, d] = [1, 64, 2, 63].map(|words| heap.allocate(words).unwrap());
        assert_eq!([a.address, b.address, c.address, d.address], [0, 64, 128, 192]);
        assert!(heap.allocate(1).is_none());
        drop((a, c));
        assert!(heap.allocate(65).is_none());
        drop(b);
        assert_eq!(heap.allocate_most().unwrap().words, 192);
    }
}
