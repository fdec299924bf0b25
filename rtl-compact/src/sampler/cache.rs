//! The texture cache. The host decides where pages lie, so this only looks one up: by linear probing from
//! the page's home slot, as far as `Reach` says, at 2 clocks a slot. If the page is not there, it tells the host.

use hal6_blocks::math::Code;
use hal6_blocks::prelude::*;
use hal6_protocol::compact::{Control, MISS_TABLE, Miss, Page, Store};

use crate::load::{Load, Register};

codes! {
    enum Search {
        Idle,
        /// A tag is read, and compared.
        Probe,
        Compare,
        /// The same for the miss that was last reported from this entry of the miss table.
        Recall,
        Check,
        Report,
    }
}

#[derive(LogicBlock, Default)]
pub struct Cache {
    pub clock: Signal<In, Clock>,
    pub load: Signal<In, Load>,
    /// A pulse: look for a word of a page. These stay until the search `ends`.
    pub start: Signal<In, bool>,
    pub wanted: Signal<In, Miss>,
    pub home: Signal<In, U<6>>,
    pub within_page: Signal<In, U<4>>,
    pub ends: Signal<Out, bool>,
    /// The word to read between searches.
    pub address: Signal<In, U<10>>,
    /// It comes a clock after its address, or after the search ends.
    pub word: Signal<Out, Word>,
    pub misses: Tx<Miss>,
    words: Ram<Word, 10>,
    reach: Register<U<6>, { Control::Reach as usize }>,
    miss_table: Code<U<10>, MISS_TABLE>,
    store: Signal<Local, Store>,
    search: DFF<Search>,
    slot: DFF<U<6>>,
    probes: DFF<U<6>>,
    seen: Signal<Local, Miss>,
    page: Signal<Local, Page>,
    same_page: Signal<Local, bool>,
}

impl Logic for Cache {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, search, slot, probes);
        clock!(self, clock, words, reach);
        self.reach.load.next = self.load.val();
        self.word.next = self.words.read_data.val();
        self.misses.valid.next = self.search.q.val() == Search::Report;
        self.misses.data.next = self.wanted.val();
        self.seen.next = unsigned_cast(self.word.val());
        self.page.next = self.wanted.val().page;
        self.same_page.next = self.seen.val().page == self.page.val();

        self.store.next = self.load.val().store;
        self.words.write_enable.next = self.store.val() == Store::Cache;
        self.words.write_address.next = self.load.val().address;
        self.words.write_data.next = self.load.val().value.to_bits().into();

        self.ends.next = false;
        self.words.read_address.next = (self.miss_table.code.val() | self.slot.q.val().get_bits::<5>(0)).into();
        match self.search.q.val() {
            Search::Idle => {
                self.words.read_address.next = self.address.val();
                self.slot.d.next = self.home.val();
                self.probes.d.next = 0.into();
                if self.start.val() {
                    self.search.d.next = Search::Probe;
                }
            }
            Search::Probe => {
                self.words.read_address.next = self.slot.q.val().to_bits().into();
                self.search.d.next = Search::Compare;
            }
            Search::Compare => {
                self.words.read_address.next = ((self.slot.q.val() << 4) | self.within_page.val()).into();
                self.slot.d.next = (self.slot.q.val() + 1).into();
                self.probes.d.next = (self.probes.q.val() + 1).into();
                self.ends.next = self.same_page.val();
                self.search.d.next = Search::Probe;
                if self.probes.q.val() == self.reach.value.val() {
                    self.search.d.next = Search::Recall;
                }
            }
            Search::Recall => self.search.d.next = Search::Check,
            Search::Check => {
                self.ends.next = self.same_page.val() && self.seen.val().turn == self.wanted.val().turn;
                self.search.d.next = Search::Report;
            }
            _ => {
                self.words.write_enable.next = true;
                self.words.write_address.next =
                    (self.miss_table.code.val() | self.slot.q.val().get_bits::<5>(0)).into();
                self.words.write_data.next = unsigned_cast(self.wanted.val());
                self.ends.next = self.misses.ready.val();
            }
        }
        if self.ends.val() {
            self.search.d.next = Search::Idle;
        }
    }
}
