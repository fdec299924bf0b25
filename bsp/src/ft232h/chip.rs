//! A model of the FT232H as a synchronous FIFO, with the FPGA's pad registers. It is for simulation only.
//!
//! It has the data sheet's worst-case timing. Either flag may rise at any clock, for 1 to 8 clocks, and the data pins
//! carry noise unless they carry a byte. It has no latency timer, so bytes for the host leave only as a full USB packet
//! or after a pulse of SIWU#.

use hal6_blocks::prelude::*;
use hal6_blocks::stream::AsyncFifo;

use super::fault::Fault;
use super::{Driven, Sensed};

/// The chip, between the FPGA's pad registers and the bytes of USB.
#[derive(LogicBlock, Default)]
pub struct Chip {
    /// The clock of `from_host` and `to_host`.
    pub usb_clock: Signal<In, Clock>,
    /// Bytes from USB. The chip holds 1 KB of them.
    pub from_host: Rx<U<8>>,
    /// Bytes to USB. The chip holds 1 KB of those too.
    pub to_host: Tx<U<8>>,
    /// CLKOUT.
    pub clock: Signal<In, Clock>,
    /// Into the pad registers.
    pub driven: Signal<In, Driven>,
    /// Out of the pad registers.
    pub sensed: Signal<Out, Sensed>,
    /// It holds a byte.
    pub busy: Signal<Out, bool>,
    /// 0, or the first rule that was broken, for [`describe_fault`](super::describe_fault).
    pub fault: Signal<Out, U<8>>,
    inbound: AsyncFifo<U<8>, 10>,
    outbound: DeepFifo<U<8>, 10>,
    crossing: AsyncFifo<U<8>, 4>,
    /// The bytes in `outbound` that wait for their packet, and those that may leave.
    gathered: DFF<U<9>>,
    released: DFF<U<11>>,
    /// The FPGA's pins in this clock and in the last, and its input registers.
    pins: DFF<Driven>,
    last_pins: DFF<Driven>,
    captured: DFF<Sensed>,
    flush_clocks: DFF<U<8>>,
    /// A linear-feedback shift register, and the clocks for which each flag stays high.
    noise: DFF<Word>,
    read_stall: DFF<U<4>>,
    write_stall: DFF<U<4>>,
    first_fault: DFF<Fault>,
    readable: Signal<Local, bool>,
    writable: Signal<Local, bool>,
    written: Signal<Local, bool>,
    leaving: Signal<Local, bool>,
    broken: Signal<Local, Fault>,
}

impl Logic for Chip {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, gathered, released, pins, last_pins, captured, flush_clocks, noise, read_stall);
        dff_setup!(self, clock, write_stall, first_fault);
        clock!(self, clock, outbound);
        self.pins.d.next = self.driven.val();
        self.last_pins.d.next = self.pins.q.val();
        self.sensed.next = self.captured.q.val();

        // The register shifts by eight bits a clock, with taps at 31 and 28. Each flag stalls once in 128 clocks.
        self.noise.d.next = ((self.noise.q.val() << 8)
            | bits::<8>(!(self.noise.q.val().get_bits::<8>(23) ^ self.noise.q.val().get_bits::<8>(20))))
        .into();
        self.read_stall.d.next = (self.read_stall.q.val() - bits::<1>(self.read_stall.q.val().any())).into();
        self.write_stall.d.next = (self.write_stall.q.val() - bits::<1>(self.write_stall.q.val().any())).into();
        if self.noise.q.val().get_bits::<7>(0) == 37 {
            self.read_stall.d.next = (self.noise.q.val().get_bits::<3>(8) + 1).into();
        } else if self.noise.q.val().get_bits::<7>(0) == 90 {
            self.write_stall.d.next = (self.noise.q.val().get_bits::<3>(8) + 1).into();
        }

        // From the host.
        self.inbound.i_clock.next = self.usb_clock.val();
        self.inbound.o_clock.next = self.clock.val();
        Rx::<U<8>>::link(&mut self.from_host, &mut self.inbound.i);
        self.readable.next = self.inbound.o.valid.val() && !self.read_stall.q.val().any();
        self.inbound.o.ready.next = self.readable.val() && self.pins.q.val().read;
        self.captured.d.next.readable = self.readable.val();
        self.captured.d.next.data = self.noise.q.val().get_bits::<8>(12);
        if self.readable.val() && self.pins.q.val().output_enable && self.last_pins.q.val().output_enable {
            self.captured.d.next.data = self.inbound.o.data.val();
        }

        // To the host. A USB packet has 510 bytes after its two of status.
        self.writable.next = self.outbound.i.ready.val() && !self.write_stall.q.val().any();
        self.captured.d.next.writable = self.writable.val();
        self.written.next = self.writable.val() && self.pins.q.val().write;
        self.outbound.i.data.next = self.pins.q.val().data;
        self.outbound.i.valid.next = self.written.val();
        self.crossing.i_clock.next = self.clock.val();
        self.crossing.o_clock.next = self.usb_clock.val();
        self.leaving.next = self.released.q.val().any() && self.outbound.o.valid.val() && self.crossing.i.ready.val();
        self.crossing.i.data.next = self.outbound.o.data.val();
        self.crossing.i.valid.next = self.leaving.val();
        self.outbound.o.ready.next = self.leaving.val();
        Tx::<U<8>>::link(&mut self.to_host, &mut self.crossing.o);
        self.gathered.d.next = (self.gathered.q.val() + bits::<1>(self.written.val())).into();
        self.released.d.next = (self.released.q.val() - bits::<1>(self.leaving.val())).into();
        if self.gathered.q.val() == 510 || (self.pins.q.val().send_now && !self.last_pins.q.val().send_now) {
            self.gathered.d.next = bits::<1>(self.written.val()).into();
            self.released.d.next =
                (self.released.q.val() + self.gathered.q.val() - bits::<1>(self.leaving.val())).into();
        }
        self.busy.next = self.inbound.o.valid.val() || self.gathered.q.val().any() || self.released.q.val().any();

        // The rules.
        self.flush_clocks.d.next = 0.into();
        if self.pins.q.val().send_now {
            self.flush_clocks.d.next = (self.flush_clocks.q.val() + bits::<1>(!self.flush_clocks.q.val().all())).into();
        }
        self.broken.next = Fault::None;
        if self.pins.q.val().read && !(self.pins.q.val().output_enable && self.last_pins.q.val().output_enable) {
            self.broken.next = Fault::EarlyRead;
        } else if (self.pins.q.val().drive || self.last_pins.q.val().drive)
            && (self.pins.q.val().output_enable || self.last_pins.q.val().output_enable)
        {
            self.broken.next = Fault::Contention;
        } else if self.pins.q.val().write && !self.pins.q.val().drive {
            self.broken.next = Fault::Undriven;
        } else if self.pins.q.val().write && self.pins.q.val().send_now {
            self.broken.next = Fault::WriteDuringFlush;
        } else if self.last_pins.q.val().send_now && !self.pins.q.val().send_now && self.flush_clocks.q.val() < 15 {
            self.broken.next = Fault::ShortFlush;
        }
        if self.first_fault.q.val() == Fault::None {
            self.first_fault.d.next = self.broken.val();
        }
        self.fault.next = unsigned_cast(self.first_fault.q.val());
    }
}
