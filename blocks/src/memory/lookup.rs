//! A decoder that is written as a Rust function, and becomes a ROM in logic.

use crate::prelude::*;

/// Gives `T::from(key)`, for each of the `N` codes of `K`. A key has at most 5 bits.
#[derive(LogicBlock)]
pub struct Lookup<K: Synth + Packed, T: Synth, const N: usize> {
    pub key: Signal<In, K>,
    pub value: Signal<Out, T>,
    entries: [Constant<T>; N],
    code: Signal<Local, U<5>>,
}

impl<K: Synth + Packed, T: Synth + From<K>, const N: usize> Default for Lookup<K, T, N> {
    fn default() -> Self {
        const { assert!(K::WIDTH <= 5) };
        let entries = std::array::from_fn(|code| Constant::new(T::from(K::unpack(code as u128))));
        Self { key: Signal::default(), value: Signal::default(), entries, code: Signal::default() }
    }
}

impl<K: Synth + Packed, T: Synth, const N: usize> Logic for Lookup<K, T, N> {
    #[hdl_gen]
    fn update(&mut self) {
        self.code.next = unsigned_cast(self.key.val());
        self.value.next = self.entries[0].val();
        for index in 1..N {
            if self.code.val() == index {
                self.value.next = self.entries[index].val();
            }
        }
    }
}
