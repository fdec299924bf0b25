//! Where a unit keeps the words that the loader broadcasts: state for a draw, attributes for a primitive.

use hal6_blocks::math::Code;
use hal6_blocks::prelude::*;
use hal6_protocol::port::Port;
use hal6_protocol::state::GlobalWord;

use super::{AttributeWrite, Slot, StatePart, StateWrite};

/// The clocks of a look-up in a table that is in logic cells: by slot here, or by stage in the texture unit.
pub const TABLE_LATENCY: usize = 1;

/// Keeps one [`GlobalWord`].
#[derive(LogicBlock, Default)]
pub struct Global<T: Synth + Packed, const WORD: usize> {
    pub clock: Signal<In, Clock>,
    pub state: Signal<In, StateWrite>,
    pub value: Signal<Out, T>,
    word: Code<GlobalWord, WORD>,
    part: Signal<Local, StatePart>,
    kept: DFF<T>,
}

impl<T: Synth + Packed, const WORD: usize> Logic for Global<T, WORD> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, kept);
        self.value.next = self.kept.q.val();
        self.part.next = self.state.val().part;
        if self.part.val() == StatePart::Global && self.state.val().global == self.word.code.val() {
            self.kept.d.next = unsigned_cast(self.state.val().value);
        }
    }
}

/// Keeps the low `N` bits of the [`Port`] `OFFSET` after `PORT`, for every primitive.
#[derive(LogicBlock, Default)]
pub struct SlotTable<const N: usize, const PORT: usize, const OFFSET: usize = 0> {
    pub clock: Signal<In, Clock>,
    pub attribute: Signal<In, AttributeWrite>,
    pub slot: Signal<In, Slot>,
    pub value: Signal<Out, U<N>>,
    port: Code<Port, PORT, OFFSET>,
    values: SmallRam<U<N>, 4>,
    found: DFF<U<N>>,
}

impl<const N: usize, const PORT: usize, const OFFSET: usize> Logic for SlotTable<N, PORT, OFFSET> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, found);
        clock!(self, clock, values);
        self.values.write_enable.next = self.attribute.val().port == self.port.code.val();
        self.values.write_address.next = self.attribute.val().slot;
        self.values.write_data.next = self.attribute.val().value.to_bits().into();
        self.values.read_address.next = self.slot.val();
        self.found.d.next = self.values.read_data.val();
        self.value.next = self.found.q.val();
    }
}
