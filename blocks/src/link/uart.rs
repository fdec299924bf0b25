//! A UART: 8 data bits, no parity, one stop bit, at any ratio of 4 clocks to a bit or more.
//!
//! Each direction adds the bit rate, as a fraction of the clock, to a phase; a carry marks a bit.
//! The receiver starts its phase at the start bit's edge, so that carries fall in the middles of
//! bits. That is right within a clock, which leaves room for a sender 2% fast or slow.

use crate::prelude::*;

/// A fraction of a bit.
type Phase = U<20>;

/// Marks the bits of one direction.
#[derive(LogicBlock)]
struct BitTimer {
    clock: Signal<In, Clock>,
    /// If this falls with the first clock of a bit, `tick` marks the middles of bits.
    hold: Signal<In, bool>,
    tick: Signal<Out, bool>,
    phase: DFF<Phase>,
    step: Constant<Phase>,
    /// Half a bit, and the clock that it takes to see an edge.
    start: Constant<Phase>,
    sum: Signal<Local, U<21>>,
}

impl BitTimer {
    fn new(bits_per_clock: f64) -> Self {
        let fixed = |fraction: f64| Constant::new(U::new((fraction * f64::from(1 << Phase::WIDTH)).round() as i64));
        Self {
            clock: Signal::default(),
            hold: Signal::default(),
            tick: Signal::default(),
            phase: DFF::default(),
            step: fixed(bits_per_clock),
            start: fixed(0.5 + bits_per_clock),
            sum: Signal::default(),
        }
    }
}

impl Default for BitTimer {
    fn default() -> Self {
        Self::new(0.25)
    }
}

impl Logic for BitTimer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase);
        self.sum.next = (self.phase.q.val() + self.step.val()).into();
        self.phase.d.next = self.sum.val().get_bits::<20>(0);
        self.tick.next = self.sum.val().get_bit(20);
        if self.hold.val() {
            self.phase.d.next = self.start.val();
        }
    }
}

/// Between two pins and two streams of bytes.
#[derive(LogicBlock, Default)]
pub struct Uart {
    pub clock: Signal<In, Clock>,
    /// The line from the host. It need not be in step with the clock.
    pub rx_pin: Signal<In, bool>,
    /// The line to the host.
    pub tx_pin: Signal<Out, bool>,
    /// Bytes from the host. One that is not taken within half a bit is spoilt by the next.
    pub o: Tx<U<8>>,
    /// Bytes to the host.
    pub i: Rx<U<8>>,
    /// Lines are held inverted, since they rest high and registers start at zero.
    rx_low: Delay<bool, SYNCHRONIZER_STAGES>,
    rx_timer: BitTimer,
    /// The bits that have yet to be sampled, start and stop included.
    rx_left: DFF<U<4>>,
    rx_byte: DFF<U<8>>,
    rx_valid: DFF<bool>,
    tx_timer: BitTimer,
    tx_low: DFF<bool>,
    /// The bits that have yet to start, up to the stop bit; zeros come in behind it.
    tx_bits: DFF<U<10>>,
}

impl Uart {
    /// A UART of `baud` bits a second.
    pub fn new(clock_hz: u32, baud: u32) -> Self {
        let rate = f64::from(baud) / f64::from(clock_hz);
        assert!(rate <= 0.25, "a bit needs at least 4 clocks");
        Self { rx_timer: BitTimer::new(rate), tx_timer: BitTimer::new(rate), ..Self::default() }
    }
}

