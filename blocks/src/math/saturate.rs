//! Narrowing a number without letting it wrap.

use crate::prelude::*;

/// An unsigned number of `N` bits, limited to the largest of `M` bits.
#[derive(LogicBlock, Default)]
pub struct Saturate<const N: usize, const M: usize> {
    pub i: Signal<In, U<N>>,
    pub o: Signal<Out, U<M>>,
}

impl<const N: usize, const M: usize> Logic for Saturate<N, M> {
    #[hdl_gen]
    fn update(&mut self) {
        self.o.next = self.i.val().get_bits::<M>(0);
        if self.i.val() != self.i.val().get_bits::<M>(0) {
            self.o.next = (!bits::<M>(0)).into();
        }
    }
}

/// A signed number of `N` bits, limited to the range of an unsigned one of `M` bits.
#[derive(LogicBlock, Default)]
pub struct Clamp<const N: usize, const M: usize> {
    pub i: Signal<In, U<N>>,
    pub o: Signal<Out, U<M>>,
    upper: Saturate<N, M>,
}

impl<const N: usize, const M: usize> Logic for Clamp<N, M> {
    #[hdl_gen]
    fn update(&mut self) {
        self.upper.i.next = self.i.val();
        self.o.next = self.upper.o.val();
        if signed_cast(self.i.val()) < 0.to_signed_bits() {
            self.o.next = 0.into();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stream::settle;

    #[test]
    fn every_number_is_clamped() {
        let mut clamp = Clamp::<7, 4>::default();
        for number in -64..64 {
            clamp.i.next = U::new(number);
            settle(&mut clamp).unwrap();
            assert_eq!(clamp.o.val(), U::<4>::new(number.clamp(0, 15)));
        }
    }
}
