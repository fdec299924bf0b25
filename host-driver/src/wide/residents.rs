//! The blobs that are on the board. What a program sends again unchanged costs nothing, and a new version of a
//! resource costs the words that differ from an old one.

use std::collections::HashMap;
use std::mem::discriminant;
use std::ops::Range;
use std::sync::Arc;

use crate::blob::{Blob, Reader, WeakBlob};
use crate::heap::{Block, Heap};

/// The words of a `WriteMemory` before its data.
const WRITE_OVERHEAD: usize = 2;

/// A patch may have to wait for the last frame to be drawn, and an upload does not. So a blob is uploaded if its patch
/// would be longer than this, and nearly as long as the blob.
const LONGEST_NEEDLESS_PATCH: usize = 1024;

/// What it takes to get a blob to its address.
#[derive(Debug, PartialEq, Eq)]
pub enum Transfer {
    /// It is there.
    None,
    /// All of it must be sent.
    Upload,
    /// These runs of words must be sent, after an earlier version has been copied there from `copy`. Without
    /// `copy`, that version is there already.
    Patch { copy: Option<u32>, runs: Vec<Range<usize>> },
}

#[derive(Debug)]
struct Resident {
    words: Arc<[u32]>,
    reader: Reader,
    block: Block,
    /// The blobs with these words that have been made resident.
    holders: Vec<WeakBlob>,
    /// The last pass and the last frame that used it.
    pass: u64,
    frame: u64,
}

impl Resident {
    fn is_held(&self) -> bool {
        self.holders.iter().any(WeakBlob::is_alive)
    }
}

#[derive(Debug, Default)]
pub struct Residents {
    /// After a collision of digests, a blob has the next free key.
    by_digest: HashMap<u64, Resident>,
    pass: u64,
    frame: u64,
}

/// The runs of `new` that differ from `old`. Two runs are merged if resending the gap costs no more than a new command.
fn differences(old: &[u32], new: &[u32]) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for offset in (0..new.len()).filter(|&offset| old.get(offset) != Some(&new[offset])) {
        match runs.last_mut() {
            Some(run) if offset - run.end <= WRITE_OVERHEAD => run.end = offset + 1,
            _ => runs.push(offset..offset + 1),
        }
    }
    runs
}

impl Residents {
    /// The frames for which a blob stays after the program has let go of it.
    const GRACE: u64 = 4;

    /// Starts a pass over the tiles.
    pub fn next_pass(&mut self) {
        self.pass += 1;
    }

    pub fn next_frame(&mut self) {
        self.frame += 1;
        let is_wanted = |resident: &Resident| resident.holders.iter().any(WeakBlob::is_wanted);
        self.by_digest.retain(|_, resident| is_wanted(resident) || resident.frame + Self::GRACE >= self.frame);
    }

    /// A blob's address, and how to get it there. `None` if there is no room. Only a board that `can_copy` is
    /// asked to.
    pub fn make_resident(&mut self, blob: &Blob, heap: &Heap, can_copy: bool) -> Option<(u32, Transfer)> {
        let is_blob = |resident: &Resident| {
            resident.holders.iter().any(|holder| holder.holds(blob))
                || (resident.reader, &resident.words) == (blob.reader(), blob.words())
        };
        let mut key = blob.digest();
        while self.by_digest.get(&key).is_some_and(|resident| !is_blob(resident)) {
            key = key.wrapping_add(1);
        }
        let (block, mut holders, transfer) = match self.by_digest.remove(&key) {
            Some(resident) => (resident.block, resident.holders, Transfer::None),
            None => self.admit(blob, heap, can_copy).map(|(block, transfer)| (block, Vec::new(), transfer))?,
        };
        holders.retain(|holder| holder.is_wanted() && !holder.holds(blob));
        holders.push(blob.note_resident());
        let (address, words) = (block.address, blob.words().clone());
        self.by_digest
            .insert(key, Resident { words, reader: blob.reader(), block, holders, pass: self.pass, frame: self.frame });
        Some((address, transfer))
    }

