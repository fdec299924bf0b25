//! Gets blobs into the board's memory, and finds room there.
//!
//! While a frame is drawn in the background, uploads to free memory go ahead. Whatever would change memory that the
//! frame may be reading is put off until the next fence.

use std::ops::Range;
use std::sync::Arc;

use hal6_api::{Error, Result};

use super::residents::Transfer;
use super::{Board, Setback};
use crate::Transport;
use crate::blob::Blob;
use crate::heap::Block;

/// A [`Transfer::Patch`] that waits for a fence.
pub struct Patch {
    address: u32,
    words: Arc<[u32]>,
    copy: Option<u32>,
    runs: Vec<Range<usize>>,
}

impl<T: Transport> Board<T> {
    /// Makes later commands wait for the work in the background, and sends the patches that had to.
    pub(super) fn fence(&mut self) -> Result<()> {
        self.link.fence()?;
        self.heap.release_frees();
        for Patch { address, words, copy, runs } in std::mem::take(&mut self.patches) {
            copy.map_or(Ok(()), |source| self.link.copy_words(source, address, words.len()))?;
            for run in runs {
                self.link.write_memory(address + run.start as u32, &words[run])?;
            }
        }
        Ok(())
    }

    /// Frees what only the pipeline and the screen still hold, by waiting for them.
    fn reclaim(&mut self) -> Result<()> {
        self.fence()?;
        if self.screens.len() > 1 {
            self.link.wait_for_flips()?;
            self.screens.pop_front();
        }
        Ok(())
    }

    /// Makes an attempt, and if that finds no room, another after a fence.
    fn patiently<R>(&mut self, mut attempt: impl FnMut(&mut Self) -> Option<R>) -> Result<R, Setback> {
        if let Some(found) = attempt(self) {
            return Ok(found);
        }
        self.fence()?;
        attempt(self).ok_or(Setback::NoRoom)
    }

    /// Room for pixels that only the board has, which comes before anything that can be sent again.
    pub fn allocate(&mut self, words: usize) -> Result<Block, Setback> {
        match self.patiently(|board| board.heap.allocate(words)) {
            Err(Setback::NoRoom) => self.reclaim()?,
            other => return other,
        }
        // What the last pass used is the likeliest to be wanted again, so it goes last.
        let mut after_evicting = |all| self.residents.evict(all).then(|| self.heap.allocate(words))?;
        let block = self.heap.allocate(words).or_else(|| after_evicting(false)).or_else(|| after_evicting(true));
        block.ok_or(Setback::NoRoom)
    }

    /// Runs `pass`. If memory runs out, runs it again without what it did not use, and if
    /// `desperate`, once more from an empty memory.
    pub fn with_room<R>(
        &mut self,
        desperate: bool,
        mut pass: impl FnMut(&mut Self) -> Result<R, Setback>,
    ) -> Result<R, Setback> {
        self.residents.next_pass();
        let mut result = pass(self);
        for all in [false, true] {
            if matches!(result, Err(Setback::NoRoom)) {
                let screens = self.screens.len();
                self.reclaim()?;
                if ((desperate || !all) && self.residents.evict(all)) || self.screens.len() < screens {
                    result = pass(self);
                }
            }
        }
        if !self.patches.is_empty() {
            self.fence()?;
        }
        result
    }

    /// A blob's address. It is there for any command after the next fence.
    pub(super) fn place(&mut self, blob: &Blob) -> Result<u32, Setback> {
        let can_copy = self.link.is_extended();
        let (address, transfer) = self.patiently(|board| board.residents.place(blob, &board.heap, can_copy))?;
        match transfer {
            Transfer::None => {}
            Transfer::Upload => self.link.write_memory(address, blob.words())?,
            Transfer::Patch { copy, runs } => {
                self.patches.push(Patch { address, words: blob.words().clone(), copy, runs });
            }
        }
        Ok(address)
    }

    /// Sends a blob now. It pushes out nothing that the program still holds.
    pub fn preload(&mut self, blob: &Blob) -> Result<()> {
        self.residents.next_pass();
        let mut placed = self.place(blob);
        if matches!(placed, Err(Setback::NoRoom)) {
            self.residents.evict_abandoned();
            placed = self.place(blob);
        }
        if !self.patches.is_empty() {
            self.fence()?;
        }
        match placed {
            Ok(_) => self.link.flush(),
            Err(setback) => Err(setback.into_refusal(format_args!("{} bytes to preload", 4 * blob.words().len()))),
        }
    }
}

impl Setback {
    /// The error for a call that has changed nothing, and that needed room for `what`.
    pub fn into_refusal(self, what: impl std::fmt::Display) -> Error {
        match self {
            Self::NoRoom => Error::Invalid(format!("the board's memory has no room for {what}")),
            Self::Failed(error) => error,
        }
    }
}
