//! A transport that reads the driver's commands on their way to the board.

use std::ops::Range;
use std::time::Duration;

use hal6_api::Result;
use hal6_driver::Transport;
use hal6_protocol::command::{Frame, Header, Opcode, Register, Task};
use hal6_protocol::extended::{
    ArenaStart, DisplayFrame, EXTENDED_OPCODE, Extended, ExtendedHeader, NO_RGB565_DISPLAY, REVISION, Work,
};
use hal6_protocol::layout::Packed;
use hal6_protocol::packet::{BoardInfo, Decoder, Kind, from_words};
use hal6_sim::{Backend, Board, Simulator};

pub fn board(backend: &Backend) -> Simulator {
    Simulator::new(Board::Ulx3s, backend).unwrap()
}

/// Has the board report a smaller memory, and fails if anything is written past that, over a picture that may be on
/// the screen, or over a render in the background.
///
/// From [`Tap::new`] the board seems to have no extended commands, like the first released bitstream. Each `Flip` is
/// then noted and left out, to save the wait for a vertical sync.
pub struct Tap {
    board: Simulator,
    memory_words: u32,
    sent: Decoder,
    received: Decoder,
    /// The bytes of the packet that is arriving.
    wire: Vec<u8>,
    registers: [u32; Register::ALL.len()],
    revision: u32,
    /// The last flips' buffers, any of which may be on the screen.
    shown: Vec<Range<u32>>,
    /// The same before the last render, whose flip does not happen if the counters then report an overflow.
    shown_before: Vec<Range<u32>>,
    reads_counters: bool,
    /// What only the work in the background still needs.
    in_use: Vec<Range<u32>>,
    /// That work allows an `Overlap`, and one has come.
    may_overlap: bool,
    overlapping: bool,
    /// The half of the bin table that the last render has, if it has only half.
    rendered_half: Option<bool>,
    /// The passes that were binned while the one before was rendered.
    pub overlaps: usize,
    /// The passes over the tiles, with those that overflowed.
    pub renders: usize,
    /// The draws that started past their first primitive.
    pub later_halves: usize,
    pub words_written: usize,
}

impl Tap {
    pub fn new(memory_words: u32) -> Self {
        let (sent, received, wire, registers, revision, shown, in_use) = Default::default();
        let (renders, later_halves, words_written) = Default::default();
        let board = board(&Backend::Verilator);
        Self {
            board,
            memory_words,
            sent,
            received,
            wire,
            registers,
            revision,
            shown,
            shown_before: Vec::new(),
            reads_counters: false,
            in_use,
            may_overlap: false,
            overlapping: false,
            rendered_half: None,
            overlaps: 0,
            renders,
            later_halves,
            words_written,
        }
    }

    pub fn extended(memory_words: u32) -> Self {
        Self { revision: REVISION, ..Self::new(memory_words) }
    }

    /// A board with the extended commands, whose display controller is not hal6's.
    pub fn with_another_display(memory_words: u32) -> Self {
        Self { revision: REVISION | NO_RGB565_DISPLAY, ..Self::new(memory_words) }
    }

    fn check_write(&self, what: &str, words: Range<u32>) {
        assert!(words.end <= self.memory_words, "{what} at {words:?} is beyond the memory");
        let touches = |other: &Range<u32>| words.start < other.end && other.start < words.end;
        assert!(!self.shown.iter().any(touches), "{what} at {words:?} is on the screen");
        assert!(!self.in_use.iter().any(touches), "{what} at {words:?} did not wait for the background");
    }

    fn buffer(&self, register: Register) -> Range<u32> {
        let display = DisplayFrame::unpack(self.registers[Register::Frame as usize].into());
        assert!(!display.rgb565 || self.revision == REVISION, "the display cannot show a 16-bit buffer");
        let first = self.registers[register as usize];
        first..first + display.row_words() * (display.frame.last_y.word() + 1)
    }

    fn arena(&self) -> (Range<u32>, Option<bool>) {
        let start = ArenaStart::unpack(self.registers[Register::ArenaStart as usize].into());
        (start.address.word()..self.registers[Register::ArenaEnd as usize], start.half.then_some(start.upper))
    }

