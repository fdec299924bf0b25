//! A Rust constant as a signal. Named in an expression, it would become an undeclared wire.

use crate::prelude::*;

/// The code numbered `FIRST` + `OFFSET`, as a constant signal.
#[derive(LogicBlock)]
pub struct Code<T: Synth, const FIRST: usize, const OFFSET: usize = 0> {
    pub code: Signal<Out, T>,
    constant: Constant<T>,
}

impl<T: Synth + Packed, const FIRST: usize, const OFFSET: usize> Default for Code<T, FIRST, OFFSET> {
    fn default() -> Self {
        Self { code: Signal::default(), constant: Constant::new(T::unpack((FIRST + OFFSET) as u128)) }
    }
}

impl<T: Synth, const FIRST: usize, const OFFSET: usize> Logic for Code<T, FIRST, OFFSET> {
    #[hdl_gen]
    fn update(&mut self) {
        self.code.next = self.constant.val();
    }
}
