//! The DVI transmitter: three TMDS data lanes and a clock lane. Each lane sends ten bits for a pixel, two in each
//! serial clock, through double-data-rate pads.

use hal6_blocks::prelude::*;

use super::Pixel;
use super::crossing::Crossing;
use super::tmds::Encoder;

/// The encoders and serializers.
#[derive(LogicBlock, Default)]
pub struct Dvi {
    /// The clock of `pixel` and `advance`: at least twice the pixel rate.
    pub core_clock: Signal<In, Clock>,
    /// From scan-out.
    pub pixel: Signal<In, Pixel>,
    /// `pixel` is taken.
    pub advance: Signal<Out, bool>,
    /// Five times the pixel rate.
    pub serial_clock: Signal<In, Clock>,
    /// The bits for the first half of a serial clock: from bit 0 up, blue, green, red and clock.
    pub early: Signal<Out, U<4>>,
    /// The bits for the second half.
    pub late: Signal<Out, U<4>>,
    crossing: Crossing,
    encoders: [Encoder; 3],
    shifters: [DFF<U<10>>; 4],
    phase: DFF<U<3>>,
    loading: DFF<bool>,
    color: Signal<Local, U<24>>,
    early_bits: Signal<Local, U<4>>,
    late_bits: Signal<Local, U<4>>,
}

impl Logic for Dvi {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, serial_clock, phase, loading);
        self.loading.d.next = self.phase.q.val() == 3;
        self.phase.d.next = (self.phase.q.val() + 1).into();
        if self.loading.q.val() {
            self.phase.d.next = 0.into();
        }

        self.crossing.core_clock.next = self.core_clock.val();
        self.crossing.i.next = self.pixel.val();
        self.advance.next = self.crossing.taken.val();
        self.crossing.serial_clock.next = self.serial_clock.val();
        self.crossing.advance.next = self.loading.q.val();

        self.color.next = self.crossing.o.val().color;
        for lane in 0..3 {
            self.encoders[lane].clock.next = self.serial_clock.val();
            self.encoders[lane].advance.next = self.loading.q.val();
            self.encoders[lane].visible.next = self.crossing.o.val().visible;
            self.encoders[lane].value.next = self.color.val().get_bits::<8>(lane * 8);
            self.encoders[lane].control.next = 0.into();
            self.shifters[lane].d.next = self.encoders[lane].symbol.val();
        }
        // Blue carries the sync pulses, which in this mode are low.
        self.encoders[0].control.next =
            ((bits::<2>(self.crossing.o.val().hsync) | (bits::<2>(self.crossing.o.val().vsync) << 1)) ^ 3).into();
        self.shifters[3].d.next = 0b00_0001_1111.into();

        self.early_bits.next = 0.into();
        self.late_bits.next = 0.into();
        for lane in 0..4 {
            self.shifters[lane].clock.next = self.serial_clock.val();
            if !self.loading.q.val() {
                self.shifters[lane].d.next = (self.shifters[lane].q.val() >> 2).into();
            }
            self.early_bits.next =
                (self.early_bits.val() | (self.shifters[lane].q.val().get_bits::<1>(0) << lane)).into();
            self.late_bits.next =
                (self.late_bits.val() | (self.shifters[lane].q.val().get_bits::<1>(1) << lane)).into();
        }
        self.early.next = self.early_bits.val();
        self.late.next = self.late_bits.val();
    }
}
