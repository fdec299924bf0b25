//! Commands to the board: queued, split to the protocol's sizes and gathered into packets.
//! [`session`] gets those across, and [`watchdog`] notices a pipeline that has stopped.

mod diagnostics;
pub(crate) mod encode;
mod frames;
mod orders;
mod session;
mod watchdog;

use std::cell::Cell;
use std::collections::BTreeMap;

use hal6_api::{Error, Result};
use hal6_protocol::command::{Counter, MAX_COUNT, Opcode, Register, Task, Unit};
use hal6_protocol::extended::Work;
use hal6_protocol::packet::BoardInfo;
use hal6_protocol::timeline;

pub(crate) use self::encode::Command;
use self::encode::header;
use self::orders::Orders;
pub(crate) use self::orders::{PACKET_BYTES, PendingReply};
use self::session::{PATIENCE, Session};
use crate::Transport;

/// The most words in a packet. Longer ones save little, and cost more to send again.
const PACKET_WORDS: usize = 2 * (MAX_COUNT + 2);

/// What has crossed the link, framing and retries included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Bytes sent.
    pub bytes_to_board: u64,
    /// Bytes received.
    pub bytes_from_board: u64,
    /// The times that the host could not go on until the board had answered its last packet.
    pub round_trips: u64,
    /// The times that commands or reads were sent again, after a fault on the link.
    pub retries: u64,
}

/// How far the board has come. It is reported every few milliseconds while the host waits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The fragments drawn since the counters were reset.
    pub fragments: u32,
    /// The bytes of commands that the board has carried out.
    pub bytes_done: u64,
}

/// The board's counters at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counters(Vec<u32>);

impl Counters {
    /// Every counter, in the order of their numbers.
    pub(crate) fn all(&self) -> &[u32] {
        &self.0
    }

    /// One counter.
    pub fn get(&self, counter: Counter) -> u32 {
        self.0[counter as usize]
    }

    /// The clocks that a unit was busy, starved and blocked. They add up to [`Counter::Cycles`].
    pub fn unit(&self, unit: Unit) -> [u32; 3] {
        std::array::from_fn(|state| self.0[Counter::ALL.len() + 3 * unit as usize + state])
    }
}

/// A connection to a board. Commands run in the order of the calls, each exactly once. A call that
/// only writes may return before its commands are even sent.
pub struct Link<T> {
    session: Session<T>,
    /// Commands that are not in a packet yet.
    queue: Vec<u32>,
    /// One of them may take long: it is not a write to memory.
    queue_may_block: bool,
    /// No command that waits has been queued since work was started in the background.
    in_background: bool,
    /// An `Overlap` has been queued, and no fence since.
    overlapping: bool,
    orders: Orders,
}

/// A command that reads, and where its words belong.
struct Read {
    command: Vec<u32>,
    offset: usize,
    count: usize,
}

/// Refuses a run of `count` things from `first` up that passes `limit`.
fn check_end(what: &'static str, first: usize, count: usize, limit: usize) -> Result<()> {
    let found = first.saturating_add(count);
    if found > limit { Err(Error::Limit { what, found, limit }) } else { Ok(()) }
}

impl<T: Transport> Link<T> {
    /// Greets the board, checks its version, and waits for what an earlier host left it to do.
    pub fn connect(transport: T) -> Result<Self> {
        let (session, orders) = (Session::open(transport)?, Orders::default());
        Ok(Self {
            session,
            queue: Vec::new(),
            queue_may_block: false,
            in_background: false,
            overlapping: false,
            orders,
        })
    }

    /// What the board says of itself.
    pub fn info(&self) -> BoardInfo {
        self.session.info
    }

    /// What has crossed the link so far.
    pub fn traffic(&self) -> Traffic {
        self.session.traffic
    }

    /// The transport.
    pub fn transport(&self) -> &T {
        &self.session.transport
    }

    /// Has `report` called whenever the board says how far it has come.
    pub fn on_progress(&mut self, report: impl FnMut(Progress) + Send + 'static) {
        self.session.report = Box::new(report);
    }

    /// Writes the registers from `first` up.
    pub fn write_registers(&mut self, first: Register, values: &[u32]) -> Result<()> {
        check_end("the end of the registers written", first as usize, values.len(), Register::ALL.len())?;
        self.push(&encode::write_registers(first, values))
    }

    /// Writes the low 36 bits of each value to the engine's constants, from `first` up.
    pub fn write_constants(&mut self, first: u16, values: &[i64]) -> Result<()> {
        check_end("the end of the constants written", first.into(), values.len(), 1 << 9)?;
        self.push_all(encode::write_constants(first.into(), values))
    }

    /// Stores words from `address` up.
    pub fn write_memory(&mut self, address: u32, words: &[u32]) -> Result<()> {
        self.check_memory(address, words.len())?;
        for (address, words) in (address..).step_by(MAX_COUNT).zip(words.chunks(MAX_COUNT)) {
            self.append(&[&[header(Opcode::WriteMemory, 0, words.len()), address], words].concat())?;
        }
        Ok(())
    }

    /// Runs a task.
    pub fn run(&mut self, task: Task) -> Result<()> {
        self.push(&encode::run(task))
    }

    /// Reads `count` words from `address` up, once all earlier commands have run.
    pub fn read_memory(&mut self, address: u32, count: usize) -> Result<Vec<u32>> {
        self.check_memory(address, count)?;
        let mut all = vec![0; count];
        self.read_memory_with(address, count, |offset, words| all[offset..][..words.len()].copy_from_slice(words))?;
        Ok(all)
    }

