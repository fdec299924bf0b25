//! The two kinds of board, which the handshake tells apart.

use hal6_api::Result;
use hal6_protocol::packet;

use super::statistics::Statistics;
use crate::blob::Blob;
use crate::convert::Batch;
use crate::link::{Link, Traffic};
use crate::wide::{self, CounterTotals};
use crate::{Transport, compact};

pub enum Profile<T> {
    /// It has memory of its own.
    Wide(wide::Board<T>),
    /// It has no external memory. The `Traffic` is the link's count when the statistics were last reset.
    Compact(compact::Board<T>, Traffic),
}

impl<T: Transport> Profile<T> {
    pub fn new(link: Link<T>) -> Result<Self> {
        let traffic = link.traffic();
        let mut board = match link.info().profile {
            packet::Profile::Wide => Self::Wide(wide::Board::new(link)?),
            packet::Profile::Compact => Self::Compact(compact::Board::new(link)?, traffic),
        };
        board.link_mut().start_timing_frames();
        Ok(board)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Wide(_) => "hal6, wide profile",
            Self::Compact(..) => "hal6, compact profile",
        }
    }

    pub fn link(&self) -> &Link<T> {
        match self {
            Self::Wide(board) => &board.link,
            Self::Compact(board, _) => &board.link,
        }
    }

    pub fn link_mut(&mut self) -> &mut Link<T> {
        match self {
            Self::Wide(board) => &mut board.link,
            Self::Compact(board, _) => &mut board.link,
        }
    }

    pub fn statistics(&self) -> Statistics {
        match self {
            Self::Wide(board) => board.counters.statistics(&board.link),
            Self::Compact(board, before) => board.counted.clone().with_link(&board.link, *before),
        }
    }

    pub fn reset_statistics(&mut self) -> Result<()> {
        self.link_mut().wait_for_flips()?;
        match self {
            Self::Wide(board) => board.counters = CounterTotals::start(&mut board.link)?,
            Self::Compact(board, before) => {
                board.reset_counts()?;
                *before = board.link.traffic();
            }
        }
        self.link_mut().start_timing_frames();
        Ok(())
    }

    /// Whether a draw can be given a list of the vertices to transform.
    pub fn can_gather(&self) -> bool {
        matches!(self, Self::Compact(..)) || self.link().is_extended()
    }

    /// Waits until all that has been sent is drawn and counted.
    pub fn wait_idle(&mut self) -> Result<()> {
        if let Self::Wide(board) = self { board.wait_idle() } else { Ok(()) }
    }

    pub fn end_frame(&mut self) {
        if let Self::Wide(board) = self {
            board.end_frame();
        }
    }

    /// Sends a blob to the board's memory, if it has one.
    pub fn preload(&mut self, blob: &Blob) -> Result<()> {
        if let Self::Wide(board) = self { board.preload(blob) } else { Ok(()) }
    }

    /// Transforms a batch, and gives its records.
    pub fn process(&mut self, batch: &Batch) -> Result<Vec<u32>> {
        match self {
            Self::Wide(board) => Ok(board.with_eviction(true, |board| board.process(batch))?),
            Self::Compact(board, _) => board.process(batch),
        }
    }
}
