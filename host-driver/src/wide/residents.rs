//! The blobs that are on the board. What a program sends again unchanged costs nothing.

use std::collections::HashMap;

use super::heap::{Block, Heap};
use crate::blob::Blob;

#[derive(Debug, Default)]
pub struct Residents {
    /// Where each is, and the last pass that used it.
    places: HashMap<Blob, (Block, u64)>,
    pass: u64,
}

impl Residents {
    /// The passes for which a blob stays after the program has let go of it.
    const GRACE: u64 = 4;

    /// Starts a pass over the tiles.
    pub fn next_pass(&mut self) {
        self.pass += 1;
        self.places.retain(|blob, &mut (_, used)| blob.is_shared() || used + Self::GRACE >= self.pass);
    }

    /// A blob's address, and whether it has yet to be sent there. `None` if there is no room.
    pub fn place(&mut self, blob: &Blob, heap: &Heap) -> Option<(u32, bool)> {
        // The key is replaced, so that it is the copy which the program holds now.
        let (block, new) = match self.places.remove(blob) {
            Some((block, _)) => (block, false),
            None => (heap.allocate(blob.words().len())?, true),
        };
        let address = block.address;
        self.places.insert(blob.clone(), (block, self.pass));
        Some((address, new))
    }

    /// Frees what this pass has not used, or with `all`, everything. Says whether that was anything.
    pub fn evict(&mut self, all: bool) -> bool {
        let before = self.places.len();
        self.places.retain(|_, &mut (_, used)| !all && used == self.pass);
        self.places.len() < before
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_blobs_are_sent_once_and_forgotten_after_a_while() {
        let (heap, mut residents) = (Heap::new(1024), Residents::default());
        let kept = Blob::new(vec![7]);
        assert_eq!(residents.place(&kept, &heap), Some((0, true)));
        assert_eq!(residents.place(&Blob::new(vec![1, 2]), &heap), Some((64, true)));
        residents.next_pass();
        assert_eq!(residents.place(&Blob::new(vec![1, 2]), &heap), Some((64, false)));
        (0..=Residents::GRACE).for_each(|_| residents.next_pass());
        assert_eq!(residents.place(&Blob::new(vec![1, 2]), &heap), Some((64, true)));
        assert_eq!(residents.place(&kept, &heap), Some((0, false)));
    }
}