    /// Finds a block for a blob that is not on the board: that of an earlier version which nothing needs, if it can.
    fn admit(&mut self, blob: &Blob, heap: &Heap, can_copy: bool) -> Option<(Block, Transfer)> {
        let words = blob.words();
        let candidates = blob.earlier().digests().filter_map(|key| {
            let old =
                self.by_digest.get(&key).filter(|old| discriminant(&old.reader) == discriminant(&blob.reader()))?;
            let spare = !old.is_held() && old.pass != self.pass && old.block.words as usize >= words.len();
            let runs =
                (spare || (can_copy && old.words.len() == words.len())).then(|| differences(&old.words, words))?;
            let cost: usize = runs.iter().map(|run| run.len() + WRITE_OVERHEAD).sum();
            let worthwhile = 4 * cost < 3 * words.len() || (spare && cost <= LONGEST_NEEDLESS_PATCH);
            // A copy takes the board's time and memory, so it is worth some words to do without.
            worthwhile.then_some((if spare { cost } else { 2 * cost + 16 }, key, spare, runs))
        });
        Some(match candidates.min_by_key(|&(cost, ..)| cost) {
            Some((_, key, true, runs)) => (self.by_digest.remove(&key)?.block, Transfer::Patch { copy: None, runs }),
            Some((_, key, false, runs)) => {
                (heap.allocate(words.len())?, Transfer::Patch { copy: Some(self.by_digest[&key].block.address), runs })
            }
            None => (heap.allocate(words.len())?, Transfer::Upload),
        })
    }

    /// Frees what this pass has not used, or with `all`, everything. Says whether that was anything.
    pub fn evict(&mut self, all: bool) -> bool {
        let before = self.by_digest.len();
        self.by_digest.retain(|_, resident| !all && resident.pass == self.pass);
        self.by_digest.len() < before
    }

    /// Frees what the program has let go of.
    pub fn evict_abandoned(&mut self) {
        self.by_digest.retain(|_, resident| resident.is_held());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_blobs_are_sent_once_and_forgotten_after_a_while() {
        let (heap, mut residents) = (Heap::new(1024), Residents::default());
        let kept = Blob::new(vec![7]);
        assert_eq!(residents.make_resident(&kept, &heap, true), Some((0, Transfer::Upload)));
        assert_eq!(residents.make_resident(&Blob::new(vec![1, 2]), &heap, true), Some((64, Transfer::Upload)));
        residents.next_frame();
        assert_eq!(residents.make_resident(&Blob::new(vec![1, 2]), &heap, true), Some((64, Transfer::None)));
        (0..=Residents::GRACE).for_each(|_| residents.next_frame());
        assert_eq!(residents.make_resident(&Blob::new(vec![1, 2]), &heap, true), Some((64, Transfer::Upload)));
        assert_eq!(residents.make_resident(&kept, &heap, true), Some((0, Transfer::None)));
    }

    #[test]
    fn a_new_version_overwrites_an_old_one_only_if_nothing_needs_that() {
        let (heap, mut residents) = (Heap::new(1024), Residents::default());
        let changed = |old: &Blob, offsets: &[usize]| {
            let mut words = old.words().to_vec();
            offsets.iter().for_each(|&offset| words[offset] += 1);
            Blob::after(words, old.history())
        };
        let first = Blob::new(vec![0; 64]);
        residents.make_resident(&first, &heap, true);
        residents.next_pass();

        let second = changed(&first, &[3, 6, 10]);
        let patch = Transfer::Patch { copy: Some(0), runs: vec![3..7, 10..11] };
        assert_eq!(residents.make_resident(&second, &heap, true), Some((64, patch)));
        let third = changed(&second, &[20, 40]);
        drop(second);
        assert_eq!(
            residents.make_resident(&third, &heap, false),
            Some((128, Transfer::Upload)),
            "this pass uses the second"
        );

        residents.next_pass();
        let fourth = changed(&third, &[0, 63]);
        drop(third);
        let patch = Transfer::Patch { copy: None, runs: vec![0..1, 63..64] };
        assert_eq!(residents.make_resident(&fourth, &heap, true), Some((128, patch)));

        // A resource that changes while nothing draws it is still patched, however much later.
        let unseen = (0..20).fold(fourth, |old, _| changed(&old, &[5]));
        (0..20).for_each(|_| residents.next_frame());
        residents.next_pass();
        let Some((128, Transfer::Patch { copy: None, runs })) = residents.make_resident(&unseen, &heap, true) else {
            panic!()
        };
        assert_eq!((runs.len(), runs[0].clone()), (1, 5..6));
    }
}
