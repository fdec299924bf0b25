//! Gets packets of commands to the board exactly once, by the rules of [`hal6_protocol::packet`].
//! Positions here are the protocol's, but never wrap.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use hal6_api::{Error, Result};
use hal6_protocol::VERSION;
use hal6_protocol::command::MAX_COUNT;
use hal6_protocol::extended::FIFO_BACKLOG;
use hal6_protocol::packet::{BUFFER_RESERVE, BoardInfo, Decoder, Kind, Packet, Profile, Status, from_words};

use super::frames::FrameLog;
use super::watchdog::Watchdog;
use super::{Progress, Traffic};
use crate::{LinkKind, Transport};

/// The silence after which the host asks the board how it is doing.
const POLL_AFTER: Duration = Duration::from_millis(2);

/// How long the host keeps trying while nothing gets through.
pub const PATIENCE: Duration = Duration::from_secs(2);

/// The most time that one poll of the link counts against [`PATIENCE`], since the program may have been suspended.
const LONGEST_LOOK: Duration = Duration::from_millis(500);

/// How far ahead of `done` the host may be on a link that the board can hold back. Positions have 16 bits, and an
/// FT232H carries 35,000 bytes in a round trip.
const FAST_WINDOW: u64 = 60 * 1024;

const UNANSWERED: &str = "the board does not answer as hal6 does: load the bitstream with `hal6 flash`, \
                          and close any other program that uses its port";
const SILENT: &str = "the board has stopped answering: check its cable and its power, then run again";
pub const NOISY: &str = "the link to the board loses too many bytes: try another cable or USB port";
const STALLED: &str = "load the bitstream again, or switch the board off and on";
const RESTARTED: &str = "the board has been reset, or another program is using it: run again";

/// Takes a reply: the position after its read, and the words.
type Replies<'a> = &'a mut dyn FnMut(u64, &[u32]);

/// A poll with no answer yet.
struct Poll {
    mark: u16,
    /// What had been sent before it, and when it was.
    sent: u64,
    time: Duration,
}

pub struct Session<T> {
    pub transport: T,
    pub info: BoardInfo,
    /// With the flag that shares its byte.
    pub revision: u32,
    pub traffic: Traffic,
    pub frames: FrameLog,
    pub report: Box<dyn FnMut(Progress) + Send>,
    /// The compact profile's last count of fragments.
    pub fragments: u32,
    decoder: Decoder,
    /// The board has carried out the commands before `done`, and holds those before `received`.
    done: u64,
    received: u64,
    sent: u64,
    /// The position of this session's first command.
    start: u64,
    /// The packets from `received` to `sent`, each with the position after it.
    unconfirmed: VecDeque<(u64, Vec<u8>)>,
    /// The packets after `done` whose commands may keep the board from taking more.
    blocking: VecDeque<Range<u64>>,
    mark: u16,
    /// When a packet last came or a poll last went.
    contact: Duration,
    polls: VecDeque<Poll>,
    watchdog: Watchdog,
    /// After a failure nobody knows what the board has done, so every later call fails too.
    failure: Option<String>,
}

/// The first position from `base` on that has these low bits.
fn unwrap(base: u64, low: u64) -> u64 {
    base + (low.wrapping_sub(base) & 0xffff)
}

impl<T: Transport> Session<T> {
    pub fn open(transport: T) -> Result<Self> {
        let mut session = Self {
            // Unlikely to be the mark of an answer that an earlier host left unread.
            mark: transport.now().as_nanos() as u16,
            transport,
            info: BoardInfo::default(),
            revision: 0,
            frames: FrameLog::default(),
            blocking: VecDeque::new(),
            contact: Duration::ZERO,
            traffic: Traffic { round_trips: 1, ..Traffic::default() },
            report: Box::new(|_| {}),
            fragments: 0,
            decoder: Decoder::default(),
            done: 0,
            received: 0,
            sent: 0,
            start: 0,
            unconfirmed: VecDeque::new(),
            polls: VecDeque::new(),
            watchdog: Watchdog::default(),
            failure: None,
        };
        let status = session.greet()?;
        session.done = status.done.value();
        session.received = unwrap(session.done, status.received.value());
        (session.sent, session.start) = (session.received, session.received);
        session.drain(&mut |_, _| {})?;
        Ok(session)
    }

    /// Says hello until the board answers with its identity and its status.
    fn greet(&mut self) -> Result<Status> {
        let (began, mut greeted, mut identified) = (self.transport.now(), None, false);
        while self.transport.now() - began < PATIENCE {
            if greeted.is_none_or(|then| self.transport.now() - then >= POLL_AFTER) {
                greeted = Some(self.transport.now());
                self.ask(Kind::Hello)?;
            }
            for packet in self.listen(POLL_AFTER)? {
                match packet.kind {
                    _ if packet.number != self.mark => {}
                    Kind::Identity => ((self.info, self.revision), identified) = (identify(&packet.body)?, true),
                    Kind::Status if identified => return self.status(&packet.body).ok_or(Error::device(UNANSWERED)),
                    _ => {}
                }
            }
        }
        let on_wires = self.transport.kind() == LinkKind::Ft232h;
        Err(Error::device(format!("{UNANSWERED}{}", if on_wires { "; check the FT232H's wires too" } else { "" })))
    }

