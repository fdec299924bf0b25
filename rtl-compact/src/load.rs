//! All that the host gives the pipeline: words for its memories and registers, one at a time.

use hal6_blocks::math::Code;
use hal6_blocks::prelude::*;
use hal6_protocol::compact::{Control, Store};
use hal6_protocol::port::Value;

record! {
    /// A word from the host, broadcast to every unit for one clock while the pipeline is idle.
    pub struct Load {
        value: Value,
        address: U<10>,
        /// `None` if there is no word.
        store: Store,
    }
}

/// Keeps one [`Control`].
#[derive(LogicBlock, Default)]
pub struct Register<T: Synth + Packed, const CONTROL: usize> {
    pub clock: Signal<In, Clock>,
    pub load: Signal<In, Load>,
    pub value: Signal<Out, T>,
    own: Code<Control, CONTROL>,
    named: Signal<Local, Control>,
    store: Signal<Local, Store>,
    kept: DFF<T>,
}

impl<T: Synth + Packed, const CONTROL: usize> Logic for Register<T, CONTROL> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, kept);
        self.value.next = self.kept.q.val();
        self.store.next = self.load.val().store;
        self.named.next = unsigned_cast(self.load.val().address);
        if self.store.val() == Store::Control && self.named.val() == self.own.code.val() {
            self.kept.d.next = unsigned_cast(self.load.val().value);
        }
    }
}
