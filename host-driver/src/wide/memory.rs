//! Uploads blobs to the board's memory, and evicts others to make room.
//!
//! While a frame is drawn in the background, uploads to free memory go ahead. A write to memory that the frame may be
//! reading is deferred until the next fence. One that only geometry reads is sent before the next frame is binned.

use std::ops::Range;
use std::sync::Arc;

use hal6_api::{Error, Result};

use super::residents::Transfer;
use super::{Board, BoardError};
use crate::Transport;
use crate::blob::{Blob, Reader};
use crate::heap::Block;

/// A [`Transfer::Patch`] that waits for a fence.
pub struct Patch {
    reader: Reader,
    pub address: u32,
    words: Arc<[u32]>,
    copy: Option<u32>,
    runs: Vec<Range<usize>>,
}

impl Patch {
    /// Moves its changes before an offset to a patch of their own, if it has any. That must be sent after this one.
    pub fn take_before(&mut self, offset: usize) -> Option<Self> {
        let runs = self.runs.iter().map(|run| run.start..run.end.min(offset)).filter(|run| !run.is_empty());
        let before = Self { words: self.words.clone(), copy: None, runs: runs.collect(), ..*self };
        self.runs.retain(|run| run.end > offset);
        self.runs.iter_mut().for_each(|run| run.start = run.start.max(offset));
        (!before.runs.is_empty()).then_some(before)
    }
}

impl<T: Transport> Board<T> {
    /// Makes later commands wait for the work in the background, and sends the patches that had to.
    pub(super) fn fence(&mut self) -> Result<()> {
        self.link.fence()?;
        self.heap.release_frees();
        let patches = std::mem::take(&mut self.patches);
        self.send_patches(patches)
    }

    /// Lets later commands run beside the render in the background, and sends the patches that it cannot be reading.
    pub(super) fn overlap(&mut self) -> Result<()> {
        self.link.overlap()?;
        let patches = self.patches.extract_if(.., |patch| patch.reader == Reader::Geometry).collect();
        self.send_patches(patches)
    }

    pub(super) fn send_patches(&mut self, patches: Vec<Patch>) -> Result<()> {
        for Patch { address, words, copy, runs, .. } in patches {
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
    fn retry_after_fence<R>(&mut self, mut attempt: impl FnMut(&mut Self) -> Option<R>) -> Result<R, BoardError> {
        if let Some(found) = attempt(self) {
            return Ok(found);
        }
        self.fence()?;
        attempt(self).ok_or(BoardError::OutOfMemory)
    }

    /// Allocates memory for pixels that exist only on the board. It evicts blobs if it must, since those can be sent
    /// again.
    pub fn allocate(&mut self, words: usize) -> Result<Block, BoardError> {
        match self.retry_after_fence(|board| board.heap.allocate(words)) {
            Err(BoardError::OutOfMemory) => self.reclaim()?,
            other => return other,
        }
        // What the last pass used is the likeliest to be wanted again, so it goes last.
        let mut after_evicting = |all| self.residents.evict(all).then(|| self.heap.allocate(words))?;
        let block = self.heap.allocate(words).or_else(|| after_evicting(false)).or_else(|| after_evicting(true));
        block.ok_or(BoardError::OutOfMemory)
    }

    /// Runs `pass`. If memory runs out, evicts the blobs that it did not use and runs it again. If that fails too and
    /// `may_evict_all` is set, evicts every blob and runs it once more.
    pub fn with_eviction<R>(
        &mut self,
        may_evict_all: bool,
        mut pass: impl FnMut(&mut Self) -> Result<R, BoardError>,
    ) -> Result<R, BoardError> {
        self.residents.next_pass();
        let mut result = pass(self);
        for all in [false, true] {
            if matches!(result, Err(BoardError::OutOfMemory)) {
                let screens = self.screens.len();
                self.reclaim()?;
                if ((may_evict_all || !all) && self.residents.evict(all)) || self.screens.len() < screens {
                    result = pass(self);
                }
            }
        }
        if !self.patches.is_empty() {
            self.fence()?;
        }
        result
    }

    /// Puts a blob in the board's memory if it is not there, and returns its address. It is valid for any command after
    /// the next fence; or if only geometry reads it, after the next [`Board::overlap`].
    pub(super) fn make_resident(&mut self, blob: &Blob) -> Result<u32, BoardError> {
        let can_copy = self.link.is_extended();
        let (address, transfer) =
            self.retry_after_fence(|board| board.residents.make_resident(blob, &board.heap, can_copy))?;
        match transfer {
            Transfer::None => {}
            Transfer::Upload => self.link.write_memory(address, blob.words())?,
            Transfer::Patch { copy, runs } => {
                self.patches.push(Patch { reader: blob.reader(), address, words: blob.words().clone(), copy, runs });
            }
        }
        Ok(address)
    }

    /// Uploads a blob now. It evicts nothing that the program still holds.
    pub fn preload(&mut self, blob: &Blob) -> Result<()> {
        self.residents.next_pass();
        let mut result = self.make_resident(blob);
        if matches!(result, Err(BoardError::OutOfMemory)) {
            self.residents.evict_abandoned();
            result = self.make_resident(blob);
        }
        if !self.patches.is_empty() {
            self.fence()?;
        }
        match result {
            Ok(_) => self.link.flush(),
            Err(error) => Err(error.into_error(format_args!("{} bytes to preload", 4 * blob.words().len()))),
        }
    }
}

impl BoardError {
    /// The error for a call that has changed nothing, and that needed room for `what`.
    pub fn into_error(self, what: impl std::fmt::Display) -> Error {
        match self {
            Self::OutOfMemory => Error::Invalid(format!("the board's memory has no room for {what}")),
            Self::Failed(error) => error,
        }
    }
}
