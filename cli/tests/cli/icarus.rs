//! The exported Verilog in Icarus. The driver works on a board under Verilator, and Icarus is given the same bytes in
//! the same clocks.

use std::process::Command;
use std::time::Duration;

use hal6_api::{Device, Format, Result, Target};
use hal6_driver::{Gpu, Link, Transport};
use hal6_protocol::extended::NO_RGB565_DISPLAY;
use hal6_protocol::packet::{Decoder, Kind, Packet};
use hal6_scene::Scene;
use hal6_sim::{Backend, Board, Simulator};
use hal6_verify::sketch::{Sketch, texture, tl};

use crate::support::*;

/// A board under Verilator, and its traffic as `icarus.v` reads and prints it.
struct Recording {
    board: Simulator,
    sent: String,
    received: String,
}

impl Transport for Recording {
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.sent.extend(bytes.iter().map(|byte| format!("{} {byte}\n", self.board.clocks())));
        self.board.send(bytes)
    }

    fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>> {
        let bytes = self.board.receive(timeout)?;
        self.received.extend(bytes.iter().map(|byte| format!("{byte:02x} ")));
        Ok(bytes)
    }

    fn now(&self) -> Duration {
        self.board.now()
    }
}

impl Recording {
    fn of(board: Board, work: impl FnOnce(&mut Self)) -> Self {
        let board = Simulator::new(board, &Backend::Verilator).unwrap();
        let mut recording = Self { board, sent: String::new(), received: String::new() };
        work(&mut recording);
        recording
    }

    fn of_frame(board: Board, scene: &Scene) -> Self {
        Self::of(board, |recording| {
            let mut gpu = Gpu::connect(recording).unwrap();
            scene.play(&mut gpu).unwrap();
            gpu.read_color().unwrap();
            assert!(gpu.statistics().fragments > 0);
        })
    }

    /// The exported core does not know its display controller, and says so in its `Identity`.
    fn with_another_display(mut self) -> Self {
        let mut decoder = Decoder::default();
        let bytes = self.received.split_whitespace().map(|byte| u8::from_str_radix(byte, 16).unwrap());
        let mut packets = Vec::from_iter(bytes.filter_map(|byte| decoder.push(byte)));
        assert_eq!(packets[0].kind, Kind::Identity);
        *packets[0].body.last_mut().unwrap() |= NO_RGB565_DISPLAY << 24;
        self.received = packets.iter().flat_map(Packet::encode).map(|byte| format!("{byte:02x} ")).collect();
        self
    }

    /// `design` is a file in the folder, with the options that `icarus.v` needs for it.
    fn assert_same_in_icarus(&self, folder: &Folder, design: &str) {
        folder.write("bench.v", include_str!("icarus.v"));
        folder.write("sent", &self.sent);
        let run = |line: &str| {
            let words = Vec::from_iter(line.split(' '));
            expect(0, Command::new(words[0]).args(&words[1..]).current_dir(folder.path(".")))
        };
        let compiled = run(&format!("iverilog -o bench -Pbench.CLOCKS={} {design} bench.v", self.board.clocks()));
        assert_eq!(compiled.error, "");
        // Blocks that wake each other for ever would hang it.
        assert_eq!(run("timeout -s KILL 900 vvp -n bench").out, self.received, "{design}");
    }
}

fn exported(board: Board) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("verilog --board {board} -o ."));
    folder
}

fn greet(recording: &mut Recording) {
    Link::connect(recording).unwrap();
}

#[test]
fn the_compact_core_draws_a_frame() {
    let folder = exported(Board::Cu);
    let mut sketch = Sketch::new(Target::new(4, 4));
    let corner = |(x, y, color)| tl(x, y, 0.5).diffuse(color).uv([x / 4.0, y / 4.0]);
    sketch.bind(0, texture(Format::R5G6B5, 2, 2, |x, y| 0xffff - 0x1234 * x - 0x4321 * y));
    sketch.strip(&[(0.0, 0.0, 0xff_0000), (4.0, 0.0, 0xff00), (0.0, 4.0, 0xff)].map(corner));
    Recording::of_frame(Board::Cu, &sketch.scene).assert_same_in_icarus(&folder, "-DCORE hal6_core.v");
    Recording::of(Board::Cu, greet).assert_same_in_icarus(&folder, "hal6_sim.v");
}

#[test]
fn the_wide_core_answers_and_keeps_words_in_the_sdram() {
    let folder = exported(Board::Ulx3s);
    Recording::of(Board::Ulx3s, greet)
        .with_another_display()
        .assert_same_in_icarus(&folder, "-DCORE -DWIDE hal6_core.v");
    let recording = Recording::of(Board::Ulx3s, |recording| {
        let mut link = Link::connect(recording).unwrap();
        link.write_memory(1000, &[0x1234_5678, 0x7e7d_00ff]).unwrap();
        // The third word was never written, and must not be X.
        assert_eq!(link.read_memory(1000, 3).unwrap()[..2], [0x1234_5678, 0x7e7d_00ff]);
    });
    recording.assert_same_in_icarus(&folder, "hal6_sim.v");
}

#[test]
#[ignore = "takes three minutes"]
fn both_boards_draw_a_lit_clipped_and_textured_scene() {
    let scene = Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../scenes/small.json")).unwrap();
    for board in [Board::Cu, Board::Ulx3s] {
        Recording::of_frame(board, &scene).assert_same_in_icarus(&exported(board), "hal6_sim.v");
    }
}
