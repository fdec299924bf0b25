//! Manages the board's texture cache, which is a hash table of texture pages with linear probing.
//!
//! A page's *home* is the slot that it hashes to. It takes the first slot from there on that the part being drawn does
//! not need. Keeping older pages would save less than the longer searches would cost.

use hal6_api::Result;
use hal6_protocol::compact::{Control, FIRST_SLOT, PAGE_WORDS, Page, SLOTS, Store};
use hal6_protocol::layout::Packed;
use hal6_protocol::number::U;

use super::board::Board;
use super::pages;
use crate::Transport;
use crate::convert::BoardTexture;

/// The pages that the cache holds.
pub const CAPACITY: usize = SLOTS - FIRST_SLOT;

/// A page of the pass's texture of that index. Its own `texture` field is 0.
pub type PageOf = (usize, Page);

pub struct Cache<'a> {
    textures: &'a [&'a BoardTexture],
    /// The texture that has each number.
    numbered: [Option<usize>; 256],
    last_number: u8,
    slots: [Option<PageOf>; SLOTS],
}

impl<'a> Cache<'a> {
    pub fn new(textures: &'a [&'a BoardTexture]) -> Self {
        // The first number is chosen so that the pages of a small texture all hash to different slots.
        Self { textures, numbered: [None; 256], last_number: 235, slots: [None; SLOTS] }
    }

    /// The number by which the board knows a texture. Assigning a new number evicts the texture that had it, which is
    /// never one of `others`.
    pub fn number(&mut self, texture: usize, others: &[usize]) -> u8 {
        if let Some(number) = self.numbered.iter().position(|&held| held == Some(texture)) {
            return number as u8;
        }
        loop {
            // An odd stride visits every number, and spreads the homes of successive textures.
            self.last_number = self.last_number.wrapping_add(37);
            let held = self.numbered[usize::from(self.last_number)];
            if self.last_number != 0 && held.is_none_or(|held| !others.contains(&held)) {
                self.drop_if(|(texture, _)| Some(texture) == held);
                self.numbered[usize::from(self.last_number)] = Some(texture);
                return self.last_number;
            }
        }
    }

    /// Evicts pages.
    pub fn drop_if(&mut self, unwanted: impl Fn(PageOf) -> bool) {
        self.slots.iter_mut().for_each(|slot| _ = slot.take_if(|&mut page| unwanted(page)));
    }

    fn tag(&self, (texture, page): PageOf) -> Page {
        let number = self.numbered.iter().position(|&held| held == Some(texture));
        Page { texture: number.expect("a texture is numbered as it is bound").into(), ..page }
    }

    /// Makes sure that the sampler finds these pages, of which there are at most [`CAPACITY`].
    pub fn hold(&mut self, board: &mut Board<impl Transport>, wanted: &[PageOf]) -> Result<()> {
        let (mut reach, mut words) = (0, Vec::new());
        for &page in wanted {
            let home = self.tag(page).home();
            let probe_sequence = || {
                (0..SLOTS).map(|distance| (distance, (home + distance) % SLOTS)).filter(|&(_, slot)| slot >= FIRST_SLOT)
            };
            let held = probe_sequence().find(|&(_, slot)| self.slots[slot] == Some(page));
            let spare =
                || probe_sequence().find(|&(_, slot)| self.slots[slot].is_none_or(|other| !wanted.contains(&other)));
            let (distance, slot) = held.or_else(spare).expect("the pages fit");
            (reach, self.slots[slot]) = (reach.max(distance), Some(page));
            if held.is_some() {
                continue;
            }
            words.extend((slot * PAGE_WORDS..).zip(pages::words(&self.textures[page.0].texture, page.1)));
            board.counted.texture_misses += 1;
        }
        words.extend(self.slots.iter().map(|slot| slot.map_or(0, |page| self.tag(page).word())).enumerate());
        board.write(Store::Cache, words.into_iter().map(|(address, word)| (address, word.into())))?;
        board.control(Control::Reach, U::<6>::from(reach))
    }
}
