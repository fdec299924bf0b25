//! Which page a texel is in, where in it, and where the search for the page starts. No latency.

use hal6_blocks::prelude::*;
use hal6_protocol::compact::{Binding, FIRST_SLOT, Page, SLOTS};

#[derive(LogicBlock, Default)]
pub struct PageAddress {
    pub binding: Signal<In, Binding>,
    pub level: Signal<In, U<4>>,
    pub x: Signal<In, U<10>>,
    pub y: Signal<In, U<10>>,
    /// The word that is wanted of a DXT block.
    pub of_block: Signal<In, U<2>>,
    pub page: Signal<Out, Page>,
    /// The page's [`Page::home`].
    pub home: Signal<Out, U<6>>,
    /// The texel's word in the page.
    pub word: Signal<Out, U<4>>,
    /// The column of that word in the level.
    across: Signal<Local, U<10>>,
    within_column: Signal<Local, U<2>>,
    hash: Signal<Local, U<6>>,
}

const _: () = assert!(FIRST_SLOT == 8 && SLOTS - FIRST_SLOT == 56);

impl Logic for PageAddress {
    #[hdl_gen]
    fn update(&mut self) {
        self.across.next = (self.x.val() >> 1).into();
        self.within_column.next = self.y.val().get_bits::<2>(0);
        if self.binding.val().long {
            self.across.next = self.x.val();
        } else if self.binding.val().compressed {
            self.across.next = (self.x.val() >> 2).into();
            self.within_column.next = self.of_block.val();
        }
        self.word.next = ((self.within_column.val() << 2) | self.across.val().get_bits::<2>(0)).into();
        self.page.next.column = self.across.val().get_bits::<8>(2);
        self.page.next.row = self.y.val().get_bits::<8>(2);
        self.page.next.level = self.level.val();
        self.page.next.texture = self.binding.val().texture;

        self.hash.next = (((self.y.val().get_bits::<1>(4) << 5)
            | (self.level.val().get_bits::<1>(0) << 4)
            | (self.y.val().get_bits::<2>(2) << 2)
            | self.across.val().get_bits::<2>(2))
            ^ self.binding.val().texture)
            .into();
        self.home.next = self.hash.val();
        if !self.hash.val().get_bits::<3>(3).any() {
            self.home.next = (self.hash.val() | 56).into();
        }
    }
}
