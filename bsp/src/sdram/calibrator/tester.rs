//! A walking-ones test of memory, of 24 words. It takes about 600 clocks.
//!
//! The high half of each word is the complement of the low half, so every data pin changes in the middle of each
//! read. A sample that is a clock early or late fails, and so does a floating pin that only remembers the last write.

use hal6_blocks::memory::MemoryClient;
use hal6_blocks::prelude::*;

codes! {
    enum TesterStep {
        Idle,
        Request,
        Write,
        Read,
        Advance,
    }
}

#[derive(LogicBlock, Default)]
pub struct Tester {
    pub clock: Signal<In, Clock>,
    pub start: Signal<In, bool>,
    /// Each word has an address with another bit set, and all are written before any is read. Else each is written to
    /// address 0 and read back at once, which tests the data pins alone.
    pub addresses: Signal<In, bool>,
    pub memory: MemoryClient,
    pub idle: Signal<Out, bool>,
    /// A bit for each data pin that read wrongly in the last test.
    pub failing: Signal<Out, U<16>>,
    step: DFF<TesterStep>,
    /// One bit is set: that of this word's number.
    walking_one: DFF<U<24>>,
    writing: DFF<bool>,
    /// The bits of the last word read that were wrong.
    wrong: DFF<Word>,
    found: DFF<U<16>>,
    half: Signal<Local, U<16>>,
    word: Signal<Local, Word>,
}

impl Logic for Tester {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, walking_one, writing, wrong, found);
        self.idle.next = self.step.q.val() == TesterStep::Idle;
        self.failing.next = self.found.q.val();

        // The last eight words have two bits set, so that no two words are alike.
        self.half.next = (self.walking_one.q.val().get_bits::<16>(0)
            | self.walking_one.q.val().get_bits::<8>(16)
            | (self.walking_one.q.val().get_bits::<8>(16) << 8))
            .into();
        self.word.next = (((self.half.val() ^ 65535) << 16) | self.half.val()).into();
        self.memory.burst.next.address = 0.into();
        if self.addresses.val() {
            self.memory.burst.next.address = self.walking_one.q.val().get_bits::<23>(1);
        }
        self.memory.burst.next.last = 0.into();
        self.memory.write.next = self.writing.q.val();
        self.memory.request.next = self.step.q.val() == TesterStep::Request;
        self.memory.write_data.next = self.word.val();
        self.memory.write_valid.next = self.step.q.val() == TesterStep::Write;

        self.wrong.d.next = 0.into();
        self.found.d.next =
            (self.found.q.val() | self.wrong.q.val().get_bits::<16>(0) | self.wrong.q.val().get_bits::<16>(16)).into();
        match self.step.q.val() {
            TesterStep::Idle => {
                self.walking_one.d.next = 1.into();
                self.writing.d.next = true;
                if self.start.val() {
                    self.found.d.next = 0.into();
                    self.step.d.next = TesterStep::Request;
                }
            }
            TesterStep::Request => {
                if self.memory.accept.val() && self.writing.q.val() {
                    self.step.d.next = TesterStep::Write;
                } else if self.memory.accept.val() {
                    self.step.d.next = TesterStep::Read;
                }
            }
            TesterStep::Write => {
                if self.memory.write_ready.val() {
                    self.step.d.next = TesterStep::Advance;
                }
            }
            TesterStep::Read => {
                if self.memory.read_valid.val() {
                    self.wrong.d.next = (self.memory.read_data.val() ^ self.word.val()).into();
                    self.step.d.next = TesterStep::Advance;
                }
            }
            _ => {
                if self.addresses.val() || !self.writing.q.val() {
                    self.walking_one.d.next =
                        ((self.walking_one.q.val() << 1) | self.walking_one.q.val().get_bits::<1>(23)).into();
                }
                if !self.addresses.val() || self.walking_one.q.val().get_bit(23) {
                    self.writing.d.next = !self.writing.q.val();
                }
                self.step.d.next = TesterStep::Request;
                if !self.writing.q.val() && self.walking_one.q.val().get_bit(23) {
                    self.step.d.next = TesterStep::Idle;
                }
            }
        }
    }
}