impl Logic for Uart {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, rx_left, rx_byte, rx_valid, tx_low, tx_bits);
        clock!(self, clock, rx_low, rx_timer, tx_timer);

        self.rx_low.i.next = !self.rx_pin.val();
        self.o.data.next = self.rx_byte.q.val();
        self.o.valid.next = self.rx_valid.q.val();
        if self.o.ready.val() {
            self.rx_valid.d.next = false;
        }
        self.rx_timer.hold.next = !self.rx_left.q.val().any();
        if !self.rx_left.q.val().any() {
            if self.rx_low.o.val() {
                self.rx_left.d.next = 10.into();
            }
        } else if self.rx_timer.tick.val() {
            self.rx_left.d.next = (self.rx_left.q.val() - 1).into();
            if self.rx_left.q.val() == 10 {
                // A start bit that is over by its middle was a glitch.
                if !self.rx_low.o.val() {
                    self.rx_left.d.next = 0.into();
                }
            } else if self.rx_left.q.val() == 1 {
                self.rx_valid.d.next = !self.rx_low.o.val();
            } else {
                self.rx_byte.d.next = ((self.rx_byte.q.val() >> 1) | 128).into();
                if self.rx_low.o.val() {
                    self.rx_byte.d.next = (self.rx_byte.q.val() >> 1).into();
                }
            }
        }

        self.tx_pin.next = !self.tx_low.q.val();
        self.tx_timer.hold.next = false;
        self.i.ready.next = !self.tx_bits.q.val().any();
        if !self.tx_bits.q.val().any() {
            if self.i.valid.val() {
                self.tx_bits.d.next = ((bits::<10>(self.i.data.val()) << 1) | 512).into();
            }
        } else if self.tx_timer.tick.val() {
            self.tx_low.d.next = !self.tx_bits.q.val().get_bit(0);
            self.tx_bits.d.next = (self.tx_bits.q.val() >> 1).into();
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::bench::{Bench, Sink, Source, rng};

    const RATES: [(u32, u32); 5] =
        [(48_000_000, 12_000_000), (48_200_000, 12_000_000), (50_000_000, 12_000_000), (54, 12), (100, 3)];

    /// The line's level in each bit of these bytes, back to back.
    fn levels(bytes: &[U<8>]) -> Vec<bool> {
        bytes.iter().flat_map(|byte| (0..10).map(move |bit| (byte.value() << 1 | 512) >> bit & 1 == 1)).collect()
    }

    fn some_bytes() -> Vec<U<8>> {
        [0x00, 0xff, 0x55, 0x7f, 0x80].into_iter().chain(rng().random::<[u8; 7]>().map(i64::from)).map(U::new).collect()
    }

    #[test]
    fn it_hears_a_host_two_percent_off_at_any_phase() {
        let (bytes, line) = (some_bytes(), levels(&some_bytes()));
        for (clock_hz, baud) in RATES {
            for (speed, phase) in [0.98, 1.0, 1.02].into_iter().flat_map(|speed| (0..8).map(move |at| (speed, at))) {
                let mut bench = Bench::new(Uart::new(clock_hz, baud), |uart| &mut uart.clock);
                let mut sink = Sink::new(1.0);
                let rate = speed * f64::from(baud) / f64::from(clock_hz);
                for clock in 0..((line.len() + 6) as f64 / rate) as u32 {
                    let bit = ((f64::from(clock) + f64::from(phase) / 8.0) * rate) as usize;
                    bench.rx_pin.next = *line.get(bit.wrapping_sub(2)).unwrap_or(&true);
                    sink.drive(&mut bench.o);
                    bench.tick();
                    sink.observe(&bench.o);
                }
                assert_eq!(sink.items, bytes, "{clock_hz} Hz, host at {speed}, phase {phase}");
            }
        }
    }

    #[test]
    fn a_host_two_percent_off_hears_it_at_the_full_rate() {
        for (clock_hz, baud) in RATES {
            let mut bench = Bench::new(Uart::new(clock_hz, baud), |uart| &mut uart.clock);
            let mut source = Source::new(some_bytes(), 1.0);
            let period = f64::from(clock_hz) / f64::from(baud);
            let line: Vec<bool> = (0..(122.0 * period) as usize)
                .map(|_| {
                    source.drive(&mut bench.i);
                    source.observe(&bench.i);
                    bench.tick();
                    bench.tx_pin.val()
                })
                .collect();
            for period in [period * 0.98, period * 1.02] {
                let (mut heard, mut from) = (Vec::new(), 0);
                while let Some(edge) = (from..line.len()).find(|&clock| !line[clock]) {
                    let middle = |bit: i32| edge + ((f64::from(bit) + 0.5) * period) as usize;
                    heard.extend((0..10).map(|bit| line[middle(bit)]));
                    from = middle(9);
                }
                assert_eq!(heard, levels(&some_bytes()), "{clock_hz} Hz");
            }
        }
    }
}
