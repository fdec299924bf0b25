//! The filter is a stack of colours and one lerp, which mixes the top two, a channel each clock.
//! A bilinear sample is push, push, mix, push, push, mix, mix; a trilinear one, that twice and a mix.

use hal6_blocks::math::{Code, Lerp};
use hal6_blocks::prelude::*;

/// The last clock of a mix, in which the fourth channel leaves the lerp.
const LAST_CLOCK: usize = Lerp::LATENCY + 3;
const _: () = assert!(LAST_CLOCK < 8, "`clocks` is too narrow");

#[derive(LogicBlock, Default)]
pub struct Filter {
    pub clock: Signal<In, Clock>,
    /// Push `tap`.
    pub push: Signal<In, bool>,
    pub tap: Signal<In, Word>,
    /// Mix; high until `mixed`.
    pub mix: Signal<In, bool>,
    /// The top colour's weight.
    pub weight: Signal<In, LerpWeight>,
    /// This is a mix's last clock.
    pub mixed: Signal<Out, bool>,
    pub color: Signal<Out, Word>,
    uppermost: DFF<Word>,
    beneath: DFF<U<96>>,
    clocks: DFF<U<3>>,
    last_clock: Code<U<3>, LAST_CLOCK>,
    lerp: Lerp,
}

impl Logic for Filter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, uppermost, beneath, clocks);
        clock!(self, clock, lerp);
        self.color.next = self.uppermost.q.val();
        self.lerp.from.next = self.beneath.q.val().get_bits::<8>(0);
        self.lerp.to.next = self.uppermost.q.val().get_bits::<8>(0);
        self.lerp.weight.next = self.weight.val();
        self.mixed.next = self.clocks.q.val() == self.last_clock.code.val();
        self.clocks.d.next = 0.into();
        if self.push.val() {
            self.uppermost.d.next = self.tap.val();
            self.beneath.d.next = ((self.beneath.q.val() << 32) | self.uppermost.q.val()).into();
        } else if self.mix.val() {
            // Channels leave at the bottom, and their mixtures come in at the top.
            self.uppermost.d.next = ((self.lerp.mixed.val() << 24) | (self.uppermost.q.val() >> 8)).into();
            if !self.clocks.q.val().get_bit(2) {
                self.beneath.d.next = (self.beneath.q.val() >> 8).into();
            }
            if self.clocks.q.val() != self.last_clock.code.val() {
                self.clocks.d.next = (self.clocks.q.val() + 1).into();
            }
        }
    }
}
