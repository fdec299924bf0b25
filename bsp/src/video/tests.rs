use hal6_blocks::bench::{Bench, rng};
use rand::Rng;

use super::test_pattern::TestPattern;
use super::timing::{Period, TimingCounter};
use super::{Axis, Dvi, Mode, Pixel, ScanOut};

/// The lengths of the runs of equal items.
fn runs<T: PartialEq + Copy>(items: &[T]) -> Vec<(T, usize)> {
    items.chunk_by(T::eq).map(|run| (run[0], run.len())).collect()
}

#[test]
fn lines_and_frames_have_the_standard_periods() {
    for (axis, lengths) in [(Mode::VGA.horizontal, [640, 16, 96, 48]), (Mode::VGA.vertical, [480, 10, 2, 33])] {
        let mut beam = Bench::new(TimingCounter::new(axis), |beam| &mut beam.clock);
        beam.step.next = true;
        let mut periods = Vec::new();
        for _ in 0..2 * lengths.iter().sum::<usize>() {
            periods.push(beam.period.val());
            beam.tick();
        }
        assert_eq!(runs(&periods), Vec::from_iter(Period::ALL.iter().copied().zip(lengths)).repeat(2));
    }
}

#[test]
fn sync_pulses_lie_between_their_porches() {
    let axis = Axis { visible: 5, front_porch: 1, sync: 2, back_porch: 3 };
    let mut scan_out = Bench::new(ScanOut::new(Mode { horizontal: axis, vertical: axis }), |block| &mut block.clock);
    scan_out.advance.next = true;
    scan_out.run(2);
    for position in 0..242 {
        let (x, y) = (position % 11, position / 11 % 11);
        let visible = x < 5 && y < 5;
        let color = if visible { 0xff_ffff } else { 0 };
        let (hsync, vsync) = ((6..8).contains(&x), (6..8).contains(&y));
        assert_eq!(scan_out.pixel.val(), Pixel { color: color.into(), visible, hsync, vsync });
        scan_out.tick();
    }
}

#[test]
fn the_test_pattern_has_bars_ramps_a_border_and_the_verdict_on_memory() {
    let mut pattern = TestPattern::new(Mode::VGA);
    let mut color = |x: u32, y: u32, memory_passed| {
        (pattern.x.next, pattern.y.next, pattern.memory_passed.next) = (x.into(), y.into(), memory_passed);
        assert!(rust_hdl_core::prelude::simulate(&mut pattern, 10));
        pattern.color.val().value()
    };
    let bars = [0xffffff, 0xffff00, 0xff00ff, 0xff0000, 0x00ffff, 0x00ff00, 0x0000ff, 0x000000];
    assert_eq!(std::array::from_fn(|bar| color(64 * bar as u32 + 32, 100, true)), bars);
    assert_eq!([260, 290, 330, 360].map(|y| color(0x155, y, true)), [0x550000, 0x005500, 0x000055, 0x555555]);
    assert_eq!([(0, 400), (639, 400), (460, 0), (460, 479)].map(|(x, y)| color(x, y, true)), [0xffffff; 4]);
    assert_eq!([true, false].map(|passed| color(320, 430, passed)), [0x00ff00, 0xff0000]);
}

/// The control symbols of DVI 1.0, in the order that their bits are sent.
const CONTROL: [&str; 4] = ["0010101011", "1101010100", "0010101010", "1101010101"];

/// What a monitor makes of ten bits: a byte, or else two control bits.
fn decode(symbol: &[bool]) -> Result<u32, usize> {
    let text: String = symbol.iter().map(|&bit| if bit { '1' } else { '0' }).collect();
    if let Some(control) = CONTROL.iter().position(|code| *code == text) {
        return Err(control);
    }
    assert!(runs(&symbol[..8]).len() <= 4, "{text} has too many transitions");
    let bit = |n: usize| if n == 0 { symbol[0] ^ symbol[9] } else { symbol[n] ^ symbol[n - 1] ^ !symbol[8] };
    Ok((0..8).map(|n| u32::from(bit(n)) << n).sum())
}

/// The pixels on four lanes, framed by the rising edges of the clock lane.
fn receive(lanes: &[Vec<bool>; 4]) -> Vec<Pixel> {
    let first_edge = lanes[3].iter().position(|&bit| bit).unwrap();
    let mut excess = [0i32; 3];
    let mut pixels = Vec::new();
    // The first symbols leave before the encoders have made any.
    for start in (first_edge + 20..lanes[3].len() - 10).step_by(10) {
        let symbol = |lane: usize| &lanes[lane][start..start + 10];
        assert_eq!(runs(symbol(3)), [(true, 5), (false, 5)]);
        pixels.push(match [0, 1, 2].map(|lane| decode(symbol(lane))) {
            [Ok(b), Ok(g), Ok(r)] => {
                for (lane, excess) in excess.iter_mut().enumerate() {
                    *excess += symbol(lane).iter().map(|&bit| if bit { 1 } else { -1 }).sum::<i32>();
                    assert!(excess.abs() <= 8, "lane {lane} is out of balance");
                }
                Pixel { color: (r << 16 | g << 8 | b).into(), visible: true, ..Pixel::default() }
            }
            [Err(sync), Err(0), Err(0)] => {
                excess = [0; 3];
                Pixel { hsync: sync & 1 == 0, vsync: sync & 2 == 0, ..Pixel::default() }
            }
            mixed => panic!("the lanes disagree: {mixed:?}"),
        });
    }
    pixels
}

#[test]
fn the_serial_bits_decode_to_the_picture() {
    // Every byte on each lane, then noise, then flat colours, each line followed by all the syncs.
    let mut rng = rng();
    let ramp = (0..256).map(|x| x << 16 | (255 - x) << 8 | (x * 7 % 256)).collect();
    let lines: [Vec<u32>; 4] =
        [ramp, (0..300).map(|_| rng.random()).collect(), vec![0xff_0001; 30], vec![0x10_80fe; 30]];
    let mut picture = Vec::new();
    for line in lines {
        picture.extend(line.into_iter().map(|color| Pixel { color: color.into(), visible: true, ..Pixel::default() }));
        picture.extend((0..4).map(|sync| Pixel { hsync: sync & 1 == 1, vsync: sync & 2 == 2, ..Pixel::default() }));
    }

    // The serial clock's period is 80 of these tenths of a nanosecond.
    for core_period in [100, 117, 200] {
        let mut dvi = Bench::new(Dvi::default(), |dvi| &mut dvi.serial_clock);
        let (mut lanes, mut sent) = (<[Vec<bool>; 4]>::default(), 0);
        for time in 0..(picture.len() + 12) * 400 {
            if time % core_period == 33 {
                dvi.pixel.next = picture.get(sent).copied().unwrap_or_default();
                sent += usize::from(dvi.advance.val());
                for level in [false, true] {
                    dvi.core_clock.next = level.into();
                    dvi.settle();
                }
            }
            if time % 80 == 0 {
                dvi.tick();
                for (lane, bits) in lanes.iter_mut().enumerate() {
                    bits.extend([dvi.early.val().get_bit(lane), dvi.late.val().get_bit(lane)]);
                }
            }
        }
        let received = receive(&lanes).into_iter().skip_while(|pixel| !pixel.visible);
        assert_eq!(Vec::from_iter(received.take(picture.len())), picture);
    }
}
