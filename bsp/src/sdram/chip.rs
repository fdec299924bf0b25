//! A model of the SDRAM chip and the FPGA's pad registers, for both simulators. It stores data, and reports the first
//! protocol violation.

use std::collections::HashMap;

use hal6_blocks::prelude::*;

use super::fault::Fault;
use super::rules::Rules;
use super::{CAS_LATENCY, Command, Pins};

/// The chip's 2^24 half words, with one port. The native simulator keeps only those written.
#[derive(LogicBlock, Default)]
struct Storage {
    clock: Signal<In, Clock>,
    address: Signal<In, U<24>>,
    read: Signal<In, bool>,
    write: Signal<In, bool>,
    write_data: Signal<In, U<16>>,
    /// The half word that the last clock read; else zero.
    read_data: Signal<Out, U<16>>,
    _halves: HashMap<usize, U<16>>,
}

impl Storage {
    /// The clocks from `read` to `read_data`.
    const LATENCY: usize = 1;
}

impl Logic for Storage {
    fn update(&mut self) {
        if self.clock.pos_edge() {
            let address = self.address.val().index();
            let found = self._halves.get(&address).filter(|_| self.read.val());
            self.read_data.next = found.copied().unwrap_or_default();
            if self.write.val() {
                self._halves.insert(address, self.write_data.val());
            }
        }
    }

    fn connect(&mut self) {
        self.read_data.connect();
    }

    fn hdl(&self) -> Verilog {
        Verilog::Custom(
            "reg [15:0] halves[0:16777215];
always @(posedge clock) begin
    read_data <= read ? halves[address] : 0;
    if (write) halves[address] <= write_data;
end
"
            .into(),
        )
    }
}

/// The register in each of the FPGA's input pads.
const PAD_LATENCY: usize = 1;

/// The rest of the CAS latency after the storage's own, and then the pad's register.
const READ_DELAY: usize = CAS_LATENCY - Storage::LATENCY + PAD_LATENCY;

/// The chip as the controller sees it: behind the register in each of the FPGA's pads.
#[derive(LogicBlock)]
pub struct Chip {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// What the pads drive in the next clock.
    pub pins: Signal<In, Pins>,
    /// What the data pins held in the last clock.
    pub half_word: Signal<Out, U<16>>,
    /// The first rule that was broken, as a code for [`describe_fault`](super::describe_fault).
    pub fault: Signal<Out, U<8>>,
    pads: DFF<Pins>,
    rules: Rules,
    first_fault: DFF<Fault>,
    rows: SmallRam<U<13>, 2>,
    storage: Storage,
    /// The last clock's command and address, for the second half of a burst.
    previous: DFF<Command>,
    previous_address: DFF<U<24>>,
    read_delay: Delay<U<16>, READ_DELAY>,
    address: Signal<Local, U<24>>,
    command: Signal<Local, Command>,
}

impl Chip {
    /// A chip on a clock of at most 100 MHz, which demands this wait after power-up.
    pub fn new(clock_mhz: u32, power_up_microseconds: u32) -> Self {
        assert!(clock_mhz <= 100, "a CAS latency of 2 is too short above 100 MHz");
        Self {
            clock: Signal::default(),
            pins: Signal::default(),
            half_word: Signal::default(),
            fault: Signal::default(),
            pads: DFF::default(),
            rules: Rules::new(clock_mhz, power_up_microseconds),
            first_fault: DFF::default(),
            rows: SmallRam::default(),
            storage: Storage::default(),
            previous: DFF::default(),
            previous_address: DFF::default(),
            read_delay: Delay::default(),
            address: Signal::default(),
            command: Signal::default(),
        }
    }
}

impl Logic for Chip {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, pads, first_fault, previous, previous_address);
        clock!(self, clock, rules, rows, storage, read_delay);
        self.pads.d.next = self.pins.val();
        self.rules.pins.next = self.pads.q.val();
        if self.first_fault.q.val() == Fault::None {
            self.first_fault.d.next = self.rules.broken.val();
        }
        self.fault.next = unsigned_cast(self.first_fault.q.val());

        self.rows.write_enable.next = self.pads.q.val().command == Command::Activate;
        self.rows.write_address.next = self.pads.q.val().bank;
        self.rows.write_data.next = self.pads.q.val().address;
        self.rows.read_address.next = self.pads.q.val().bank;

        self.command.next = self.pads.q.val().command;
        self.address.next =
            ((self.rows.read_data.val() << 11) | (self.pads.q.val().bank << 9) | (self.pads.q.val().address & 511))
                .into();
        self.previous.d.next = self.pads.q.val().command;
        self.previous_address.d.next = self.address.val();
        self.storage.address.next = self.address.val();
        if (self.previous.q.val() == Command::Read) || (self.previous.q.val() == Command::Write) {
            self.command.next = self.previous.q.val();
            self.storage.address.next = (self.previous_address.q.val() ^ 1).into();
        }
        self.storage.read.next = self.command.val() == Command::Read;
        self.storage.write.next = self.command.val() == Command::Write;
        self.storage.write_data.next = self.pads.q.val().data;
        self.read_delay.i.next = self.storage.read_data.val();
        self.half_word.next = self.read_delay.o.val();
    }
}
