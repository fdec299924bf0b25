//! The shader's arithmetic: multiply, add up, and scale. A term each clock.

use hal6_blocks::math::Scale255;
use hal6_blocks::prelude::*;
use hal6_protocol::compact::Scale;

record! {
    /// What becomes of a product.
    pub struct TermControl {
        /// There is a product in this clock.
        valid: bool,
        subtract: bool,
        /// It is the last of its sum.
        finishes: bool,
        /// It is the last of its fragment.
        ends: bool,
        scale: Scale,
        result: U<7>,
        channel: U<2>,
    }
}

/// Four bits times 13, by adding row to row. A row takes one logic cell a bit, which is less than
/// half of what yosys makes of `*`. No latency.
#[derive(LogicBlock, Default)]
struct Rows {
    digits: Signal<In, U<4>>,
    factor: Signal<In, U<13>>,
    product: Signal<Out, U<17>>,
    row: Signal<Local, U<14>>,
    below: Signal<Local, U<3>>,
}

impl Logic for Rows {
    #[hdl_gen]
    fn update(&mut self) {
        self.row.next = 0.into();
        self.below.next = 0.into();
        for digit in 0..4 {
            self.below.next = ((self.row.val().get_bits::<1>(0) << 2) | (self.below.val() >> 1)).into();
            self.row.next = (self.row.val() >> 1).into();
            if self.digits.val().get_bit(digit) {
                self.row.next = (self.row.val() + self.factor.val()).into();
            }
        }
        self.product.next = ((self.row.val() << 3) | self.below.val()).into();
    }
}

#[derive(LogicBlock, Default)]
pub struct Accumulator {
    pub clock: Signal<In, Clock>,
    pub value: Signal<In, U<8>>,
    pub factor: Signal<In, U<13>>,
    pub i: Signal<In, TermControl>,
    /// The channel, if `o` finishes a sum.
    pub channel: Signal<Out, U<8>>,
    pub o: Signal<Out, TermControl>,
    // Each name ends with the clocks since the term came.
    value_1: DFF<U<8>>,
    factor_1: DFF<U<13>>,
    halves: [Rows; 2],
    product: Signal<Local, U<21>>,
    /// Inverted, if it is to be subtracted.
    product_2: DFF<U<21>>,
    control_1: DFF<TermControl>,
    control_2: DFF<TermControl>,
    /// With a bit below, by which a subtraction's 1 is carried in.
    added: Signal<Local, U<22>>,
    sum_3: DFF<U<21>>,
    control_3: DFF<TermControl>,
    scale: Signal<Local, Scale>,
    unit: Scale255,
    channel_4: DFF<U<8>>,
    control_4: DFF<TermControl>,
}

impl Accumulator {
    /// The clocks from the inputs to the output.
    pub const LATENCY: usize = 4;
}

impl Logic for Accumulator {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, value_1, factor_1, product_2, sum_3, channel_4);
        dff_setup!(self, clock, control_1, control_2, control_3, control_4);
        self.control_1.d.next = self.i.val();
        self.control_2.d.next = self.control_1.q.val();
        self.control_3.d.next = self.control_2.q.val();
        self.control_4.d.next = self.control_3.q.val();
        self.o.next = self.control_4.q.val();

        self.factor_1.d.next = self.factor.val();
        self.value_1.d.next = 0.into();
        if self.i.val().valid {
            self.value_1.d.next = self.value.val();
        }

        for half in 0..2 {
            self.halves[half].digits.next = self.value_1.q.val().get_bits::<4>(4 * half);
            self.halves[half].factor.next = self.factor_1.q.val();
        }
        self.product.next = (self.halves[0].product.val() + (self.halves[1].product.val() << 4)).into();
        self.product_2.d.next = self.product.val();
        if self.control_1.q.val().subtract {
            self.product_2.d.next = (!self.product.val()).into();
        }

        self.added.next = ((self.product_2.q.val() << 1) | bits::<1>(self.control_2.q.val().subtract)).into();
        self.sum_3.d.next = (bits::<22>(self.added.val() + ((self.sum_3.q.val() << 1) | 1)) >> 1).into();
        // A sum starts with a product that is added.
        if self.control_3.q.val().finishes {
            self.sum_3.d.next = self.product_2.q.val();
        }

        self.unit.sum.next = self.sum_3.q.val();
        self.scale.next = self.control_3.q.val().scale;
        match self.scale.val() {
            Scale::Unit => self.channel_4.d.next = self.unit.channel.val(),
            Scale::Shares => {
                self.channel_4.d.next =
                    (self.sum_3.q.val().get_bits::<8>(13) + self.sum_3.q.val().get_bits::<1>(12)).into()
            }
            _ => self.channel_4.d.next = self.sum_3.q.val().get_bits::<8>(0),
        }
        self.channel.next = self.channel_4.q.val();
    }
}

latency_tests! {
    accumulator: Accumulator, i => o in Accumulator::LATENCY;
}
