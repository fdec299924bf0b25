//! What the driver tells of a frame that is under way, or that never ends.

use std::time::Duration;

use hal6_api::{Device, Result, Target};
use hal6_bsp::Board;
use hal6_driver::{Gpu, Transport};
use hal6_scene::Scene;
use hal6_sim::{Backend, Simulator};
use hal6_verify::sketch::{Sketch, tl};

use super::{gpu, pages, simulator};

/// A board that falls silent once it has said so many bytes, as it does if its cable is pulled.
struct Stalling {
    board: Simulator,
    life: usize,
    silence: Duration,
}

impl Transport for Stalling {
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.board.send(bytes)
    }

    fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>> {
        if self.life > 0 {
            let mut bytes = self.board.receive(timeout)?;
            bytes.truncate(self.life);
            self.life -= bytes.len();
            return Ok(bytes);
        }
        self.silence += timeout;
        Ok(Vec::new())
    }

    fn now(&self) -> Duration {
        self.board.now() + self.silence
    }
}

/// The error of a board that stalls after a fraction of its answers to a scene, and the fraction of the
/// pixels that had been shown rightly by then.
fn stall(scene: &Scene, fraction: f64) -> (String, f64) {
    let mut sound = gpu(Board::Cu);
    scene.play(&mut sound).unwrap();
    let picture = sound.read_color().unwrap();
    let life = (fraction * sound.statistics().traffic.bytes_from_board as f64) as usize;

    let mut gpu = Gpu::connect(Stalling { board: simulator(Board::Cu), life, silence: Duration::ZERO }).unwrap();
    scene.play(&mut gpu).unwrap();
    let mut right = 0;
    let error = gpu.read_color_with(|so_far| {
        right = so_far.pixels().iter().zip(picture.pixels()).filter(|(shown, due)| shown == due).count();
    });
    (error.unwrap_err().to_string(), right as f64 / picture.pixels().len() as f64)
}

#[test]
fn tiles_are_shown_as_they_come_and_a_stall_names_the_next() {
    let mut sketch = Sketch::new(Target::new(32, 64));
    sketch.strip(&[tl(0.0, 0.0, 0.5), tl(200.0, 0.0, 0.5), tl(0.0, 200.0, 0.5)]);
    let (error, shown) = stall(&sketch.scene, 0.65);
    assert!(error.starts_with("waiting for the pixel units to draw the tile at (0, 32): "), "{error}");
    assert!(error.contains("stopped answering"), "{error}");
    assert_eq!(shown, 0.5);
}

#[test]
fn a_stall_in_an_earlier_phase_is_named_too() {
    for (fraction, work) in [(0.04, "the engine's"), (0.3, "to run the prefetch pass of the part at")] {
        let (error, _) = stall(&pages::minified(), fraction);
        assert!(error.contains(work), "{error}");
    }
}

#[test]
fn the_board_names_a_unit_that_has_stalled_to_this_host_and_the_next() {
    let (sound, folder) = (Simulator::verilog(Board::Cu).unwrap(), tempfile::tempdir().unwrap());
    let (path, faulty) = (folder.path().join("faulty.v"), sound.replace(".mix(filter$mix)", ".mix(1'b0)"));
    std::fs::write(&path, faulty).unwrap();
    let mut board = Simulator::new(Board::Cu, &Backend::Verilog(path)).unwrap();
    let mut gpu = Gpu::connect(&mut board).unwrap();
    pages::minified().play(&mut gpu).unwrap();
    for error in [gpu.read_color().err(), Gpu::connect(&mut board).err()] {
        let message = error.unwrap().to_string();
        assert!(message.contains("the Sampler unit has stalled"), "{message}");
    }
}