    /// Reads the body of a `Status` packet. The compact profile's has no counts, and its time stands still.
    fn status(&self, body: &[u32]) -> Option<Status> {
        match (self.info.profile, body) {
            (Profile::Compact, &[positions]) => from_words(&[positions, self.fragments, 0]),
            _ => from_words(body),
        }
    }

    /// The position after all that has been sent.
    pub fn sent(&self) -> u64 {
        self.sent
    }

    /// The most bytes of commands that may wait on the board.
    pub fn window(&self) -> u64 {
        let buffer = self.info.buffer_bytes.value() - BUFFER_RESERVE;
        if self.is_held_back() { buffer.min(FIFO_BACKLOG - 4) } else { buffer }
    }

    /// Whether the board makes the link wait while it has no room.
    fn is_held_back(&self) -> bool {
        self.transport.kind() == LinkKind::Ft232h && self.revision >= 1
    }

    /// What must be done before commands up to `end` may be sent. If the board can hold the link back, bytes may be
    /// on their way that it has no room for yet. But none may be stuck behind a command that takes long, or
    /// polls would be too.
    fn needed_for(&self, end: u64) -> u64 {
        let first_waiting = end.saturating_sub(self.window());
        if !self.is_held_back() {
            return first_waiting;
        }
        let blocker = self.blocking.iter().take_while(|packet| packet.start < first_waiting).last();
        end.saturating_sub(FAST_WINDOW).max(blocker.map_or(0, |packet| packet.end))
    }

    /// Sends whole commands as a packet, once the board has room for them. Unless they `may_block`, they are only
    /// writes to memory.
    pub fn send(&mut self, commands: Vec<u32>, may_block: bool, replies: Replies) -> Result<()> {
        self.unless_failed(|session| {
            if commands.is_empty() {
                return Ok(());
            }
            let end = session.sent + 4 * commands.len() as u64;
            session.wait_until_done(session.needed_for(end), replies)?;
            session.blocking.extend(may_block.then_some(session.sent..end));
            let wire = Packet { kind: Kind::Commands, number: session.sent as u16, body: commands }.encode();
            session.transmit(&wire)?;
            session.unconfirmed.push_back((end, wire));
            session.sent = end;
            Ok(())
        })
    }

    /// Waits until all that was sent is done.
    pub fn drain(&mut self, replies: Replies) -> Result<()> {
        self.traffic.round_trips += u64::from(self.done < self.sent);
        self.unless_failed(|session| session.wait_until_done(session.sent, replies))
    }

    /// Waits until the board holds all that was sent, and the read before a position is `answered` or done. The commands
    /// after that read may still be waiting to run.
    pub fn wait_for_answer(&mut self, position: u64, answered: &Cell<bool>, replies: Replies) -> Result<()> {
        self.traffic.round_trips += 1;
        let is_over = |session: &Self| session.received == session.sent && (answered.get() || session.done >= position);
        self.unless_failed(|session| session.wait_until(is_over, replies))
    }

    /// Waits until the commands before a position are done.
    pub fn wait_for(&mut self, position: u64) -> Result<()> {
        self.unless_failed(|session| session.wait_until_done(position, &mut |_, _| {}))
    }

    /// Waits until no flip is left for the display to make.
    pub fn wait_for_flips(&mut self) -> Result<()> {
        self.unless_failed(|session| session.wait_until(|session| session.frames.flips_waiting() == 0, &mut |_, _| {}))
    }

    /// Takes in what the board has said, without waiting.
    pub fn glance(&mut self) -> Result<()> {
        self.unless_failed(|session| {
            session.exchange(Duration::ZERO, &mut |_, _| {})?;
            match session.polls.front() {
                Some(poll) if session.polls.len() > 8 && session.transport.now() - poll.time > PATIENCE => {
                    Err(Error::device(SILENT))
                }
                _ => Ok(()),
            }
        })
    }

    fn unless_failed(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if let Some(failure) = &self.failure {
            return Err(Error::device(failure.clone()));
        }
        work(self).inspect_err(|error| self.failure = Some(error.to_string()))
    }

    fn wait_until_done(&mut self, position: u64, replies: Replies) -> Result<()> {
        self.wait_until(|session| session.done >= position, replies)
    }

