//! The packet layer carries commands and replies over a byte link that may lose, corrupt or insert bytes.
//!
//! A packet is an `Envelope` word, the words of its body, and the CRC-32 (as in Ethernet) of both. Words are
//! little-endian. Framing is as in HDLC: a flag byte, `0x7E`, comes before and after the packet. In between, `0x7E` and
//! `0x7D` are escaped as `0x7D` followed by the byte with bit 5 flipped, so a receiver resynchronises at any flag. A
//! corrupted packet is silently dropped.
//!
//! All commands form one byte stream, and a *position* is a sequence number: an offset in that stream, modulo 2^16. The
//! board accepts a `Commands` packet only if it starts at the position where the last one ended, so no command runs
//! twice or out of order. A `Status` gives two positions, `done` and `received`. The only flow control is a window: the
//! host sends at most `buffer_bytes` − 8 bytes beyond `done`. When a `Status` shows that a `Poll` arrived but the
//! commands before it did not, the host retransmits from `received`. When `done` passes a read whose `Reply` never
//! came, the host repeats the read.
//!
//! A session starts with `Hello`. The host resumes the stream at `received`, and first lets any commands that an
//! earlier host left in the buffer finish. An incomplete packet from that host is discarded at the first flag.

use crate::command::Unit;
use crate::compact;
use crate::extended::Frames;
use crate::layout::Packed;
use crate::memory::MEMORY_WORDS;
use crate::prelude::*;

/// The byte before and after a packet.
pub const FLAG: u8 = 0x7e;

/// The escape byte. The byte after it has [`FLIP`] inverted.
pub const ESCAPE: u8 = 0x7d;

/// The bit that is inverted in an escaped byte, so that it differs from [`FLAG`] and [`ESCAPE`].
pub const FLIP: u8 = 0x20;

/// The bytes of the receive buffer that commands never fill: it needs room for a packet's CRC.
pub const BUFFER_RESERVE: u64 = 8;

/// log2 of the size in bytes of the wide profile's receive buffer, which holds 27 ms of data at 3 Mbaud.
pub const WIDE_BUFFER_LOG: usize = 13;

/// log2 of the clocks in one step of a [`Status`]'s `time`.
pub const TIME_STEP_LOG: usize = 16;

/// An upper bound on the size of a packet, in bytes.
const LONGEST: usize = 1 << 16;

codes! {
    /// The type of a packet. The first two keep their codes and their first words in every version. A *tag* is any
    /// number that the host chooses; the board echoes the last one that it received.
    pub enum Kind {
        /// To the board, with a tag: asks for an `Identity` and then a `Status`.
        Hello,
        /// To the host, with the last tag: the protocol's version, then a `BoardInfo`.
        Identity,
        /// To the board, with a tag: asks for a `Status`, even while a command runs.
        Poll,
        /// To the host, with the last tag: a `Status`. Also sent unrequested, when `done` passes a multiple of 1,024 or
        /// reaches `received`.
        Status,
        /// To the board, with the position of its first byte: whole commands.
        Commands,
        /// To the host, with the position after the command that asked: the words that were read.
        Reply,
    }

    /// How the pipeline is built.
    pub enum Profile {
        /// A pixel each clock, with memory on the board.
        Wide,
        /// The units are time-multiplexed, and the host is their memory.
        Compact,
    }
}

record! {
    /// The first word of a packet.
    pub struct Envelope {
        /// A position or a tag, depending on `kind`.
        number: U<16>,
        /// The type of the packet.
        kind: Kind,
    }

    /// The parameters of a board.
    pub struct BoardInfo {
        /// The core's clock frequency, in Hz.
        clock_hz: U<32>,
        /// The link's rate, in bits a second. A byte takes ten bits.
        baud: U<32>,
        /// The size of the memory, in words.
        memory_words: U<32>,
        /// The size of the receive buffer, in bytes.
        buffer_bytes: U<16>,
        /// How its pipeline is built.
        profile: Profile,
    }

    /// The board's progress through the command stream.
    pub struct Status {
        /// The position after the last command that has ended.
        done: U<16>,
        /// The position after the last packet that was accepted.
        received: U<16>,
        /// The `Fragments` counter.
        fragments: U<32>,
        /// A bit for each `Unit` that is making progress.
        busy: U<9>,
        /// A bit for each `Unit` that has work but is stalled.
        blocked: U<9>,
        /// Some unit has been busy since the last status.
        worked: bool,
        /// A vertex, a primitive, a fragment or a cache miss was counted since the last status.
        advanced: bool,
        /// A timer that increments every 2^16 clocks.
        time: U<12>,
    }
}

