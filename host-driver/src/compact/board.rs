//! The board's memories as the driver remembers them, so that no word is sent which is there already.

use std::collections::VecDeque;
use std::ops::Range;

use hal6_api::{Error, Result};
use hal6_protocol::compact::{Control, Counters, Order, Store, Verb};
use hal6_protocol::layout::Packed;

use crate::link::{Link, PACKET_BYTES, Ticket};
use crate::{Statistics, Transport};

const ORDER_BYTES: usize = 4;
/// The most words of any store.
const STORE_WORDS: usize = 1024;

/// A board with the compact profile.
pub struct Board<T> {
    pub link: Link<T>,
    /// The counts so far.
    pub counted: Statistics,
    /// Each store's words, where they are known.
    mirror: Vec<[Option<i64>; STORE_WORDS]>,
    /// The tallies that have been asked for, and whether their fragments count.
    tallies: VecDeque<(Ticket, bool)>,
}

/// An answer that no correct board gives.
pub fn nonsense(what: &str) -> Error {
    Error::device(format!("the board's {what} makes no sense: load its bitstream again, with `hal6 flash`"))
}

/// The value that some bytes hold, the lowest first.
pub fn unpack<P: Packed>(bytes: &[u8]) -> P {
    P::unpack(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)))
}

/// The low bits of a word that a store keeps, with their sign.
fn kept(store: Store, word: i64) -> i64 {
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

/// The bytes that a word needs with its sign.
fn bytes_of(word: i64) -> usize {
    (65 - (word ^ word >> 63).leading_zeros() as usize).div_ceil(8)
}

impl<T: Transport> Board<T> {
    pub fn new(link: Link<T>) -> Result<Self> {
        let mirror = vec![[None; STORE_WORDS]; Store::ALL.len()];
        let mut board = Self { link, counted: Statistics::default(), mirror, tallies: VecDeque::new() };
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

    /// Notes that the board changes a store by itself.
    pub fn forget(&mut self, store: Store) {
        self.forget_some(store, 0..STORE_WORDS);
    }

    /// The same, for some of its addresses.
    pub fn forget_some(&mut self, store: Store, addresses: Range<usize>) {
        self.mirror[store as usize][addresses].fill(None);
    }

    /// Stores words at their addresses.
    pub fn write(&mut self, store: Store, words: impl IntoIterator<Item = (usize, i64)>) -> Result<()> {
        let mirror = &mut self.mirror[store as usize];
        let mut changed: Vec<usize> = (words.into_iter())
            .filter(|&(address, word)| mirror[address].replace(kept(store, word)) != Some(kept(store, word)))
            .map(|(address, _)| address)
            .collect();
        changed.sort_unstable();

        // A run goes on over a gap of known words, if they take no more bytes than a new order.
        let mut runs: Vec<Range<usize>> = Vec::new();
        for address in changed {
            let width = mirror[address].map_or(0, bytes_of);
            match runs.last_mut() {
                Some(run) if address < run.end => {}
                Some(run)
                    if (address - run.end) * width <= ORDER_BYTES
                        && mirror[run.end..address].iter().all(Option::is_some) =>
                {
                    run.end = address + 1
                }
                _ => runs.push(address..address + 1),
            }
        }
        for run in runs {
            let words: Vec<i64> = self.mirror[store as usize][run.clone()].iter().flatten().copied().collect();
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
        let word = kept(store, word);
        self.mirror[store as usize][addresses.clone()].fill(Some(word));
        self.order(Verb::Fill, store, addresses, bytes_of(word), &[word]).map(drop)
    }

    /// Starts a job or a part. With `Ask`, there will be a reply.
    pub fn start(&mut self, verb: Verb, store: Store, word: i64) -> Result<Ticket> {
        self.order(verb, store, 0..1, bytes_of(kept(store, word)), &[word])
    }

    /// Asks for the low bytes of some words.
    pub fn read(&mut self, store: Store, addresses: Range<usize>, bytes: usize) -> Result<Ticket> {
        self.order(Verb::Read, store, addresses, bytes, &[])
    }

    /// Asks for the board's counts. Its fragments are counted only if they are of the picture.
    pub fn tally(&mut self, pictured: bool) -> Result<()> {
        let ticket = self.read(Store::Control, 0..1, Counters::WIDTH / 8)?;
        self.tallies.push_back((ticket, pictured));
        self.add_tallies(false);
        Ok(())
    }

    /// Waits for the board to carry out all orders.
    pub fn settle(&mut self) -> Result<()> {
        self.tally(false)?;
        self.link.settle()?;
        self.add_tallies(true);
        Ok(())
    }

    /// A tally that is lost on the link is missing from the statistics, and that is all.
    fn add_tallies(&mut self, settled: bool) {
        while let Some(&(ticket, pictured)) = self.tallies.front() {
            if let Some(bytes) = self.link.reply(ticket) {
                let Counters { cycles, fragments } = unpack(&bytes);
                self.counted.core_cycles += cycles.value();
                self.counted.fragments += if pictured { fragments.value() } else { 0 };
                self.link.note_fragments(self.counted.fragments as u32);
            } else if !settled {
                break;
            }
            self.tallies.pop_front();
        }
    }

    fn send(&mut self, store: Store, mut first: usize, mut words: &[i64]) -> Result<()> {
        while !words.is_empty() {
            let width = words.iter().copied().map(bytes_of).max().unwrap_or(1);
            // The rest of a packet is used up, unless it is so short that the extra order would cost more.
            let room = Some(self.link.room()).filter(|&room| room >= PACKET_BYTES / 2).unwrap_or(PACKET_BYTES);
            let (now, later) = words.split_at(words.len().min((room - ORDER_BYTES) / width));
            self.order(Verb::Write, store, first..first + now.len(), width, now)?;
            (first, words) = (first + now.len(), later);
        }
        Ok(())
    }

    fn order(&mut self, verb: Verb, store: Store, at: Range<usize>, width: usize, words: &[i64]) -> Result<Ticket> {
        let (last_byte, last_word) = ((width - 1).into(), (at.len() - 1).into());
        let mut bytes =
            Order { verb, store, last_byte, address: at.start.into(), last_word }.word().to_le_bytes().to_vec();
        bytes.extend(words.iter().flat_map(|word| word.to_le_bytes().into_iter().take(width)));
        self.link.order(&bytes)
    }
}
