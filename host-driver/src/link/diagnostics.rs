//! What a self-test needs of a link. None of it uses the board's memory, so it tells a bad link from bad memory.

use hal6_api::Result;
use hal6_protocol::command::{MAX_COUNT, Opcode};
use hal6_protocol::compact::{Order, Store, Verb};
use hal6_protocol::diagnostics::{MEMORY_REPORT, MemoryReport};
use hal6_protocol::extended::NO_RGB565_DISPLAY;
use hal6_protocol::layout::Packed;
use hal6_protocol::packet::{Profile, from_words};

use super::encode::header;
use super::{Link, Read};
use crate::Transport;

/// With these bits clear, a word is a `Nop` command to one profile and four `Nop` orders to the other.
const NOP_BITS: u32 = 0x0707_0707;

impl<T: Transport> Link<T> {
    /// The revision of the protocol that the board has.
    pub fn revision(&self) -> u32 {
        self.session.revision & !NO_RGB565_DISPLAY
    }

    /// What a wide board of revision 1 or later found when it tested its memory.
    pub fn read_memory_report(&mut self) -> Result<MemoryReport> {
        let (count, mut report) = (MemoryReport::WIDTH.div_ceil(32), None);
        let read = Read { command: vec![header(Opcode::ReadCounters, MEMORY_REPORT, count)], offset: 0, count };
        self.read(vec![read], None, |_, words| report = from_words(words))?;
        Ok(report.unwrap_or_default())
    }

    /// Sends so many bytes that do nothing, and waits until the board has them all.
    pub fn send_filler(&mut self, bytes: usize) -> Result<()> {
        // A packet to the compact profile is short, and this length suits both.
        for packet in Vec::from_iter(0..bytes as u32 / 4).chunks(super::PACKET_BYTES / 4) {
            let words = packet.iter().map(|number| number.wrapping_mul(0x9e37_79b1) & !NOP_BITS);
            self.session.send(words.collect(), false, &mut |_, _| {})?;
        }
        self.finish()
    }

    /// Has the board send about so many bytes that mean nothing.
    pub fn receive_filler(&mut self, bytes: usize) -> Result<()> {
        let replies = bytes.div_ceil(4 * MAX_COUNT);
        if self.info().profile == Profile::Wide {
            let command = vec![header(Opcode::ReadCounters, MEMORY_REPORT, MAX_COUNT)];
            let reads = (0..replies).map(|_| Read { command: command.clone(), offset: 0, count: MAX_COUNT });
            return self.read(reads.collect(), None, |_, _| {});
        }
        let (last_byte, last_word) = (3.into(), (MAX_COUNT - 1).into());
        let order = Order { verb: Verb::Read, store: Store::Tile, last_byte, address: 0.into(), last_word };
        let pending = (0..replies).map(|_| self.order(&order.word().to_le_bytes())).collect::<Result<Vec<_>>>()?;
        self.wait_idle()?;
        let lost = pending.into_iter().filter(|&reply_id| self.reply(reply_id).is_none()).count();
        self.end_round(replies, lost)
    }
}
