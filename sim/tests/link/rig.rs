//! A front end with a small memory, and a stand-in for the pipeline that shows what it was told.

use hal6_protocol::command::{Register, Task};
use hal6_protocol::packet::BoardInfo;
use hal6_rtl::activity::Activity;
use hal6_rtl::broadcast::{ConstantWrite, RegisterWrite};
use hal6_rtl::link::FrontEnd;
use hal6_rtl::memory::Arbiter;
use hal6_rtl::prelude::*;
use hal6_sim::{Backend, Pins, Simulator, Top};

pub const CLOCK_HZ: u32 = 10_000_000;
pub const MEMORY_WORDS: usize = 1 << 14;

/// Every register and constant written, and every task, is folded into a digest.
/// - `Begin` stores the digest at address 0.
/// - `Render` takes `VertexCount` clocks, and draws a fragment in each.
/// - `Transform` never ends, with the units in `VertexCount` busy and those 9 bits higher blocked.
/// - `Flip` raises fault 7.
#[derive(LogicBlock, Default)]
pub struct Rig {
    clock: Signal<In, Clock>,
    rx: Rx<U<8>>,
    tx: Tx<U<8>>,
    busy: Signal<Out, bool>,
    fault: Signal<Out, U<8>>,
    front: FrontEnd,
    arbiter: Arbiter<1, 1>,
    memory: Ram<Word, 14>,
    /// The rest of the burst that is moving, a word in every other clock.
    burst: DFF<Burst>,
    moving: DFF<bool>,
    writing: DFF<bool>,
    resting: DFF<bool>,
    word_read: DFF<bool>,
    digest: DFF<Word>,
    setting: DFF<Word>,
    running: DFF<bool>,
    left: DFF<Word>,
    register_write: Signal<Local, RegisterWrite>,
    constant_write: Signal<Local, ConstantWrite>,
    register: Signal<Local, Register>,
    work: Signal<Local, Task>,
    index: Signal<Local, U<4>>,
    activity: Signal<Local, Activity>,
}

