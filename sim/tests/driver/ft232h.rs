//! The fast link, through the model of the chip and the board's pins: its rate, and what faults do.

use std::time::Duration;

use hal6_api::{Clear, Color, Device, Error, Result, Target};
use hal6_driver::{Gpu, Link, Transport};
use hal6_sim::{Faulty, LinkKind, Simulator};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::overlap::board;
use crate::pair::{Pair, noise, sprite};

#[test]
fn uploads_reach_the_links_rate_with_round_trips_of_a_millisecond() {
    let mut link = Link::connect(board(LinkKind::Ft232h)).unwrap();
    let words = Vec::from_iter((0..1u32 << 16).map(|index| index.wrapping_mul(0x9e37_79b1)));
    let (began, before) = (link.transport().now(), link.traffic());
    link.write_memory(0, &words).unwrap();
    link.finish().unwrap();
    let (seconds, traffic) = ((link.transport().now() - began).as_secs_f64() - 1e-3, link.traffic());
    let carried = traffic.bytes_to_board + traffic.bytes_from_board - before.bytes_to_board - before.bytes_from_board;
    let [rate, useful] =
        [carried as f64, 4.0 * words.len() as f64].map(|bytes| bytes / seconds / LinkKind::FT232H_RATE);
    assert!((0.97..=1.0).contains(&rate) && useful > 0.92 && traffic.retries == 0, "{rate} and {useful}");
    assert_eq!(link.read_memory(65_000, 536).unwrap(), words[65_000..]);
}

/// A cable that is pulled once it has carried so many bytes to the board. USB then reports it, or says nothing.
struct Pulled<'a> {
    board: &'a mut Faulty<Simulator>,
    life: usize,
    reported: bool,
    waited: Duration,
}

impl Pulled<'_> {
    fn check(&self) -> Result<()> {
        if self.life == 0 && self.reported { Err(Error::device("unplugged")) } else { Ok(()) }
    }
}

impl Transport for Pulled<'_> {
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        let carried = bytes.len().min(self.life);
        self.life -= carried;
        self.board.send(&bytes[..carried]).and(self.check())
    }

    fn receive(&mut self, timeout: Duration) -> Result<Vec<u8>> {
        if self.life > 0 {
            return self.board.receive(timeout);
        }
        self.waited += timeout;
        self.check().map(|()| Vec::new())
    }

    fn now(&self) -> Duration {
        self.board.now() + self.waited
    }

    fn kind(&self) -> LinkKind {
        self.board.kind()
    }
}

/// Three overlapping frames, each of which draws on the one before, so that a lost command shows in the last.
fn frames(device: &mut dyn Device, number: u32) -> Result<()> {
    device.clear(Clear::all(Color(number)))?;
    (0..3).try_for_each(|frame| sprite(device, [frame, 0], &noise(16, 3 * number + frame)).and(device.present()))
}

/// One host after another draws on one board, until there have been so many faults. Gives the cables pulled.
fn survive(faults: u64) -> u64 {
    let (mut board, mut rng) = (Faulty::new(board(LinkKind::Ft232h), 6, 1500), StdRng::seed_from_u64(6));
    let (mut pulled, mut whole) = (0, 0);
    while board.faults() + pulled < faults {
        let life = if rng.random_bool(0.5) { rng.random_range(1..5000) } else { usize::MAX };
        let mut cable = Pulled { board: &mut board, life, reported: rng.random(), waited: Duration::ZERO };
        let (began, number) = (cable.now(), rng.random_range(0..100));
        let drawn = Gpu::connect(&mut cable).and_then(|gpu| {
            let mut pair = Pair { gpu, model: Default::default() };
            pair.gpu.set_presentation(hal6_api::Presentation::default().with_vsync(false).with_overlap(true))?;
            pair.start(Target::new(20, 16));
            frames(&mut pair.model, number).and(frames(&mut pair.gpu, number))?;
            Ok(pair.gpu.read_color()? == pair.model.read_color()?)
        });
        match drawn {
            Ok(same) => assert!(same, "a wrong picture, after {whole} right ones"),
            Err(error) => assert!(cable.life == 0 && !error.is_bad_input(), "{error}"),
        }
        assert!(cable.now() - began < Duration::from_secs(3));
        *(if cable.life == 0 { &mut pulled } else { &mut whole }) += 1;
    }
    println!("{} bytes harmed, {pulled} cables pulled, {whole} right pictures", board.faults());
    assert!(whole > 0);
    pulled
}

#[test]
fn faults_and_pulled_cables_give_no_wrong_picture_and_no_hang() {
    assert!(survive(50) > 0);
}

#[test]
#[ignore = "takes minutes"]
fn nor_do_a_thousand() {
    assert!(survive(1000) > 50);
}
