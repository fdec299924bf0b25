use hal6_blocks::bench::{Bench, Sink, Source, rng};
use hal6_blocks::prelude::*;
use rand::Rng;

use super::{Bridge, Chip, Driven, describe_fault};

/// The bridge and the chip, on their two clocks. The host and the core each send and take bytes.
#[derive(LogicBlock, Default)]
struct Linked {
    clock: Signal<In, Clock>,
    chip_clock: Signal<In, Clock>,
    from_host: Rx<U<8>>,
    to_host: Tx<U<8>>,
    from_core: Rx<U<8>>,
    to_core: Tx<U<8>>,
    fault: Signal<Out, U<8>>,
    bridge: Bridge,
    chip: Chip,
}

impl Logic for Linked {
    #[hdl_gen]
    fn update(&mut self) {
        self.bridge.clock.next = self.clock.val();
        self.bridge.chip_clock.next = self.chip_clock.val();
        self.chip.usb_clock.next = self.clock.val();
        self.chip.clock.next = self.chip_clock.val();
        self.chip.driven.next = self.bridge.driven.val();
        self.bridge.sensed.next = self.chip.sensed.val();
        self.fault.next = self.chip.fault.val();
        Rx::<U<8>>::link(&mut self.from_host, &mut self.chip.from_host);
        Tx::<U<8>>::link(&mut self.to_host, &mut self.chip.to_host);
        Rx::<U<8>>::link(&mut self.from_core, &mut self.bridge.i);
        Tx::<U<8>>::link(&mut self.to_core, &mut self.bridge.o);
    }
}

/// Sends so many bytes to the core and to the host, which take them with these chances. The chip's clock has an edge
/// in the core's clocks for which `edge` says so. Gives the core's clocks.
fn exchange(counts: [usize; 2], chances: [f64; 2], mut edge: impl FnMut(u64) -> bool) -> u64 {
    let mut rng = rng();
    let bytes = counts.map(|count| Vec::from_iter((0..count).map(|_| U::<8>::new(rng.random()))));
    let (mut sources, mut sinks) = (bytes.clone().map(|bytes| Source::new(bytes, 1.0)), chances.map(Sink::new));
    let mut link = Bench::new(Linked::default(), |link| &mut link.clock);
    while sinks[0].items.len() < counts[0] || sinks[1].items.len() < counts[1] {
        sources[0].drive(&mut link.from_host);
        sources[1].drive(&mut link.from_core);
        sinks[0].drive(&mut link.to_core);
        sinks[1].drive(&mut link.to_host);
        link.settle();
        sources[0].observe(&link.from_host);
        sources[1].observe(&link.from_core);
        sinks[0].observe(&link.to_core);
        sinks[1].observe(&link.to_host);
        link.tick();
        for level in [false, true].into_iter().take(if edge(link.clocks()) { 2 } else { 0 }) {
            link.chip_clock.next = level.into();
            link.settle();
        }
        assert_eq!(describe_fault(link.fault.val().word() as u8), "no fault");
        assert!(link.clocks() < 30_000, "it has stalled");
    }
    assert!(sinks[0].items == bytes[0] && sinks[1].items == bytes[1]);
    link.clocks()
}

fn at_60_mhz(clock: u64) -> bool {
    clock * 3 % 5 < 3
}

#[test]
fn it_reads_faster_than_usb_can_fill_the_chip() {
    let clocks = exchange([1500, 0], [1.0; 2], at_60_mhz);
    assert!(1500 * 100 / clocks >= 48, "{} MB/s", 1500 * 100 / clocks);
}

#[test]
fn it_writes_a_byte_in_two_clocks_and_flushes_the_last() {
    // The last packet of 510 bytes still has to leave the chip.
    let clocks = exchange([0, 1600], [1.0; 2], at_60_mhz);
    assert!(1600 * 100 / clocks >= 24, "{} MB/s", 1600 * 100 / clocks);
}

#[test]
fn no_byte_is_lost_or_repeated_when_both_ends_stall() {
    exchange([1300, 1300], [0.3, 0.1], at_60_mhz);
}

#[test]
fn nor_when_the_chips_clock_stops_and_starts() {
    let mut rng = rng();
    exchange([400, 400], [0.9; 2], |clock| clock % 700 < 450 && rng.random_bool(0.7));
}

#[test]
fn the_model_names_each_broken_rule() {
    let idle = Driven::default();
    let enabled = Driven { output_enable: true, ..idle };
    let (writing, flushing) = (Driven { drive: true, write: true, ..idle }, Driven { send_now: true, ..idle });
    for (clocks, rule) in [
        (vec![Driven { read: true, ..enabled }], "RD# was low without OE#"),
        (vec![enabled, writing], "the FPGA drove"),
        (vec![writing, enabled], "the FPGA drove"),
        (vec![Driven { write: true, ..idle }], "nothing drove"),
        (vec![flushing, Driven { send_now: true, ..writing }], "WR# was low during"),
        (vec![flushing; 14], "a pulse of SIWU# was shorter"),
        ([&[enabled, Driven { read: true, ..enabled }, idle, writing][..], &[flushing; 15]].concat(), "no fault"),
    ] {
        let mut chip = Bench::new(Chip::default(), |chip| &mut chip.clock);
        for driven in clocks.into_iter().chain([idle; 3]) {
            chip.driven.next = driven;
            chip.tick();
        }
        let named = describe_fault(chip.fault.val().word() as u8);
        assert!(named.starts_with(rule), "{named}");
    }
}