impl Logic for Rig {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, burst, moving, writing, resting, word_read, digest, setting, running, left);
        clock!(self, clock, front, arbiter, memory);
        Rx::<U<8>>::link(&mut self.rx, &mut self.front.rx);
        Tx::<U<8>>::link(&mut self.tx, &mut self.front.tx);
        ReadClient::join(&mut self.front.reads, &mut self.arbiter.readers[0]);
        WriteClient::join(&mut self.front.writes, &mut self.arbiter.writers[0]);
        self.busy.next = self.front.busy.val();

        self.resting.d.next = !self.resting.q.val();
        self.arbiter.memory.accept.next = !self.moving.q.val();
        self.arbiter.memory.write_ready.next = self.moving.q.val() && self.writing.q.val() && !self.resting.q.val();
        self.arbiter.memory.read_valid.next = self.word_read.q.val();
        self.arbiter.memory.read_data.next = self.memory.read_data.val();
        self.memory.read_address.next = bits::<14>(self.burst.q.val().address).into();
        self.memory.write_address.next = bits::<14>(self.burst.q.val().address).into();
        self.memory.write_data.next = self.arbiter.memory.write_data.val();
        self.memory.write_enable.next = self.arbiter.memory.write_ready.val() && self.arbiter.memory.write_valid.val();
        self.word_read.d.next = self.moving.q.val() && !self.writing.q.val() && !self.resting.q.val();
        if !self.moving.q.val() {
            self.burst.d.next = self.arbiter.memory.burst.val();
            self.writing.d.next = self.arbiter.memory.write.val();
            self.moving.d.next = self.arbiter.memory.request.val();
        } else if self.word_read.d.val() || self.memory.write_enable.val() {
            self.burst.d.next.address = (self.burst.q.val().address + 1).into();
            self.burst.d.next.last = (self.burst.q.val().last - 1).into();
            self.moving.d.next = self.burst.q.val().last.any();
        }

        self.register_write.next = self.front.register.val();
        self.constant_write.next = self.front.constant.val();
        self.register.next = self.register_write.val().register;
        self.work.next = self.front.to_run.val();
        if self.register_write.val().valid {
            self.index.next = unsigned_cast(self.register.val());
            self.digest.d.next = (self.digest.q.val() * 31 + self.register_write.val().value + self.index.val()).into();
            if self.register.val() == Register::VertexCount {
                self.setting.d.next = self.register_write.val().value;
            }
        } else {
            self.index.next = unsigned_cast(self.work.val());
        }
        if self.constant_write.val().valid {
            self.digest.d.next = (self.digest.q.val() * 33
                + self.constant_write.val().value
                + (self.constant_write.val().value >> 4)
                + self.constant_write.val().index)
                .into();
        }

        self.front.done.next = self.running.q.val() && !self.left.q.val().any() && self.work.val() != Task::Transform;
        self.front.fragment.next = self.left.q.val().any();
        if self.front.run.val() {
            self.digest.d.next = (self.digest.q.val() * 35 + self.index.val()).into();
            self.running.d.next = true;
            if self.work.val() == Task::Render {
                self.left.d.next = self.setting.q.val();
            }
        } else if self.left.q.val().any() {
            self.left.d.next = (self.left.q.val() - 1).into();
        } else if self.front.done.val() {
            self.running.d.next = self.work.val() == Task::Flip;
        }
        if self.work.val() == Task::Begin && self.running.q.val() {
            self.front.done.next = !self.moving.q.val();
            self.running.d.next = self.moving.q.val();
            if !self.moving.q.val() {
                self.memory.write_address.next = 0.into();
                self.memory.write_data.next = self.digest.q.val();
                self.memory.write_enable.next = true;
            }
        }
        self.fault.next = 0.into();
        if self.work.val() == Task::Flip && self.running.q.val() {
            self.fault.next = 7.into();
        }

        // While it renders, unit n is busy or blocked in half of the clocks, by bits n and n + 1.
        for unit in 0..9 {
            self.activity.next.busy = self.left.q.val().get_bit(unit);
            self.activity.next.blocked = self.left.q.val().get_bit(unit + 1);
            if self.work.val() == Task::Transform && self.running.q.val() {
                self.activity.next.busy = self.setting.q.val().get_bit(unit);
                self.activity.next.blocked = self.setting.q.val().get_bit(unit + 9);
            }
            self.front.activity[unit].next = self.activity.val();
        }
        self.front.overflow.next = self.setting.q.val().get_bit(0);
        self.front.vertex.next = self.register_write.val().valid;
        self.front.assembled.next = self.constant_write.val().valid;
        self.front.texture_missed.next = self.front.run.val();
        self.front.vertex_missed.next = self.left.q.val().get_bits::<2>(0).all();
        self.front.memory_moved.next = self.left.q.val().get_bits::<3>(0).all() || self.front.writes.take.val();
        self.front.underrun.next = self.left.q.val().get_bits::<4>(0).all();
    }
}

impl Top for Rig {
    fn pins(&mut self) -> Pins<'_> {
        Pins { clock: &mut self.clock, rx: &mut self.rx, tx: &mut self.tx, busy: &self.busy, fault: &self.fault }
    }

    fn explain(fault: u8) -> String {
        format!("the rig raised {fault}")
    }
}

pub fn info() -> BoardInfo {
    BoardInfo { memory_words: MEMORY_WORDS.into(), ..BoardInfo::wide(CLOCK_HZ, 3_000_000) }
}

pub fn rig() -> Rig {
    Rig { front: FrontEnd::new(info()), ..Rig::default() }
}

pub fn simulator(backend: &Backend) -> Simulator {
    Simulator::of(rig(), CLOCK_HZ, backend).unwrap_or_else(|error| panic!("{error}"))
}
