//! Frames behind a link that takes time: one is sent while the last is drawn.

use hal6_api::{Clear, Color, Device, Presentation, Target};
use hal6_driver::{Gpu, Statistics, Transport};
use hal6_sim::{Backend, Board, LinkKind, Simulator};

use crate::pair::{Pair, corners, noise, sprite, strip};

pub fn board(link: LinkKind) -> Simulator {
    Simulator::over(Board::Ulx3s, &Backend::Verilator, link).unwrap()
}

/// Four frames, each of which has a new texture and 0.6 ms of drawing for each layer.
fn frames(link: LinkKind, overlap: bool, side: u32, layers: u32) -> Statistics {
    let mut pair = Pair::new(board(link));
    pair.both(|device| device.set_presentation(Presentation::default().with_vsync(false).with_overlap(overlap)));
    pair.start(Target::new(64, 64));
    for frame in 0..4 {
        pair.both(|device| {
            device.clear(Clear::all(Color(0)))?;
            (0..layers).try_for_each(|_| strip(device, &[corners([0, 0], [64, 64], 0.5, Color(1)); 12].concat()))?;
            sprite(device, [0, 0], &noise(side, frame))?;
            device.present()
        });
    }
    pair.gpu.finish().unwrap();
    let statistics = pair.gpu.statistics();
    pair.check_color();
    statistics
}

/// The last frame's time, as a multiple of the core's own for a frame.
fn slowdown(statistics: &Statistics) -> f64 {
    statistics.frames[3].seconds / (statistics.core_cycles as f64 / 4.0 / 100e6)
}

#[test]
fn the_uart_sends_a_frame_while_the_last_is_drawn() {
    let [overlapped, in_turn] = [true, false].map(|overlap| frames(LinkKind::Uart, overlap, 8, 3));
    assert!(overlapped.frames[3].bytes > 400 && slowdown(&overlapped) < 1.05, "{overlapped:?}");
    assert!(slowdown(&in_turn) > 1.5, "{in_turn:?}");
}

#[test]
fn the_ft232h_sends_more_than_the_receive_buffer_holds_meanwhile() {
    let statistics = frames(LinkKind::Ft232h, true, 64, 3);
    assert!(statistics.frames[3].bytes > 16_384 && slowdown(&statistics) < 1.05, "{statistics:?}");
}

#[test]
fn a_program_can_tell_when_its_frame_is_shown() {
    let mut gpu = Gpu::connect(board(LinkKind::Uart)).unwrap();
    gpu.set_target(Target::new(8, 8)).unwrap();
    gpu.present().unwrap();
    // It is drawn by now, but waits for the vertical sync.
    assert_eq!((gpu.statistics().frames.len(), gpu.frames_shown().unwrap()), (1, 0));
    while gpu.frames_shown().unwrap() == 0 {
        assert!(gpu.transport().now().as_millis() < 40);
    }
    gpu.set_presentation(Presentation::default().with_vsync(false)).unwrap();
    gpu.present().unwrap();
    let began = gpu.transport().now();
    gpu.finish().unwrap();
    assert!(gpu.frames_shown().unwrap() == 2 && (gpu.transport().now() - began).as_millis() < 4);
}
