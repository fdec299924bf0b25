//! Reads and writes the compact board's on-chip memories. The driver keeps a shadow copy of each, so that it never
//! sends a word that is there already.

use std::collections::VecDeque;
use std::ops::Range;

use hal6_api::{Error, Result};
use hal6_protocol::compact::{Control, Counters, Order, Store, Verb};
use hal6_protocol::layout::Packed;

use crate::link::{Link, PACKET_BYTES, PendingReply};
use crate::{Statistics, Transport};

const ORDER_BYTES: usize = 4;
/// The most words of any store.
const STORE_WORDS: usize = 1024;

/// A board with the compact profile.
pub struct Board<T> {
    pub link: Link<T>,
    /// The totals of the counters so far.
    pub counted: Statistics,
    /// A copy of each store; `None` where the word on the board is unknown.
    shadow: Vec<[Option<i64>; STORE_WORDS]>,
    /// The reads of the counters that await a reply, each with whether its fragments count.
    pending_counters: VecDeque<(PendingReply, bool)>,
}

/// The error for a reply that no correct board gives.
pub fn invalid_reply(what: &str) -> Error {
    Error::device(format!("the board sent an invalid {what}: load its bitstream again, with `hal6 flash`"))
}

/// The value that some bytes hold, the lowest first.
pub fn unpack<P: Packed>(bytes: &[u8]) -> P {
    P::unpack(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)))
}

/// Truncates a word to a store's width, and sign-extends it.
fn sign_extend(store: Store, word: i64) -> i64 {
    let unused = 64
        - match store {
            Store::Data | Store::Part => 36,
            Store::Steps => 16,
            Store::Values => 12,
            Store::Colors => 8,
            _ => 32,
        };
    word << unused >> unused
}

/// The fewest bytes that hold a word as a signed number.
fn bytes_of(word: i64) -> usize {
    (65 - (word ^ word >> 63).leading_zeros() as usize).div_ceil(8)
}

impl<T: Transport> Board<T> {
    pub fn new(link: Link<T>) -> Result<Self> {
        let shadow = vec![[None; STORE_WORDS]; Store::ALL.len()];
        let mut board = Self { link, counted: Statistics::default(), shadow, pending_counters: VecDeque::new() };
        board.reset_counts()?;
        Ok(board)
    }

    /// Sets the counts to zero, here and on the board.
    pub fn reset_counts(&mut self) -> Result<()> {
        self.read(Store::Control, 0..1, 1)?;
        self.counted = Statistics::default();
        self.link.note_fragments(0);
        Ok(())
    }

    /// Invalidates the shadow copy of a store, which the board is about to change by itself.
    pub fn invalidate(&mut self, store: Store) {
        self.invalidate_range(store, 0..STORE_WORDS);
    }

    /// The same, for some of its addresses.
    pub fn invalidate_range(&mut self, store: Store, addresses: Range<usize>) {
        self.shadow[store as usize][addresses].fill(None);
    }

    /// Stores words at their addresses.
    pub fn write(&mut self, store: Store, words: impl IntoIterator<Item = (usize, i64)>) -> Result<()> {
        let shadow = &mut self.shadow[store as usize];
        let mut changed: Vec<usize> = (words.into_iter())
            .filter(|&(address, word)| {
                shadow[address].replace(sign_extend(store, word)) != Some(sign_extend(store, word))
            })
            .map(|(address, _)| address)
            .collect();
        changed.sort_unstable();

        // Two runs are merged across a gap of known words, if resending those takes no more bytes than a new order.
        let mut runs: Vec<Range<usize>> = Vec::new();
        for address in changed {
            let width = shadow[address].map_or(0, bytes_of);
            match runs.last_mut() {
                Some(run) if address < run.end => {}
                Some(run)
                    if (address - run.end) * width <= ORDER_BYTES
                        && shadow[run.end..address].iter().all(Option::is_some) =>
                {
                    run.end = address + 1
                }
                _ => runs.push(address..address + 1),
            }
        }
        for run in runs {
            let words: Vec<i64> = self.shadow[store as usize][run.clone()].iter().flatten().copied().collect();
            self.send(store, run.start, &words)?;
        }
        Ok(())
    }

