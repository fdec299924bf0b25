//! Decodes a stage's operations into the settings of the combiner's multiplexers, by the table in [`formula`].

use hal6_protocol::formula::{self, ARG1, ARG2, ONE, Product, StageInput, ZERO};
use hal6_protocol::state::{Argument, CombinerState, Source, TextureOp};

use crate::memory::Lookup;
use crate::prelude::*;

record! {
    /// An operation as arg2 × factor + addend, which needs only one multiplier.
    pub struct Controls {
        /// arg1 − arg2 is multiplied in place of arg2.
        difference: bool,
        factor: StageInput,
        /// The factor is complemented.
        invert: bool,
        addend: StageInput,
        /// A half is subtracted.
        centered: bool,
        /// The result is then doubled this many times.
        doublings: U<2>,
        /// The result is the dot product instead.
        dot: bool,
        /// The first argument is `CURRENT`.
        passes_current: bool,
        /// `StageInput::Alpha` is the alpha of `alpha_source`, not of the first argument.
        own_alpha: bool,
        alpha_source: Source,
    }

    /// The colour half or the alpha half of a stage.
    pub struct Operation {
        controls: Controls,
        arg1: Argument,
        arg2: Argument,
    }
}

impl From<TextureOp> for Controls {
    /// Fits an operation's sum of products to the one multiplier. It panics if the sum does not fit.
    fn from(op: TextureOp) -> Self {
        let formula = formula::stage(op);
        let is_plain = |term: Product<_>| term == term.value * ONE;
        let factor_of_arg2 = |term: Product<_>| {
            let factor = [term.value, term.factor].into_iter().find(|&x| term == x * ARG2 || term == ARG2 * x);
            factor.unwrap_or_else(|| panic!("{op:?} has a product that is not of the second argument"))
        };
        let (difference, factor, addend) = match formula.products[..] {
            _ if formula.dot_product => (false, ZERO, ZERO),
            [only] if is_plain(only) => (false, ZERO, only.value),
            [only] => (false, factor_of_arg2(only), ZERO),
            [first, second] if [first, second] == [ARG1 * ONE, -(ARG2 * ONE)] => (true, ONE, ZERO),
            [first, second] if is_plain(first) => (false, factor_of_arg2(second), first.value),
            // A lerp: a × t + b × (1 − t) is (a − b) × t + b.
            [first, second] if [first, second] == [ARG1 * first.factor, ARG2 * !first.factor] => {
                (true, first.factor, ARG2)
            }
            _ => panic!("{op:?} needs more than one multiplier"),
        };
        assert!(!addend.complement, "{op:?} adds a complement");
        Self {
            difference,
            factor: factor.input,
            invert: factor.complement,
            addend: addend.input,
            centered: formula.signed,
            doublings: formula.doublings.into(),
            dot: formula.dot_product,
            passes_current: formula.passes_current,
            own_alpha: formula.alpha.is_some(),
            alpha_source: formula.alpha.unwrap_or_default(),
        }
    }
}

/// The two operations that a stage really carries out.
#[derive(LogicBlock, Default)]
pub struct Operations {
    pub stage: Signal<In, CombinerState>,
    pub color: Signal<Out, Operation>,
    pub alpha: Signal<Out, Operation>,
    color_op: Lookup<TextureOp, Controls, { TextureOp::ALL.len() }>,
    alpha_op: Lookup<TextureOp, Controls, { TextureOp::ALL.len() }>,
    current: Signal<Local, Source>,
    color_half: Signal<Local, Operation>,
}

impl Logic for Operations {
    #[hdl_gen]
    fn update(&mut self) {
        self.color_op.key.next = self.stage.val().color_op;
        self.color_half.next.controls = self.color_op.value.val();
        self.color_half.next.arg1 = self.stage.val().color_arg1;
        self.color_half.next.arg2 = self.stage.val().color_arg2;
        self.color.next = self.color_half.val();
        self.current.next = Source::Current;
        if self.color_op.value.val().passes_current {
            self.color.next.arg1 = unsigned_cast(self.current.val());
        }

        self.alpha_op.key.next = self.stage.val().alpha_op;
        self.alpha.next.controls = self.alpha_op.value.val();
        self.alpha.next.arg1 = self.stage.val().alpha_arg1;
        self.alpha.next.arg2 = self.stage.val().alpha_arg2;
        // A dot product as the colour operation gives the alpha too.
        if self.color_op.value.val().dot {
            self.alpha.next = self.color_half.val();
        }
    }
}
