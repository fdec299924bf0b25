//! What a board says of itself: the protocol's version, then its `BoardInfo`.

use hal6_protocol::VERSION;
use hal6_protocol::packet::BoardInfo;

use crate::prelude::*;

/// The body of an `Identity` packet.
#[derive(LogicBlock)]
pub struct Identity {
    /// Which word of the packet, from 1 to 5; the envelope is word 0.
    pub index: Signal<In, U<3>>,
    pub word: Signal<Out, Word>,
    words: [Constant<Word>; 5],
}

impl Identity {
    pub fn new(info: BoardInfo) -> Self {
        Self::of_revision(info, 0)
    }

    /// The same, with a revision in the last byte.
    pub fn of_revision(info: BoardInfo, revision: u32) -> Self {
        let body = u128::from(revision) << 120 | info.pack();
        let word = |index| if index == 0 { VERSION.into() } else { Word::unpack(body >> (32 * (index - 1))) };
        let words = std::array::from_fn(|index| Constant::new(word(index)));
        Self { index: Signal::default(), word: Signal::default(), words }
    }
}

impl Default for Identity {
    fn default() -> Self {
        Self::new(BoardInfo::default())
    }
}

impl Logic for Identity {
    #[hdl_gen]
    fn update(&mut self) {
        self.word.next = 0.into();
        for word in 0..5 {
            if self.index.val() == word + 1 {
                self.word.next = self.words[word].val();
            }
        }
    }
}