    /// Stores words from an address up.
    pub fn write_from(&mut self, store: Store, first: usize, words: impl IntoIterator<Item = i64>) -> Result<()> {
        self.write(store, (first..).zip(words))
    }

    /// Sets a register.
    pub fn control(&mut self, control: Control, value: impl Packed) -> Result<()> {
        self.write(Store::Control, [(control as usize, value.pack() as i64)])
    }

    /// Stores one word at many addresses, whatever they hold.
    pub fn fill(&mut self, store: Store, addresses: Range<usize>, word: i64) -> Result<()> {
        let word = sign_extend(store, word);
        self.shadow[store as usize][addresses.clone()].fill(Some(word));
        self.order(Verb::Fill, store, addresses, bytes_of(word), &[word]).map(drop)
    }

    /// Starts a job or a part. With `Ask`, there will be a reply.
    pub fn start(&mut self, verb: Verb, store: Store, word: i64) -> Result<PendingReply> {
        self.order(verb, store, 0..1, bytes_of(sign_extend(store, word)), &[word])
    }

    /// Asks for the low bytes of some words.
    pub fn read(&mut self, store: Store, addresses: Range<usize>, bytes: usize) -> Result<PendingReply> {
        self.order(Verb::Read, store, addresses, bytes, &[])
    }

    /// Requests the board's counters. `count_fragments` is false for work that is not part of the picture, such as a
    /// prefetch pass.
    pub fn request_counters(&mut self, count_fragments: bool) -> Result<()> {
        let reply_id = self.read(Store::Control, 0..1, Counters::WIDTH / 8)?;
        self.pending_counters.push_back((reply_id, count_fragments));
        self.collect_counters(false);
        Ok(())
    }

    /// Waits for the board to carry out all orders.
    pub fn wait_idle(&mut self) -> Result<()> {
        self.request_counters(false)?;
        self.link.wait_idle()?;
        self.collect_counters(true);
        Ok(())
    }

    /// Adds the replies that have arrived to the totals. A reply that is lost on the link only leaves the statistics
    /// short.
    fn collect_counters(&mut self, idle: bool) {
        while let Some(&(reply_id, count_fragments)) = self.pending_counters.front() {
            if let Some(bytes) = self.link.reply(reply_id) {
                let Counters { cycles, fragments } = unpack(&bytes);
                self.counted.core_cycles += cycles.value();
                self.counted.fragments += if count_fragments { fragments.value() } else { 0 };
                self.link.note_fragments(self.counted.fragments as u32);
            } else if !idle {
                break;
            }
            self.pending_counters.pop_front();
        }
    }

    fn send(&mut self, store: Store, mut first: usize, mut words: &[i64]) -> Result<()> {
        while !words.is_empty() {
            let width = words.iter().copied().map(bytes_of).max().unwrap_or(1);
            // Fill the rest of the packet, unless it is so short that the extra order would cost more.
            let room = Some(self.link.room()).filter(|&room| room >= PACKET_BYTES / 2).unwrap_or(PACKET_BYTES);
            let (now, later) = words.split_at(words.len().min((room - ORDER_BYTES) / width));
            self.order(Verb::Write, store, first..first + now.len(), width, now)?;
            (first, words) = (first + now.len(), later);
        }
        Ok(())
    }

    fn order(
        &mut self,
        verb: Verb,
        store: Store,
        at: Range<usize>,
        width: usize,
        words: &[i64],
    ) -> Result<PendingReply> {
        let (last_byte, last_word) = ((width - 1).into(), (at.len() - 1).into());
        let mut bytes =
            Order { verb, store, last_byte, address: at.start.into(), last_word }.word().to_le_bytes().to_vec();
        bytes.extend(words.iter().flat_map(|word| word.to_le_bytes().into_iter().take(width)));
        self.link.order(&bytes)
    }
}
