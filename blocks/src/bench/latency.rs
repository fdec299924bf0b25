//! Measures a block's latency, to check the constant that it declares.

use rand::Rng;

use super::{Bench, rng};
use crate::prelude::*;

impl<B: Block> Bench<B> {
    /// Runs until a condition holds, and gives the clocks that took.
    pub fn clocks_until(&mut self, condition: impl Fn(&B) -> bool) -> usize {
        for clocks in 1..1000 {
            self.tick();
            if condition(self) {
                return clocks;
            }
        }
        panic!("the condition never holds");
    }

    /// Steps the inputs to random values many times. Gives the most clocks that the output took to reach its new value,
    /// if that is at most `limit`.
    pub fn latency<T: PartialEq>(
        &mut self,
        limit: usize,
        drive: impl Fn(&mut B, &mut dyn FnMut() -> u128),
        output: impl Fn(&B) -> T,
    ) -> usize {
        let (mut rng, mut latency) = (rng(), 0);
        for _ in 0..40 {
            drive(self, &mut || rng.random());
            self.settle();
            for clock in 1..=limit {
                let before = output(self);
                self.tick();
                if output(self) != before {
                    latency = latency.max(clock);
                }
            }
        }
        latency
    }
}

/// Declares a test for each line `name: Block, input, ... => output in LATENCY;`.
#[doc(hidden)]
#[macro_export]
macro_rules! latency_tests {
    ($($name:ident: $Block:ty, $($($input:ident).+ $([$index:literal])?),+ => $output:ident in $latency:expr;)*) => {
        #[cfg(test)]
        mod latency {
            use super::*;
            $(
                #[test]
                fn $name() {
                    let found = $crate::bench::Bench::new(<$Block>::default(), |block| &mut block.clock).latency(
                        $latency + 4,
                        |block, random| { $(block.$($input).+ $([$index])?.next = Packed::unpack(random());)+ },
                        |block| block.$output.val(),
                    );
                    assert_eq!(found, $latency, "the block's latency is not the one that it declares");
                }
            )*
        }
    };
}
