//! A bit for each of 65,536 vertices: whether it needs clipping. A write and a read each clock.

use hal6_blocks::prelude::*;

/// Four block RAMs. A block RAM's output comes late in the clock, so each has a register before the multiplexer.
#[derive(LogicBlock, Default)]
pub struct OutsideFlags {
    pub clock: Signal<In, Clock>,
    pub write_enable: Signal<In, bool>,
    pub write_address: Signal<In, U<16>>,
    pub write_data: Signal<In, bool>,
    pub read_address: Signal<In, U<16>>,
    pub read_data: Signal<Out, bool>,
    banks: [Ram<bool, 14>; 4],
    outputs: [DFF<bool>; 4],
    bank_read: Delay<U<2>, { OutsideFlags::LATENCY - 1 }>,
    chosen: DFF<bool>,
}

impl OutsideFlags {
    /// The clocks from `read_address` to `read_data`.
    pub const LATENCY: usize = RAM_LATENCY + 2;
}

impl Logic for OutsideFlags {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, chosen);
        clock!(self, clock, bank_read);
        self.bank_read.i.next = self.read_address.val().get_bits::<2>(14);
        for bank in 0..4 {
            self.banks[bank].clock.next = self.clock.val();
            self.banks[bank].write_enable.next =
                self.write_enable.val() && self.write_address.val().get_bits::<2>(14) == bank;
            self.banks[bank].write_address.next = self.write_address.val().get_bits::<14>(0);
            self.banks[bank].write_data.next = self.write_data.val();
            self.banks[bank].read_address.next = self.read_address.val().get_bits::<14>(0);
            self.outputs[bank].clock.next = self.clock.val();
            self.outputs[bank].d.next = self.banks[bank].read_data.val();
            if self.bank_read.o.val() == bank {
                self.chosen.d.next = self.outputs[bank].q.val();
            }
        }
        self.read_data.next = self.chosen.q.val();
    }
}

#[test]
fn the_latency_is_as_declared() {
    let mut bench = hal6_blocks::bench::Bench::new(OutsideFlags::default(), |unit| &mut unit.clock);
    (bench.write_enable.next, bench.write_address.next, bench.write_data.next) = (true, 0x8005.into(), true);
    bench.tick();
    (bench.write_enable.next, bench.read_address.next) = (false, 0x8005.into());
    assert_eq!(bench.clocks_until(|flags| flags.read_data.val()), OutsideFlags::LATENCY);
}
