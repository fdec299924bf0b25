//! Work goes in *rounds*: all of a phase is sent without waiting, and whatever lost its reply on
//! the link is sent again in the next round. So a frame takes a few round trips, however large it is.

use std::collections::VecDeque;

use hal6_api::{Error, Result};

use super::board::Board;
use crate::Transport;
use crate::link::Ticket;

/// Numbered pieces of work, each of which can be done again.
pub trait Work {
    /// Sends a piece's orders, and names the replies that it needs: at least one.
    fn ask(&mut self, board: &mut Board<impl Transport>, piece: usize) -> Result<Vec<Ticket>>;

    /// Takes those replies, once for each piece.
    fn take(&mut self, piece: usize, replies: Vec<Vec<u8>>) -> Result<()>;

    /// What the board does for a piece, for an error's message.
    fn describe(&self, piece: usize) -> String;
}

#[derive(Default)]
struct Round {
    waiting: VecDeque<(usize, Vec<Ticket>)>,
    lost: Vec<usize>,
}

impl Round {
    /// Hands over the pieces whose last reply has come. Once the link has `settled`, no more will.
    fn collect(&mut self, board: &mut Board<impl Transport>, work: &mut impl Work, settled: bool) -> Result<()> {
        while let Some((piece, tickets)) = self.waiting.front() {
            let last = tickets.last().and_then(|&ticket| board.link.reply(ticket));
            if last.is_none() && !settled {
                break;
            }
            let earlier = tickets[..tickets.len() - 1].iter().map(|&ticket| board.link.reply(ticket));
            match earlier.chain([last]).collect() {
                Some(replies) => work.take(*piece, replies)?,
                None => self.lost.push(*piece),
            }
            self.waiting.pop_front();
        }
        Ok(())
    }

    /// The board is silent while it works, so the oldest piece that is due says where it stopped.
    fn explain(&self, error: Error, work: &impl Work, newest: usize) -> Error {
        let oldest = self.waiting.front().map_or(newest, |&(piece, _)| piece);
        Error::device(format!("waiting for {}: {error}", work.describe(oldest)))
    }
}

/// Does the pieces from 0 to `count`.
pub fn carry_out(board: &mut Board<impl Transport>, work: &mut impl Work, count: usize) -> Result<()> {
    let mut left = Vec::from_iter(0..count);
    while let Some(&last) = left.last() {
        let mut round = Round::default();
        for &piece in &left {
            let asked = work.ask(board, piece).map(|tickets| round.waiting.push_back((piece, tickets)));
            round.collect(board, work, false)?;
            asked.map_err(|error| round.explain(error, work, piece))?;
        }
        let settled = board.settle();
        round.collect(board, work, settled.is_ok())?;
        settled.map_err(|error| round.explain(error, work, last))?;
        board.link.end_round(left.len(), round.lost.len())?;
        left = round.lost;
    }
    Ok(())
}
