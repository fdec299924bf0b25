//! A first-fit allocator of the board's memory.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Every block starts at a multiple of this many words, which suits textures, state and the arena.
const ALIGNMENT: u32 = 64;

#[derive(Debug)]
struct Space {
    /// What is free: the length of each gap, by its address.
    gaps: BTreeMap<u32, u32>,
    /// While a render runs in the background: the blocks freed since, which it may still be using.
    held: Option<Vec<(u32, u32)>>,
}

impl Space {
    fn free(&mut self, address: u32, words: u32) {
        if let Some(held) = &mut self.held {
            return held.push((address, words));
        }
        let length = words + self.gaps.remove(&(address + words)).unwrap_or(0);
        match self.gaps.range_mut(..address).next_back() {
            Some((start, before)) if start + *before == address => *before += length,
            _ => _ = self.gaps.insert(address, length),
        }
    }
}

/// Clones share the memory.
#[derive(Clone, Debug)]
pub struct Heap(Arc<Mutex<Space>>);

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
        Self(Arc::new(Mutex::new(Space { gaps: [(0, words / ALIGNMENT * ALIGNMENT)].into(), held: None })))
    }

    fn space(&self) -> MutexGuard<'_, Space> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The first gap that is long enough, cut to length.
    pub fn allocate(&self, words: usize) -> Option<Block> {
        let words = u32::try_from(words.max(1)).ok()?.checked_next_multiple_of(ALIGNMENT)?;
        let gaps = &mut self.space().gaps;
        let (&address, &length) = gaps.iter().find(|&(_, &length)| length >= words)?;
        gaps.remove(&address);
        if length > words {
            gaps.insert(address + words, length - words);
        }
        Some(Block { address, words, heap: self.clone() })
    }

    /// Allocates a fraction of the longest gap, at its end.
    pub fn allocate_most(&self, fraction: f64) -> Option<Block> {
        let gaps = &mut self.space().gaps;
        let (&address, &length) = gaps.iter().max_by_key(|&(_, &length)| length)?;
        let left = (f64::from(length) * (1.0 - fraction)) as u32 / ALIGNMENT * ALIGNMENT;
        gaps.remove(&address);
        gaps.extend((left > 0).then_some((address, left)));
        Some(Block { address: address + left, words: length - left, heap: self.clone() })
    }

    /// From now on, a block that is dropped is not given out again, until [`Heap::release_frees`].
    pub fn hold_frees(&self) {
        self.space().held.get_or_insert_default();
    }

    pub fn release_frees(&self) {
        let mut space = self.space();
        for (address, words) in space.held.take().into_iter().flatten() {
            space.free(address, words);
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.heap.space().free(self.address, self.words);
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
        assert_eq!(heap.allocate_most(1.0).unwrap().words, 192);
    }

    #[test]
    fn a_block_that_is_freed_during_a_render_waits_for_its_end() {
        let heap = Heap::new(64 * 4);
        let arena = heap.allocate_most(0.75).unwrap();
        assert_eq!((arena.address, arena.words), (64, 192));
        heap.hold_frees();
        drop(arena);
        assert!(heap.allocate(65).is_none());
        heap.release_frees();
        assert_eq!(heap.allocate(256).unwrap().address, 0);
    }
}
