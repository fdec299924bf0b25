//! Links that are slow, late, faulty or cut.

use std::collections::VecDeque;
use std::time::Duration;

use hal6_api::{Device, Error, Result};
use hal6_blocks::prelude::*;
use hal6_bsp::{Board, cu};
use hal6_driver::{Gpu, Transport};
use hal6_sim::{Backend, Faulty, Pins, Simulator, Top};

use super::{draw, gpu, load, seeded, simulator};

/// The board behind a link that passes a byte each way in 40 clocks, as its UART does.
#[derive(LogicBlock, Default)]
struct Paced {
    pub clock: Signal<In, Clock>,
    pub rx: Rx<U<8>>,
    pub tx: Tx<U<8>>,
    pub busy: Signal<Out, bool>,
    pub fault: Signal<Out, U<8>>,
    board: cu::Simulated,
    phase: DFF<U<6>>,
}

impl Logic for Paced {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase);
        clock!(self, clock, board);
        self.phase.d.next = (self.phase.q.val() + 1).into();
        if self.phase.q.val() == 39 {
            self.phase.d.next = 0.into();
        }
        self.rx.ready.next = !self.phase.q.val().any();
        self.board.rx.valid.next = self.rx.valid.val() && !self.phase.q.val().any();
        self.board.rx.data.next = self.rx.data.val();
        self.board.tx.ready.next = !self.phase.q.val().any();
        self.tx.valid.next = self.board.tx.valid.val() && !self.phase.q.val().any();
        self.tx.data.next = self.board.tx.data.val();
        self.busy.next = self.board.busy.val() || self.board.tx.valid.val();
        self.fault.next = self.board.fault.val();
    }
}

impl Top for Paced {
    fn pins(&mut self) -> Pins<'_> {
        Pins { clock: &mut self.clock, rx: &mut self.rx, tx: &mut self.tx, busy: &self.busy, fault: &self.fault }
    }

    fn explain(fault: u8) -> String {
        cu::Simulated::explain(fault)
    }
}

/// Holds back what the board says for a millisecond, as USB does.
struct Late {
    board: Simulator,
    on_the_way: VecDeque<(Duration, Vec<u8>)>,
}

impl Transport for Late {
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.board.send(bytes)
    }

    fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>> {
        let deadline = self.now() + timeout;
        loop {
            let due = self.on_the_way.front().map_or(deadline, |&(due, _)| due.min(deadline));
            if due <= self.now() {
                let arrived = self.on_the_way.iter().take_while(|&&(due, _)| due <= self.board.now()).count();
                return Ok(self.on_the_way.drain(..arrived).flat_map(|(_, bytes)| bytes).collect());
            }
            let bytes = self.board.receive(due - self.now())?;
            self.on_the_way.extend((!bytes.is_empty()).then(|| (self.board.now() + Duration::from_millis(1), bytes)));
        }
    }

    fn now(&self) -> Duration {
        self.board.now()
    }
}

/// Draws a scene over a link like the real one. Gives the seconds that it takes, and `board_seconds`.
fn timed(scene: &hal6_scene::Scene) -> [f64; 2] {
    let board = hal6_rtl::elaborate(|| Simulator::of(Paced::default(), cu::CLOCK_HZ, &Backend::Verilator)).unwrap();
    let (mut slow, mut quick) = (Gpu::connect(Late { board, on_the_way: VecDeque::new() }).unwrap(), gpu(Board::Cu));
    let began = slow.transport().now();
    let pictures = [&mut slow as &mut dyn Device, &mut quick].map(|device| {
        scene.play(device).unwrap();
        device.read_color().unwrap()
    });
    assert!(pictures[0] == pictures[1]);
    assert_eq!(slow.statistics().traffic.retries, 0);
    [(slow.transport().now() - began).as_secs_f64(), quick.statistics().board_seconds]
}

#[test]
fn a_link_at_its_real_speed_gives_the_same_picture_within_board_seconds() {
    let [taken, stated] = timed(&super::pages::minified());
    assert!(stated / 2.0 < taken && taken < stated, "{taken} and {stated}");
}

#[test]
#[ignore = "takes a minute"]
fn so_it_does_for_the_room_benchmark() {
    let [taken, stated] = timed(&load("reference/bench-room").1);
    println!("bench-room takes {taken:.3} s, and its board_seconds are {stated:.3}");
    assert!(taken < stated);
}

fn survive(faults: u64) {
    let mut gpus = (gpu(Board::Cu), Gpu::connect(Faulty::new(simulator(Board::Cu), 6, 4000)).unwrap());
    for (name, scene) in (20..).map(seeded) {
        assert!(draw(&scene, &mut gpus.0).unwrap() == draw(&scene, &mut gpus.1).unwrap(), "{name}");
        if gpus.1.transport().faults() >= faults {
            break;
        }
    }
    assert!(gpus.1.statistics().traffic.retries > 0);
}

#[test]
fn fifty_faults_change_no_pixel() {
    survive(50);
}

#[test]
#[ignore = "takes a minute"]
fn nor_do_a_thousand() {
    survive(1000);
}

#[test]
fn a_link_that_spoils_every_long_packet_gives_an_error_within_five_seconds() {
    let mut gpu = Gpu::connect(Faulty::new(simulator(Board::Cu), 6, 30)).unwrap();
    let error = draw(&seeded(0).1, &mut gpu).unwrap_err().to_string();
    assert!(error.contains("loses too many bytes"), "{error}");
    assert!(gpu.transport().now() < Duration::from_secs(5));
}

/// A host that dies once it has sent so many bytes.
struct Mortal<'a>(&'a mut Simulator, usize);

impl Transport for Mortal<'_> {
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.send(&bytes[..bytes.len().min(self.1)])?;
        self.1 = self.1.checked_sub(bytes.len()).ok_or(Error::device("the host has died"))?;
        Ok(())
    }

    fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>> {
        self.0.receive(timeout)
    }

    fn now(&self) -> Duration {
        self.0.now()
    }
}

#[test]
fn a_host_that_dies_in_any_phase_leaves_the_board_usable() {
    let (mut board, scene) = (simulator(Board::Cu), super::pages::minified());
    let mut first = Gpu::connect(&mut board).unwrap();
    let (wanted, bytes) = (draw(&scene, &mut first).unwrap(), first.statistics().traffic.bytes_to_board as usize);
    for life in [1_000, 4_500, 7_000, bytes / 2] {
        assert!(draw(&scene, &mut Gpu::connect(Mortal(&mut board, life)).unwrap()).is_err());
        assert!(draw(&scene, &mut Gpu::connect(&mut board).unwrap()).unwrap() == wanted, "after {life} bytes");
    }
}
