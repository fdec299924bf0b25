//! A transport that reads the driver's commands on their way to the board.

use std::ops::Range;
use std::time::Duration;

use hal6_api::Result;
use hal6_driver::Transport;
use hal6_protocol::command::{Frame, Header, Opcode, Register, Task};
use hal6_protocol::layout::Packed;
use hal6_protocol::packet::{BoardInfo, Decoder, Kind, from_words};
use hal6_sim::{Backend, Board, Simulator};

pub fn board(backend: &Backend) -> Simulator {
    Simulator::new(Board::Ulx3s, backend).unwrap()
}

/// Has the board report a smaller memory, and fails if anything is written past that, or over the
/// picture on the screen. It notes each `Flip` and leaves it out, to save the wait for a vertical sync.
pub struct Tap {
    board: Simulator,
    memory_words: u32,
    sent: Decoder,
    received: Decoder,
    registers: [u32; Register::ALL.len()],
    shown: Range<u32>,
    /// The passes over the tiles, with those that overflowed.
    pub renders: usize,
    /// The draws that started past their first primitive.
    pub later_halves: usize,
    pub words_written: usize,
}

impl Tap {
    pub fn new(memory_words: u32) -> Self {
        let (sent, received, registers, shown, renders, later_halves, words_written) = Default::default();
        let board = board(&Backend::Verilator);
        Self { board, memory_words, sent, received, registers, shown, renders, later_halves, words_written }
    }

    fn check_write(&self, what: &str, words: Range<u32>) {
        assert!(words.end <= self.memory_words, "{what} at {words:?} is beyond the memory");
        assert!(words.end <= self.shown.start || self.shown.end <= words.start, "{what} at {words:?} is on the screen");
    }

    fn run(&mut self, task: Task) {
        let get = |register: Register| self.registers[register as usize];
        let frame = Frame::unpack(get(Register::Frame).into());
        let stride = frame.row_words();
        let buffer = |register| get(register)..get(register) + stride * (frame.last_y.word() + 1);
        match task {
            Task::Begin => self.check_write("the arena", get(Register::ArenaStart)..get(Register::ArenaEnd)),
            Task::Assemble => self.later_halves += usize::from(get(Register::FirstPrimitive) > 0),
            Task::Render => {
                self.check_write("the colour buffer", buffer(Register::ColorBuffer));
                if frame.store_depth {
                    self.check_write("the depth buffer", buffer(Register::DepthBuffer));
                }
                self.renders += 1;
            }
            Task::Flip => self.shown = buffer(Register::Screen),
            _ => {}
        }
    }

    fn follow(&mut self, mut commands: &mut [u32]) {
        while let [word, rest @ ..] = commands {
            let Header { opcode, first, count } = Header::unpack((*word).into());
            let (first, count) = (first.index(), count.index());
            let length = match opcode {
                Opcode::WriteRegisters => {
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
                Opcode::ReadMemory => 1,
                Opcode::Nop | Opcode::ReadCounters => 0,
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
            for mut packet in self.board.receive(timeout)?.into_iter().filter_map(|byte| self.received.push(byte)) {
                if packet.kind == Kind::Identity {
                    let info =
                        BoardInfo { memory_words: self.memory_words.into(), ..from_words(&packet.body[1..]).unwrap() };
                    (0..).zip(&mut packet.body[1..]).for_each(|(n, word)| *word = (info.pack() >> (32 * n)) as u32);
                }
                bytes.extend(packet.encode());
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