    /// Follows an extended command, and gives the number of words after its header.
    fn extended_command(&mut self, header: ExtendedHeader) -> usize {
        assert!(self.revision > 0, "an old bitstream was sent {header:?}");
        match header.command {
            Extended::Background => {
                let work = Work::unpack(header.operand.pack());
                self.in_use.clear();
                (self.may_overlap, self.overlapping) = (work.overlap, false);
                if work.render {
                    self.run(Task::Render);
                    self.shown_before = self.shown.clone();
                    self.in_use = vec![self.arena().0, self.buffer(Register::ColorBuffer)];
                    self.rendered_half = self.arena().1;
                }
                if work.flip {
                    self.shown.push(self.buffer(Register::Screen));
                    self.in_use.extend((self.shown.len() > 2).then(|| self.shown.remove(0)));
                }
                0
            }
            Extended::Overlap => {
                self.overlapping = self.may_overlap;
                self.overlaps += usize::from(self.overlapping);
                0
            }
            Extended::Call => 1,
            Extended::Copy => 3,
            other => panic!("{other:?} belongs in a list"),
        }
    }

    fn run(&mut self, task: Task) {
        let get = |register: Register| self.registers[register as usize];
        let frame = Frame::unpack(get(Register::Frame).into());
        match task {
            Task::Begin => {
                let (arena, half) = self.arena();
                self.check_write("the arena", arena);
                assert!(!self.overlapping || half.zip(self.rendered_half).is_some_and(|(this, last)| this != last));
            }
            Task::Assemble => self.later_halves += usize::from(get(Register::FirstPrimitive) > 0),
            Task::Render => {
                self.check_write("the colour buffer", self.buffer(Register::ColorBuffer));
                if frame.store_depth {
                    self.check_write("the depth buffer", self.buffer(Register::DepthBuffer));
                }
                self.renders += 1;
            }
            Task::Flip => self.shown = vec![self.buffer(Register::Screen)],
            _ => {}
        }
    }

    fn follow(&mut self, mut commands: &mut [u32]) {
        while let [word, rest @ ..] = commands {
            let Header { opcode, first, count } = Header::unpack((*word).into());
            let (first, count) = (first.index(), count.index());
            let extension = ExtendedHeader::unpack((*word).into());
            let starts_overlap = extension.opcode == EXTENDED_OPCODE && extension.command == Extended::Overlap;
            if opcode != Opcode::WriteMemory && !starts_overlap && !self.overlapping {
                self.in_use.clear();
                self.may_overlap = false;
            }
            let length = match opcode {
                _ if extension.opcode == EXTENDED_OPCODE => self.extended_command(extension),
                Opcode::WriteRegisters => {
                    assert!(!self.overlapping || first >= Register::ArenaStart as usize, "the render needs {first}");
                    self.registers[first..][..count].copy_from_slice(&rest[..count]);
                    count
                }
                Opcode::WriteMemory => {
                    self.check_write("an upload", rest[0]..rest[0] + count as u32);
                    self.words_written += count;
                    1 + count
                }
                Opcode::Run => {
                    self.run(Task::ALL[first]);
                    if Task::ALL[first] == Task::Flip {
                        *word = Header::default().word();
                    }
                    0
                }
                Opcode::WriteConstants => count,
                Opcode::ReadMemory | Opcode::ReadCounters => {
                    self.reads_counters = opcode == Opcode::ReadCounters;
                    assert!(self.reads_counters || !self.overlapping, "a read did not wait for the render");
                    usize::from(!self.reads_counters)
                }
                // The driver sends one only as it waits for the last flip.
                Opcode::Nop => {
                    self.shown.drain(..self.shown.len().saturating_sub(1));
                    0
                }
            };
            commands = &mut rest[length..];
        }
    }
}

impl Transport for Tap {
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        for &byte in bytes {
            if let Some(mut packet) = self.sent.push(byte) {
                if packet.kind == Kind::Commands {
                    self.follow(&mut packet.body);
                }
                self.board.send(&packet.encode())?;
            }
        }
        Ok(())
    }

    fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>> {
        let (mut bytes, deadline) = (Vec::new(), self.now() + timeout);
        loop {
            for byte in self.board.receive(timeout)? {
                self.wire.push(byte);
                let Some(mut packet) = self.received.push(byte) else { continue };
                let wire = std::mem::take(&mut self.wire);
                if packet.kind == Kind::Reply && self.reads_counters && self.revision > 0 && packet.body[0] == 1 {
                    self.shown = self.shown_before.clone();
                }
                if packet.kind == Kind::Identity {
                    let info =
                        BoardInfo { memory_words: self.memory_words.into(), ..from_words(&packet.body[1..]).unwrap() };
                    let body = u128::from(self.revision) << 120 | info.pack();
                    (0..).zip(&mut packet.body[1..]).for_each(|(n, word)| *word = (body >> (32 * n)) as u32);
                }
                bytes.extend(if packet.kind == Kind::Identity { packet.encode() } else { wire });
            }
            if !bytes.is_empty() || self.now() >= deadline {
                return Ok(bytes);
            }
        }
    }

    fn now(&self) -> Duration {
        self.board.now()
    }
}
