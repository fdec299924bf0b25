//! The seven planes of a primitive, in block RAM. A pass over all of them takes 23 clocks: each is
//! added 12 bits at a time.

use hal6_blocks::prelude::*;
use hal6_protocol::compact::Store;
use hal6_protocol::port::Value;

use crate::load::Load;

codes! {
    /// What a pass gives for each plane.
    pub enum Pass {
        /// Its step in x.
        StepsX,
        /// Its step in y.
        StepsY,
        /// Its value.
        Stay,
        /// Its value after a move.
        Right,
        Left,
        Down,
    }

    /// The planes, in the order of a pass.
    pub enum Plane {
        Edge0,
        Edge1,
        Edge2,
        Weight0,
        Weight1,
        Weight2,
        Depth,
    }
}

#[derive(LogicBlock, Default)]
pub struct Planes {
    pub clock: Signal<In, Clock>,
    pub load: Signal<In, Load>,
    /// A pulse: begin a pass.
    pub start: Signal<In, bool>,
    /// Steady during it.
    pub pass: Signal<In, Pass>,
    /// In this clock `value` is that of `plane`. The last one's stays until the next pass.
    pub complete: Signal<Out, bool>,
    pub plane: Signal<Out, Plane>,
    pub value: Signal<Out, Value>,
    /// Between passes, the memory of the steps gives the patterns. Latency 1.
    pub pattern_address: Signal<In, U<8>>,
    pub pattern: Signal<Out, U<16>>,
    store: Signal<Local, Store>,
    steps: Ram<U<16>, 8>,
    values: Ram<U<12>, 5>,
    /// The digits that are read, added and written, and whether there is one.
    read: DFF<U<5>>,
    added: DFF<U<5>>,
    written: DFF<U<5>>,
    reading: DFF<bool>,
    adding: DFF<bool>,
    writing: DFF<bool>,
    moves: Signal<Local, bool>,
    old: Signal<Local, U<12>>,
    step: Signal<Local, U<12>>,
    carry: DFF<U<1>>,
    /// With a bit below for the carry in, and one above for the carry out.
    sum: Signal<Local, U<14>>,
    digits: DFF<Value>,
    /// The plane that is being added, and its digit that is being read.
    number: DFF<U<3>>,
    third: DFF<U<2>>,
    whole: DFF<bool>,
}

impl Logic for Planes {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, read, added, written, reading, adding, writing, carry, digits, number, third, whole);
        clock!(self, clock, steps, values);
        self.moves.next = self.pass.val() != Pass::StepsX && self.pass.val() != Pass::StepsY;

        // Read a digit.
        self.values.read_address.next = self.read.q.val();
        self.steps.read_address.next = self.pattern_address.val();
        self.pattern.next = self.steps.read_data.val();
        self.third.d.next = 0.into();
        if self.reading.q.val() {
            self.steps.read_address.next = ((self.read.q.val() << 1)
                | bits::<1>(self.pass.val() == Pass::StepsY || self.pass.val() == Pass::Down))
            .into();
            self.read.d.next = (self.read.q.val() + 1).into();
            self.reading.d.next = self.read.q.val() != 20;
            if !self.third.q.val().get_bit(1) {
                self.third.d.next = (self.third.q.val() + 1).into();
            }
        } else {
            self.read.d.next = 0.into();
            self.reading.d.next = self.start.val();
        }
        self.added.d.next = self.read.q.val();
        self.adding.d.next = self.reading.q.val();

        // Add it.
        self.old.next = 0.into();
        if self.moves.val() {
            self.old.next = self.values.read_data.val();
        }
        match self.pass.val() {
            Pass::Stay => self.step.next = 0.into(),
            Pass::Left => self.step.next = (!self.steps.read_data.val()).into(),
            _ => self.step.next = self.steps.read_data.val().get_bits::<12>(0),
        }
        self.sum.next = (((self.old.val() << 1) | 1) + ((self.step.val() << 1) | self.carry.q.val())).into();
        self.carry.d.next = self.sum.val().get_bits::<1>(13);
        if !self.third.q.val().any() {
            self.carry.d.next = bits::<1>(self.pass.val() == Pass::Left).into();
        }
        if self.adding.q.val() {
            self.digits.d.next = ((self.sum.val().get_bits::<12>(1) << 24) | (self.digits.q.val() >> 12)).into();
        }
        self.written.d.next = self.added.q.val();
        self.writing.d.next = self.adding.q.val();

        // Write it back.
        self.store.next = self.load.val().store;
        self.steps.write_enable.next = self.store.val() == Store::Steps;
        self.steps.write_address.next = self.load.val().address.to_bits().into();
        self.steps.write_data.next = self.load.val().value.to_bits().into();
        self.values.write_enable.next = self.store.val() == Store::Values;
        self.values.write_address.next = self.load.val().address.to_bits().into();
        self.values.write_data.next = self.load.val().value.to_bits().into();
        if self.writing.q.val() {
            self.values.write_enable.next = self.moves.val();
            self.values.write_address.next = self.written.q.val();
            self.values.write_data.next = self.digits.q.val().get_bits::<12>(24);
        }
        self.whole.d.next = self.adding.q.val() && !self.third.q.val().any();
        self.complete.next = self.whole.q.val();
        if self.start.val() {
            self.number.d.next = 0.into();
        } else if self.whole.q.val() {
            self.number.d.next = (self.number.q.val() + 1).into();
        }
        self.plane.next = unsigned_cast(self.number.q.val());
        self.value.next = self.digits.q.val();
    }
}
