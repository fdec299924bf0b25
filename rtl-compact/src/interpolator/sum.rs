//! The interpolator's running sum, with four fraction bits. It takes a term each clock.

use hal6_blocks::prelude::*;
use hal6_protocol::port::Value;

codes! {
    /// What happens to the sum.
    pub enum Action {
        Keep,
        Clear,
        /// It becomes a half, so that it ends rounded.
        Half,
        /// It becomes the fragment's z.
        TakeZ,
        /// It keeps the 32 bits that are w.
        TakeW,
        /// The product is added, or the word from memory.
        Product,
        Word,
    }
}

#[derive(LogicBlock, Default)]
pub struct Sum {
    pub clock: Signal<In, Clock>,
    pub action: Signal<In, Action>,
    /// The term is subtracted instead.
    pub subtract: Signal<In, bool>,
    /// The product's whole part, its fraction, and which bits of that count.
    pub whole: Signal<In, U<37>>,
    pub fraction: Signal<In, U<4>>,
    pub precision: Signal<In, U<4>>,
    pub word: Signal<In, Value>,
    pub z: Signal<In, U<24>>,
    /// The sum's whole part, signed.
    pub value: Signal<Out, U<37>>,
    total: DFF<U<41>>,
    /// These two have a bit below, by which a subtraction's 1 is carried in.
    term: Signal<Local, U<42>>,
    added: Signal<Local, U<42>>,
}

impl Logic for Sum {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, total);
        self.value.next = self.total.q.val().get_bits::<37>(4);
        self.term.next = ((self.whole.val() << 5) | ((self.fraction.val() & self.precision.val()) << 1)).into();
        if self.action.val() == Action::Word {
            self.term.next = (signed_cast(self.word.val()) << 5).into();
        }
        if self.subtract.val() {
            self.term.next = (!self.term.val()).into();
        }
        self.added.next = (((self.total.q.val() << 1) | 1) + self.term.val()).into();
        match self.action.val() {
            Action::Keep => {}
            Action::Clear => self.total.d.next = 0.into(),
            Action::Half => self.total.d.next = 8.into(),
            Action::TakeZ => self.total.d.next = (self.z.val() << 4).into(),
            Action::TakeW => self.total.d.next = self.total.q.val().get_bits::<36>(0).to_bits().into(),
            _ => self.total.d.next = self.added.val().get_bits::<41>(1),
        }
    }
}