impl BoardInfo {
    /// A board with the wide profile.
    pub fn wide(clock_hz: u32, baud: u32) -> Self {
        Self {
            clock_hz: clock_hz.into(),
            baud: baud.into(),
            memory_words: MEMORY_WORDS.into(),
            buffer_bytes: (1 << WIDE_BUFFER_LOG).into(),
            profile: Profile::Wide,
        }
    }

    /// A board with the compact profile.
    pub fn compact(clock_hz: u32, baud: u32) -> Self {
        let (memory_words, buffer_bytes) = (0.into(), (1 << compact::BUFFER_LOG).into());
        Self { memory_words, buffer_bytes, profile: Profile::Compact, ..Self::wide(clock_hz, baud) }
    }
}

/// The record that fills exactly these words, the lowest first.
pub fn from_words<T: Packed>(words: &[u32]) -> Option<T> {
    (words.len() == T::WIDTH.div_ceil(32))
        .then(|| T::unpack(words.iter().rev().fold(0, |bits, &word| bits << 32 | u128::from(word))))
}

/// A packet, as software holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packet {
    /// What it is.
    pub kind: Kind,
    /// Its position or tag.
    pub number: u16,
    /// The words after the envelope.
    pub body: Vec<u32>,
}

impl Packet {
    /// Its bytes on the wire.
    pub fn encode(&self) -> Vec<u8> {
        let envelope = Envelope { number: u32::from(self.number).into(), kind: self.kind }.word();
        let mut plain: Vec<u8> = [envelope].iter().chain(&self.body).flat_map(|word| word.to_le_bytes()).collect();
        plain.extend(crc32fast::hash(&plain).to_le_bytes());
        let mut wire = vec![FLAG];
        for byte in plain {
            match byte {
                FLAG | ESCAPE => wire.extend([ESCAPE, byte ^ FLIP]),
                _ => wire.push(byte),
            }
        }
        wire.push(FLAG);
        wire
    }

    fn parse(plain: &[u8]) -> Option<Self> {
        let (words, []) = plain.as_chunks::<4>() else { return None };
        let [envelope, body @ .., crc] = words else { return None };
        let envelope = Envelope::unpack(u32::from_le_bytes(*envelope).into());
        (crc32fast::hash(&plain[..plain.len() - 4]).to_le_bytes() == *crc).then(|| Self {
            kind: envelope.kind,
            number: envelope.number.value() as u16,
            body: body.iter().copied().map(u32::from_le_bytes).collect(),
        })
    }
}

/// Finds the intact packets in bytes from the wire.
#[derive(Debug, Default)]
pub struct Decoder {
    plain: Vec<u8>,
    escaped: bool,
    frames: Frames,
    stalled: Option<Unit>,
}

impl Decoder {
    /// The frame counts from the envelope of the last `Status`.
    pub fn frames(&self) -> Frames {
        self.frames
    }

    /// The unit that the envelope of the last `Identity` named as stalled.
    pub fn stalled(&self) -> Option<Unit> {
        self.stalled
    }

    /// Takes a byte, and returns the packet if that byte completes one.
    pub fn push(&mut self, byte: u8) -> Option<Packet> {
        let escaped = std::mem::replace(&mut self.escaped, byte == ESCAPE);
        if byte == FLAG {
            let plain = std::mem::take(&mut self.plain);
            let packet = Packet::parse(&plain)?;
            match packet.kind {
                Kind::Status => self.frames = Frames::unpack(plain[3].into()),
                Kind::Identity => self.stalled = plain[3].checked_sub(1).map(|unit| Unit::unpack(unit.into())),
                _ => {}
            }
            return Some(packet);
        }
        if byte != ESCAPE && self.plain.len() < LONGEST {
            self.plain.push(if escaped { byte ^ FLIP } else { byte });
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_single_fault_gives_a_wrong_packet_or_harms_the_next() {
        let packet = Packet { kind: Kind::Reply, number: 0x7d7e, body: vec![0, 0x7e7e_5d5e, u32::MAX] };
        let wire = packet.encode();
        for offset in 0..wire.len() {
            for byte in 0..=255 {
                for (lost, added) in [(1, &[][..]), (1, &[byte]), (0, &[byte])] {
                    let mut decoder = Decoder::default();
                    let damaged = [&wire[..offset], added, &wire[offset + lost..]].concat();
                    assert!(damaged.into_iter().filter_map(|byte| decoder.push(byte)).all(|found| found == packet));
                    assert_eq!(wire.iter().map(|&byte| decoder.push(byte)).last(), Some(Some(packet.clone())));
                }
            }
        }
    }
}