    fn wait_until(&mut self, is_over: impl Fn(&Self) -> bool, replies: Replies) -> Result<()> {
        // The time since a packet came, and since one got through.
        let (mut silent, mut stuck) = (Duration::ZERO, Duration::ZERO);
        if !is_over(self) {
            self.contact = self.transport.now();
        }
        while !is_over(self) {
            let (before, received) = (self.transport.now(), self.received);
            let mut replied = false;
            let heard = self.exchange(POLL_AFTER, &mut |position, words| {
                replied = true;
                replies(position, words);
            })?;
            let look = (self.transport.now() - before).min(LONGEST_LOOK);
            silent = if heard { Duration::ZERO } else { silent + look };
            let got_through = replied || self.received > received || self.received == self.sent;
            stuck = if got_through { Duration::ZERO } else { stuck + look };
            if silent > PATIENCE || stuck > PATIENCE {
                return Err(Error::device(if silent > PATIENCE / 2 { SILENT } else { NOISY }));
            }
        }
        Ok(())
    }

    /// Polls if the board has been quiet, and takes in its packets. Says whether there were any.
    fn exchange(&mut self, timeout: Duration, replies: Replies) -> Result<bool> {
        let now = self.transport.now();
        if now - self.contact >= POLL_AFTER {
            (self.contact, self.mark) = (now, self.mark.wrapping_add(1));
            self.polls.push_back(Poll { mark: self.mark, sent: self.sent, time: now });
            self.ask(Kind::Poll)?;
        }
        let mut heard = false;
        for packet in self.listen(timeout)? {
            match (packet.kind, self.status(&packet.body)) {
                (Kind::Status, Some(status)) => self.take_status(packet.number, status)?,
                (Kind::Reply, _) => replies(unwrap(self.done, packet.number.into()), &packet.body),
                _ => continue,
            }
            (heard, self.contact) = (true, self.transport.now());
        }
        Ok(heard)
    }

    fn take_status(&mut self, mark: u16, status: Status) -> Result<()> {
        let done = unwrap(self.done, status.done.value());
        let received = unwrap(self.received, status.received.value());
        if done > received || received > self.sent {
            return Err(Error::device(RESTARTED));
        }
        (self.done, self.received) = (done, received);
        self.unconfirmed.retain(|&(end, _)| end > received);
        self.blocking.retain(|packet| packet.end > done);
        let fragments = status.fragments.value() as u32;
        (self.report)(Progress { fragments, bytes_done: done.saturating_sub(self.start) });
        self.watchdog.observe(status, self.frames.flips_waiting() > 0, self.info)?;

        // The link keeps order, so what was sent before this poll and has not arrived never will.
        if let Some(index) = self.polls.iter().position(|poll| poll.mark == mark) {
            if received < self.polls[index].sent {
                self.polls.clear();
                self.traffic.retries += 1;
                self.traffic.round_trips += 1;
                let again: Vec<u8> = self.unconfirmed.iter().flat_map(|(_, wire)| wire).copied().collect();
                return self.transmit(&again);
            }
            self.polls.drain(..=index);
        }
        Ok(())
    }

    fn ask(&mut self, kind: Kind) -> Result<()> {
        self.transmit(&Packet { kind, number: self.mark, body: Vec::new() }.encode())
    }

    fn transmit(&mut self, bytes: &[u8]) -> Result<()> {
        self.traffic.bytes_to_board += bytes.len() as u64;
        self.transport.send(bytes)
    }

    fn listen(&mut self, timeout: Duration) -> Result<Vec<Packet>> {
        let bytes = self.transport.receive(timeout)?;
        self.traffic.bytes_from_board += bytes.len() as u64;
        let mut packets = Vec::new();
        for byte in bytes {
            if let Some(packet) = self.decoder.push(byte) {
                if let Some(unit) = self.decoder.stalled() {
                    return Err(Error::device(format!("the {unit:?} unit has stalled: {STALLED}")));
                }
                self.frames.observe(self.decoder.frames(), self.transport.now());
                packets.push(packet);
            }
        }
        Ok(packets)
    }
}

/// Reads the body of an `Identity` packet: what the board is, and its revision.
fn identify(body: &[u32]) -> Result<(BoardInfo, u32)> {
    let usable = |info: &BoardInfo| info.buffer_bytes.value() >= BUFFER_RESERVE + 4 * (MAX_COUNT as u64 + 2);
    match body {
        [VERSION, info @ ..] => {
            let revision = info.last().map(|word| word >> 24);
            from_words(info).filter(usable).zip(revision).ok_or(Error::device(UNANSWERED))
        }
        [version, ..] => Err(Error::device(format!(
            "the board speaks version {version} of the protocol, and this program version {VERSION}: \
             build and load its bitstream again, with `hal6 synth` and `hal6 flash`"
        ))),
        [] => Err(Error::device(UNANSWERED)),
    }
}