    /// The same, but hands over each run of words, with its offset, as it arrives. Every word comes
    /// once; they come in order unless the link loses some.
    pub fn read_memory_with(&mut self, address: u32, count: usize, take: impl FnMut(usize, &[u32])) -> Result<()> {
        self.read_rows(address, [count, 1], 0, take)
    }

    /// The same for rows of words that lie `stride` apart. Offsets count as if there were nothing between them.
    pub(crate) fn read_rows(
        &mut self,
        address: u32,
        [length, rows]: [usize; 2],
        stride: usize,
        take: impl FnMut(usize, &[u32]),
    ) -> Result<()> {
        self.check_memory(address, length.saturating_add((rows - 1) * stride))?;
        let (length, rows) = if stride == length { (length * rows, 1) } else { (length, rows) };
        let starts = (0..rows).flat_map(|row| (0..length).step_by(MAX_COUNT).map(move |first| (row, first)));
        let reads = starts.map(|(row, first)| {
            let (count, address) = (MAX_COUNT.min(length - first), address + (row * stride + first) as u32);
            Read { command: vec![header(Opcode::ReadMemory, 0, count), address], offset: row * length + first, count }
        });
        self.read(reads.collect(), None, take)
    }

    /// The number of counters that the board has.
    pub(crate) fn counter_count(&self) -> usize {
        if self.revision() >= timeline::TIMELINE_REVISION { timeline::COUNTERS } else { timeline::FIRST_PHASE }
    }

    /// Reads every counter, once all earlier commands have run.
    pub fn read_counters(&mut self) -> Result<Counters> {
        self.read_first_counters(self.counter_count(), None)
    }

    /// Reads the first so many counters. The board goes on as for [`Link::start`], without waiting for the host.
    pub(crate) fn read_counters_and_start(
        &mut self,
        count: usize,
        registers: Vec<Command>,
        work: Work,
    ) -> Result<Counters> {
        let start = self.start_commands(registers, work);
        self.read_first_counters(count, Some(start))
    }

    fn read_first_counters(&mut self, count: usize, start: Option<Vec<u32>>) -> Result<Counters> {
        let mut values = Vec::new();
        let read = Read { command: vec![header(Opcode::ReadCounters, 0, count)], offset: 0, count };
        self.read(vec![read], start, |_, words| values = words.to_vec())?;
        Ok(Counters(values))
    }

    /// Sends what is queued, without waiting for it to run.
    pub fn flush(&mut self) -> Result<()> {
        self.session.send(std::mem::take(&mut self.queue), std::mem::take(&mut self.queue_may_block), &mut |_, _| {})
    }

    /// Waits until every command has run.
    pub fn finish(&mut self) -> Result<()> {
        self.flush()?;
        self.session.drain(&mut |_, _| {})
    }

    fn check_memory(&self, address: u32, count: usize) -> Result<()> {
        check_end("the end of the memory used", address as usize, count, self.info().memory_words.index())
    }

    /// The most words in a packet to this board.
    fn packet_words(&self) -> usize {
        PACKET_WORDS.min(self.session.window() as usize / 4)
    }

    pub(crate) fn push_all(&mut self, commands: impl IntoIterator<Item = Command>) -> Result<()> {
        commands.into_iter().try_for_each(|command| self.push(&command))
    }

    /// Queues a command that waits for any work in the background, unless it follows an `Overlap`.
    fn push(&mut self, command: &[u32]) -> Result<()> {
        self.append(command)?;
        (self.queue_may_block, self.in_background) = (true, false);
        Ok(())
    }

    fn append(&mut self, command: &[u32]) -> Result<()> {
        if self.queue.len() + command.len() > self.packet_words() {
            self.flush()?;
        }
        self.queue.extend(command);
        Ok(())
    }

    /// Asks for all the reads at once, then again for those whose replies were lost. Nothing runs in between but
    /// `start`, which follows the first asking, starts work in the background, and is not waited for. So without that,
    /// a read that is repeated finds the same words.
    fn read(
        &mut self,
        mut reads: Vec<Read>,
        mut start: Option<Vec<u32>>,
        mut take: impl FnMut(usize, &[u32]),
    ) -> Result<()> {
        self.flush()?;
        let mut last_success = None;
        while !reads.is_empty() {
            let asked = reads.len();
            let packets: Vec<Vec<u32>> = (reads.chunks(self.packet_words() / 2))
                .map(|reads| reads.iter().flat_map(|read| &read.command).copied().collect())
                .collect();
            // A reply names its read by the position after it.
            let mut position = self.session.sent();
            let mut missing = BTreeMap::new();
            for read in reads {
                position += 4 * read.command.len() as u64;
                missing.insert(position, read);
            }
            let answered = Cell::new(false);
            let mut answer = |position, words: &[u32]| {
                if let Some(read) = missing.get(&position).filter(|read| read.count == words.len()) {
                    take(read.offset, words);
                    missing.remove(&position);
                    answered.set(missing.is_empty());
                }
            };
            self.in_background = start.is_some();
            for packet in packets.into_iter().chain(start.take()) {
                self.session.send(packet, true, &mut answer)?;
            }
            match self.in_background {
                true => self.session.wait_for_answer(position, &answered, &mut answer)?,
                false => self.session.drain(&mut answer)?,
            }

            reads = missing.into_values().collect();
            self.session.traffic.retries += u64::from(!reads.is_empty());
            let now = self.session.transport.now();
            if reads.len() < asked {
                last_success = Some(now);
            } else if now - *last_success.get_or_insert(now) > PATIENCE {
                return Err(Error::device(session::NOISY));
            }
        }
        Ok(())
    }
}
