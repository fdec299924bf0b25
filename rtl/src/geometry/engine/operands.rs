//! What an instruction can read: its thread's registers and inbox, and the constants.

use hal6_blocks::prelude::*;
use hal6_protocol::constants::FIRST_LITERAL;
use hal6_protocol::engine::{LOW_REGISTERS, REGISTERS};
use hal6_protocol::port::Value;

use super::{THREADS, Thread};
use crate::broadcast::ConstantWrite;

record! {
    /// A write to one of a thread's registers, or to its inbox.
    pub struct Write {
        valid: bool,
        thread: Thread,
        index: U<7>,
        value: Value,
    }
}

/// Registers whose first, in each thread, holds 1.
fn registers<const A: usize>(each: usize) -> Ram<Value, A> {
    Ram::holding((0..THREADS * each).map(|index| U::new((index % each == 0).into())))
}

/// Operand `b` or `c`. A block RAM has one read port, so each has its own copy of what it reads.
#[derive(LogicBlock)]
struct LowPort {
    clock: Signal<In, Clock>,
    register: Signal<In, Write>,
    constant: Signal<In, ConstantWrite>,
    thread: Signal<In, Thread>,
    index: Signal<In, U<10>>,
    value: Signal<Out, Value>,
    registers: Ram<Value, 9>,
    constants: Ram<Value, 9>,
    is_constant: DFF<bool>,
    fetched: DFF<Value>,
}

impl LowPort {
    fn new(literals: &[i64]) -> Self {
        Self {
            clock: Signal::default(),
            register: Signal::default(),
            constant: Signal::default(),
            thread: Signal::default(),
            index: Signal::default(),
            value: Signal::default(),
            registers: registers(LOW_REGISTERS),
            constants: Ram::holding([0; FIRST_LITERAL].iter().chain(literals).map(|&literal| U::new(literal))),
            is_constant: DFF::default(),
            fetched: DFF::default(),
        }
    }
}

impl Logic for LowPort {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, is_constant, fetched);
        clock!(self, clock, registers, constants);
        self.registers.write_enable.next = self.register.val().valid && self.register.val().index < 64;
        self.registers.write_address.next =
            ((self.register.val().thread << 6) | bits::<6>(self.register.val().index)).into();
        self.registers.write_data.next = self.register.val().value;
        self.constants.write_enable.next = self.constant.val().valid;
        self.constants.write_address.next = self.constant.val().index;
        self.constants.write_data.next = self.constant.val().value;

        self.registers.read_address.next = ((self.thread.val() << 6) | self.index.val().get_bits::<6>(0)).into();
        self.constants.read_address.next = self.index.val().get_bits::<9>(0);
        self.is_constant.d.next = self.index.val().get_bit(9);
        self.fetched.d.next = self.registers.read_data.val();
        if self.is_constant.q.val() {
            self.fetched.d.next = self.constants.read_data.val();
        }
        self.value.next = self.fetched.q.val();
    }
}

/// The three read ports.
#[derive(LogicBlock)]
pub struct Operands {
    pub clock: Signal<In, Clock>,
    pub register: Signal<In, Write>,
    /// A write to an inbox.
    pub inbox_write: Signal<In, Write>,
    pub constant: Signal<In, ConstantWrite>,
    /// Whose operands to read, and which.
    pub thread: Signal<In, Thread>,
    pub address_a: Signal<In, U<8>>,
    pub address_b: Signal<In, U<10>>,
    pub address_c: Signal<In, U<10>>,
    pub a: Signal<Out, Value>,
    pub b: Signal<Out, Value>,
    pub c: Signal<Out, Value>,
    registers: Ram<Value, 10>,
    inboxes: Ram<Value, 10>,
    from_inbox: DFF<bool>,
    fetched: DFF<Value>,
    port_b: LowPort,
    port_c: LowPort,
}

impl Operands {
    /// The clocks from an address to its operand.
    pub const LATENCY: usize = RAM_LATENCY + 1;

    pub fn new(literals: &[i64]) -> Self {
        Self {
            clock: Signal::default(),
            register: Signal::default(),
            inbox_write: Signal::default(),
            constant: Signal::default(),
            thread: Signal::default(),
            address_a: Signal::default(),
            address_b: Signal::default(),
            address_c: Signal::default(),
            a: Signal::default(),
            b: Signal::default(),
            c: Signal::default(),
            registers: registers(REGISTERS),
            inboxes: Ram::default(),
            from_inbox: DFF::default(),
            fetched: DFF::default(),
            port_b: LowPort::new(literals),
            port_c: LowPort::new(literals),
        }
    }
}

impl Logic for Operands {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, from_inbox, fetched);
        clock!(self, clock, registers, inboxes, port_b, port_c);
        self.registers.write_enable.next = self.register.val().valid;
        self.registers.write_address.next = ((self.register.val().thread << 7) | self.register.val().index).into();
        self.registers.write_data.next = self.register.val().value;
        self.inboxes.write_enable.next = self.inbox_write.val().valid;
        self.inboxes.write_address.next = ((self.inbox_write.val().thread << 7) | self.inbox_write.val().index).into();
        self.inboxes.write_data.next = self.inbox_write.val().value;

        self.registers.read_address.next = ((self.thread.val() << 7) | self.address_a.val().get_bits::<7>(0)).into();
        self.inboxes.read_address.next = ((self.thread.val() << 7) | self.address_a.val().get_bits::<7>(0)).into();
        self.from_inbox.d.next = self.address_a.val().get_bit(7);
        self.fetched.d.next = self.registers.read_data.val();
        if self.from_inbox.q.val() {
            self.fetched.d.next = self.inboxes.read_data.val();
        }
        self.a.next = self.fetched.q.val();

        self.port_b.register.next = self.register.val();
        self.port_b.constant.next = self.constant.val();
        self.port_b.thread.next = self.thread.val();
        self.port_b.index.next = self.address_b.val();
        self.b.next = self.port_b.value.val();

        self.port_c.register.next = self.register.val();
        self.port_c.constant.next = self.constant.val();
        self.port_c.thread.next = self.thread.val();
        self.port_c.index.next = self.address_c.val();
        self.c.next = self.port_c.value.val();
    }
}
