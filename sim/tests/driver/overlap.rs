//! Frames behind a link that takes time: one is sent while the last is drawn.

use hal6_api::{Clear, Color, Device, Presentation, Primitive, Target, Vertices};
use hal6_driver::{Gpu, Statistics, Transport};
use hal6_protocol::timeline::Phase;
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

/// Frames that add up on one target, so that a fault in any shows at the end. Each has many small triangles, some that
/// reach past the guard band and are clipped, and some layers to fill.
fn accumulate(target: Target, overlap: bool) -> Statistics {
    let mut pair = Pair::new(board(LinkKind::Ft232h));
    pair.both(|device| device.set_presentation(Presentation::default().with_vsync(false).with_overlap(overlap)));
    pair.start(target);
    for frame in 0..6 {
        pair.both(|device| {
            for draw in 0..6 {
                let quad = |n: u32| {
                    let first = [(n * 37 + draw * 11 + frame) % (target.width - 3), n * 53 % (target.height - 2)];
                    let size = [if n == 7 { 9000 } else { 3 }, 2];
                    let corners = corners(first, size, 0.5, Color(1 << (8 * (n % 3))));
                    [0, 1, 2, 2, 1, 3].map(|corner| corners[corner])
                };
                let vertices = Vertices::from_typed(&Vec::from_iter((0..20 + draw).flat_map(quad)))?;
                device.draw_primitive(Primitive::TriangleList, &vertices)?;
            }
            (0..30).try_for_each(|_| strip(device, &corners([0, 0], [target.width, 50], 0.5, Color(1))))?;
            device.present()
        });
    }
    pair.gpu.finish().unwrap();
    let statistics = pair.gpu.statistics();
    pair.check_color();
    statistics
}

/// The clocks in which geometry ran and nothing was rendered.
fn exposed_geometry(statistics: &Statistics) -> u64 {
    let is_geometry = |phase| matches!(phase, Phase::Transform | Phase::Assemble);
    statistics.phases.iter().filter(|&&(phase, _)| is_geometry(phase)).map(|&(_, clocks)| clocks).sum()
}

#[test]
fn a_frame_is_binned_while_the_last_is_rendered() {
    let [overlapped, in_turn] = [true, false].map(|overlap| accumulate(Target::new(150, 70), overlap));
    assert!(exposed_geometry(&overlapped) < exposed_geometry(&in_turn) / 2, "{overlapped:?} {in_turn:?}");
    assert!(overlapped.core_cycles < in_turn.core_cycles);
}

#[test]
fn the_tallest_target_that_has_half_of_the_bin_table_and_one_that_needs_all_are_drawn() {
    let [half, whole] = [1024, 1025].map(|height| exposed_geometry(&accumulate(Target::new(70, height), true)));
    assert!(half < whole / 2, "{half} and {whole}");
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
