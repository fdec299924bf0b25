//! Sends work in *rounds*: a whole phase is sent without waiting, and any piece whose reply was lost on the link is
//! sent again in the next round. So a frame takes only a few round trips, however large it is.

use std::collections::VecDeque;

use hal6_api::{Error, Result};

use super::board::Board;
use crate::Transport;
use crate::link::PendingReply;

/// Numbered pieces of work, each of which can be done again.
pub trait Work {
    /// Sends a piece's orders, and names the replies that it needs: at least one.
    fn ask(&mut self, board: &mut Board<impl Transport>, piece: usize) -> Result<Vec<PendingReply>>;

    /// Takes those replies, once for each piece.
    fn take(&mut self, piece: usize, replies: Vec<Vec<u8>>) -> Result<()>;

    /// What the board does for a piece, for an error's message.
    fn describe(&self, piece: usize) -> String;
}

#[derive(Default)]
struct Round {
    waiting: VecDeque<(usize, Vec<PendingReply>)>,
    lost: Vec<usize>,
}

impl Round {
    /// Completes the pieces whose last reply has arrived. Once the link is `idle`, no more replies will come.
    fn collect(&mut self, board: &mut Board<impl Transport>, work: &mut impl Work, idle: bool) -> Result<()> {
        while let Some((piece, pending)) = self.waiting.front() {
            let last = pending.last().and_then(|&reply_id| board.link.reply(reply_id));
            if last.is_none() && !idle {
                break;
            }
            let earlier = pending[..pending.len() - 1].iter().map(|&reply_id| board.link.reply(reply_id));
            match earlier.chain([last]).collect() {
                Some(replies) => work.take(*piece, replies)?,
                None => self.lost.push(*piece),
            }
            self.waiting.pop_front();
        }
        Ok(())
    }

    /// Adds to an error the oldest piece that has no reply, which is where the board stopped.
    fn explain(&self, error: Error, work: &impl Work, newest: usize) -> Error {
        let oldest = self.waiting.front().map_or(newest, |&(piece, _)| piece);
        Error::device(format!("waiting for {}: {error}", work.describe(oldest)))
    }
}

/// Runs pieces 0 to `count` − 1, repeating any that are lost.
pub fn run_all(board: &mut Board<impl Transport>, work: &mut impl Work, count: usize) -> Result<()> {
    let mut left = Vec::from_iter(0..count);
    while let Some(&last) = left.last() {
        let mut round = Round::default();
        for &piece in &left {
            let asked = work.ask(board, piece).map(|pending| round.waiting.push_back((piece, pending)));
            round.collect(board, work, false)?;
            asked.map_err(|error| round.explain(error, work, piece))?;
        }
        let idle = board.wait_idle();
        round.collect(board, work, idle.is_ok())?;
        idle.map_err(|error| round.explain(error, work, last))?;
        board.link.end_round(left.len(), round.lost.len())?;
        left = round.lost;
    }
    Ok(())
}
